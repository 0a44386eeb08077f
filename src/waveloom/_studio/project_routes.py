"""The page's routes for opening projects and saving them. They may change in any release."""

import uuid
from collections.abc import Sequence
from typing import Any

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import JSONResponse
from pydantic import Field

from .._constraints.player import MOVEMENT_KEYS
from .._errors import BadInput
from .._formats import READERS
from .._formats.folder import SOLID_SUFFIXES
from .._recipe.examples import description, examples
from .._recipe.reading import recipe_path
from .._recipe.schema import Recipe, Settings
from .downloads import SUFFIXES, project_download
from .jobs import Jobs, Pulse
from .link import Link
from .opening import dropped
from .orders import Order, example, needed, salvaged


class _Files(Order):
    kept: dict[str, str] = Field(default_factory=dict)


class _Save(Order):
    id: str
    version: str


def routes(jobs: Jobs, sources: Sequence[str]) -> APIRouter:
    router = APIRouter(prefix="/studio", include_in_schema=False)
    is_example = bool(sources) and sources[0] in examples() and recipe_path(sources) == examples()[sources[0]]
    link = Link(sources) if sources and not is_example else None
    started: dict[str, object] | None = None
    if link:
        started = {"run": uuid.uuid4().hex, "id": link.id, "name": link.name, "has_recipe": link.has_recipe}
    elif is_example:
        started = {"run": uuid.uuid4().hex, "id": f"example:{sources[0]}"}

    def link_for(id: str) -> Link:
        """A page may have outlived the server that it came from."""
        if not link or id != link.id:
            raise BadInput("The studio was started again, with other files. Load this page again.")
        return link

    @router.get("/start")
    def start() -> dict[str, Any]:
        return {
            "started": started,
            "examples": {name: description(path) for name, path in examples().items()},
            "formats": SUFFIXES,
            "readable": [*READERS, *SOLID_SUFFIXES, ".toml"],
            "schema": Recipe.model_json_schema(),
            "settings": list(Settings.model_fields),
            "movements": MOVEMENT_KEYS,
        }

    @router.get("/examples/{name}")
    def built_in(name: str) -> dict[str, Any]:
        return example(name)._asdict()

    @router.get("/disk")
    def disk(id: str, known: str = "") -> dict[str, Any]:
        """Only the version, if the page knows that one."""
        copy = link_for(id).current()
        return {"version": copy.version} | (copy.project._asdict() if copy.version != known else {})

    @router.post("/save")
    async def save(order: _Save, request: Request) -> Response:
        link = link_for(order.id)
        return await jobs.run(request, lambda _: JSONResponse(link.save(needed(order), order.version).version))

    @router.post("/open")
    async def open_files(order: _Files, request: Request) -> Response:
        return await jobs.run(request, lambda _: JSONResponse(dropped(order.files, order.kept)._asdict()))

    @router.post("/bundle")
    async def bundle(order: Order, request: Request) -> Response:
        def work(_: Pulse) -> Response:
            try:
                return project_download(needed(order))
            except (BadInput, HTTPException):
                return project_download(salvaged(order))

        return await jobs.run(request, work)

    return router
