"""Lets through only requests that come from this machine's user, and that are not too large."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from .limits import MAX_BODY_BYTES

_HEADERS = {
    "content-security-policy": "default-src 'self'; img-src 'self' data: blob:; frame-ancestors 'none'",
    "x-content-type-options": "nosniff",
    "cache-control": "no-cache",
}


def refusal(code: int, message: str, status: str = "refused") -> JSONResponse:
    return JSONResponse({"status": status, "message": message}, code)


class Gate:
    """Any web page can send a request to 127.0.0.1, or point a name of its own there. Origin and Host give it away."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
                # A browser logs every 4xx as an error, but for the page a half-written recipe is nothing unusual.
                if message["status"] in (400, 413, 422) and "waveloom-page" in Headers(scope=scope):
                    MutableHeaders(scope=message)["waveloom-refused"], message["status"] = "1", 200
            await send(message)

        await (_refusal_of(scope) or self._app)(scope, receive, send_with_headers)


def _refusal_of(scope: Scope) -> JSONResponse | None:
    if scope["type"] != "http":
        return None
    headers = Headers(scope=scope)
    host = headers.get("host", "")
    if host.partition(":")[0] not in ("127.0.0.1", "localhost"):
        return refusal(403, "The Host is not this machine. Use 127.0.0.1 or localhost.")
    if headers.get("origin", f"http://{host}") != f"http://{host}":
        return refusal(403, "The Origin is another site. Only the studio's own page and local programs may call it.")
    if "transfer-encoding" in headers:
        return refusal(411, "The request has no Content-Length. Send it whole.")
    if int(headers.get("content-length", 0)) > MAX_BODY_BYTES:
        return refusal(413, f"The request is over {MAX_BODY_BYTES >> 20} MiB. Use fewer or smaller files.")
    return None
