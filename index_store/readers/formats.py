"""Which reader a file needs."""

from collections.abc import Callable, Iterator
from typing import IO

from index_store.errors import CitewellError
from index_store.readers import json_records
from index_store.readers.fields import Entry
from index_store.readers.opening import EXPORT_INSTEAD, HEAD_BYTES, open_text
from index_store.readers.text import read_text

# The first format that recognises the start of the file reads it.
_FORMATS: list[tuple[Callable[[str], bool], Callable[[IO[str]], Iterator[Entry]]]] = [
    (json_records.is_json_lines, json_records.read_json_lines),
    (json_records.is_json, json_records.read_json),
]


def entries(file: IO[bytes]) -> Iterator[Entry]:
    text = open_text(file)
    head = text.read(HEAD_BYTES).replace("\ufeff", "")
    if not head.strip() and not text.read(1):
        raise CitewellError(f"The file is empty. {EXPORT_INSTEAD}")
    text.seek(0)
    yield from next((read for recognises, read in _FORMATS if recognises(head)), read_text)(text)
