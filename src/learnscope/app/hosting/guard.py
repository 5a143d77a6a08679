"""Only the lab's own pages may talk to the server: on this machine, or in a class with its token.

Any site that the user visits can send requests to a loopback port. Its `Origin` gives it away, or
its `Host` if it has pointed a name of its own at 127.0.0.1. A class's server may go by any name,
since browsers send its cookie to that name alone.
"""

import re
from ipaddress import ip_address
from urllib.parse import quote, urlsplit

from starlette.datastructures import Headers
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from learnscope.app.hosting.admission import Admission
from learnscope.core import limits

FORM_BYTES = 10_000  # around an uploaded file
COOKIE_SECONDS = 180 * 24 * 3600
NOT_ADMITTED = "This lab is for one class. Open the link that your lecturer gave you, and then this address again."


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


def student_of(connection: HTTPConnection) -> str:
    """Empty outside a class."""
    return str(connection.scope.get("student", ""))


class Guard:
    def __init__(self, app: ASGIApp, admission: Admission | None = None):
        self.app, self._admission = app, admission

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = None if scope["type"] == "lifespan" else self._own_answer(HTTPConnection(scope))
        if answer is None:
            await self.app(scope, receive, send)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        else:
            await answer(scope, receive, send)

    def _own_answer(self, request: HTTPConnection) -> Response | None:
        refusal = _at_the_door(request, self._admission) if self._admission else _unless_local(request.headers)
        return refusal or _unless_small(request.headers)


def _unless_local(headers: Headers) -> Response | None:
    host = headers.get("host", "")
    try:
        local = is_loopback(urlsplit(f"//{host}").hostname or "")
    except ValueError:
        local = False
    if not local or headers.get("origin", f"http://{host}") != f"http://{host}":
        return PlainTextResponse("The lab answers only its own pages, on this machine.", 403)
    return None


def _unless_small(headers: Headers) -> Response | None:
    if "transfer-encoding" in headers:
        return PlainTextResponse("A request must state its length.", 411)
    if int(headers.get("content-length", 0)) > limits.FILE_BYTES + FORM_BYTES:
        return PlainTextResponse(f"The limit for a file is {limits.FILE_BYTES:,} bytes.", 413)
    return None


def _at_the_door(request: HTTPConnection, admission: Admission) -> Response | None:
    """Another site's page cannot set the X-Forwarded headers, so they need no list of trusted proxies."""
    headers = request.headers
    scheme = _forwarded(headers, "proto").replace("ws", "http") or "http"  # Traefik says "wss" of a WebSocket
    home = f"{scheme}://{_forwarded(headers, 'host') or headers.get('host', '')}"
    if headers.get("origin", home) != home:
        return PlainTextResponse("The lab answers only its own pages.", 403)
    student = admission.student_of(request.cookies.get(admission.cookie_name, ""))
    token = request.query_params.get("token")
    if token is not None and (student or admission.accepts(token)):
        prefix = _forwarded(headers, "prefix").rstrip("/")
        # A relative address is right under any prefix. Browsers carry the fragment over.
        welcome = RedirectResponse(f"./{quote(request.scope['path'].rpartition('/')[2])}", 303)
        welcome.headers["Cache-Control"] = "no-store"
        welcome.set_cookie(
            admission.cookie_name,
            admission.cookie_for(student),
            max_age=COOKIE_SECONDS,
            path=prefix if re.fullmatch(r"(/[\w.~%@-]+)+", prefix, re.ASCII) else "/",
            secure=scheme == "https",
            httponly=True,
        )
        return welcome
    if student is None:
        return PlainTextResponse(NOT_ADMITTED, 403)
    request.scope["student"] = student
    return None


def _forwarded(headers: Headers, name: str) -> str:
    """What the proxy nearest to the browser saw."""
    return headers.get(f"x-forwarded-{name}", "").partition(",")[0].strip()
