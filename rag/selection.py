"""Steps 1 to 3 together: an answer that holds its evidence, or a refusal."""

from collections.abc import Sequence
from dataclasses import dataclass

from index_store.paper import Paper
from rag import answerable
from rag.answer import Answer
from rag.evidence import Choice, choose, summary
from rag.models import Models
from rag.outline import outline
from rag.question import Question, understand
from rag.reading import read
from rag.search import Search
from rag.subject import find_subject
from rag.words import stems

_SENTENCES_PER_COMPARED_PAPER = 2
_SAYS_NOTHING_MORE = stems("method approach framework study idea main summary overview propose contribution")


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
    if subject.certain and _asks_nothing_more(question, [paper]):
        return _answered(question, summary(paper))
    readings = [read(question, part, paper, models) for part in question.parts]
    if not subject.certain and not answerable.is_found(question, readings, library):
        return _no_match(question, library.count())
    choices = choose(question, readings)
    if unknown or not answerable.is_stated(question, readings, choices, library):
        return Selection(
            Answer(question.text, "not_stated", lead="The abstract does not say.", papers=(paper,))
        )
    return _answered(question, choices)


def _comparison(
    question: Question, papers: Sequence[Paper], certain: bool, search: Search, models: Models
) -> Selection:
    if _asks_nothing_more(question, papers):
        return _answered(question, [choice for paper in papers for choice in summary(paper)])
    choices = []
    for paper in papers:
        alone = _about_one(question, paper, papers)
        readings = [read(alone, part, paper, models) for part in alone.parts]
        if not certain and not answerable.is_found(alone, readings, search.library):
            return _no_match(question, search.library.count())
        choices += choose(alone, readings)[:_SENTENCES_PER_COMPARED_PAPER]
    return _answered(question, choices)


def _about_one(question: Question, paper: Paper, papers: Sequence[Paper]) -> Question:
    """A comparison asks how each paper does something, so each is read for an explanation."""
    from dataclasses import replace

    return replace(understand(question.text), wants_explanation=True)


def _asks_nothing_more(question: Question, papers: Sequence[Paper]) -> bool:
    names = stems(" ".join(name for paper in papers for name in outline(paper).names))
    rest = stems(question.text) - names - _SAYS_NOTHING_MORE - stems("differ difference contrast comparison")
    return not rest and not question.wants_number and not (question.wants_explanation and len(papers) == 1)


def _answered(question: Question, choices: Sequence[Choice]) -> Selection:
    evidence = tuple(choice.evidence for choice in choices)
    several = len({sentence.paper.id for sentence in evidence}) > 1
    kind = "compare" if several else "answer"
    return Selection(Answer(question.text, "answered", kind, evidence=evidence, done=False), tuple(choices))


def _no_match(question: Question, size: int, unknown_name: str | None = None) -> Selection:
    return Selection(no_match(question, size, unknown_name))


def no_match(question: Question, size: int, unknown_name: str | None = None) -> Answer:
    these = "this one abstract" if size == 1 else f"these {size:,} abstracts"
    what = f"mentions “{unknown_name}”" if unknown_name else "answers that"
    return Answer(question.text, "no_match", lead=f"Nothing in {these} {what}.")
