"""Facts about a whole library, worked out once for each of its editions."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

from index_store.library import Library

T = TypeVar("T")


def per_edition(compute: Callable[[Library], T]) -> Callable[[Library], T]:
    kept: WeakKeyDictionary[Library, tuple[int, T]] = WeakKeyDictionary()

    @wraps(compute)
    def cached(library: Library) -> T:
        edition, entry = library.edition(), kept.get(library)
        if entry is None or entry[0] != edition:
            entry = kept[library] = (edition, compute(library))
        return entry[1]

    return cached
