"""A question within its chat: the filter in force, and the papers that "it" and [2] can stand for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from index_store.library import Library
from index_store.paper import Paper
from rag.answer import Answer
from rag.filters import Filter
from rag.question import Question, understand
from rag.stated_filters import parse_filter
from rag.words import content_words

_CLEARS = re.compile(
    r"(?:^|(?<=[,.;?]))\s*(?:please |now )*(?:(?:clear|remove|drop|reset|without|no) (?:the |all |any )?filters?"
    r"|(?:in|from|across) (?:the whole library|(?:all|any) (?:venues?|years?)))\s*(?:[,.;:!?]|$)",
    re.IGNORECASE,
)
_OF_THESE = re.compile(r"^(which|how many) of (?:these|those|them)(?: papers)?\b", re.IGNORECASE)
# "The ICLR paper on naps" describes one paper, and is no limit on the questions that follow.
_ONE_PAPER = re.compile(r"\b(?:paper|article|study|one)\b", re.IGNORECASE)
_ONLY_ASKS_AGAIN = {"show", "list", "keep", "restrict", "limit", "filter", "instead", "ok", "okay"}
_EVERY_PAPER = "Which papers are there?"


@dataclass(frozen=True)
class Context:
    question: Question  # Without the words that state a filter.
    within: Filter  # For this question.
    lasting: Filter  # For those that follow.
    earlier: list[Paper]  # Of the last answer, in the order of their numbers.


def in_context(text: str, chat: Sequence[Answer], given: Filter | None, library: Library) -> Context:
    rest, cleared = _CLEARS.subn("", text)
    before = Filter() if cleared else given if given is not None else chat[-1].filter if chat else Filter()
    stated, rest = parse_filter(rest, library)
    within = before.updated(stated)
    last = chat[-1] if chat else None
    narrows = _OF_THESE.match(rest) if last and last.is_listing else None
    if (stated or cleared) and not set(content_words(rest)) - _ONLY_ASKS_AGAIN:
        # "Only ICLR" asks the last question again, and "ICLR papers" asks for them all.
        if not last or (stated and understand(text).kind == "list" and not understand(text).points_back):
            return Context(understand(_EVERY_PAPER), within, within, [])
        if last.table and last.is_table_alone:
            again = understand(f"Compare them on {', '.join(last.table.columns)}")
            return Context(again, within, within, _papers(chat, library))
        return Context(understand(last.question), within, within, _papers(chat[:-1], library))
    if last and narrows:
        listed = Filter(papers=tuple(paper.id for paper in last.papers))
        return Context(understand(_OF_THESE.sub(r"\1 papers", rest)), within.updated(listed), within, [])
    question = understand(rest)
    describes_one = question.kind in ("answer", "compare") and _ONE_PAPER.search(text)
    return Context(question, within, before if describes_one else within, _papers(chat, library))


def _papers(chat: Sequence[Answer], library: Library) -> list[Paper]:
    """Looked up again, since a paper may have been edited or removed."""
    return library.get(paper.id for paper in chat[-1].papers) if chat else []
