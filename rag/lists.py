"""Questions such as "Which papers are about X?"."""

from rag.answer import Answer, Claim, Evidence
from rag.models import Models
from rag.outline import outline
from rag.question import Question
from rag.search import Search
from rag.selection import no_match
from rag.words import stems

_CONSIDERED = 20


def list_papers(question: Question, search: Search, models: Models) -> Answer:
    wanted = stems(question.text)
    found = []
    for paper in search.papers(question.text, _CONSIDERED):
        best = max(outline(paper).sentences, key=lambda sentence: len(sentence.stems & wanted))
        found.append(Evidence(paper, best.start, best.end))
    logits = models.rank(question.text, [evidence.text for evidence in found]) if found else []
    members = tuple(evidence for evidence, logit in zip(found, logits, strict=True) if logit > -2)
    if not members:
        return no_match(question, search.library.count())
    return Answer(
        question.text,
        "answered",
        "list",
        lead="The closest papers, which may not be all:",
        claims=tuple(Claim(evidence.text, "quote", (evidence.span,)) for evidence in members),
        papers=tuple(evidence.paper for evidence in members),
        evidence=members,
    )
