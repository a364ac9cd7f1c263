"""JSON and JSON Lines: plain records, CSL-JSON, and saved replies of OpenAlex, OpenReview and the like."""

import json
import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import IO, Any

from index_store.errors import CitewellError
from index_store.readers import limits
from index_store.readers.fields import Entry, field_of
from index_store.readers.opening import lines

_DECODER = json.JSONDecoder(strict=False)
_ASIDE = r"(?://|#|```)[^\n]*+"  # A comment, or the fence of a pasted code block.
_PREAMBLE = re.compile(rf"(?:\s++|{_ASIDE})*+")
_GAP = re.compile(rf"[\s,:\ufeff]+|{_ASIDE}")
_RECORD_START = re.compile(r'\{[^\[{]{0,20000}?"(?:title|abstract|text|_?id)"\s*:', re.IGNORECASE)
_FIRST_KEY = re.compile(r'\{\s*"[^"]{1,80}"')
_BY_COLUMN = re.compile(r'\s*\{\s*"[^"]{1,80}"\s*:\s*\{\s*"\d+"\s*:\s*[^\s{]')
_MAX_FAULTS = 100  # Each costs a pass over the window.
_OPEN_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+\\?$')
_NOT_ACCEPTED = re.compile("submi|withdraw|reject|workshop", re.IGNORECASE)
_LISTS = ("results", "notes", "items", "data", "papers", "records", "articles", "references", "entries")


def _without_preamble(text: str) -> str:
    return _PREAMBLE.sub("", text, count=1)


def is_json(head: str) -> bool:
    return bool(re.match(r'\s*(?:\{\s*["}]|\[\s*[\[{"\]]|[\[{]\s*$)', _without_preamble(head)))


def is_json_lines(head: str) -> bool:
    starts = [line for line in _without_preamble(head).split("\n") if line.strip()][:5]
    whole = sum(bool(re.match(r'\s?\{\s*".*\}\s*$', line)) for line in starts)
    return (
        len(starts) > 1
        and starts[0].strip() not in ("{", "[")
        and starts[0].lstrip()[0] != "["
        and whole >= len(starts) / 2
    )


def read_json_lines(text: IO[str]) -> Iterator[Entry]:
    for number, line in lines(text):
        if not _without_preamble(line):
            continue
        where = f"line {number}"
        try:
            value = _DECODER.decode(line.strip().removesuffix(","))
            _check_depth(value)
        except (RecursionError, CitewellError):
            yield Entry(where, {}, str(limits.too_deep()))
        except ValueError:
            yield Entry(where, {}, "The line is not valid JSON. Correct it, or export the file again.")
        else:
            yield from (Entry(where, fields) for fields in list(_papers(value)) or [{}])


def read_json(text: IO[str]) -> Iterator[Entry]:
    if _BY_COLUMN.match(text.read(limits.MAX_RECORD_CHARS)) and text.read(1):
        raise CitewellError(
            'This table is stored by column and too large to read so. Save it with orient="records".'
        )
    text.seek(0)
    number = 0
    for value in _Stream(text).values():
        if isinstance(value, Entry):
            number += 1
            yield value
        for fields in _papers(value, listed=True):
            number += 1
            yield Entry(f"record {number}", fields)


class _Stream:
    """Decodes a document piece by piece, so that memory holds a few records and never the file."""

    def __init__(self, text: IO[str]) -> None:
        self.text, self.buffer, self.at, self.lines_passed = text, "", 0, 0
        self.faults = 0

    def values(self, depth: int = 0) -> Iterator[Any]:
        """The lists and objects up to the next closing bracket, and an Entry for each damaged record.

        A list or wrapper that is damaged, or too large for the window, is entered.
        """
        while (sign := self._peek()) not in (("]", "}") if depth else ("",)):
            try:
                value, self.at = _DECODER.raw_decode(self.buffer, self.at)
            except RecursionError:
                raise limits.too_deep() from None
            except ValueError as error:
                position = getattr(error, "pos", self.at)
                is_record = depth and _RECORD_START.match(self.buffer, self.at)
                if sign in ("[", "{") and depth < 5 and not is_record:
                    self.at += 1
                    yield from self.values(depth + 1)
                else:
                    yield self._pass_damage(position)
            else:
                _check_depth(value)
                if isinstance(value, dict | list):
                    yield value
        self.at += 1

    def _peek(self) -> str:
        while True:
            if len(self.buffer) - self.at < limits.MAX_RECORD_CHARS and (more := self.text.read(1 << 20)):
                self.lines_passed += self.buffer.count("\n", 0, self.at)
                self.buffer, self.at = self.buffer[self.at :] + more, 0
            elif gap := _GAP.match(self.buffer, self.at):
                self.at = gap.end()
            else:
                return self.buffer[self.at : self.at + 1]

    def _pass_damage(self, position: int) -> Entry:
        """Move on to the next record that opens as this one does."""
        where = f"line {self.lines_passed + self.buffer.count(chr(10), 0, position) + 1}"
        runs_on = len(self.buffer) - position < 10 or _OPEN_STRING.match(self.buffer, position)
        if runs_on and len(self.buffer) - self.at >= limits.MAX_RECORD_CHARS:
            raise limits.record_too_large(where)
        opening = _FIRST_KEY.match(self.buffer, self.at)
        following = self.buffer.find(opening[0], opening.end()) if opening else -1
        self.faults += 1
        if following < 0 or self.faults > _MAX_FAULTS:
            raise CitewellError(
                f"The JSON is broken or cut off at {where}, so reading stopped there. Export it again."
            )
        self.at = following
        return Entry(where, {}, "The record is not valid JSON. Correct it, or export the file again.")


