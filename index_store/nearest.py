"""The papers nearest to a vector: from Chroma where that is quicker, else by comparing with each."""

from collections.abc import Collection
from functools import lru_cache

from index_store.chroma import ChromaIndex
from index_store.database import Database
from index_store.embedder import Vectors
from index_store.vectors import ExactIndex

_COMPARED_ONE_BY_ONE = 10_000  # Up to this many papers, that is quicker than picking them from Chroma's hits.
_SETS_KEPT = 4


class Nearest:
    def __init__(self, database: Database, chroma: ChromaIndex) -> None:
        self._database = database
        self._chroma = chroma
        self._all = lru_cache(1)(lambda revision: ExactIndex.load(database))
        self._some = lru_cache(_SETS_KEPT)(lambda revision, ids: ExactIndex.load(database, ids))

    def exact(self, ids: Collection[str] | None = None) -> ExactIndex:
        """Of these papers, or of all. Only the whole is kept."""
        if ids is not None:
            return ExactIndex.load(self._database, ids)
        return self._all(self._database.setting("revision"))

    def best(self, vector: Vectors, limit: int, among: frozenset[str] | None) -> dict[str, float]:
        if among is not None and len(among) <= _COMPARED_ONE_BY_ONE:
            return self._some(self._database.setting("revision"), among).best(vector, limit)
        found = self._chroma.best(vector, limit, among)
        return self.exact().best(vector, limit, among) if found is None else found
