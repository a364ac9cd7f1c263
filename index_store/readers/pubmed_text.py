"""PubMed's "Abstract (text)" export: citation, title, authors, notes, abstract and ids, as paragraphs."""

import re
from collections.abc import Iterator
from typing import IO

from index_store.readers import limits
from index_store.readers.fields import Entry
from index_store.readers.opening import lines
from index_store.readers.tagged import PUBMED_LINK

_PMID = re.compile(r"^PMID: (\d+)", re.MULTILINE)
_NOTE = re.compile(
    r"(?:Author information|Collaborators|DOI|PMCID|PMID|Conflict of interest statement):"
    r"|Copyright|©|\[Article in"
    r"|(?:Comment|Erratum|Update|Retraction|Republished|Expression of concern) (?:in|on|of|for|from)\b\s*\n"
)
_CITATION = re.compile(r"(?:\d+\. )?(.{2,200}?)\. ((?:19|20)\d\d)\b")


def is_pubmed_text(head: str) -> bool:
    return bool(_CITATION.match(head.lstrip()) and _PMID.search(head))


def read_pubmed_text(text: IO[str]) -> Iterator[Entry]:
    record: list[str] = []
    start, size, is_complete = 1, 0, False
    for number, line in lines(text):
        if is_complete and re.match(r"\d+\. ", line) and not record[-1]:
            yield _entry(start, record)
            record, start, size, is_complete = [], number, 0, False
        record.append(line.rstrip())
        is_complete = is_complete or line.startswith("PMID: ")
        if (size := size + len(line) + 1) > limits.MAX_RECORD_CHARS:
            raise limits.record_too_large(f"line {start}")
    yield _entry(start, record)


def _entry(start: int, record: list[str]) -> Entry:
    whole = "\n".join(record).strip()
    paragraphs = [
        part for part in re.split(r"\n\n+", _PMID.split(whole)[0]) if part and not _NOTE.match(part)
    ]
    citation, title, authors, *abstract = paragraphs + [""] * (3 - len(paragraphs))
    if len(authors) > 300 and authors.count(",") < len(authors) / 40:  # No authors are listed.
        authors, abstract = "", [authors, *abstract]
    fields = {
        "title": title,
        "authors": re.sub(r"\((?:\d+|#)\)|\.$", "", " ".join(authors.split())).replace(", ", ";"),
        "abstract": "\n\n".join(abstract),
    }
    if cited := _CITATION.match(citation):
        fields |= {"venue": cited[1], "year": cited[2]}
    if doi := re.search(r"^DOI: (\S+)", whole, re.MULTILINE):
        fields["doi"] = doi[1]
    if pmid := _PMID.search(whole):
        fields |= {"key": pmid[1], "url": PUBMED_LINK.format(pmid[1])}
    return Entry(f"line {start}", fields)
