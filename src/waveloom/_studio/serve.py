"""The application, and running it."""

import mimetypes
import socket
import webbrowser
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from .._api.failures import NoMap
from .._errors import BadInput
from .._validation import complaint
from .._wording import with_keys
from . import api, private, project_routes, showing
from .gate import Gate, refusal
from .jobs import Jobs
from .projects import project_of
from .worlds import Worlds

# Windows' registry may say otherwise, and a browser refuses a module or a stylesheet of the wrong type.
_PAGE_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def application(sources: Sequence[str] | None) -> FastAPI:
    started_with = project_of(sources) if sources else None
    # FastAPI's own pages of documentation load scripts from the internet.
    app = FastAPI(title="Waveloom", version=metadata.version("waveloom"), docs_url=None, redoc_url=None)
    jobs, worlds = Jobs(), Worlds()
    app.add_middleware(Gate)
    app.include_router(api.routes(jobs, worlds, started_with))
    app.include_router(showing.routes(jobs, worlds))
    app.include_router(private.routes(jobs))
    app.include_router(project_routes.routes(jobs, sources or []))
    for suffix, kind in _PAGE_TYPES.items():
        mimetypes.add_type(kind, suffix)
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("page"), html=True))

    @app.exception_handler(BadInput)
    def bad_input(_: Request, error: BadInput) -> Response:
        return refusal(400, str(error), "bad_input")

    @app.exception_handler(RequestValidationError)
    def bad_request(_: Request, errors: RequestValidationError) -> Response:
        error = errors.errors()[0]
        if error["type"] == "json_invalid" or isinstance(error["input"], bytes):
            cause = "is not JSON"
        elif error["loc"] == ("body",) and not isinstance(error["input"], dict):
            cause = "is empty" if error["input"] is None else "is not an object"
        else:
            return refusal(400, with_keys(complaint(error | {"loc": error["loc"][1:]})), "bad_input")
        return refusal(400, f"The body {cause}. Send an object, with Content-Type: application/json.", "bad_input")

    @app.exception_handler(HTTPException)
    def refused(_: Request, error: HTTPException) -> Response:
        return refusal(error.status_code, error.detail)

    @app.exception_handler(NoMap)
    def no_map(_: Request, failure: NoMap) -> Response:
        return JSONResponse(failure._record(), 422)

    return app


def serve(sources: Sequence[str], port: int, browser: bool) -> None:
    app = application(sources)
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise BadInput(f"port {port} cannot be used: {error.strerror}. Give another with --port.") from None
    with listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each answer can wait 40 ms
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        print(f"The studio is at {address} (Ctrl-C stops it).", flush=True)
        if browser:
            webbrowser.open(address)
        uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=1)).run([listener])
