"""Which papers a question is about: those that it names or describes, or the last answer's."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from index_store.errors import CitewellError
from index_store.paper import Paper
from rag.comparison import MAX_PAPERS
from rag.outline import outline
from rag.question import Question
from rag.ranking import name_in
from rag.search import Search
from rag.words import content_words, mentions, stem, stems

_CONSIDERED = 10
# What can be asked of any paper, and so points to none.
_ASPECTS = stems(
    "main key result finding find found limitation method approach model dataset data benchmark baseline code "
    "experiment test evaluate try tried accuracy performance perform improve better well good show propose idea "
    "problem contribution conclusion detail example size number available achieve help need mean matter else"
)
_NEW_TOPIC = re.compile(
    r"^(?:what(?:'s| is| are)(?! the| its| their)|who|tell me about|is there)\b", re.IGNORECASE
)
_PRONOUN = re.compile(r"\b(?:its?|they|them|their)\b", re.IGNORECASE)
_ORDINALS = ("first", "second", "third", "fourth", "fifth")
_PICKS_ONE = re.compile(rf"\bthe ({'|'.join(_ORDINALS)}) (?:one|paper)\b|\[(\d{{1,5}})\]", re.IGNORECASE)
_COUNTS = ("two", "three", "four", "five")
_PICKS_THE_FIRST = re.compile(
    rf"\bthe (?:first|top) ({'|'.join(_COUNTS)})(?: papers|\W*$| on\b| by\b)", re.IGNORECASE
)
_SIDES = re.compile(
    r"(?:\bbetween|^compare|^contrast) (.+?) (?:and|with|to) (.+)"
    r"|(.+?),? (?:vs\.?|versus|differs? from|different from|compares? (?:to|with)) (.+)"
    r"|\b(?:do|did|are) (.+?) and (.+?) (?:each|both)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Subject:
    papers: tuple[Paper, ...]  # Several only for a comparison.
    certain: bool  # Named, or carried over; not merely the closest match.
    is_carried: bool = False


def find_subject(question: Question, earlier: Sequence[Paper], search: Search) -> Subject:
    """`earlier` holds the papers of the last answer, in the order of their numbers."""
    if picked := tuple(filter(search.allows, _picked(question, earlier))):
        return Subject(picked if question.kind == "compare" else picked[:1], certain=True)
    earlier = [paper for paper in earlier if search.allows(paper)]
    found = search.papers(question.text, _CONSIDERED)
    named = _named(question, found, search)
    if question.kind == "compare" and len(compared := _compared(question, named, found, earlier, search)) > 1:
        return Subject(tuple(compared), certain=set(compared) <= {*named, *earlier})
    if earlier and found:
        previous = max(earlier, key=lambda paper: len(stems(question.text) & outline(paper).stems))
        if _follows(question, previous, found[0], named):
            return Subject((previous,), certain=True, is_carried=True)
    is_chosen = len(search.within.papers) == 1
    certain = bool(found) and (
        is_chosen or found[0] in named or search.is_only_holder(question.names, found[0])
    )
    return Subject(tuple(found[:1]), certain)


def _picked(question: Question, earlier: Sequence[Paper]) -> tuple[Paper, ...]:
    numbers = [
        _ORDINALS.index(ordinal.lower()) + 1 if ordinal else int(digits)
        for ordinal, digits in _PICKS_ONE.findall(question.text)
    ]
    if first := _PICKS_THE_FIRST.search(question.text):
        numbers += range(1, _COUNTS.index(first[1].lower()) + 3)
    if dead := [n for n in numbers if not 1 <= n <= len(earlier) and f"[{n}]" in question.text and earlier]:
        raise CitewellError(f"The last answer has no [{dead[0]}]. Use one of its numbers, or name the paper.")
    return tuple(earlier[number - 1] for number in dict.fromkeys(numbers) if 1 <= number <= len(earlier))


def _named(question: Question, found: Sequence[Paper], search: Search) -> list[Paper]:
    """The best paper for each name. In a comparison, one name's papers can crowd out the other's."""
    candidates = list(found)
    if question.kind == "compare":
        for name in question.names[:MAX_PAPERS]:
            if not any(name_in(name, paper) for paper in candidates):
                candidates += search.papers(name, _CONSIDERED, "keywords")
    by_name: dict[str, Paper] = {}
    for paper in candidates:
        if search.is_named(question.text, paper):
            by_name.setdefault((name_in(question.text, paper) or "").lower(), paper)
    # "Mamba" within "Mamba-2" is no second name.
    return [
        p
        for name, p in by_name.items()
        if not any(name != other and mentions(other, name) for other in by_name)
    ]


def _compared(
    question: Question, named: list[Paper], found: list[Paper], earlier: Sequence[Paper], search: Search
) -> list[Paper]:
    if len(named) > 1:
        return sorted(
            named, key=lambda p: question.text.lower().find((name_in(question.text, p) or "").lower())
        )
    if (
        earlier
        and question.points_back
        and not _specific(question) - {s for p in named for s in outline(p).stems}
    ):
        return list(dict.fromkeys([*earlier, *named]))
    if match := _SIDES.search(question.text):
        sides = [side for side in match.groups() if side and content_words(side)]
        best = [next((p for p in named if name_in(side, p)), None) or _first(search, side) for side in sides]
        # "How does X compare with Y?" is about one paper if X's abstract speaks of Y.
        alone = not re.search(r"\b(?:paper|work|study|one|each|both)\b", question.text) and any(
            all(_holds(paper, side) for side in sides) for paper in (*named, *found[:1], *earlier)
        )
        return [] if alone else [paper for paper in dict.fromkeys(best) if paper]
    if re.search(r"\btwo (?:\w+ )?papers\b|\bcompare\b", question.text, re.IGNORECASE):
        return list(dict.fromkeys([*named, *found]))[:2]
    return []


def _first(search: Search, query: str) -> Paper | None:
    return next(iter(search.papers(query, 1)), None)


def _holds(paper: Paper, side: str) -> bool:
    """Whether the paper has most of the words with which a question describes one side."""
    wanted = stems(side) - _ASPECTS
    return len(wanted & outline(paper).stems) >= 0.75 * len(wanted)


def _follows(question: Question, previous: Paper, best: Paper, named: Sequence[Paper]) -> bool:
    if named and previous not in named:
        also_there = all(mentions(previous.abstract, name_in(question.text, paper) or "") for paper in named)
        return question.points_back and also_there
    specific = _specific(question)
    foreign = specific - outline(previous).stems
    lead = len(specific & outline(best).stems) - len(specific & outline(previous).stems)
    if question.points_back:
        # A question can hold what its own "it" stands for: it is long, or names something new before the "it".
        before = _PRONOUN.split(question.text)[0] if _PRONOUN.search(question.text) else ""
        has_its_own = lead > 1 and foreign == specific and bool(stems(before) & foreign & outline(best).stems)
        return lead < 3 and len(foreign) < 5 and not has_its_own
    if (foreign and _NEW_TOPIC.match(question.text)) or (lead > 1 and foreign == specific):
        return False
    return (len(foreign) <= 1 and (lead <= 0 or len(specific) == 1)) or (
        lead <= 0 and len(foreign) <= len(specific) / 2
    )


def _specific(question: Question) -> set[str]:
    return {stem(term) for term in question.terms} - _ASPECTS