def _check_depth(value: Any) -> None:
    level = [value]
    for _ in range(limits.MAX_DEPTH + 1):
        containers = [item for item in level if isinstance(item, dict | list)]
        if not containers:
            return
        level = [
            child for item in containers for child in (item.values() if isinstance(item, dict) else item)
        ]
    raise limits.too_deep()


def _papers(value: Any, *, listed: bool = False) -> Iterator[dict[str, Any]]:
    """The fields of each paper in a value, however the papers are wrapped."""
    if isinstance(value, list):
        for item in value:
            if isinstance(item, str) and listed:
                yield {"abstract": item}
            else:
                yield from _papers(item)
    elif isinstance(value, dict):
        fields = _flatten(value)
        wraps = any(_is_list_of_objects(value.get(key)) for key in _LISTS) and "abstract" not in fields
        if not wraps and any(_names_a_paper(key, item) for key, item in fields.items()):
            yield from _rows(fields)
            return
        if isinstance(value.get("message"), str) and value.keys() & {"error", "status", "code"}:
            message = " ".join(value["message"].split())[:200]
            raise CitewellError(f"This is a service's error reply ({message}). Download the papers again.")
        for key, item in value.items():
            if key not in ("meta", "group_by", "facets", "config", "collections"):
                yield from _papers(item, listed=key == "abstracts")


def _is_list_of_objects(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(item, dict) and "title" in item for item in value[:5])


def _names_a_paper(key: str, value: Any) -> bool:
    field = field_of(key)
    if not field or field[0] not in ("abstract", "title") or key in ("name", "abstracts"):
        return False
    if isinstance(value, dict):
        return all(map(str.isdigit, value)) or bool(value.keys() & {"text", "value"})
    return not (isinstance(value, list) and value and isinstance(value[0], dict) and key != "abstract")


def _rows(fields: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """One paper, or the many of a table that pandas wrote by column: {"abstract": {"0": ..., "1": ...}}."""
    if not all(isinstance(column, dict) and all(map(str.isdigit, column)) for column in fields.values()):
        yield fields
        return
    for row in next(iter(fields.values())):
        yield {name: column.get(row) for name, column in fields.items()}


def _flatten(item: dict[str, Any]) -> dict[str, Any]:
    """Bring up what services nest."""
    fields = dict(item)
    for key in ("metadata", "externalIds"):
        if isinstance(item.get(key), dict):
            fields = item[key] | fields
    if isinstance(item.get("content"), dict) and item.keys() & {"id", "forum"}:
        return _openreview(item)
    if isinstance(index := item.get("abstract_inverted_index"), dict):
        listed = ((str(at), word) for word, ats in index.items() if isinstance(ats, list) for at in ats)
        places = [(float(at), word) for at, word in listed if at.removesuffix(".0").isdecimal()]
        if sum(len(word) for _, word in places) > limits.MAX_RECORD_CHARS:
            raise limits.record_too_large(f"the id {str(item.get('id'))[:80]!r}")
        fields["abstract"] = " ".join(word for _, word in sorted(places))
    if isinstance(location := item.get("primary_location"), dict):
        fields |= {"source": location.get("source"), "link": location.get("landing_page_url")}
    if "submitter" in item:  # arXiv's bulk metadata.
        fields["arxiv"] = item.get("id")
    return fields


def _openreview(note: dict[str, Any]) -> dict[str, Any]:
    fields = {
        key: item.get("value") if isinstance(item, dict) else item for key, item in note["content"].items()
    }
    stamp = note.get("pdate") or note.get("odate") or note.get("cdate")
    if isinstance(stamp, int) and 0 < stamp < 10**13:
        fields["date"] = (datetime(1970, 1, 1, tzinfo=UTC) + timedelta(milliseconds=stamp)).year
    # A paper for a conference in spring is accepted the year before.
    if venue := re.fullmatch(r"(.{1,80}?) (20\d\d)(?: .*)?", str(fields.get("venue"))):
        fields |= {"year": venue[2], "venue": fields["venue"] if _NOT_ACCEPTED.search(venue[0]) else venue[1]}
    forum = note.get("forum") or note.get("id")
    return fields | {"id": note.get("id"), "url": f"https://openreview.net/forum?id={forum}"}
