"""Steps 1 to 3 together: an answer that holds its evidence, or a refusal."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from index_store.paper import Paper
from rag import answerable
from rag.answer import Answer, Kind
from rag.comparison import MAX_PAPERS, compare, split_columns
from rag.credits import about_the_record
from rag.evidence import Choice, choose, summary
from rag.lists import list_papers, lists_by_pointing
from rag.models import Models
from rag.outline import outline
from rag.overview import overview, similar_papers
from rag.question import Question
from rag.reading import read
from rag.search import Search
from rag.subject import find_subject
from rag.words import mentions, stems

_NOT_STATED = "The abstract does not say."
_MAX_WRITTEN_ABOUT = 4
_SENTENCES_PER_COMPARED_PAPER = 3
_SAYS_NOTHING_MORE = stems(
    "method approach framework study idea main summary overview propose contribution differ difference contrast "
    "comparison first second third two three four new novel"
)


@dataclass(frozen=True)
class Selection:
    answer: Answer  # Done unless it is for the writer.
    choices: tuple[Choice, ...] = ()


def select(question: Question, earlier: Sequence[Paper], search: Search, models: Models) -> Selection:
    if question.kind == "similar" or (len(earlier) == 1 and lists_by_pointing(question, search.library)):
        return Selection(similar_papers(question, earlier, search))
    if question.kind == "list":
        return Selection(list_papers(question, search, models))
    if question.kind == "overview" and (points := overview(question, earlier, search, models)):
        return Selection(points)
    return _about_papers(question, earlier, search, models)


def _about_papers(question: Question, earlier: Sequence[Paper], search: Search, models: Models) -> Selection:
    library = search.library
    if outside := search.named_outside(question):
        lead = (
            f"“{outside.label}” is outside the filter ({search.within.describe()}). Clear the filter first."
        )
        return Selection(Answer(question.text, "no_match", lead=lead))
    whole = question
    question, columns = split_columns(question)
    subject = find_subject(question, earlier, search)
    if len(subject.papers) < 2 and columns:
        question = whole
        subject = find_subject(question, earlier, search)
    if not subject.papers:
        return _no_match(question, search)
    unknown = answerable.unknown_name(question, subject.papers, library)
    # A name that the library lacks is a detail of a known paper only if the question also points at that paper.
    is_new_subject = not subject.certain or (subject.is_carried and not question.points_back)
    if unknown and (is_new_subject or (question.kind == "compare" and len(subject.papers) == 1)):
        return _no_match(question, search, unknown)
    if len(subject.papers) > 1:
        is_table_alone = _asks_nothing_more(question, subject.papers)
        papers = subject.papers[: MAX_PAPERS if is_table_alone else _MAX_WRITTEN_ABOUT]
        if is_table_alone:
            selection = Selection(compare(whole.text, papers, columns, library, models))
        else:
            selection = _comparison(whole, papers, subject.certain, columns, search, models)
        notes = [f"No abstract mentions “{unknown}”."] * bool(unknown)
        notes += [f"These are the first {len(papers)} of {len(subject.papers):,} papers."] * (
            papers != subject.papers
        )
        return replace(selection, answer=replace(selection.answer, notes=tuple(notes)))

    (paper,) = subject.papers
    if subject.certain and (credit := about_the_record(question, paper)):
        return Selection(credit)
    if _asks_nothing_more(question, [paper]) and (
        subject.certain or stems(question.text) - _SAYS_NOTHING_MORE
    ):
        return _answered(question, summary(paper, question))
    readings = [read(question, part, paper, models) for part in question.parts]
    if not subject.certain and not answerable.is_found(question, readings, library, models):
        return _no_match(question, search)
    choices = choose(question, readings)
    if unknown or not answerable.is_stated(question, readings, choices, library):
        closest = (choices[0].evidence,)
        return Selection(
            Answer(question.text, "not_stated", lead=_NOT_STATED, papers=(paper,), evidence=closest)
        )
    return _answered(question, choices)


def _comparison(
    question: Question,
    papers: Sequence[Paper],
    certain: bool,
    columns: Sequence[str],
    search: Search,
    models: Models,
) -> Selection:
    """An answer to what is asked of each paper, and the table below it."""
    choices = []
    found = certain
    for paper in papers:
        alone = _about_one(question, paper, papers)
        readings = [read(alone, part, paper, models) for part in alone.parts]
        found = found or answerable.is_found(question, readings, search.library, models)
        choices += choose(alone, readings)[:_SENTENCES_PER_COMPARED_PAPER]
    if not found:
        return _no_match(question, search)
    selection = _answered(question, choices)
    table = compare(question.text, papers, columns, search.library, models).table
    return replace(selection, answer=replace(selection.answer, table=table))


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
    rest = (
        stems(re.sub(r"\[\d+\]", "", question.text))
        - stems(" ".join([*titles, *own_names, *sole_name]))
        - _SAYS_NOTHING_MORE
    )
    return not rest and not question.wants_number and not (question.wants_explanation and len(papers) == 1)


def _answered(question: Question, choices: Sequence[Choice]) -> Selection:
    evidence = tuple(choice.evidence for choice in choices)
    several = len({sentence.paper.id for sentence in evidence}) > 1
    kind: Kind = "compare" if several else "answer"
    return Selection(Answer(question.text, "answered", kind, evidence=evidence, done=False), tuple(choices))


def _no_match(question: Question, search: Search, unknown_name: str | None = None) -> Selection:
    size = search.count()
    these = "this one abstract" if size == 1 else f"these {size:,} abstracts"
    these += f" ({search.within.describe()})" if search.within else ""
    what = f"mentions “{unknown_name}”" if unknown_name else "answers that"
    return Selection(Answer(question.text, "no_match", lead=f"Nothing in {these} {what}."))
