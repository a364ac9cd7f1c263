"""From an entry's named fields, whatever its format calls them, to a Record."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from index_store.clean import clean_text, one_line
from index_store.errors import CitewellError
from index_store.paper import Record
from index_store.readers import limits
from index_store.readers.authors import author_names


@dataclass(frozen=True)
class Entry:
    """What a format's reader found in one place: fields, or the reason why it found none."""

    where: str
    fields: Mapping[str, Any]
    fault: str | None = None
    original: str | None = None  # The abstract as written, if the reader had to change it.


# Each field's names in lower case and without punctuation, the most trusted first.
_NAMES = {
    "abstract": "abstract abstractnote abstracttext abstracts paperabstract articleabstract ab abs summary "
    "zusammenfassung résumé resume resumen resumo 摘要 text contents content description body",
    "title": "title articletitle documenttitle papertitle itemtitle primarytitle ti titles titel titre "
    "título titulo 标题 题名 displayname paper name",
    "authors": "authors author authornames authorname authorlist authorfullnames authorships creators "
    "creator au af autor autoren autores auteur auteurs 作者 authorstring firstauthor",
    "year": "year publicationyear pubyear yearpublished py issued published publicationdate "
    "dateofpublication datepublished pubdate date coverdate publishtime jahr année año ano 年份 updatedate",
    "venue": "venue journal journaltitle journalname sourcetitle publicationtitle containertitle booktitle "
    "conference conferencename publication secondarytitle so source",
    "url": "url link articleurl paperurl documenturl uri links pdfurl pdflink pdf",
    "doi": "doi di doilink doiurl",
    "arxiv": "arxivid arxiv eprint",
    "key": "id docid paperid key citationkey pmid eid ut corpusid",
}
_FIELD = {name: (field, rank) for field, names in _NAMES.items() for rank, name in enumerate(names.split())}

_NOTHING = re.compile(
    r"\W*(?:n/?a|nan|null|none|no abstract(?: is)?(?: available| provided)?|abstract not available)?\W*", re.I
)
_DOI = re.compile(r"10\.\d{4,9}/\S+")
_ARXIV_ID = r"(\d{4}\.\d{4,5}|[a-z-]{2,20}(?:\.[A-Z]{2})?/\d{7})(?!\d)"
_ARXIV_MENTION = re.compile(r"(?:arxiv\.org/(?:abs|pdf|html)/|arxiv[:.] ?|^(?:corr )?abs/)" + _ARXIV_ID, re.I)


@lru_cache(maxsize=1024)
def field_of(name: str) -> tuple[str, int] | None:
    """The field that a column or key holds, and its rank among that field's names."""
    bare = re.sub(r"\(.{0,40}\)|^dc[.:]", "", name[:100].casefold())
    return _FIELD.get(re.sub(r"[\W_]", "", bare))


def to_record(entry: Entry) -> Record | None:
    """None if the entry has no abstract."""
    found = _by_field(entry.fields)

    def texts(field: str) -> Iterator[str]:
        for value in found.get(field, ()):
            text = _text(value)
            if len(text) > limits.MAX_FIELD_CHARS:
                raise CitewellError(
                    f"The {field} is over the limit of {limits.MAX_FIELD_CHARS:,} characters. Shorten it."
                )
            if not _NOTHING.fullmatch(text[:80]) or len(text) > 80:
                yield text

    def first(field: str) -> str:
        return next(texts(field), "")

    original = first("abstract")
    abstract = re.sub(r"^(?:abstract ?: ?)+", "", clean_text(original), flags=re.I)
    if not abstract:
        return None
    links = [link[0] for text in texts("url") if (link := re.search(r"https?://\S+", one_line(text)))]
    doi = _doi([*texts("doi"), *(link for link in links if "doi.org/" in link)])
    venue = clean_text(first("venue"))
    return Record(
        abstract=abstract,
        original=(entry.original or original).encode(errors="replace").decode(),
        where=entry.where,
        title=clean_text(first("title")) or None,
        authors=next(filter(None, map(author_names, found.get("authors", ()))), ()),
        year=next(filter(None, map(_year, texts("year"))), None),
        venue=venue or None,
        url=links[0].rstrip(";") if links else None,
        doi=doi,
        arxiv_id=_arxiv_id(first("arxiv"), [*links, doi or "", venue]),
        key=one_line(first("key")) or None,
    )


def _by_field(fields: Mapping[str, Any]) -> dict[str, list[Any]]:
    known = [(place, value) for name, value in fields.items() if (place := field_of(name))]
    has_own_column = any(place in (_FIELD["abstract"], _FIELD["abstractnote"]) for place, _ in known)
    found: dict[str, list[Any]] = {}
    for (field, rank), value in sorted(known, key=lambda item: item[0]):
        # Beside an empty "Abstract", a "Description" or "Text" is something else.
        if not (has_own_column and field == "abstract" and rank > _FIELD["summary"][1]):
            found.setdefault(field, []).append(value)
    return found


def _text(value: Any) -> str:
    if isinstance(value, list):
        return " ".join(map(_text, value))
    if isinstance(value, dict):
        inner = (
            "value",
            "text",
            "name",
            "display_name",
            "title",
            "date-parts",
            "raw",
            "literal",
            "year",
            "url",
        )
        return next((_text(value[key]) for key in inner if value.get(key)), "")
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None or isinstance(value, bool) else str(value)


def _year(text: str) -> int | None:
    text = unicodedata.normalize("NFKC", text).strip()
    text = re.sub(r"^([12])[,. ](\d{3})(?:0*[eE]\+?0?3)?$", r"\1\2", text)  # Formatted as a number: 2,021.
    found = re.search(r"(?<!\d)(1[5-9]\d\d|20\d\d)(?=\D|$|[01]\d[0-3]\d$)", text)
    return int(found[1]) if found else None


def _doi(texts: list[str]) -> str | None:
    for text in texts:
        if doi := _DOI.search(one_line(text).replace("%2F", "/").replace("%2f", "/")):
            return doi[0].rstrip(".,;").lower()
    return None


def _arxiv_id(stated: str, mentions: list[str]) -> str | None:
    found = [re.match(_ARXIV_ID, stated.strip()), *map(_ARXIV_MENTION.search, [stated, *mentions])]
    return next((match[1] for match in found if match), None)
