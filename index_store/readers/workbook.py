"""Excel workbooks: every sheet that has a header."""

import warnings
import zipfile
from collections.abc import Iterator
from itertools import chain, islice
from typing import IO, Any

from index_store.errors import CitewellError
from index_store.readers import limits
from index_store.readers.fields import Entry
from index_store.readers.opening import EXPORT_INSTEAD
from index_store.readers.table import HEADER_SEARCH_ROWS, NO_HEADER, find_header

_MAX_ROWS = 1 << 20  # Excel's own limit.
_OTHER_KINDS = {"word/document.xml": "a Word document", "content.xml": "an OpenDocument file"}


def read_workbook(file: IO[bytes]) -> Iterator[Entry]:
    try:
        _require_workbook(file)
        yield from _entries(file)
    except CitewellError:
        raise
    except Exception as error:  # openpyxl has no error type of its own for a damaged file.
        raise CitewellError("The workbook or zip file is damaged. Save it again, as .xlsx or CSV.") from error


def _require_workbook(file: IO[bytes]) -> None:
    with zipfile.ZipFile(file) as archive:
        sizes = {member.filename: member.file_size for member in archive.infolist()}
    if "xl/workbook.xml" not in sizes:
        kind = next((kind for name, kind in _OTHER_KINDS.items() if name in sizes), "a zip archive")
        remedy = "Unpack it first." if "zip" in kind else f"Save it as plain text or .xlsx. {EXPORT_INSTEAD}"
        raise CitewellError(f"This is {kind}, which Citewell does not read. {remedy}")
    # zipfile stops at the size that a member declares, so the declaration can be trusted.
    if sum(sizes.values()) > limits.MAX_FILE_BYTES:
        raise limits.file_too_large()


def _entries(file: IO[bytes]) -> Iterator[Entry]:
    from openpyxl import load_workbook

    warnings.filterwarnings("ignore", module="openpyxl")  # About styles and extensions, which do not matter.
    book = load_workbook(file, read_only=True, data_only=True, keep_links=False)
    has_table = False
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # Some programs record them wrongly.
        rows = ([_text(cell) for cell in row] for row in islice(sheet.iter_rows(values_only=True), _MAX_ROWS))
        top = list(islice(rows, HEADER_SEARCH_ROWS))
        if found := find_header(top):
            has_table, (index, header) = True, found
            for number, row in enumerate(chain(top[index + 1 :], rows), index + 2):
                if entry := header.entry(f"sheet {sheet.title}, row {number}", row):
                    yield entry
    if not has_table:
        raise CitewellError(NO_HEADER)


def _text(cell: Any) -> str:
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    return "" if cell is None else str(cell).replace("_x000D_", "")
