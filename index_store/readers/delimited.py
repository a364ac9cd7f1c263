"""CSV and its kin: commas, semicolons, tabs or bars, below any number of title rows."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import IO

from index_store.errors import CitewellError
from index_store.readers import limits
from index_store.readers.fields import Entry
from index_store.readers.opening import head_of, lines
from index_store.readers.table import HEADER_SEARCH_ROWS, NO_HEADER, Header, find_header

_SEPARATORS = ",;\t|"
_MAX_LINES_REREAD = 200

csv.field_size_limit(max(csv.field_size_limit(), 2 * limits.MAX_RECORD_CHARS))


@dataclass(frozen=True)
class _Layout:
    separator: str
    header: Header
    header_lines: int  # Lines up to the header's end.


def starts_with_header(head: str) -> bool:
    layout = _layout(head[:20_000])
    return layout is not None and layout.header_lines == 1 and layout.header.score() > 1


def is_table(head: str) -> bool:
    return bool(_layout(head)) or _lacks_header(head)


def read_table(text: IO[str]) -> Iterator[Entry]:
    layout = _layout(head_of(text))
    if not layout:
        raise CitewellError(NO_HEADER)
    for number, row in _rows(islice(lines(text), layout.header_lines, None), layout):
        if row is None:
            fault = "The row does not fit the header. Check its quotation marks and separators."
            yield Entry(f"line {number}", {}, fault)
        elif entry := layout.header.entry(f"line {number}", row):
            yield entry


def _sample(head: str, separator: str) -> list[tuple[int, list[str]]]:
    """The first rows, each with the number of its last line."""
    reader = csv.reader(io.StringIO(head.replace("\0", "")), delimiter=separator, skipinitialspace=True)
    return [(reader.line_num, row) for row in islice(reader, HEADER_SEARCH_ROWS + 5)]


def _layout(head: str) -> _Layout | None:
    layouts = []
    for separator in _SEPARATORS:
        sample = _sample(head, separator)
        if found := find_header([row for _, row in sample]):
            index, header = found
            below = [row for _, row in sample[index + 1 :]]
            if _is_convincing(header, below, is_first=not any(row for _, row in sample[:index]), head=head):
                layouts.append(_Layout(separator, header, sample[index][0]))
    return max(layouts, key=lambda layout: (layout.header.score(), len(layout.header.cells)), default=None)


def _is_convincing(header: Header, below: list[list[str]], *, is_first: bool, head: str) -> bool:
    """Prose has commas too, and a text file may have "Abstract" on a line of its own."""
    width, filled = len(header.cells), [row for row in below if row]
    if width == 1:
        is_named = re.fullmatch("abstracts?|text|summary", header.cells[0], re.IGNORECASE)
        is_plain_list = len(filled) == len(below) and all(row[-1].endswith(".") for row in filled)
        is_quoted = re.search(r'^".*"$', head, re.MULTILINE)
        return bool(
            is_first and is_named and all(len(row) == 1 for row in filled) and (is_plain_list or is_quoted)
        )
    if any(len(cell.split()) > 8 for cell in header.cells) and header.score() < 3:
        return False
    if any(re.match(r"\W*(?:title|abstract|keywords)\W*: *\S", cell, re.IGNORECASE) for cell in header.cells):
        return False
    fitting = sum(len(row) == width for row in filled[:4])
    is_exact = sum(name == cell for name, cell in zip(header.names, header.cells, strict=True) if name)
    return (is_exact > 1 and (is_first or fitting > 0 or is_exact > 2)) or fitting >= max(1, len(filled[:4]))


def _lacks_header(head: str) -> bool:
    """Rows of one width, parted in a way that prose is not: by tabs, or with no space after the sign."""
    for separator in _SEPARATORS:
        rows = [row for _, row in _sample(head, separator) if row][:10]
        is_even = (
            len(rows) > 1 and len(rows[0]) > 1 and all(len(row) == len(rows[0]) and row[0] for row in rows)
        )
        if is_even and len(re.findall(rf"^.*?\S{re.escape(separator)}(?!\d{{3}}\b)\S", head, re.M)) >= len(
            rows
        ):
            return True
    return False


def _rows(source: Iterator[tuple[int, str]], layout: _Layout) -> Iterator[tuple[int, list[str] | None]]:
    """Each row, or None for a damaged one. The lines that a stray quotation mark swallowed are read again."""
    again: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []

    def feed() -> Iterator[str]:
        size = 0
        while item := again.popleft() if again else next(source, None):
            taken.append(item)
            if (size := size + len(item[1]) + 1) > limits.MAX_RECORD_CHARS:
                raise limits.record_too_large(f"line {taken[0][0]}")
            yield item[1] + "\n"

    width = len(layout.header.cells)
    while True:
        taken.clear()
        row: list[str] | None = None
        with suppress(csv.Error):
            row = next(
                csv.reader(feed(), delimiter=layout.separator, skipinitialspace=True, strict=True), None
            )
        if not taken:
            return
        if row is None or any(map(str.strip, row[width:])):
            row = _loose_row(taken[0][1], layout.separator, width)
            if len(taken) <= _MAX_LINES_REREAD:
                again.extendleft(reversed(taken[1:]))
        yield taken[0][0], row


def _loose_row(line: str, separator: str, width: int) -> list[str] | None:
    """A line from a program that pads its cells, escapes with a backslash, or does not quote at all."""
    unpadded = re.sub(rf'" +(?={re.escape(separator)}|$)', '"', line.replace('\\"', '""'))
    rows = [] if separator != "\t" and line.count('"') % 2 else [line.split(separator)]
    with suppress(csv.Error):
        rows[:0] = csv.reader([unpadded], delimiter=separator, skipinitialspace=True, strict=True)
    return next((row for row in rows if len(row) >= width and not any(map(str.strip, row[width:]))), None)
