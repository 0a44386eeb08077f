"""The routes that only the page uses. They may change in any release."""

import collections
import math
from collections.abc import Callable
from typing import Annotated, Any

import numpy as np
from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse
from pydantic import Field, NonNegativeInt

from .._api.job import strategy_of, usual_size
from .._api.model import Model
from .._api.run import Run
from .._constraints.base import Point
from .._errors import BadInput
from .._formats.image import picture_of
from .._model.tiles import TileMap
from .._recipe.prefabs import with_every_tile
from . import views
from .jobs import Jobs, Pulse
from .limits import MAX_CELLS
from .looks import data_url
from .orders import Opened, Order, opened, refuse_large, refuse_large_map
from .projects import workspace_of


class _Sample(Order):
    name: str


class _Map(Order):
    first_pass: bool = False
    measured: bool = False


class _Cell(Order):
    decisions: NonNegativeInt
    position: Point


class _Pattern(Order):
    pattern: NonNegativeInt


class _Picture(Order):
    size: Annotated[list[Annotated[int, Field(ge=1)]], Field(min_length=2, max_length=3)]
    grid: list[NonNegativeInt]


def _for_forms(model: Model) -> dict[str, Any]:
    """What holds where the recipe is silent, and the words that zones may use."""
    rules, weights = model._rules, collections.defaultdict[str, float](float)
    if not rules.learnt:
        for tile, weight in zip(rules.tiles, rules.weights.tolist(), strict=True):
            weights[tile.name] += weight
    coarse = [word for tile in (model._coarse.tiles if model._coarse else ()) for word in (tile.name, *tile.tags)]
    return {"usual_size": usual_size(model), "weights": weights, "coarse_words": list(dict.fromkeys(coarse))}


def routes(jobs: Jobs) -> APIRouter:
    router = APIRouter(prefix="/studio", include_in_schema=False)

    async def answer(request: Request, order: Order, view: Callable[[Opened, Pulse], Any]) -> Response:
        def work(pulse: Pulse) -> Response:
            with opened(order, None) as job:
                refuse_large_map(job.model)
                return JSONResponse(view(job, pulse))

        return await jobs.run(request, work)

    @router.get("/progress/{job}")
    async def progress(job: str) -> float:
        """Of the request that has this `waveloom-job` header."""
        return jobs.share_of(job)

    @router.post("/sample")
    async def sample(order: _Sample, request: Request) -> Response:
        def work(_: Pulse) -> Response:
            workspace = workspace_of(order.files)
            with workspace.confined():
                return JSONResponse(views.sample_view(workspace.root / order.name))

        return await jobs.run(request, work)

    @router.post("/model")
    async def model(order: Order, request: Request) -> Response:
        def view(job: Opened, _: Pulse) -> Any:
            rules = with_every_tile(job.model._recipe, job.model._rules)
            return views.model_view(job, rules) | _for_forms(job.model)

        return await answer(request, order, view)

    @router.post("/map")
    async def whole_map(order: _Map, request: Request) -> Response:
        """With `first_pass`, a map that should resemble its sample comes before it is made to, and is `rough`."""

        def view(job: Opened, pulse: Pulse) -> Any:
            strategy = strategy_of(job.model._recipe)
            used = strategy.first_pass() if order.first_pass else strategy
            run = Run(job.model, resemble=used.resemble) if used != strategy else Run(job.model)
            made = views.map_view(run, pulse, order.measured) | {"rough": used != strategy}
            return made | {"model": views.model_view(job, run._job.problem.rules)}

        return await answer(request, order, view)

    @router.post("/cell")
    async def cell(order: _Cell, request: Request) -> Response:
        return await answer(
            request, order, lambda job, pulse: views.cell_view(Run(job.model), order.decisions, order.position, pulse)
        )

    @router.post("/neighbours")
    async def neighbours(order: _Pattern, request: Request) -> Response:
        return await answer(request, order, lambda job, _: views.neighbours_view(job.model._rules, order.pattern))

    @router.post("/picture")
    async def picture(order: _Picture, request: Request) -> Response:
        """Of a map that the page has already, or of its lower layers."""

        def view(job: Opened, _: Pulse) -> str:
            rules = with_every_tile(job.model._recipe, job.model._rules)
            refuse_large(len(order.grid), MAX_CELLS, "map")
            if len(order.grid) != math.prod(order.size) or max(order.grid) >= len(rules.tiles):
                raise BadInput("grid does not suit size and the tiles.")
            grid = np.reshape(order.grid, order.size[::-1]).astype(np.int32)
            tilemap = TileMap(rules.tiles, grid, job.model._recipe.seed or 0, job.model._recipe.scale, rules.stagger)
            return data_url(picture_of(tilemap))

        return await answer(request, order, view)

    return router
