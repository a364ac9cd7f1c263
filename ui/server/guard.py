"""What every request passes first: its Host and Origin, its password, and its size."""

import re
from collections.abc import Collection
from urllib.parse import parse_qsl

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from index_store.locations import is_this_machine
from ui.page.render import render
from ui.server.access import COOKIE, Access

MAX_REQUEST_BYTES = 1_000_000
MAX_UPLOAD_BYTES = 500_000_000
_UPLOAD_ROUTE = "/gradio_api/upload"
_COOKIE_SECONDS = 400 * 24 * 3600  # The longest that browsers allow.
# Any port, so that a forwarded one works. A site whose name is pointed at this machine still sends that name.
_HOST = re.compile(r"(?:\[([\da-f:.]+)\]|([\w.-]+))(?::\d+)?")
# These routes of Gradio's hand out uploads, and fetch any URL that they are given. The page uses neither.
_CLOSED_ROUTES = ("/gradio_api/file", "/gradio_api/proxy")
_HEADERS = {
    # Gradio needs inline scripts and eval, so this stops requests to other origins; escaping stops scripts.
    "Content-Security-Policy": (
        "default-src 'self' data: blob:; script-src 'self' 'unsafe-inline' 'unsafe-eval'; "
        "style-src 'self' 'unsafe-inline'; object-src 'none'; base-uri 'self'; form-action 'self'; "
        "frame-ancestors 'none'"
    ),
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """ASGI middleware over every route, Gradio's and ours. It leaves the asker in `request.state.owner`."""

    def __init__(self, app: ASGIApp, access: Access, hosts: Collection[str]) -> None:
        self._app = app
        self._access = access
        self._hosts = {host.lower() for host in hosts}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        request = HTTPConnection(scope)
        try:
            self._require_own_site(request)
            request.state.owner = self._access.owner(request)
            is_upload = request.state.owner is not None and scope["path"] == _UPLOAD_ROUTE
            receive = _limited(request, receive, MAX_UPLOAD_BYTES if is_upload else MAX_REQUEST_BYTES)
            app = self._app if request.state.owner is not None else await self._sign_in(request, receive)
        except HTTPException as refusal:
            app = JSONResponse({"error": refusal.detail}, refusal.status_code, refusal.headers)
        return await app(scope, receive, send_with_headers)

    def _require_own_site(self, request: HTTPConnection) -> None:
        host = request.headers.get("host", "").lower()
        match = _HOST.fullmatch(host)
        name = match and (match[1] or match[2])
        own_address = (request.scope.get("server") or [None])[0]
        if not (name and (is_this_machine(name) or name == own_address or name in self._hosts)):
            raise HTTPException(403, "Citewell does not go by that name. Use its address, or --allow-host.")
        if request.headers.get("origin", f"http://{host}").lower() not in (
            f"http://{host}",
            f"https://{host}",
        ):
            raise HTTPException(403, "Citewell does not answer other web sites. Open its own page.")
        if request.scope["path"].startswith(_CLOSED_ROUTES):
            raise HTTPException(403, "Citewell serves no files.")

    async def _sign_in(self, request: HTTPConnection, receive: Receive) -> Response:
        if self._access.is_locked_out(request):
            raise HTTPException(429, "Too many wrong passwords. Wait a minute.", {"Retry-After": "60"})
        if request.scope["type"] != "http" or request.scope["path"] != "/":
            remedy = "Sign in on the page, or send it as `Authorization: Bearer ...`."
            raise HTTPException(401, f"This needs the password. {remedy}", {"WWW-Authenticate": "Bearer"})
        if request.scope["method"] != "POST":
            return HTMLResponse(render("sign_in", wrong=False), 401)
        form = dict(parse_qsl((await Request(request.scope, receive).body()).decode("latin-1")))
        if not self._access.accepts(form.get("password", "").encode(), request):
            return HTMLResponse(render("sign_in", wrong=True), 401)
        response = RedirectResponse("/", 303)
        secure = request.headers.get("origin", "").startswith("https:")
        response.set_cookie(
            COOKIE, self._access.cookie(request), _COOKIE_SECONDS, secure=secure, httponly=True
        )
        return response


def _limited(request: HTTPConnection, receive: Receive, limit: int) -> Receive:
    too_large = HTTPException(
        413, f"The request is over the limit of {limit // 10**6} MB. Send less at once."
    )
    declared = request.headers.get("content-length", "")
    if declared.isdecimal() and int(declared) > limit:
        raise too_large
    received = 0

    async def counting() -> Message:
        nonlocal received
        message = await receive()
        received += len(message.get("body", b""))
        if received > limit:
            raise too_large
        return message

    return counting
