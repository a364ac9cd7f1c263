"""What the embedded index and one on a server have in common: filling a collection, and searching it."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from threading import RLock
from typing import Any, TypeVar

from index_store.database import Database
from index_store.embedder import Vectors
from index_store.errors import CitewellError
from index_store.progress import Progress, no_progress
from index_store.vectors import owners, read_vectors

# Chroma flushes on every write, so an embedded index never changes behind its seal.
_CONFIGURATION = {"hnsw": {"space": "cosine", "ef_search": 400, "sync_threshold": 1}}
_CHUNKS_A_PAPER = 3
LARGEST_CALL = 5000  # Chroma refuses batches above 5,461.

Result = TypeVar("Result")


class ChromaIndex(ABC):
    def __init__(self, database: Database) -> None:
        self._database = database
        self._threads = RLock()
        self._client: Any = None
        self._collection: Any = None
        self._hashes: set[str] = set()  # Chroma's ids. They name the vectors, so none is ever out of date.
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

    def best(self, vector: Vectors, limit: int) -> dict[str, float] | None:
        """The cosine of each paper's best chunk, highest first; None if Chroma cannot tell."""
        if limit * _CHUNKS_A_PAPER > LARGEST_CALL:
            return None
        return self._use(lambda: self._query(vector, limit), no_progress)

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
