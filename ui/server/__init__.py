"""Listening, and serving the page and the API until Ctrl-C. Importing this loads no web library."""

from __future__ import annotations

import errno
import socket
import sys
import threading
import webbrowser
from collections.abc import Sequence
from contextlib import closing, suppress
from typing import TYPE_CHECKING

from index_store.errors import CitewellError
from index_store.locations import is_this_machine

if TYPE_CHECKING:
    from index_store.library import Library
    from rag.ollama import ManagedWriter
    from ui.server.access import Access

LOOPBACK = "127.0.0.1"
USUAL_PORTS = range(7860, 7960)


def access_for(host: str) -> Access:
    from ui.server.access import Access

    access = Access.from_environment()
    if access.is_open and not is_this_machine(host):
        raise CitewellError(f"Other machines could reach {host}. Set CITEWELL_PASSWORD, or leave out --host.")
    return access


def serve(
    library: Library,
    writer: ManagedWriter,
    listener: socket.socket,
    access: Access,
    *,
    names: Sequence[str] = (),
    open_browser: bool = False,
    sample: bool = False,
) -> None:
    """`names` are further ones that the server goes by. The sample shows if asked for, or `library` is empty."""
    with suppress(KeyboardInterrupt):
        from index_store.sample import open_sample
        from rag.engine import Engine
        from rag.lending import lending
        from ui.server.app import Server
        from ui.workspace import Workspace

        address, port = listener.getsockname()[:2]
        own_names = [] if is_this_machine(address) else [socket.gethostname()]
        engine = Engine(library, writer)
        workspace = Workspace(engine, writer, open_sample, sample=sample)
        with closing(workspace), lending(engine.models, library):
            server = Server(workspace, access, [*names, *own_names])
            writer.prepare_in_background()
            workspace.prepare_in_background()
            workspace.index_in_background()
            host = LOOPBACK if address == "0.0.0.0" else f"[{address}]" if ":" in address else address
            url = f"http://{host}:{port}"
            shared = ", and on the network with the password" * bool(own_names)
            print(f"Citewell is at {url}{shared} (Ctrl-C stops it)", file=sys.stderr, flush=True)
            if open_browser:
                # A text-mode browser does not return until it is closed.
                threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
            server.run([listener])


def listen(port: int | None, host: str = LOOPBACK) -> socket.socket:
    """A socket at `port`, or without one at the first of the usual ports that is free."""
    if port is not None and not 0 <= port <= 65535:
        raise CitewellError(f"There is no port {port}. Choose one from 1024 to 65535 with --port.")
    for candidate in USUAL_PORTS if port is None else [port]:
        try:
            return socket.create_server(
                (host, candidate), family=socket.AF_INET6 if ":" in host else socket.AF_INET
            )
        except OSError as error:
            if error.errno not in (errno.EADDRINUSE, errno.EACCES):
                raise CitewellError(
                    f"{host} is no address of this machine. Choose another --host."
                ) from error
            cause = "is in use" if error.errno == errno.EADDRINUSE else "is reserved"
    tried = f"Every port from {USUAL_PORTS[0]} to {USUAL_PORTS[-1]}" if port is None else f"Port {port}"
    raise CitewellError(f"{tried} {cause}. Choose another with --port.")
