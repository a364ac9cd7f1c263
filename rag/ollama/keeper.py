"""Runs `ollama serve` for as long as any Citewell process holds a lease on it.

A lease is a locked file named PORT-ANYTHING.lease. The system drops the lock however its process ends, so the
server stops even after a kill -9, and never while another chat still uses it.
This file is run as a script, and imports nothing else of Citewell's.
"""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

POLL_SECONDS = 0.2


def door(folder: Path) -> FileLock:
    """Held while leases are taken or counted."""
    return FileLock(folder / "door.lock")


def leased_ports(folder: Path) -> set[int]:
    """The ports of the servers that are in use. Clears away the leases of processes that ended."""
    ports = set()
    for lease in folder.glob("*.lease"):
        try:
            FileLock(lease).acquire(blocking=False).lock.release()
            lease.unlink(missing_ok=True)
        except Timeout:
            ports.add(int(lease.name.split("-")[0]))
    return ports


def keep(program: str, folder: Path, port: int) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    settings = {"OLLAMA_HOST": f"127.0.0.1:{port}", "OLLAMA_NO_CLOUD": "1"}
    server = subprocess.Popen([program, "serve"], env=os.environ | settings)
    try:
        while server.poll() is None:
            time.sleep(POLL_SECONDS)
            with suppress(Timeout), door(folder).acquire(blocking=False):
                if port not in leased_ports(folder):
                    return
    finally:
        server.terminate()
        with suppress(subprocess.TimeoutExpired):
            server.wait(5)
        if sys.platform != "win32":
            # A server that crashed leaves its model runner behind, in the process group that we lead.
            os.killpg(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    keep(sys.argv[1], Path(sys.argv[2]), int(sys.argv[3]))
