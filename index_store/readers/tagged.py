"""Formats with one tag a line: RIS, MEDLINE, Web of Science, and EndNote's and RefWorks' own."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import IO, Any

from index_store.readers import limits
from index_store.readers.fields import Entry
from index_store.readers.opening import lines

Tags = dict[str, list[str]]  # Each tag's values, in order.

PUBMED_LINK = "https://pubmed.ncbi.nlm.nih.gov/{}/"


@dataclass(frozen=True)
class Dialect:
    signature: str  # Matches near the start of a file in this dialect.
    line: str  # Matches a tagged line: the tag, then its value.
    opener: str | None  # The tag that a record has once, first. None: whichever tag the file starts with.
    names: dict[str, str]  # For each field, the tags that may hold it, the best first.
    indents_wrapped_lines: bool = False
    finish: Callable[[Tags], dict[str, Any]] = lambda tags: {}

    def recognises(self, head: str) -> bool:
        return bool(re.search(self.signature, head[:20_000], re.MULTILINE))

    def read(self, text: IO[str]) -> Iterator[Entry]:
        for start, tags in self._records(text):
            yield Entry(f"line {start}", self.fields(tags))

    def fields(self, tags: Tags) -> dict[str, Any]:
        fields: dict[str, Any] = {}
        for field, names in self.names.items():
            given = [values for tag in names.split() if any(values := tags.get(tag, []))]
            if not given:
                continue
            if field == "authors":
                fields[field] = [name for value in given[0] for name in re.split(r"\n|; ", value)]
            elif field == "abstract":
                fields[field] = "\n".join(dict.fromkeys(given[0]))
            elif field in ("year", "doi", "url"):  # The first that has the right shape will be taken.
                fields[field] = " ".join(value for values in given for value in values)
            else:
                fields[field] = given[0][0]
        return fields | self.finish(tags)

    def _records(self, text: IO[str]) -> Iterator[tuple[int, Tags]]:
        tagged_line, opener = re.compile(self.line), self.opener
        record: list[tuple[str, list[str]]] = []
        start, size, is_open = 0, 0, False
        for number, line in lines(text):
            found = tagged_line.match(line)
            tag = found[1].upper() if found else None
            opener = opener or tag
            if record and (tag == "ER" or (is_open and tag in (opener, "PMID"))):
                yield start, _gather(record)
                record, is_open = [], False
            if found and tag and tag not in ("ER", "EF", "FN", "VR"):
                if not record:
                    start, size = number, 0
                record.append((tag, [line[found.end() :].strip()]))
                is_open = is_open or tag == opener
            elif (
                record
                and not found
                and line.strip()
                and (line[0].isspace() or not self.indents_wrapped_lines)
            ):
                record[-1][1].append(line.strip())
            size += len(line)
            if record and size > limits.MAX_RECORD_CHARS:
                raise limits.record_too_large(f"line {start}")
        if record:
            yield start, _gather(record)


def _gather(record: list[tuple[str, list[str]]]) -> Tags:
    tags: Tags = {}
    for tag, parts in record:
        tags.setdefault(tag, []).append("\n".join(parts).strip())
    return tags


def _medline_ids(tags: Tags) -> dict[str, Any]:
    ids = [value.replace("\n", "") for value in tags.get("LID", []) + tags.get("AID", [])]
    pmid = tags.get("PMID", [""])[0]
    return {
        "doi": next((value.removesuffix("[doi]") for value in ids if value.endswith("[doi]")), None),
        "url": PUBMED_LINK.format(pmid) if pmid.isdigit() else None,
        "authors": tags.get("FAU") or tags.get("AU") or tags.get("CN"),  # These wrap; others list.
    }


RIS = Dialect(
    signature=r"^\s{0,4}TY\s{1,3}[-–] ?\w+\s*$|^(?:TI|T1|AB)  - (?s:.*)^ER  -",
    line=r" {0,4}([A-Z][A-Z0-9])(?:  -|\s{1,3}[-–](?= |$)|(?<=ER)\s*$)",
    opener="TY",
    names={
        "title": "TI T1 CT BT ST",
        "abstract": "AB N2",
        "authors": "AU A1",
        "year": "PY Y1 DA",
        "venue": "T2 JF JO JA J2",
        "doi": "DO DI M3 L3",
        "url": "UR L2 LK",
        "key": "ID AN",
    },
)
MEDLINE = Dialect(
    signature=r"^PMID- ?\d|^(?:OWN|STAT|FAU) ?- \S",
    line=r"(?=.{4}[-–])([A-Z][A-Z0-9]{1,3}) *[-–]",
    opener=None,
    names={"title": "TI BTI TT", "abstract": "AB OAB", "year": "DP DEP", "venue": "JT TA BTI", "key": "PMID"},
    indents_wrapped_lines=True,
    finish=_medline_ids,
)
WEB_OF_SCIENCE = Dialect(
    signature=r"^FN .*\s+VR \d|^PT [A-Z]\s*\n(?:AU|AF|TI|CA|AN) ",
    line=r"([A-Z][A-Z0-9])(?: |$)",
    opener="PT",
    names={
        "title": "TI",
        "abstract": "AB",
        "authors": "AF AU CA",
        "year": "PY EA",
        "venue": "SO",
        "doi": "DI",
        "key": "UT",
    },
    indents_wrapped_lines=True,
)
ENDNOTE = Dialect(
    signature=r"^%0 \w.*\s+%\S ",
    line=r"%(\S)(?: |$)",
    opener="0",
    names={
        "title": "T",
        "abstract": "X",
        "authors": "A",
        "year": "D 8",
        "venue": "J B",
        "doi": "R",
        "url": "U",
        "key": "M F",
    },
)
REFWORKS = Dialect(
    signature=r"^RT [A-Z].{2,40}\s+(?:SR|ID|A1|T1) ",
    line=r"([A-Z][A-Z0-9])(?: |$)",
    opener="RT",
    names={
        "title": "T1",
        "abstract": "AB",
        "authors": "A1",
        "year": "YR FD",
        "venue": "JF JO T2",
        "doi": "DO",
        "url": "UL LK",
        "key": "ID",
    },
)
