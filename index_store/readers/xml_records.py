"""PubMed XML, EndNote XML and arXiv's Atom feeds.

Each record is cut out of the text and parsed alone. So a damaged record costs only itself, and the
parser never sees a DOCTYPE: it has nothing to fetch and nothing to expand.
"""

import re
from collections.abc import Callable, Iterator
from typing import IO, Any
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from index_store.errors import CitewellError
from index_store.readers import limits
from index_store.readers.fields import Entry
from index_store.readers.opening import EXPORT_INSTEAD, HEAD_BYTES
from index_store.readers.tagged import PUBMED_LINK

_OPENING = re.compile(r"<(?:\w{1,20}:)?(PubmedArticle|PubmedBookArticle|record|RECORD|entry)(?=[\s>])")
_ROOT = re.compile(r"<([a-zA-Z][\w:.-]*)")
# EndNote writes control characters, and people type a bare & or <.
_FORBIDDEN = re.compile(r"[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|&#(?:x0*1?[\da-fA-F]|0*[12]?\d);")
_BARE_SIGN = re.compile(
    r"<!\[CDATA\[(?s:.*?)(?:\]\]>|\Z)|(&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);)|<(?![a-zA-Z/!?]))"
)


def is_xml(head: str) -> bool:
    return bool(
        re.match(r"\s*(?:<!--(?s:.*?)-->\s*)?<(?:\?xml|!doctype|[a-z][\w:.-]*(?:\s[^<>]*)?>\s*<)", head, re.I)
    )


def read_xml(text: IO[str]) -> Iterator[Entry]:
    head = text.read(HEAD_BYTES)
    _require_known_kind(head)
    for line, source in _records(head, text):
        where = f"line {line}"
        try:
            element = _parse(source)
        except expat.ExpatError as error:
            cause = f"{expat.ErrorString(error.code)} on line {line + error.lineno - 1}"
            yield Entry(where, {}, f"The record is not valid XML ({cause}). Correct it, or export it again.")
        except CitewellError as error:
            yield Entry(where, {}, str(error))
        else:
            yield Entry(where, _FIELDS[element.tag.lower()](element))


def _require_known_kind(head: str) -> None:
    first = _OPENING.search(head)
    if "<!ENTITY" in head[: first.start() if first else None]:
        raise CitewellError("The XML declares entities, which Citewell never expands. Export the file again.")
    root = found[1] if (found := _ROOT.search(head)) else "?"
    if root.lower() in ("html", "head", "body", "div", "table") or re.match(r"\s*<!doctype html", head, re.I):
        raise CitewellError(f"This is a web page (HTML), which Citewell does not read. {EXPORT_INSTEAD}")
    if not first and root.rpartition(":")[2] not in ("feed", "xml", "PubmedArticleSet"):
        raise CitewellError(f"This is <{root[:40]}> XML, which Citewell does not read. " + EXPORT_INSTEAD)


def _records(buffer: str, text: IO[str]) -> Iterator[tuple[int, str]]:
    """Each record's line and source. It ends at its closing tag, or failing that where the next one opens."""
    line, at, has_more = 1, 0, True
    while True:
        first = _OPENING.search(buffer, at)
        following = first and _OPENING.search(buffer, first.end())
        start = first.start() if first else max(at, len(buffer) - 64)
        line += buffer.count("\n", at, start)
        end = following.start() if following else len(buffer)
        if end - start > limits.MAX_RECORD_CHARS:
            raise limits.record_too_large(f"line {line}")
        if has_more and not following:
            more = text.read(HEAD_BYTES)
            buffer, at, has_more = buffer[start:] + more, 0, bool(more)
        elif first:
            closing = re.compile(rf"</{first[0][1:]}\s*>").search(buffer, start, end)
            yield line, buffer[start : closing.end() if closing else end]
            line, at = line + buffer.count("\n", start, end), end
        else:
            return


def _parse(source: str) -> Element:
    """A tree without namespaces, as their declarations were left behind in the root."""
    tree, parser, depth = TreeBuilder(), expat.ParserCreate(), 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        if (depth := depth + 1) > limits.MAX_DEPTH:
            raise limits.too_deep()
        tree.start(tag.rpartition(":")[2], attributes)

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        tree.end(tag.rpartition(":")[2])

    parser.StartElementHandler, parser.EndElementHandler, parser.CharacterDataHandler = start, end, tree.data
    parser.buffer_text = True
    source = _FORBIDDEN.sub(" ", source)
    parser.Parse(_BARE_SIGN.sub(lambda sign: f"&#{ord(sign[1])};" if sign[1] else sign[0], source), True)
    return tree.close()


