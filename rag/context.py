"""A question within its chat: the filter in force, and the papers that "it" and [2] can stand for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from index_store.library import Library
from index_store.paper import Paper
from rag.answer import Answer
from rag.filters import Filter, parse_filter
from rag.question import Question, understand
from rag.words import content_words

_CLEARS = re.compile(
    r"\b(?:(?:clear|remove|drop|reset|without|no) (?:the |all |any )?filters?"
    r"|(?:in|from|across) (?:the whole library|(?:all|any) (?:venues?|years?)))\b",
    re.IGNORECASE,
)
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
    if (stated or cleared) and not set(content_words(rest)) - _ONLY_ASKS_AGAIN:
        # "Only ICLR" asks the last question again, and "ICLR papers" asks for them all.
        is_new = not chat or (stated and understand(text).kind == "list" and not understand(text).points_back)
        question = understand(_EVERY_PAPER if is_new else chat[-1].question)
        return Context(question, within, within, _papers(chat[:-1], library))
    question = understand(rest)
    describes_one = question.kind in ("answer", "compare") and _ONE_PAPER.search(text)
    return Context(question, within, before if describes_one else within, _papers(chat, library))


def _papers(chat: Sequence[Answer], library: Library) -> list[Paper]:
    """Looked up again, since a paper may have been edited or removed."""
    return library.get(paper.id for paper in chat[-1].papers) if chat else []
