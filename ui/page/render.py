"""Records to HTML. All of it comes from templates that escape every value, and none is read as Markdown."""

import re
from collections.abc import Iterable
from itertools import groupby
from urllib.parse import quote

import jinja2

from index_store.paper import Paper
from rag.answer import Span

_WEB_URL = re.compile(r"https?://[^\s/]\S*", re.IGNORECASE)
_OFFSETS = re.compile(r"(\d{1,9})-(\d{1,9})")


def render(template: str, **values: object) -> str:
    return _TEMPLATES.get_template(f"{template}.html").render(values).strip()


def link(paper: Paper) -> str | None:
    """The paper's place on the web. A file may give any URL, and only http and https are safe to follow."""
    if paper.url and _WEB_URL.fullmatch(paper.url):
        return paper.url
    return f"https://doi.org/{quote(paper.doi)}" if paper.doi else None


def offsets(spans: Iterable[Span], paper: Paper) -> str:
    """The spans that lie in one paper, as a citation's button carries them: "0-80 120-175"."""
    return " ".join(f"{span.start}-{span.end}" for span in spans if span.paper == paper.id)


def highlight(text: str, offsets: str) -> list[tuple[str, bool]]:
    """All of `text` in pieces, each with whether it is cited. The offsets come back from a browser."""
    spans = {(int(start), int(end)) for start, end in _OFFSETS.findall(offsets)}
    runs = groupby(enumerate(text), key=lambda item: any(start <= item[0] < end for start, end in spans))
    return [("".join(char for _, char in run), cited) for cited, run in runs]


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__),
    autoescape=True,
    auto_reload=False,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters.update(link=link, offsets=offsets, highlight=highlight, counted=counted)
