"""The index on a Chroma server. While that is out of reach, SQLite's vectors are searched instead."""

import logging
import os
import socket
import time
from hashlib import blake2b
from itertools import count
from urllib.parse import urlsplit

from filelock import FileLock

from index_store.chroma.index import ChromaIndex
from index_store.database import Database, storable
from index_store.errors import CitewellError
from index_store.locations import is_this_machine
from index_store.progress import Progress
from index_store.vectors import owners_by_hash

RETRY_SECONDS = 10
_HEARTBEAT_SECONDS, _REQUEST_SECONDS = 2, 30
_IDS_A_PAGE = 300  # The most that a distributed server is known to return at once.
_log = logging.getLogger(__name__)


class ChromaServer(ChromaIndex):
    def __init__(self, database: Database, url: str) -> None:
        super().__init__(database)
        try:
            address = urlsplit(url if "//" in url else f"http://{url}")
            self._port = address.port or (443 if address.scheme == "https" else 8000)
            self._path = [part for part in address.path.split("/") if part]
            is_valid = address.scheme in ("http", "https") and len(self._path) in (0, 2)
        except ValueError:
            is_valid = False
        if not is_valid or not address.hostname or address.username:
            raise CitewellError(
                "CITEWELL_CHROMA is not a server's address. Write http://HOST:PORT, "
                "or http://HOST:PORT/TENANT/DATABASE."
            )
        self._is_local = is_this_machine(address.hostname)
        self._host = f"[{address.hostname}]" if ":" in address.hostname else address.hostname
        self._url = f"{address.scheme}://{self._host}:{self._port}"
        self._failure: tuple[float, str] | None = None  # When, and what to say.

    @property
    def notes(self) -> list[str]:
        away = f"The Chroma index is at {self._url}: vectors of papers and questions leave this machine."
        return [*([] if self._is_local else [away]), *(self._failure[1:] if self._failure else [])]

    def _is_usable(self, revision: int) -> bool:
        return not self._failure or time.monotonic() - self._failure[0] > RETRY_SECONDS

    def _start_afresh(self) -> None:
        self._disconnect()

    def _give_up(self, revision: int, fault: str) -> None:
        note = f"The Chroma server at {self._url} failed ({fault[:120]}). Searching works without it."
        if not self._failure:
            _log.warning(note)
        self._failure = (time.monotonic(), note)

    def _sync(self, revision: int, progress: Progress) -> None:
        if revision == self._synced_at:
            return
        self._connect()
        # In turn, or a process that had read the library earlier would delete what another just added.
        with FileLock(self._database.path.with_name("chroma-server.lock")):
            self._open_collection(self._name())
            owners = owners_by_hash(self._database)
            is_as_left = self._synced_at is not None and self._collection.count() == len(self._owners)
            held = set(self._owners) if is_as_left else self._held()
            self._change(sorted(held - owners.keys()), sorted(owners.keys() - held), progress)
        self._owners, self._synced_at, self._failure = owners, revision, None

    def _name(self) -> str:
        """Libraries share a server, and copies of a library go their own ways."""
        owner = (
            f"{socket.gethostname()}\0{self._database.path.resolve()}\0{self._database.setting('embedder')}"
        )
        return f"citewell-{blake2b(storable(owner).encode(), digest_size=8).hexdigest()}"

    def _held(self) -> set[str]:
        held: set[str] = set()
        for offset in count(0, _IDS_A_PAGE):
            ids = self._collection.get(limit=_IDS_A_PAGE, offset=offset, include=[])["ids"]
            if not ids:
                break
            held.update(ids)
        return held

    def _connect(self) -> None:
        import chromadb
        import httpx

        if self._client is not None:
            return
        token = os.environ.get("CITEWELL_CHROMA_TOKEN")
        headers = {"x-chroma-token": token, "authorization": f"Bearer {token}"} if token else {}
        # Chroma's client has no option for a timeout or against proxies, and calls the server as it is made.
        exempt = [*filter(None, os.environ.get("no_proxy", os.environ.get("NO_PROXY", "")).split(","))]
        os.environ["no_proxy"] = ",".join(dict.fromkeys([*exempt, self._host.strip("[]")]))
        httpx.get(f"{self._url}/api/v2/heartbeat", headers=headers, timeout=_HEARTBEAT_SECONDS)
        settings = chromadb.Settings(anonymized_telemetry=False, _env_file=None)
        self._client = chromadb.HttpClient(
            self._host, self._port, self._url.startswith("https"), headers, settings, *self._path
        )
        self._client._server._session.timeout = _REQUEST_SECONDS
