"""Which reader a file needs."""

from collections.abc import Callable, Iterator
from typing import IO

from index_store.errors import CitewellError
from index_store.readers import bibtex, delimited, json_records, pubmed_text, tagged, xml_records
from index_store.readers.fields import Entry
from index_store.readers.opening import EXPORT_INSTEAD, HEAD_BYTES, head_of, open_text, peek
from index_store.readers.text import read_text
from index_store.readers.workbook import read_workbook

_DIALECTS = (tagged.RIS, tagged.MEDLINE, tagged.WEB_OF_SCIENCE, tagged.ENDNOTE, tagged.REFWORKS)

# The first format that recognises the start of the file reads it. What none recognises is plain text.
_FORMATS: list[tuple[Callable[[str], bool], Callable[[IO[str]], Iterator[Entry]]]] = [
    (json_records.is_json_lines, json_records.read_json_lines),
    (json_records.is_json, json_records.read_json),
    (xml_records.is_xml, xml_records.read_xml),
    (delimited.starts_with_header, delimited.read_table),  # Its cells may quote any other format.
    (bibtex.starts_with_entry, bibtex.read_bibtex),
    *((dialect.recognises, dialect.read) for dialect in _DIALECTS),
    (bibtex.is_bibtex, bibtex.read_bibtex),
    (pubmed_text.is_pubmed_text, pubmed_text.read_pubmed_text),
    (delimited.is_table, delimited.read_table),
]


def entries(file: IO[bytes]) -> Iterator[Entry]:
    if peek(file).startswith(b"PK\x03\x04"):
        yield from read_workbook(file)
        return
    with open_text(file) as text:
        head = head_of(text)
        if not head.strip() and len(head) < HEAD_BYTES:
            raise CitewellError(f"The file is empty. {EXPORT_INSTEAD}")
        yield from next((read for recognises, read in _FORMATS if recognises(head)), read_text)(text)