def _content(element: Element) -> str:
    """All the text inside. Superscripts keep their tags for cleaning, or 10<sup>5</sup> would become 105."""
    inner = (element.text or "") + "".join(_content(child) + (child.tail or "") for child in element)
    if element.tag in ("msup", "msub") and len(element) == 2:
        return f"{_content(element[0]).strip()}<{element.tag[1:]}>{_content(element[1])}</{element.tag[1:]}>"
    if element.tag == "mfrac":
        return "/".join(f"({text})" if len(text := _content(part).strip()) > 1 else text for part in element)
    for tag, face in (("sup", "superscript"), ("sub", "subscript")):
        if element.tag == tag or face in element.get("face", ""):
            return f"<{tag}>{inner}</{tag}>"
    return "" if element.tag == "annotation" else inner


def _all(element: Element, *paths: str) -> list[str]:
    """The texts at the first path that has any."""
    found = ([text for node in element.iterfind(path) if (text := _content(node).strip())] for path in paths)
    return next(filter(None, found), [])


def _first(element: Element, *paths: str) -> str:
    return next(iter(_all(element, *paths)), "")


def _pubmed(article: Element) -> dict[str, Any]:
    parts = article.findall(".//Abstract/AbstractText") or article.findall(".//OtherAbstract[1]/AbstractText")
    labels = [
        label + ": " if (label := part.get("Label", "")) not in ("", "UNLABELLED") else "" for part in parts
    ]
    people = article.findall("*/Article/AuthorList/Author") or article.findall(
        ".//AuthorList[@Type='authors']/Author"
    )
    pmid = _first(article, "*/PMID")
    return {
        "title": _first(article, ".//ArticleTitle", ".//VernacularTitle", ".//BookTitle"),
        "abstract": "\n".join(
            label + text for label, part in zip(labels, parts, strict=True) if (text := _content(part))
        ),
        "authors": [
            {
                "family": _first(person, "LastName", "CollectiveName"),
                "given": _first(person, "ForeName", "Initials"),
            }
            for person in people
        ],
        "year": _first(article, ".//PubDate/Year", ".//PubDate/MedlineDate", ".//ArticleDate/Year"),
        "venue": _first(article, ".//Journal/Title", ".//BookTitle"),
        # Not ".//ArticleId": the reference list has those too.
        "doi": _first(article, "*/ArticleIdList/ArticleId[@IdType='doi']", ".//ELocationID[@EIdType='doi']"),
        "url": PUBMED_LINK.format(pmid) if pmid.isdigit() else None,
        "key": pmid,
    }


def _endnote(record: Element) -> dict[str, Any]:
    for element in record.iter():  # EndNote 7 and earlier wrote capitals.
        element.tag = element.tag.lower()
    return {
        "title": _first(record, "titles/title", ".//title"),
        "abstract": _first(record, ".//abstract"),
        "authors": _all(record, ".//authors/author"),
        "year": _first(record, ".//year", "dates/pub-dates/date"),
        "venue": _first(record, "titles/secondary-title", "periodical/full-title", "secondary_title"),
        "doi": _first(record, "electronic-resource-num", "doi"),
        "url": " ".join(_all(record, "urls/related-urls/url", "urls/web-urls/url", ".//url")),
        "key": _first(record, "rec-number"),
    }


def _atom(entry: Element) -> dict[str, Any]:
    address = _first(entry, "id")
    if "/api/errors" in address:
        message = " ".join(_first(entry, "summary").split())[:200]
        raise CitewellError(f"This is an error reply from arXiv ({message}). Correct the query.")
    links = [
        link.get("href") for link in entry.iterfind("link") if link.get("rel", "alternate") == "alternate"
    ]
    return {
        "title": _first(entry, "title"),
        "abstract": re.sub(r"^arXiv:\S+ +Announce Type: \S+\s+", "", _first(entry, "summary", "content")),
        "authors": _all(entry, "author/name") or _first(entry, "creator"),
        "year": _first(entry, "published", "updated"),
        "doi": _first(entry, "doi"),
        "url": links[0] if links else address,
        "key": re.sub(r"v\d+$", "", address.rpartition("/abs/")[2]),
    }


_FIELDS: dict[str, Callable[[Element], dict[str, Any]]] = {
    "pubmedarticle": _pubmed,
    "pubmedbookarticle": _pubmed,
    "record": _endnote,
    "entry": _atom,
}
