"""What a reader finds in a file, and what the library makes of it."""

from dataclasses import asdict, dataclass
from typing import Any


@dataclass(frozen=True)
class Record:
    """One entry of a file. Title, authors and venue are cleaned; the abstract is kept both ways."""

    abstract: str
    original: str  # The abstract as the file had it.
    where: str  # The place in the file, such as "line 12" or "record 3".
    title: str | None = None
    authors: tuple[str, ...] = ()
    year: int | None = None
    venue: str | None = None
    url: str | None = None
    doi: str | None = None  # Bare and in lower case: "10.1000/xyz".
    arxiv_id: str | None = None  # Without its version.
    key: str | None = None  # The file's own id for the entry; other files may reuse it.


@dataclass(frozen=True)
class Skipped:
    """An entry, or a whole file, that was not loaded."""

    file: str
    where: str
    reason: str


@dataclass(frozen=True)
class Paper:
    """A paper in the library. Unknown fields are None; nothing is invented."""

    id: str
    label: str  # The title, or a few of the abstract's own words where there is none.
    abstract: str
    title: str | None = None
    authors: tuple[str, ...] = ()
    year: int | None = None
    venue: str | None = None
    url: str | None = None
    doi: str | None = None

    @property
    def published(self) -> str:
        """Such as "ICML 2025", whether or not the venue's name has the year."""
        year = "" if self.year is None or str(self.year) in (self.venue or "") else self.year
        return f"{self.venue or ''} {year}".strip()

    def to_json(self) -> dict[str, Any]:
        return {**asdict(self), "authors": list(self.authors)}
