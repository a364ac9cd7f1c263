"""The papers nearest to a vector: from Chroma where that is quicker, else by comparing with each."""

import math
from collections.abc import Collection
from functools import lru_cache
from itertools import islice

from index_store.chroma import ChromaIndex
from index_store.database import Database
from index_store.embedder import Vectors
from index_store.vectors import ExactIndex

# Chroma's own filters are slower than this many comparisons, so larger sets are picked from its unfiltered hits.
_COMPARED_ONE_BY_ONE = 10_000
_SPARE_HITS = 1.5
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
        if among is None:
            found = self._chroma.best(vector, limit)
            return self.exact().best(vector, limit) if found is None else found
        if len(among) <= _COMPARED_ONE_BY_ONE:
            return self._some(self._database.setting("revision"), among).best(vector, limit)
        (size,) = self._database.column("SELECT count(*) FROM papers")
        hits = self._chroma.best(vector, math.ceil(limit * _SPARE_HITS * size / len(among))) or {}
        found = dict(islice((hit for hit in hits.items() if hit[0] in among), limit))
        return found if len(found) == limit else self.exact().best(vector, limit, among)
