"""The web application: the API, the exports and Gradio, behind the guard."""

import socket
from collections.abc import Collection

import gradio as gr
import uvicorn
from fastapi import FastAPI
from fastapi.responses import JSONResponse

from index_store.errors import CitewellError
from ui import api
from ui.page.downloads import download_routes
from ui.page.layout import STATIC, build_page
from ui.server.access import Access
from ui.server.guard import MAX_UPLOAD_BYTES, Guard
from ui.workspace import Workspace


class Server(uvicorn.Server):
    def __init__(self, workspace: Workspace, access: Access, names: Collection[str] = ()) -> None:
        app = Guard(_build_app(workspace), access, names)
        super().__init__(uvicorn.Config(app, log_level="warning", proxy_headers=False, ws="none"))

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Hang up first, as if each tab had closed. Otherwise Ctrl-C would wait for every answer to end."""
        for connection in list(self.server_state.connections):
            connection.transport.abort()
        await super().shutdown(sockets)


def _build_app(workspace: Workspace) -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.add_exception_handler(CitewellError, lambda _, error: JSONResponse({"error": str(error)}, 400))
    app.mount(api.PREFIX, api.build_api(workspace))
    app.include_router(download_routes(workspace))
    # This mount takes every path that is left.
    # Each option that Gradio would otherwise read from the environment is given here.
    gr.mount_gradio_app(
        app,
        build_page(workspace),
        path="/",
        root_path="",
        theme=_theme(),
        # Not `css`, which Gradio rewrites in ways that break media queries and rules for the body.
        head="".join(f"<style>{path.read_text('utf-8')}</style>" for path in sorted(STATIC.glob("*.css"))),
        favicon_path=str(STATIC / "icon.svg"),
        footer_links=[],
        max_file_size=MAX_UPLOAD_BYTES,
        run_history=False,
        show_error=False,
        enable_monitoring=False,
        mcp_server=False,
        ssr_mode=False,
        pwa=False,
    )
    return app


def _theme() -> gr.themes.Base:
    """A font that comes with Gradio, and the colours that show while the page loads."""
    return gr.themes.Base(
        primary_hue="teal",
        neutral_hue="stone",
        # Gradio's file for the weight 600 has next to no Latin letters.
        font=[gr.themes.LocalFont("IBM Plex Sans", weights=(400, 700)), "system-ui", "sans-serif"],
    ).set(body_background_fill="#faf9f6", body_background_fill_dark="#161918")
