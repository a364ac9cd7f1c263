"""Keeps other web sites away from the page, and the page away from other sites."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

# Any port, so that a forwarded one works. A site whose name is pointed at loopback still sends that name.
_LOOPBACK_HOST = re.compile(r"(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?", re.IGNORECASE)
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
    """ASGI middleware over every route, Gradio's and ours."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = None if scope["type"] == "lifespan" else _refusal(scope)
        app = PlainTextResponse(refusal, status_code=403) if refusal else self._app
        await app(scope, receive, send_with_headers)


def _refusal(scope: Scope) -> str | None:
    headers = Headers(scope=scope)
    host = headers.get("host", "")
    if not _LOOPBACK_HOST.fullmatch(host):
        return "Citewell answers only on this machine. Open it at 127.0.0.1 or localhost."
    if headers.get("origin") not in (None, f"http://{host}"):
        return "Citewell does not answer other web sites. Open its own page."
    if scope["path"].startswith(_CLOSED_ROUTES):
        return "Citewell serves no files."
    return None
