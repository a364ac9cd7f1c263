"""Several papers at a glance: the main ones on a subject, or those like a given paper."""

from collections.abc import Sequence
from dataclasses import replace

from index_store.paper import Paper
from rag import answerable, roles
from rag.answer import Answer, Evidence
from rag.lists import list_papers
from rag.models import Models
from rag.question import Question, understand
from rag.search import Search
from rag.subject import find_subject
from rag.words import content_words, stems

_POINTS = 4
_RANKED = 12
_SIMILAR = 8
_POINTS_AT_A_PAPER = stems("paper work study abstract method approach first second third")


def overview(question: Question, earlier: Sequence[Paper], search: Search, models: Models) -> Answer | None:
    """One point from each of a subject's main papers. None if the question is about one paper after all."""
    if not stems(question.topic) - _POINTS_AT_A_PAPER:
        return None
    topic = understand(question.topic)
    if (topic.names or topic.points_back) and find_subject(topic, earlier, search).certain:
        return None
    more = f"Which papers are about {question.topic}?"
    listed = list_papers(understand(more), search, models)
    if listed.status != "answered":
        return None
    # Members share the subject's words. The ranker can also tell a defence from the attack that it meets.
    points = [roles.contribution(paper) for paper in listed.papers[:_RANKED]]
    logits = models.rank(question.topic, [f"{point.paper.title or ''} {point.text}" for point in points])
    best = sorted(points, key=lambda point: -logits[points.index(point)])[:_POINTS]
    evidence = [sentence for point in best for sentence in (point, *roles.caveats(point.paper))]
    size = len(listed.papers)
    lead = f"From {len(best)} of the {size:,} papers" if size > len(best) else "From every paper"
    return _quoting(question, f"{lead} on “{question.topic}”:", evidence, more=more)


def similar_papers(question: Question, earlier: Sequence[Paper], search: Search) -> Answer:
    library = search.library
    paper = _meant(question, earlier, search)
    if paper is None:
        return Answer(question.text, "no_match", lead="Which paper? Name one, or ask about one first.")
    vector = library.paper_vectors([paper.id]).get(paper.id)
    vector = library.embedder.embed_query(paper.abstract) if vector is None else vector
    among = search.within.ids(library) if search.within else None
    nearest = [other for other in library.vector_scores(vector, _SIMILAR + 1, among) if other != paper.id]
    evidence = [roles.contribution(other) for other in library.get(nearest[:_SIMILAR])]
    if not evidence:
        return Answer(
            question.text, "no_match", lead=f"There is no other paper to set beside “{paper.label}”."
        )
    return replace(_quoting(question, f"The closest in meaning to “{paper.label}”:", evidence), kind="list")


def _meant(question: Question, earlier: Sequence[Paper], search: Search) -> Paper | None:
    is_named = bool(set(stems(question.topic)) - _POINTS_AT_A_PAPER)
    if not earlier and not is_named:
        return None
    wanted = understand(question.topic if content_words(question.topic) else "this paper")
    # The filter limits what is found, not what it is like.
    subject = find_subject(wanted, earlier, search.unfiltered())
    if not subject.certain and answerable.unknown_name(wanted, subject.papers, search.library):
        return None
    return next(iter(subject.papers), None)


def _quoting(question: Question, lead: str, evidence: Sequence[Evidence], more: str | None = None) -> Answer:
    return Answer(
        question.text,
        "answered",
        lead=lead,
        claims=tuple(sentence.quote for sentence in evidence),
        papers=tuple(dict.fromkeys(sentence.paper for sentence in evidence)),
        evidence=tuple(evidence),
        more=more,
    )
