"""Facts about a whole library, worked out once for each of its revisions."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

from index_store.library import Library

T = TypeVar("T")


def per_revision(compute: Callable[[Library], T]) -> Callable[[Library], T]:
    kept: WeakKeyDictionary[Library, tuple[int, T]] = WeakKeyDictionary()

    @wraps(compute)
    def cached(library: Library) -> T:
        revision, entry = library.revision(), kept.get(library)
        if entry is None or entry[0] != revision:
            entry = kept[library] = (revision, compute(library))
        return entry[1]

    return cached
