"""The records that the engine returns, and their JSON."""

import re
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any, Literal

from index_store.paper import Paper
from rag.filters import Filter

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

    def to_json(self) -> dict[str, Any]:
        return {"text": self.text, "origin": self.origin, "citations": [asdict(s) for s in self.citations]}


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

    @property
    def quote(self) -> Claim:
        return Claim(self.text, "quote", (self.span,))


@dataclass(frozen=True)
class Row:
    paper: str
    cells: tuple[tuple[Claim, ...], ...]  # One for each column. Empty where the abstract does not say.


@dataclass(frozen=True)
class Table:
    """Papers side by side."""

    columns: tuple[str, ...]
    rows: tuple[Row, ...]

    @property
    def claims(self) -> tuple[Claim, ...]:
        return tuple(dict.fromkeys(claim for row in self.rows for cell in row.cells for claim in cell))

    def to_json(self) -> dict[str, Any]:
        rows = [
            {"paper": row.paper, "cells": [[claim.to_json() for claim in cell] for cell in row.cells]}
            for row in self.rows
        ]
        return {"columns": list(self.columns), "rows": rows}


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
    table: Table | None = None
    more: str | None = None  # After an overview, the question that lists all of its papers.
    filter: Filter = field(default_factory=Filter)  # In force for this answer and its follow-ups.
    place: int = 0  # In the queue for the writer, from 1; 0 when not waiting.

    @property
    def lead_stands_alone(self) -> bool:
        """Whether the lead is all that is said of the papers, and so takes their markers."""
        return bool(self.lead) and not self.claims

    @property
    def is_listing(self) -> bool:
        """Whether it goes through papers one by one, as a list and an overview do."""
        return self.kind == "list" or bool(self.more)

    @property
    def is_table_alone(self) -> bool:
        """Whether the table holds all the claims, so that they need not be shown twice."""
        return self.table is not None and self.claims == self.table.claims

    def number(self, paper_id: str) -> int:
        """The n of a paper's [n] marker."""
        return self._numbers[paper_id]

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {paper.id: number for number, paper in enumerate(self.papers, 1)}

    @property
    def text(self) -> str:
        """The answer as the reader sees it."""
        lead = self.lead
        if self.papers and self.lead_stands_alone:
            lead += " " + "".join(f"[{n}]" for n in range(1, len(self.papers) + 1))
        parts = [lead] if lead else []
        return ("\n" if self.is_listing else " ").join([*parts, *map(self.cited, self.claims)])

    def cited(self, claim: Claim) -> str:
        """A claim with its markers."""
        numbers = sorted({self.number(span.paper) for span in claim.citations})
        words = re.sub(r"\[(\d+)\]", r"(ref. \1)", claim.text)  # The abstract's own, and no marker of ours.
        words = f"“{words}”" if claim.origin == "quote" else words
        return words + " " + "".join(f"[{n}]" for n in numbers)

    def cell_text(self, cell: tuple[Claim, ...]) -> str:
        return " ".join(map(self.cited, cell)) or "not stated"

    def to_json(self) -> dict[str, Any]:
        return {
            "status": self.status,
            "kind": self.kind,
            "text": self.text,
            "claims": [claim.to_json() for claim in self.claims],
            "withheld": [asdict(sentence) for sentence in self.withheld],
            "papers": [paper.to_json() for paper in self.papers],
            "evidence": [asdict(sentence.span) for sentence in self.evidence],
            "mentions": [{"paper": m.paper.to_json(), "citation": asdict(m.span)} for m in self.mentions],
            "table": self.table and self.table.to_json(),
            "more": self.more,
            "filter": self.filter.to_json(),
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
    closest: tuple[Span, ...] = ()  # What was read in vain, when nothing was found.

    def to_json(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "citations": [asdict(span) for span in self.citations],
            "reason": self.reason,
        }
