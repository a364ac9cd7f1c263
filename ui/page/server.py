"""Listening on loopback, and running the page until Ctrl-C."""

from __future__ import annotations

import errno
import socket
import sys
import threading
import webbrowser
from contextlib import closing, suppress
from typing import TYPE_CHECKING

from index_store.errors import CitewellError

if TYPE_CHECKING:
    from index_store.library import Library
    from rag.ollama import ManagedWriter

HOST = "127.0.0.1"
USUAL_PORTS = range(7860, 7960)


def serve(
    library: Library, writer: ManagedWriter, *, port: int | None, open_browser: bool, sample: bool = False
) -> None:
    """Run the chat until Ctrl-C. It shows the sample if asked to, and while `library` is empty."""
    with listen(port) as listener, suppress(KeyboardInterrupt):
        from index_store.sample import open_sample
        from rag.engine import Engine
        from ui.page.app import Server
        from ui.page.workspace import Workspace

        with closing(Workspace(Engine(library, writer), writer, open_sample, sample=sample)) as workspace:
            server = Server(workspace)
            writer.prepare_in_background()
            workspace.prepare_in_background()
            url = f"http://{HOST}:{listener.getsockname()[1]}"
            print(f"Citewell is at {url} (Ctrl-C stops it)", file=sys.stderr, flush=True)
            if open_browser:
                # A text-mode browser does not return until it is closed.
                threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
            server.run([listener])


def listen(port: int | None) -> socket.socket:
    """A socket on loopback: at `port`, or without one at the first of the usual ports that is free."""
    if port is not None and not 0 <= port <= 65535:
        raise CitewellError(f"There is no port {port}. Choose one from 1024 to 65535 with --port.")
    for candidate in USUAL_PORTS if port is None else [port]:
        try:
            return socket.create_server((HOST, candidate))
        except OSError as error:
            cause = "is in use" if error.errno == errno.EADDRINUSE else f"cannot be used ({error.strerror})"
    tried = f"Every port from {USUAL_PORTS[0]} to {USUAL_PORTS[-1]}" if port is None else f"Port {port}"
    raise CitewellError(f"{tried} {cause}. Choose another with --port.")
