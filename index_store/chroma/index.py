"""What the embedded index and one on a server have in common: filling a collection, and searching it."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from threading import RLock
from typing import Any, TypeVar

from index_store.database import Database
from index_store.embedder import Vectors
from index_store.errors import CitewellError
from index_store.progress import Progress, no_progress
from index_store.vectors import read_vectors

# Chroma flushes on every write, so an embedded index never changes behind its seal.
_CONFIGURATION = {"hnsw": {"space": "cosine", "ef_search": 400, "sync_threshold": 1}}
_SPARE_HITS = 1.5  # Several hits can be chunks of one paper.
LARGEST_CALL = 5000  # Chroma refuses batches above 5,461.

Result = TypeVar("Result")


class ChromaIndex(ABC):
    def __init__(self, database: Database) -> None:
        self._database = database
        self._threads = RLock()
        self._client: Any = None
        self._collection: Any = None
        # The papers for each of Chroma's ids. An id names a vector, so none is ever out of date.
        self._owners: dict[str, tuple[str, ...]] = {}
        self._synced_at: int | None = None  # A revision of the library.

    @property
    def notes(self) -> list[str]:
        """What the user should know about where the index is, and how it is doing."""
        return []

    def close(self) -> None:
        with self._threads:
            self._disconnect()

    def sync(self, progress: Progress) -> None:
        """Catch up with SQLite now if that is possible, and else before the next search."""
        self._use(lambda: None, progress)

    def best(self, vector: Vectors, limit: int, among: Collection[str] | None) -> dict[str, float] | None:
        """The cosine of each paper's best chunk, highest first; None if Chroma cannot tell."""
        if limit * _SPARE_HITS > LARGEST_CALL:  # Not worth opening the index for.
            return None
        return self._use(lambda: self._query(vector, limit, among), no_progress)

    @abstractmethod
    def _is_usable(self, revision: int) -> bool: ...

    @abstractmethod
    def _sync(self, revision: int, progress: Progress) -> None: ...

    @abstractmethod
    def _start_afresh(self) -> None: ...

    @abstractmethod
    def _give_up(self, revision: int, fault: str) -> None: ...

    def _use(self, action: Callable[[], Result], progress: Progress) -> Result | None:
        with self._threads:
            revision = self._database.setting("revision")
            if not self._is_usable(revision):
                return None
            for _ in ("as it is", "afresh"):
                try:
                    self._sync(revision, progress)
                    return action()
                except (KeyboardInterrupt, SystemExit, CitewellError):
                    raise
                except BaseException as error:  # A panic in Chroma's Rust code is not an Exception.
                    fault = " ".join(str(error).split())
                    self._start_afresh()
            self._give_up(revision, fault)
            return None

    def _query(self, vector: Vectors, limit: int, among: Collection[str] | None) -> dict[str, float] | None:
        """Chroma's own filters are slow, so the papers of a set are picked from more and more unfiltered hits."""
        if not self._owners:
            return {}
        hits_a_paper = 1 if among is None else self._database.paper_count() / len(among)
        wanted = math.ceil(limit * _SPARE_HITS * hits_a_paper)
        while wanted <= LARGEST_CALL:
            reply = self._collection.query([vector], n_results=wanted, include=["distances"])
            hits = zip(reply["distances"][0], reply["ids"][0], strict=True)
            found: dict[str, float] = {}
            for distance, paper in sorted((d, p) for d, hash in hits for p in self._owners.get(hash, ())):
                if len(found) < limit and (among is None or paper in among):
                    found.setdefault(paper, 1 - distance)
            if len(found) == limit or len(reply["ids"][0]) == len(self._owners):
                return found
            wanted *= 2
        return None

    def _open_collection(self, name: str) -> None:
        self._collection = self._client.get_or_create_collection(
            name, configuration=_CONFIGURATION, embedding_function=None
        )

    def _change(self, gone: list[str], new: list[str], progress: Progress) -> None:
        largest = self._client.get_max_batch_size()
        for start in range(0, len(gone), largest):
            self._collection.delete(ids=gone[start : start + largest])
        done = 0
        for hashes, matrix in read_vectors(self._database, new, largest):
            progress("Indexing", done, len(new))
            self._collection.add(ids=hashes, embeddings=matrix)
            done += len(hashes)
        if new:
            progress("Indexing", done, len(new))

    def _disconnect(self) -> None:
        client, self._client, self._collection, self._synced_at = self._client, None, None, None
        if client is not None:
            client.close()
