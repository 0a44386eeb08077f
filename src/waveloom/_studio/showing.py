"""The private routes of the 3D view, World, the painting of scenes, and Export."""

from importlib import resources

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse
from pydantic import NonNegativeInt

from .._constraints.base import Region
from .._errors import extra
from .._recipe.prefabs import with_every_tile
from .._validation import Names
from . import views
from .bodies import bodies_of
from .downloads import compiled_download
from .jobs import Jobs, Pulse
from .orders import Order, opened, refuse_large_map
from .projects import diverted_warnings, workspace_of
from .scenes import repainted, scene_view
from .worlds import Worlds, endless, region_of


class _Region(Order):
    region: Region


class _Scene(Order):
    name: str
    layers: Names
    level: Names


class _Strokes(_Scene):
    origins: list[NonNegativeInt]


def routes(jobs: Jobs, worlds: Worlds) -> APIRouter:
    router = APIRouter(prefix="/studio", include_in_schema=False)

    @router.get("/deck.js")
    def deck_gl() -> Response:
        """Its makers ship this bundle in pydeck, for pages that work offline."""
        with extra("studio", "the 3D view"):
            bundle = resources.files("pydeck") / "nbextension" / "static" / "index.js"
        return Response(bundle.read_bytes(), media_type="text/javascript")

    @router.post("/bodies")
    async def bodies(order: Order, request: Request) -> Response:
        def work(_: Pulse) -> Response:
            with opened(order, None) as job:
                return JSONResponse(bodies_of(with_every_tile(job.model._recipe, job.model._rules).tiles))

        return await jobs.run(request, work)

    @router.post("/endless")
    async def as_world(order: Order, request: Request) -> Response:
        def work(_: Pulse) -> Response:
            with opened(order, None) as job:
                return JSONResponse(endless(job) | {"model": views.model_view(job, job.model._rules)})

        return await jobs.run(request, work)

    @router.post("/region")
    async def region(order: _Region, request: Request) -> Response:
        def work(pulse: Pulse) -> Response:
            with opened(order, None) as job:
                world = worlds.of(job)
                grid = region_of(world, order.region, pulse).grid
                return JSONResponse({"size": grid.shape[::-1], "grid": grid.ravel().tolist(), "kept": world.kept})

        return await jobs.run(request, work)

    @router.post("/scene")
    async def scene(order: _Scene, request: Request) -> Response:
        def work(_: Pulse) -> Response:
            workspace = workspace_of(order.files)
            with workspace.confined(), diverted_warnings(workspace):  # the model gives them
                return JSONResponse(scene_view(workspace.root / order.name, order.layers, order.level))

        return await jobs.run(request, work)

    @router.post("/repaint")
    async def repaint(order: _Strokes, request: Request) -> Response:
        def work(_: Pulse) -> Response:
            workspace = workspace_of(order.files)
            with workspace.confined(), diverted_warnings(workspace):
                return JSONResponse(repainted(workspace.root, order.name, order.layers, order.level, order.origins))

        return await jobs.run(request, work)

    @router.post("/compiled")
    async def compiled(order: Order, request: Request) -> Response:
        def work(_: Pulse) -> Response:
            with opened(order, None) as job:
                refuse_large_map(job.model)
                return compiled_download(job)

        return await jobs.run(request, work)

    return router
