"""The Chroma index: a copy of SQLite's vectors that can always be thrown away.

Embedded Chroma takes no lock, and opening a folder that was cut off in mid-write can crash the process or
fill the disk. So one process owns the folder, and opens it only if its files are as they were sealed.
Everyone else, and the owner when Chroma fails, searches SQLite's vectors instead.
"""

import errno
import json
import logging
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from threading import RLock
from typing import Any, TypeVar
from zlib import crc32

from filelock import FileLock

from index_store.database import Database
from index_store.embedder import Vectors
from index_store.errors import CitewellError
from index_store.progress import Progress, no_progress
from index_store.vectors import dimensions, hashes_in_use, owners, read_vectors

_SEAL = "seal.json"
# Chroma flushes on every write, so its files never change behind the seal.
_CONFIGURATION = {"hnsw": {"space": "cosine", "ef_search": 400, "sync_threshold": 1}}
_CHUNKS_A_PAPER = 3
_LARGEST_CALL = 5000  # Chroma refuses batches above 5,461.
_SPARE_BYTES = 20_000_000

_Result = TypeVar("_Result")
_log = logging.getLogger(__name__)


class ChromaIndex:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._folder = database.path.parent / "chroma"
        self._owner = FileLock(self._folder.with_suffix(".lock"), thread_local=False)
        self._threads = RLock()
        self._client: Any = None
        self._collection: Any = None
        self._hashes: set[str] = set()  # Chroma's ids. They name the vectors, so none is ever out of date.
        self._synced_at: int | None = None  # Revisions of the library.
        self._failed_at: int | None = None

    def close(self) -> None:
        with self._threads:
            self._disconnect()
            self._owner.release(force=True)

    def sync(self, progress: Progress) -> None:
        """Catch up with SQLite, unless another process owns the folder: that one will, before it searches."""
        self._use(lambda: None, progress)

    def best(self, vector: Vectors, limit: int) -> dict[str, float] | None:
        """The cosine of each paper's best chunk, highest first; None if Chroma cannot tell."""
        if limit * _CHUNKS_A_PAPER > _LARGEST_CALL:
            return None
        return self._use(lambda: self._query(vector, limit), no_progress)

    def _use(self, action: Callable[[], _Result], progress: Progress) -> _Result | None:
        with self._threads:
            revision = self._database.setting("revision")
            if revision == self._failed_at or not self._own():
                return None
            for _ in ("as it is", "rebuilt"):
                try:
                    self._sync(revision, progress)
                    return action()
                except (KeyboardInterrupt, SystemExit, CitewellError):
                    raise
                except BaseException as error:  # A panic in Chroma's Rust code is not an Exception.
                    fault = " ".join(str(error).split())
                    self._discard()
            _log.warning("The Chroma index cannot be built (%s). Searching works without it.", fault)
            self._failed_at = revision
            return None

    def _own(self) -> bool:
        with suppress(OSError):  # Held by another process, or the library is read-only.
            if not self._owner.is_locked:
                self._owner.acquire(blocking=False)
        return self._owner.is_locked

    def _query(self, vector: Vectors, limit: int) -> dict[str, float] | None:
        if not self._hashes:
            return {}
        reply = self._collection.query([vector], n_results=limit * _CHUNKS_A_PAPER, include=["distances"])
        distances = dict(zip(reply["ids"][0], reply["distances"][0], strict=True))
        found: dict[str, float] = {}
        for distance, paper in sorted(
            (distances[h], paper) for h, paper in owners(self._database, distances)
        ):
            if len(found) < limit:
                found.setdefault(paper, 1 - distance)
        return found if len(found) == limit or len(distances) == len(self._hashes) else None

    def _sync(self, revision: int, progress: Progress) -> None:
        if revision == self._synced_at and (self._folder / _SEAL).exists():
            return
        self._synced_at = None
        wanted = hashes_in_use(self._database)
        held = self._sealed_hashes()
        # Chroma frees nothing that it deletes, and a new embedder's vectors may have another size.
        if not held or len(held - wanted) > min(len(held) // 4, _LARGEST_CALL):
            self._discard()
            held = set()
        if wanted and (self._client is None or held != wanted):
            self._write(sorted(held - wanted), sorted(wanted - held), progress)
            seal = {"files": _checksums(self._folder), "hashes": list(wanted)}
            (self._folder / _SEAL).write_text(json.dumps(seal))
        self._hashes, self._synced_at = wanted, revision

    def _write(self, gone: list[str], new: list[str], progress: Progress) -> None:
        # The last free space is for SQLite, which matters more. Chroma stores each vector twice.
        needed = _SPARE_BYTES + len(new) * (dimensions(self._database) * 8 + 1000)
        if (gone or new) and shutil.disk_usage(self._folder.parent).free < needed:
            raise OSError(errno.ENOSPC, "the disk is nearly full")
        (self._folder / _SEAL).unlink(missing_ok=True)  # Even opening the folder writes to it.
        self._connect()
        if gone:
            self._collection.delete(ids=gone)
        done = 0
        for hashes, matrix in read_vectors(self._database, new):
            progress("Indexing", done, len(new))
            self._collection.add(ids=hashes, embeddings=matrix)
            done += len(hashes)
        if new:
            progress("Indexing", done, len(new))

    def _connect(self) -> None:
        import chromadb

        if self._client is None:
            settings = chromadb.Settings(anonymized_telemetry=False, _env_file=None)
            self._client = chromadb.PersistentClient(self._folder, settings)
            self._collection = self._client.get_or_create_collection(
                "chunks", configuration=_CONFIGURATION, embedding_function=None
            )

    def _disconnect(self) -> None:
        client, self._client, self._collection, self._synced_at = self._client, None, None, None
        if client is not None:
            client.close()

    def _discard(self) -> None:
        self._disconnect()
        shutil.rmtree(self._folder, ignore_errors=True)
        with suppress(OSError):
            self._folder.unlink()  # A file in the folder's place.

    def _sealed_hashes(self) -> set[str]:
        """What the folder holds; nothing if it is not exactly as a finished write left it."""
        with suppress(OSError, ValueError, KeyError, TypeError):
            seal = json.loads((self._folder / _SEAL).read_bytes())
            if seal["files"] == _checksums(self._folder):
                return set(seal["hashes"])
        return set()


def _checksums(folder: Path) -> dict[str, int]:
    files = [folder / "chroma.sqlite3", *folder.glob("*/*")]
    return {file.relative_to(folder).as_posix(): _checksum(file) for file in files}


def _checksum(file: Path) -> int:
    checksum = 0
    with file.open("rb") as stream:
        while block := stream.read(1 << 20):
            checksum = crc32(block, checksum)
    return checksum
