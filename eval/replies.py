"""An answer in the one form that is saved and scored, whichever system gave it."""

import re
from typing import Literal

from pydantic import BaseModel

from rag.answer import Answer, Claim, Withheld

System = Literal["citewell", "baseline"]


class Passage(BaseModel, frozen=True):
    """What one citation points at."""

    paper: str | None  # None: a marker with no source behind it.
    label: str
    text: str


class Sentence(BaseModel, frozen=True):
    text: str
    origin: Literal["model", "quote"] = "model"
    citations: list[Passage] = []


class Reply(BaseModel, frozen=True):
    system: System
    key: str  # Question.key
    question: str
    text: str = ""  # As the reader sees it.
    declined: bool = False
    sentences: list[Sentence] = []
    papers: dict[str, str | None] = {}  # Id to title. For a list, its members.
    withheld: list[Withheld] = []
    evidence: list[Passage] = []
    draft: str = ""
    notes: list[str] = []
    error: str | None = None
    replayed: bool = False  # The model's words came from a drafts file, so the times say nothing.
    seconds_evidence: float | None = None
    seconds_first_token: float | None = None
    seconds: float | None = None

    @property
    def words(self) -> int:
        return len(re.sub(r"\[\d+\]", " ", self.text).split())


def from_answer(answer: Answer, key: str, question: str) -> Reply:
    return Reply(
        system="citewell",
        key=key,
        question=question,
        text=answer.text,
        declined=answer.status != "answered",
        sentences=[
            Sentence(text=claim.text, origin=claim.origin, citations=_passages(claim, answer))
            for claim in answer.claims
        ],
        papers={paper.id: paper.title for paper in answer.papers},
        withheld=list(answer.withheld),
        evidence=[Passage(paper=e.paper.id, label=e.paper.label, text=e.text) for e in answer.evidence],
        draft=answer.draft,
        notes=list(answer.notes),
        seconds_evidence=answer.seconds.evidence,
        seconds=answer.seconds.total,
    )


def _passages(claim: Claim, answer: Answer) -> list[Passage]:
    """One passage for each paper that the sentence cites: its spans, in the abstract's order."""
    passages = []
    for paper in answer.papers:
        spans = sorted({(span.start, span.end) for span in claim.citations if span.paper == paper.id})
        if spans:
            text = " ".join(paper.abstract[start:end] for start, end in spans)
            passages.append(Passage(paper=paper.id, label=paper.label, text=text))
    return passages
