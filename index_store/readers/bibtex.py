"""BibTeX and BibLaTeX. Entries are parsed one at a time, so a damaged one cannot swallow the next."""

import logging
import re
from collections.abc import Iterator
from typing import IO, Any

from index_store.clean_latex import latex_to_text
from index_store.readers import limits
from index_store.readers.fields import Entry
from index_store.readers.opening import lines

_START = re.compile(r"[ \t]*(?:\}?,?[ \t]*)@[a-zA-Z]+[ \t]*(?:\{|\([^\s()]*(?:,|\s*=)|$)")
_SIGNATURE = re.compile(r"^[ \t]*@[a-zA-Z]+\s*[{(][^=]{0,300}[\w\s]=", re.MULTILINE)
_COMMENTED_FIELD = re.compile(r"\s*%+\s*(?:\w+\s*=|$)")
_PROSE = ("title", "subtitle", "abstract", "journal", "journaltitle", "booktitle")
_VERBATIM = ("year", "date", "doi", "url", "eprint", "howpublished")

# Its complaints would reach the terminal; they are reported as skipped records instead.
logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)


def starts_with_entry(head: str) -> bool:
    return bool(_SIGNATURE.match(head.lstrip()))


def is_bibtex(head: str) -> bool:
    found = _SIGNATURE.search(head)
    return found is not None and "```" not in head[: found.start()]  # Notes in Markdown may quote an entry.


def read_bibtex(text: IO[str]) -> Iterator[Entry]:
    from bibtexparser import model, parse_string

    strings: dict[str, str] = {}
    for start, chunk in _chunks(text):
        for block in parse_string(chunk, parse_stack=[]).blocks:
            where = f"line {start + (block.start_line or 0)}"
            # A repeated key or field counts as a failure there, but the entry is whole.
            whole = getattr(block, "ignore_error_block", None) or block
            if isinstance(whole, model.String):
                strings[whole.key.lower()] = _value(whole.value, strings)
            elif isinstance(whole, model.Entry):
                values = [(field.key.lower(), _value(field.value, strings)) for field in whole.fields]
                raw = {name: value for name, value in reversed(values) if value}
                yield Entry(where, _fields(whole.key, raw), original=raw.get("abstract"))
            elif isinstance(whole, model.ParsingFailedBlock):
                yield Entry(where, {}, "The entry is not valid BibTeX. Check its braces, quotes and commas.")


def _chunks(text: IO[str]) -> Iterator[tuple[int, str]]:
    chunk: list[str] = []
    start, size = 1, 0
    for number, line in lines(text):
        if "@" in line and _START.match(line):
            closing, at, rest = line.partition("@")
            yield start, "\n".join([*chunk, closing])
            chunk, start, size, line = [], number, 0, at + rest
        if chunk and re.fullmatch(r"@\w+\s*", chunk[-1]):
            chunk[-1] += line.strip()
        else:
            chunk.append("" if _COMMENTED_FIELD.match(line) or line.startswith("%@") else line)
        if (size := size + len(line) + 1) > limits.MAX_RECORD_CHARS:
            raise limits.record_too_large(f"line {start}")
    yield start, "\n".join(chunk)


def _split(text: str, separator: str, *, quotes: bool) -> list[str]:
    """Split wherever the separator stands outside braces and, if asked, outside quotation marks."""
    parts, start, depth, is_quoted = [], 0, 0, False
    for mark in re.finditer(rf'\\.|[{{}}"]|({separator})', text):
        depth += {"{": 1, "}": -1}.get(mark[0], 0)
        is_quoted ^= quotes and mark[0] == '"' and depth == 0
        if mark[1] and depth == 0 and not is_quoted:
            parts.append(text[start : mark.start()])
            start = mark.end()
    return [*parts, text[start:]]


def _value(raw: str, strings: dict[str, str]) -> str:
    """Take off the delimiters, look up @string names and join what # joins."""
    parts = [part.strip() for part in (_split(raw, "#", quotes=True) if "#" in raw else [raw])]
    texts = [
        part[1:-1] if part[:1] + part[-1:] in ("{}", '""') else strings.get(part.lower(), part)
        for part in parts
    ]
    if sum(map(len, texts)) > limits.MAX_RECORD_CHARS:  # Strings made of strings grow without bound.
        raise limits.record_too_large(f"the value {raw[:40]!r}")
    return "".join(texts)


def _fields(key: str, raw: dict[str, str]) -> dict[str, Any]:
    fields: dict[str, Any] = {
        name: latex_to_text(raw[name], bare_braces=True) for name in _PROSE if name in raw
    }
    fields |= {name: re.sub(r"\\url|[{}\\]", "", raw[name]) for name in _VERBATIM if name in raw}
    if "subtitle" in fields and "title" in fields:
        fields["title"] += f": {fields['subtitle']}"
    if raw.get("archiveprefix", raw.get("eprinttype", "arxiv")).strip("{}").lower() != "arxiv":
        fields.pop("eprint", None)
    names = _split(re.sub(r"(?<!\\)~", " ", raw.get("author", "")), r"\s(?i:and)\s", quotes=False)
    authors = [latex_to_text(name, bare_braces=True) for name in names]
    return fields | {"key": key, "authors": authors, "link": fields.get("howpublished")}
