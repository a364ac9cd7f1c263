"""Steps 1 to 3 together: an answer that holds its evidence, or a refusal."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from index_store.paper import Paper
from rag import answerable
from rag.answer import Answer, Kind
from rag.evidence import Choice, choose, summary
from rag.models import Models
from rag.outline import outline
from rag.question import Question
from rag.reading import read
from rag.search import Search
from rag.subject import find_subject
from rag.words import mentions, stems

_NOT_STATED = "The abstract does not say."
_SENTENCES_PER_COMPARED_PAPER = 3
_SAYS_NOTHING_MORE = stems(
    "method approach framework study idea main summary overview propose contribution differ difference contrast "
    "comparison first second third"
)


@dataclass(frozen=True)
class Selection:
    answer: Answer  # Done if it is a refusal.
    choices: tuple[Choice, ...] = ()


def select(question: Question, earlier: Sequence[Paper], search: Search, models: Models) -> Selection:
    library = search.library
    subject = find_subject(question, earlier, search)
    if not subject.papers:
        return _no_match(question, library.count())
    unknown = answerable.unknown_name(question, subject.papers, library)
    if unknown and not subject.certain:
        return _no_match(question, library.count(), unknown)
    if len(subject.papers) > 1:
        return _comparison(question, subject.papers, subject.certain, search, models)

    (paper,) = subject.papers
    if _asks_nothing_more(question, [paper]) and (
        subject.certain or stems(question.text) - _SAYS_NOTHING_MORE
    ):
        return _answered(question, summary(paper, question))
    readings = [read(question, part, paper, models) for part in question.parts]
    if not subject.certain and not answerable.is_found(question, readings, library):
        return _no_match(question, library.count())
    choices = choose(question, readings)
    if unknown or not answerable.is_stated(question, readings, choices, library):
        closest = (choices[0].evidence,)
        return Selection(
            Answer(question.text, "not_stated", lead=_NOT_STATED, papers=(paper,), evidence=closest)
        )
    return _answered(question, choices)


def _comparison(
    question: Question, papers: Sequence[Paper], certain: bool, search: Search, models: Models
) -> Selection:
    if _asks_nothing_more(question, papers):
        return _answered(question, [choice for paper in papers for choice in summary(paper, question)])
    choices = []
    found = certain
    for paper in papers:
        alone = _about_one(question, paper, papers)
        readings = [read(alone, part, paper, models) for part in alone.parts]
        found = found or answerable.is_found(question, readings, search.library)
        choices += choose(alone, readings)[:_SENTENCES_PER_COMPARED_PAPER]
    return _answered(question, choices) if found else _no_match(question, search.library.count())


def _about_one(question: Question, paper: Paper, papers: Sequence[Paper]) -> Question:
    """A question about A and B, as it would be asked of A alone."""
    name = next(iter(outline(paper).names), "the method")
    every = "|".join(["each(?: one)?", "both", *(re.escape(n) for p in papers for n in outline(p).names[:1])])
    together = re.compile(rf"\b(?:{every})(?:(?:,| and| vs\.?| versus)? (?:{every}))*(?!\w)", re.IGNORECASE)
    parts = tuple(together.sub(lambda _: name, part) for part in question.parts)
    # Unless it asks for figures, a comparison asks how each paper goes about something.
    return replace(question, parts=parts, wants_explanation=not question.wants_number)


def _asks_nothing_more(question: Question, papers: Sequence[Paper]) -> bool:
    """Whether a question only points at its papers, by a name, a whole title or the last answer."""
    titles = [paper.label for paper in papers if stems(paper.label) <= stems(question.text)]
    own_names = [name for paper in papers for name in outline(paper).names]
    sole_name = (
        question.names if len(question.names) == 1 and mentions(papers[0].abstract, question.names[0]) else ()
    )
    rest = stems(question.text) - stems(" ".join([*titles, *own_names, *sole_name])) - _SAYS_NOTHING_MORE
    return not rest and not question.wants_number and not (question.wants_explanation and len(papers) == 1)


def _answered(question: Question, choices: Sequence[Choice]) -> Selection:
    evidence = tuple(choice.evidence for choice in choices)
    several = len({sentence.paper.id for sentence in evidence}) > 1
    kind: Kind = "compare" if several else "answer"
    return Selection(Answer(question.text, "answered", kind, evidence=evidence, done=False), tuple(choices))


def _no_match(question: Question, size: int, unknown_name: str | None = None) -> Selection:
    return Selection(no_match(question, size, unknown_name))


def no_match(question: Question, size: int, unknown_name: str | None = None) -> Answer:
    these = "this one abstract" if size == 1 else f"these {size:,} abstracts"
    what = f"mentions “{unknown_name}”" if unknown_name else "answers that"
    return Answer(question.text, "no_match", lead=f"Nothing in {these} {what}.")
