"""Rows of cells, from CSV or a spreadsheet: find the header, and name each row's fields by it."""

import re
from collections.abc import Sequence

from index_store.readers.fields import Entry, field_of

HEADER_SEARCH_ROWS = 50

NO_HEADER = 'The table has no column named "Abstract" or "Title". Add a header row that names its columns.'

_FORMULA_GUARD = re.compile(r"^'(?='*[=+@\-\t\r＝＋＠－])")
_FIELD_IN_NAME = re.compile(r"(?<![a-z])(abstract|title|authors|year)(?![a-z])")
_NOT_THE_FIELD = re.compile(
    r"[?#]|\b(?:id|no|number|count|length|url|link|has|screen\w*|source|journal|short|book)\b"
)


class Header:
    def __init__(self, cells: Sequence[str]) -> None:
        self.cells = [cell.strip() for cell in cells]
        self.names = [cell if len(cell) < 60 and field_of(cell) else "" for cell in self.cells]
        if "PT" in self.cells:  # In Web of Science, ID holds keywords.
            self.names = ["" if name == "ID" else name for name in self.names]
        # A column such as "Study title" or "abstract_en" serves where no usual name is present.
        for index, cell in enumerate(self.cells[:500]):
            words = cell.lower().replace("_", " ")
            found = (
                _FIELD_IN_NAME.search(words) if len(words.split()) <= 3 and not self.names[index] else None
            )
            if found and not _NOT_THE_FIELD.search(words) and found[1] not in self.fields(best_only=True):
                self.names[index] = found[1]

    def fields(self, *, best_only: bool = False) -> set[str]:
        places = filter(None, map(field_of, filter(None, self.names)))
        return {field for field, rank in places if rank < 9 or not best_only}

    def score(self) -> int:
        """How many fields the row names, or 0 if it is no header."""
        fields = self.fields()
        has_title = "title" in fields and (len(fields) > 1 or any(map(field_of, self.cells)))
        return len(fields) if "abstract" in fields or has_title else 0

    def entry(self, where: str, row: Sequence[str]) -> Entry | None:
        """None for a row that holds nothing: blank, a rule, or the header again."""
        cells = [cell.strip() for cell in row]
        if not any(cell.strip("-=:` ") for cell in cells) or cells == self.cells:
            return None
        fields: dict[str, str] = {}
        for name, cell in zip(self.names, cells, strict=False):
            if name and not fields.get(name):
                fields[name] = _FORMULA_GUARD.sub("", cell)
        return Entry(where, fields)


def find_header(rows: Sequence[Sequence[str]]) -> tuple[int, Header] | None:
    """The position of the first row that names the most fields."""
    headers = [Header(row) for row in rows[:HEADER_SEARCH_ROWS]]
    best = max(enumerate(headers), key=lambda item: item[1].score(), default=None)
    return best if best and best[1].score() else None
