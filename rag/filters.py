"""Limits by venue, year, author and paper."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from index_store.library import Library
from index_store.plural import counted
from rag.catalogue import catalogue
from rag.per_edition import per_edition

_FILTERS_KEPT = 8


@dataclass(frozen=True)
class Filter:
    """A paper must meet every field that is set, and any one value of it. False if none is set."""

    venues: tuple[str, ...] = ()
    years: tuple[int | None, int | None] = (None, None)  # The first and the last; None leaves an end open.
    authors: tuple[str, ...] = ()  # Surnames or full names.
    papers: tuple[str, ...] = ()  # Ids.

    def __bool__(self) -> bool:
        return self != Filter()

    def describe(self) -> str:
        """Such as "ICLR, since 2024, by Geirhos"."""
        first, last = self.years
        if first and last:
            years = str(first) if first == last else f"{first} to {last}"
        else:
            years = f"since {first}" if first else f"up to {last}" if last else ""
        parts = [
            " or ".join(self.venues),
            years,
            "by " + " or ".join(self.authors) if self.authors else "",
            counted(len(self.papers), "chosen paper") if self.papers else "",
        ]
        return ", ".join(filter(None, parts))

    def ids(self, library: Library) -> frozenset[str]:
        return _passing(library)(self)

    def to_json(self) -> dict[str, Any]:
        return {name: list(values) for name, values in vars(self).items()}

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> "Filter":
        return cls(**{name: tuple(values) for name, values in fields.items()})

    def updated(self, newer: "Filter") -> "Filter":
        """With the fields that a later filter sets."""
        return Filter(
            newer.venues or self.venues,
            newer.years if any(newer.years) else self.years,
            newer.authors or self.authors,
            newer.papers or self.papers,
        )


@per_edition
def _passing(library: Library) -> Callable[[Filter], frozenset[str]]:
    known = catalogue(library)

    @lru_cache(_FILTERS_KEPT)
    def ids(within: Filter) -> frozenset[str]:
        fields = [
            [known.at_venue(name) for name in within.venues],
            [known.by_author(name) for name in within.authors],
            [known.in_years(*within.years)] if any(within.years) else [],
            [set(within.papers)] if within.papers else [],
        ]
        return frozenset(known.ids).intersection(*(set[str]().union(*sets) for sets in fields if sets))

    return ids
