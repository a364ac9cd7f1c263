"""An Ollama server of our own, shared by the Citewell processes that run at the same time."""

import socket
import subprocess
import sys
import time
import uuid
from pathlib import Path

from filelock import BaseFileLock, FileLock

from rag.ollama import client, keeper
from rag.writer import WriterError

START_SECONDS = 120
STOP_SECONDS = 10


class OwnServer:
    """It listens on a free port, so that it never stands in the way of an Ollama that the user starts."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder.absolute()
        self._lease: BaseFileLock | None = None
        self._port = 0

    @property
    def host(self) -> str:
        return f"http://127.0.0.1:{self._port}"

    def join(self, program: Path) -> str:
        """Use the server that another Citewell started, or start one. Returns its address."""
        self._folder.mkdir(parents=True, exist_ok=True)
        with keeper.door(self._folder):
            for port in keeper.leased_ports(self._folder):
                self._take_lease(port)
                if client.answers(self.host):
                    return self.host
            self._take_lease(free_port())
            self._start(program)
        return self.host

    def leave(self) -> None:
        """Give up the server, and if nobody else uses it, wait until it has stopped."""
        if self._lease is None:
            return
        self._lease.release()
        self._lease = None
        with keeper.door(self._folder):
            if self._port in keeper.leased_ports(self._folder):
                return
        deadline = time.monotonic() + STOP_SECONDS
        while client.answers(self.host) and time.monotonic() < deadline:
            time.sleep(0.05)

    def _take_lease(self, port: int) -> None:
        lease = FileLock(self._folder / f"{port}-{uuid.uuid4().hex}.lease", thread_local=False)
        lease.acquire()
        if self._lease is not None:
            self._lease.release()
        self._lease, self._port = lease, port

    def _start(self, program: Path) -> None:
        log = self._folder / "server.log"
        with log.open("wb") as output:
            process = subprocess.Popen(
                [sys.executable, "-P", keeper.__file__, program, self._folder, str(self._port)],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,  # Ctrl-C in this terminal must not stop another chat's server.
            )
        deadline = time.monotonic() + START_SECONDS
        while not client.answers(self.host):
            if process.poll() is not None or time.monotonic() > deadline:
                raise WriterError(f"{program} did not start. See {log}, or start Ollama yourself.")
            time.sleep(0.1)


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]
