"""Records to HTML. All of it comes from templates that escape every value, and none is read as Markdown."""

import re
from collections.abc import Iterable
from datetime import datetime
from itertools import groupby

import jinja2

from index_store.paper import Paper
from index_store.plural import counted
from rag.answer import Span
from ui.documents import link
from ui.page.formulas import typeset

_OFFSETS = re.compile(r"(\d{1,9})-(\d{1,9})")


def render(template: str, **values: object) -> str:
    return _TEMPLATES.get_template(f"{template}.html").render(values).strip()


def offsets(spans: Iterable[Span], paper: Paper) -> str:
    """The spans that lie in one paper, as a citation's button carries them: "0-80 120-175"."""
    return " ".join(f"{span.start}-{span.end}" for span in spans if span.paper == paper.id)


def highlight(text: str, offsets: str) -> list[tuple[str, bool]]:
    """All of `text` in pieces, each with whether it is cited. The offsets come back from a browser."""
    spans = {(int(start), int(end)) for start, end in _OFFSETS.findall(offsets)}
    runs = groupby(enumerate(text), key=lambda item: any(start <= item[0] < end for start, end in spans))
    return [("".join(char for _, char in run), cited) for cited, run in runs]


def day(seconds: float) -> str:
    return datetime.fromtimestamp(seconds).strftime("%Y-%m-%d %H:%M")


_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__),
    autoescape=True,
    auto_reload=False,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters.update(
    link=link, offsets=offsets, highlight=highlight, counted=counted, typeset=typeset, day=day
)
