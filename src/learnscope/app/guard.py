"""Only the lab's own pages, on this machine, may talk to the server.

Any site that the user visits can send requests to a loopback port. Its `Origin` gives it away, or
its `Host` if it has pointed a name of its own at 127.0.0.1.
"""

from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from learnscope.core import limits

FORM_BYTES = 10_000  # around an uploaded file


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


class Guard:
    def __init__(self, app: ASGIApp):
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = None if scope["type"] == "lifespan" else _refusal(Headers(scope=scope))
        if refusal is None:
            await self.app(scope, receive, send)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        else:
            await refusal(scope, receive, send)


def _refusal(headers: Headers) -> PlainTextResponse | None:
    host = headers.get("host", "")
    try:
        local = is_loopback(urlsplit(f"//{host}").hostname or "")
    except ValueError:
        local = False
    if not local or headers.get("origin", f"http://{host}") != f"http://{host}":
        return PlainTextResponse("The lab answers only its own pages, on this machine.", 403)
    if "transfer-encoding" in headers:
        return PlainTextResponse("A request must state its length.", 411)
    if int(headers.get("content-length", 0)) > limits.FILE_BYTES + FORM_BYTES:
        return PlainTextResponse(f"The limit for a file is {limits.FILE_BYTES:,} bytes.", 413)
    return None
