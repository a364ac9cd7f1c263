"""The records that the engine returns, and their JSON."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

from index_store.paper import Paper

Status = Literal["answered", "not_stated", "no_match"]
Kind = Literal["answer", "list", "compare"]
Verdict = Literal["supported", "contradicted", "not_found"]


@dataclass(frozen=True)
class Span:
    """Code-point offsets into a paper's cleaned abstract."""

    paper: str
    start: int
    end: int


@dataclass(frozen=True)
class Claim:
    """One sentence of an answer, without its markers."""

    text: str
    origin: Literal["model", "quote"]
    citations: tuple[Span, ...]


@dataclass(frozen=True)
class Withheld:
    """A sentence that the model wrote and that is not part of the answer."""

    text: str
    reason: str


@dataclass(frozen=True)
class Evidence:
    """A sentence chosen to answer from."""

    paper: Paper
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.paper.abstract[self.start : self.end]

    @property
    def span(self) -> Span:
        return Span(self.paper.id, self.start, self.end)


@dataclass(frozen=True)
class Seconds:
    """Time from the question, without the loading of models."""

    evidence: float = 0.0
    total: float = 0.0


@dataclass(frozen=True)
class Answer:
    """An answer, or while `done` is false, as much of it as has passed the check."""

    question: str
    status: Status
    kind: Kind = "answer"
    lead: str = ""  # Words of ours before the claims: a refusal, or a list's count. Never a model's.
    claims: tuple[Claim, ...] = ()
    withheld: tuple[Withheld, ...] = ()
    papers: tuple[Paper, ...] = ()  # Marker [n] is papers[n - 1].
    evidence: tuple[Evidence, ...] = ()
    notes: tuple[str, ...] = ()  # What the reader should know, such as that the writer was cut off.
    draft: str = ""  # The model's reply, unchecked. For the eval; never for display.
    seconds: Seconds = Seconds()
    done: bool = True
    mentions: tuple[Evidence, ...] = ()  # Papers that name a list's subject in passing. Not members.

    def number(self, paper_id: str) -> int:
        """The n of a paper's [n] marker."""
        return [paper.id for paper in self.papers].index(paper_id) + 1

    @property
    def text(self) -> str:
        """The answer as the reader sees it."""
        lead = self.lead
        if self.status == "not_stated":
            lead += " " + "".join(f"[{n}]" for n in range(1, len(self.papers) + 1))
        parts = [lead] if lead else []
        for claim in self.claims:
            numbers = sorted({self.number(span.paper) for span in claim.citations})
            words = f"“{claim.text}”" if claim.origin == "quote" else claim.text
            parts.append(words + " " + "".join(f"[{n}]" for n in numbers))
        return ("\n" if self.kind == "list" else " ").join(parts)

    def to_json(self) -> dict[str, Any]:
        return {
            "status": self.status,
            "kind": self.kind,
            "text": self.text,
            "claims": [
                {"text": c.text, "origin": c.origin, "citations": [asdict(span) for span in c.citations]}
                for c in self.claims
            ],
            "withheld": [asdict(sentence) for sentence in self.withheld],
            "papers": [paper.to_json() for paper in self.papers],
            "evidence": [asdict(sentence.span) for sentence in self.evidence],
            "mentions": [{"paper": m.paper.to_json(), "citation": asdict(m.span)} for m in self.mentions],
            "notes": list(self.notes),
            "seconds": asdict(self.seconds),
        }


@dataclass(frozen=True)
class Check:
    """What the checker found for one sentence."""

    verdict: Verdict
    citations: tuple[Span, ...] = ()  # What supports or contradicts it.
    reason: str = ""  # Why it is not supported.
    score: float = 0.0  # Strength of support, 0 to 1. It ranks sentences; it is no probability.

    def to_json(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "citations": [asdict(span) for span in self.citations],
            "reason": self.reason,
        }
