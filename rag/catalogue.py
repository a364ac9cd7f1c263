"""The library's papers by venue, year and author, and the spellings by which those are known."""

import re
import unicodedata
from collections import defaultdict
from functools import lru_cache

from index_store.library import Library
from rag.per_edition import per_edition
from rag.words import compounds, is_coined, words

YEAR = r"(?:19|20)\d\d"


class Catalogue:
    def __init__(self, library: Library) -> None:
        self.ids: list[str] = []
        self.years: dict[int, list[str]] = defaultdict(list)
        self._venues: dict[str, list[str]] = defaultdict(list)
        self._authors: dict[str, list[str]] = defaultdict(list)
        for paper, authors, year, venue in library.listings():
            self.ids.append(paper)
            self._venues[venue or ""].append(paper)
            if year:
                self.years[year].append(paper)
            for author in authors:
                self._authors[author].append(paper)
        # Each name in lower case, and as the library spells it.
        self.venue_names = {name.lower(): name for venue in self._venues for name in _venue_names(venue)}
        self._by_surname: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for author in self._authors:
            self._by_surname[name_parts(author)[-1:]].append(author)

    def at_venue(self, name: str) -> set[str]:
        return {paper for venue, papers in self._venues.items() if _is_venue(name, venue) for paper in papers}

    def in_years(self, first: int | None, last: int | None) -> set[str]:
        years = (year for year in self.years if (first or year) <= year <= (last or year))
        return {paper for year in years for paper in self.years[year]}

    def by_author(self, name: str) -> set[str]:
        asked = name_parts(name)
        namesakes = self._by_surname.get(asked[-1:], []) if asked else []
        return {paper for author in namesakes if _is_author(asked, author) for paper in self._authors[author]}


catalogue = per_edition(Catalogue)


def venues(library: Library) -> list[str]:
    """The names that a filter can give, in alphabetical order."""
    return sorted(catalogue(library).venue_names.values(), key=str.lower)


def name_parts(name: str) -> tuple[str, ...]:
    """Without case or accents, the surname last."""
    surname, _, given = name.partition(",")
    letters = unicodedata.normalize("NFKD", f"{given} {surname}")
    return tuple(words("".join(c for c in letters if not unicodedata.combining(c))))


def _is_author(asked: tuple[str, ...], namesake: str) -> bool:
    """Whether the given names agree, in full or by their initials."""
    known = name_parts(namesake)
    return asked == known[-len(asked) :] or all(
        any(a == k or (min(len(a), len(k)) == 1 and a[0] == k[0]) for k in known[:-1]) for a in asked[:-1]
    )


@lru_cache(maxsize=10_000)
def _venue_names(venue: str) -> tuple[str, ...]:
    """ "ICLR 2025 Poster" also goes by "ICLR"."""
    whole = " ".join(re.sub(rf"\b{YEAR}\b", " ", venue).split())
    short = [match.group() for match in compounds(whole) if is_coined(match.group())]
    return tuple(filter(None, [whole, *short]))


def _is_venue(name: str, venue: str) -> bool:
    return name.lower() in map(str.lower, (venue, *_venue_names(venue)))
