"""What a button or a form of the page sends. It comes from a browser, so nothing in it is taken on trust."""

from typing import Any

from index_store.database import storable
from index_store.errors import CitewellError
from rag.filters import Filter


class Form:
    def __init__(self, fields: Any) -> None:
        self._fields = fields if isinstance(fields, dict) else {}

    def text(self, name: str) -> str:
        return storable(str(self._fields.get(name) or "")).strip()

    def number(self, name: str) -> int | None:
        text = self.text(name)
        if text and not (text.isdecimal() and len(text) < 10):
            raise CitewellError(f"“{text[:20]}” is not a whole number. Type one, or leave the box empty.")
        return int(text) if text else None

    def chosen(self) -> tuple[str, ...]:
        """The ids of the papers that are ticked."""
        if not (ids := tuple(self.text("chosen").split())):
            raise CitewellError("No paper is chosen. Tick some in a list or in the library.")
        return ids

    def filter(self, papers: tuple[str, ...] = ()) -> Filter:
        venues, authors = (tuple(filter(None, self.text(name).split(" or "))) for name in ("venue", "author"))
        years = (self.number("since"), self.number("until"))
        return Filter(venues, years, authors, papers)
