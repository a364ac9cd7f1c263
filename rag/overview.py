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
_CONSIDERED = 40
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
    best = _most_central(question.topic, listed.papers[:_CONSIDERED])
    evidence = [sentence for point in best for sentence in (point, *roles.caveats(point.paper))]
    size = len(listed.papers)
    within = f" ({search.within.describe()})" if search.within else ""
    lead = f"From {len(best)} of the {size:,} papers" if size > len(best) else "From every paper"
    return _quoting(question, f"{lead} on “{question.topic}”{within}:", evidence, more=more)


def _most_central(topic: str, members: Sequence[Paper]) -> list[Evidence]:
    """Attacks also speak of defences. What a paper does is in its title and its contribution."""
    points = [roles.contribution(paper) for paper in members]
    places = [(stems(point.paper.title or point.text), stems(point.text)) for point in points]
    # A word of the subject that few members have there tells the most.
    weights = {
        word: 1 - sum(word in title for title, _ in places) / (len(places) + 1) for word in stems(topic)
    }
    merit = {
        point: sum(weight * (2 * (word in title) + (word in sentence)) for word, weight in weights.items())
        for point, (title, sentence) in zip(points, places, strict=True)
    }
    return sorted(points, key=lambda point: -merit[point])[:_POINTS]


def similar_papers(question: Question, earlier: Sequence[Paper], search: Search) -> Answer:
    library = search.library
    paper = _meant(question, earlier, search)
    if paper is None:
        return Answer(question.text, "no_match", lead="Which paper? Name one, or ask about one first.")
    embedded, vectors = library.paper_vectors([paper.id])
    vector = vectors[0] if embedded else library.embedder.embed_query(paper.abstract)
    scores = library.vector_scores(vector, _SIMILAR + 1, search.among)
    nearest = [other for other in scores if other != paper.id]
    evidence = [roles.contribution(other) for other in library.get(nearest[:_SIMILAR])]
    if not evidence:
        return Answer(
            question.text, "no_match", lead=f"There is no other paper to set beside “{paper.label}”."
        )
    return replace(_quoting(question, f"The closest in meaning to “{paper.label}”:", evidence), kind="list")


def _meant(question: Question, earlier: Sequence[Paper], search: Search) -> Paper | None:
    topic = question.topic if question.kind == "similar" else ""
    if not earlier and not stems(topic) - _POINTS_AT_A_PAPER:
        return None
    wanted = understand(topic if content_words(topic) else "this paper")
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
