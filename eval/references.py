"""Find the paper that a question file means by a title, an abstract's opening or an id."""

import unicodedata
from functools import cached_property

from index_store.clean import clean_text
from index_store.library import Library
from index_store.paper import Paper

MIN_OPENING = 12  # Letters and digits. Anything shorter would match by accident.


def letters(text: str) -> str:
    """Text without the case, accents, spacing and punctuation in which two copies of it may differ."""
    return "".join(c for c in unicodedata.normalize("NFKD", text).casefold() if c.isalnum())


class PaperFinder:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._papers = library.papers()
        self._titles = [letters(paper.title or "") for paper in self._papers]

    @cached_property
    def _abstracts(self) -> list[str]:
        return [letters(paper.abstract) for paper in self._papers]

    @cached_property
    def _originals(self) -> list[str]:
        # An opening that was cut inside a formula cannot be cleaned as the whole abstract was.
        return [letters(self._library.original(paper.id)) for paper in self._papers]

    def find(self, reference: str) -> Paper:
        """The one paper that is meant. Raises ValueError for none and for several."""
        found = (
            [paper for paper in self._papers if paper.id == reference]
            or self._candidates(letters(reference))
            or self._candidates(letters(clean_text(reference)))
        )
        if len(found) > 1:
            found = [p for p in found if p.title == reference or p.abstract.startswith(reference)] or found
        if not found:
            raise ValueError(f"no paper in the library has the title or opening {reference[:70]!r}")
        if len(found) > 1:
            raise ValueError(f"{reference[:70]!r} fits {len(found)} papers, so give more of it, or an id")
        return found[0]

    def _candidates(self, form: str) -> list[Paper]:
        titled = [paper for paper, title in zip(self._papers, self._titles, strict=True) if title == form]
        if form and titled:
            return titled
        if len(form) < MIN_OPENING:
            return []
        return self._opening_with(form, self._abstracts) or self._opening_with(form, self._originals)

    def _opening_with(self, opening: str, texts: list[str]) -> list[Paper]:
        return [paper for paper, text in zip(self._papers, texts, strict=True) if text.startswith(opening)]
