"""The Chroma index: a copy of SQLite's vectors that can always be thrown away.

Embedded Chroma takes no lock, and opening a folder that was cut off in mid-write can crash the process or
fill the disk. So one process owns the folder, and opens it only if its files are as they were sealed.
"""

import json
import shutil
from contextlib import suppress
from pathlib import Path
from threading import RLock
from typing import Any
from zlib import crc32

from filelock import FileLock

from index_store.database import Database
from index_store.embedder import Vectors
from index_store.progress import Progress, no_progress
from index_store.vectors import hashes_in_use, owners, read_vectors

_SEAL = "seal.json"
_CONFIGURATION = {"hnsw": {"space": "cosine", "ef_search": 400}}
_CHUNKS_A_PAPER = 3
_PAGE = 5000  # Chroma refuses batches above 5,461.


class ChromaIndex:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._folder = database.path.parent / "chroma"
        self._owner = FileLock(self._folder.with_suffix(".lock"), thread_local=False)
        self._threads = RLock()
        self._client: Any = None
        self._collection: Any = None
        self._embedder: str | None = None
        self._hashes: set[str] = set()  # Chroma's ids.
        self._revision: int | None = None

    def close(self) -> None:
        with self._threads:
            self._disconnect()
            self._owner.release(force=True)

    def sync(self, progress: Progress = no_progress) -> bool:
        """Catch up with SQLite. False if another process owns the folder, or Chroma cannot work here."""
        with self._threads:
            if not self._own():
                return False
            self._sync(progress)
            return True

    def best(self, vector: Vectors, limit: int) -> dict[str, float] | None:
        """The cosine of each paper's best chunk, highest first; None if the index is not to be had."""
        with self._threads:
            return self._query(vector, limit) if self.sync() else None

    def _own(self) -> bool:
        with suppress(OSError):  # Held by another process, or the folder is read-only.
            if not self._owner.is_locked:
                self._owner.acquire(blocking=False)
        return self._owner.is_locked

    def _query(self, vector: Vectors, limit: int) -> dict[str, float]:
        wanted = limit * _CHUNKS_A_PAPER
        found: dict[str, float] = {}
        while self._hashes:
            reply = self._collection.query(
                [vector], n_results=min(wanted, len(self._hashes)), include=["distances"]
            )
            cosines = {
                hash: 1 - distance
                for hash, distance in zip(reply["ids"][0], reply["distances"][0], strict=True)
            }
            for hash, paper in sorted(
                owners(self._database, cosines), key=lambda row: (-cosines[row[0]], row[1])
            ):
                if len(found) < limit:
                    found.setdefault(paper, cosines[hash])
            if len(found) == limit or wanted >= len(self._hashes):
                break
            wanted *= 4
        return found

    def _sync(self, progress: Progress) -> None:
        revision, embedder = self._database.setting("revision"), self._database.setting("embedder")
        if self._client is None or embedder != self._embedder or not (self._folder / _SEAL).exists():
            self._connect(embedder)
        if revision == self._revision:
            return
        wanted = hashes_in_use(self._database)
        gone, new = sorted(self._hashes - wanted), sorted(wanted - self._hashes)
        if gone or new:
            (self._folder / _SEAL).unlink(missing_ok=True)
            for start in range(0, len(gone), _PAGE):
                self._collection.delete(ids=gone[start : start + _PAGE])
            self._hashes -= set(gone)
            for hashes, matrix in read_vectors(self._database, new):
                self._collection.add(ids=hashes, embeddings=matrix)
                self._hashes.update(hashes)
                progress("Indexing", len(self._hashes), len(wanted))
        self._seal()
        self._revision = revision

    def _connect(self, embedder: str | None) -> None:
        import chromadb

        self._disconnect()
        self._embedder = embedder
        self._hashes = self._sealed_hashes()
        if not self._hashes:
            shutil.rmtree(self._folder, ignore_errors=True)
        settings = chromadb.Settings(anonymized_telemetry=False, _env_file=None)
        self._client = chromadb.PersistentClient(self._folder, settings)
        self._collection = self._client.get_or_create_collection(
            "chunks", configuration=_CONFIGURATION, embedding_function=None
        )

    def _disconnect(self) -> None:
        client, self._client, self._collection, self._revision = self._client, None, None, None
        if client is not None:
            client.close()

    def _seal(self) -> None:
        seal = {"embedder": self._embedder, "files": _checksums(self._folder), "hashes": list(self._hashes)}
        (self._folder / _SEAL).write_text(json.dumps(seal))

    def _sealed_hashes(self) -> set[str]:
        with suppress(OSError, ValueError, KeyError, TypeError):
            seal = json.loads((self._folder / _SEAL).read_bytes())
            if seal["embedder"] == self._embedder and seal["files"] == _checksums(self._folder):
                return set(seal["hashes"])
        return set()


def _checksums(folder: Path) -> dict[str, int]:
    return {file.name: crc32(file.read_bytes()) for file in folder.glob("*/*")}
