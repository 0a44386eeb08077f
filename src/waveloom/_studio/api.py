"""The public HTTP API."""

import contextlib
import json
from collections.abc import AsyncGenerator
from typing import Annotated, Any, Literal

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field
from starlette.background import BackgroundTask

from .._api.run import Run
from .._constraints.base import Region
from .._inspect.findings import Findings, inspect
from .._wording import with_keys
from .downloads import SUFFIXES, map_download
from .frames import Steps
from .jobs import Jobs, Pulse
from .orders import Order, opened, refuse_large_map
from .projects import Project
from .worlds import Worlds, region_of

Format = Annotated[str, Field(description="A file's suffix.", json_schema_extra={"enum": list(SUFFIXES)})]


class MapOrder(Order):
    format: Format = "json"


class WorldOrder(MapOrder):
    region: Region


class StepsOrder(Order):
    every: Annotated[int, Field(ge=1, le=1 << 30)] | None = Field(None, description="Decisions in each frame.")


class Refusal(BaseModel):
    status: Literal["bad_input", "refused"]
    message: str


class Failure(BaseModel):
    status: Literal["impossible", "gave_up"]
    message: str
    seed: int
    position: list[int] | None
    neighbors: dict[str, list[str]]
    constraints: list[int]


_ERRORS: dict[int | str, dict[str, Any]] = {
    400: {"model": Refusal, "description": "Bad input"},
    403: {"model": Refusal, "description": "A foreign Host or Origin"},
    413: {"model": Refusal, "description": "The request or the map is too large"},
    422: {"model": Failure, "description": "There is no map, or none was found in time"},
    429: {"model": Refusal, "description": "Too many jobs are running"},
}


def routes(jobs: Jobs, worlds: Worlds, started_with: Project | None) -> APIRouter:
    router = APIRouter(prefix="/api", responses=_ERRORS)

    @router.post("/generate", response_description="The JSON map or another format; a zip if it has several files")
    async def generate(order: MapOrder, request: Request) -> Response:
        """Makes one map."""

        def work(pulse: Pulse) -> Response:
            with opened(order, started_with) as job:
                refuse_large_map(job.model)
                return map_download(job, Run(job.model).finish(pulse), order.format)

        return await jobs.run(request, work)

    @router.post("/world", response_description="As from /api/generate")
    async def world(order: WorldOrder, request: Request) -> Response:
        """Cuts a region from an endless world. Give the same seed each time, so that regions join."""

        def work(pulse: Pulse) -> Response:
            with opened(order, started_with) as job:
                return map_download(job, region_of(worlds.of(job), order.region, pulse), order.format)

        return await jobs.run(request, work)

    @router.post("/inspect")
    async def inspect_model(order: Order, request: Request) -> Findings:
        """Reports what was learnt, and what is likely to go wrong."""

        def work(pulse: Pulse) -> Findings:
            with opened(order, started_with) as job:
                refuse_large_map(job.model)
                findings = inspect(job.model, pulse)
            for advice in findings.advice:
                advice.message = with_keys(job.workspace.unrooted(advice.message))
            return findings

        return await jobs.run(request, work)

    @router.post("/steps", response_class=StreamingResponse, responses={200: {"content": {"application/x-ndjson": {}}}})
    async def steps(order: StepsOrder, request: Request) -> StreamingResponse:
        """Streams a search as lines of JSON.

        The first line has `size`, `seed` and `tiles`, and the last has `status`. Each line between is a frame. Its
        `cells` are the flat indices of those that changed, with x fastest. For each, `tiles` has the likeliest tile,
        `odds` its odds, `entropy` the bits that are left, and `colors` the mean colour of the other options as
        0xRRGGBBAA. A frame also has `decisions` so far, the `chosen` cell, and its own `dead_ends` and `repairs`.
        """

        def begin(_: Pulse) -> Steps:
            with opened(order, started_with) as job:
                refuse_large_map(job.model)
                return Steps(Run(job.model), order.every)

        async def lines() -> AsyncGenerator[str, None]:
            async with jobs.ticket(request) as ticket:
                search = await ticket.run(begin)
                yield ""
                with contextlib.suppress(HTTPException):  # the client has left
                    while batch := await ticket.run(search.batch):
                        yield "".join(json.dumps(record, separators=(",", ":")) + "\n" for record in batch)

        stream = lines()
        await anext(stream)  # so that bad input is an error, and not a stream
        return StreamingResponse(stream, media_type="application/x-ndjson", background=BackgroundTask(_close, stream))

    return router


async def _close(stream: AsyncGenerator[str, None]) -> None:
    await stream.aclose()
