"""How well the judge and the engine's checker agree with labelled sentences."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel, StrictBool

from eval.jsonl import read_checked
from eval.judge import ENTAILED, Judge
from eval.questions import Id, Text
from eval.references import PaperFinder
from eval.replies import Passage
from eval.sampling import by_kind
from eval.stats import auroc, block, share
from index_store.clean import clean_text
from index_store.errors import CitewellError
from index_store.library import Library
from index_store.paper import Paper
from index_store.progress import Progress
from rag.answer import Check
from rag.models import MODELS


@dataclass(frozen=True)
class Pair:
    id: str
    kind: str
    claim: str
    paper: Paper
    supported: bool


class _Claim(BaseModel):
    id: Id | None = None
    claim: Text
    paper: Text
    supported: StrictBool
    kind: Text | None = None


class _SciFactPaper(BaseModel):
    doc_id: Id
    title: str
    abstract: list[str]


class _SciFactLabel(BaseModel):
    label: str


class _SciFactClaim(BaseModel):
    id: Id
    claim: Text
    evidence: dict[str, list[_SciFactLabel]]
    cited_doc_ids: list[Id]


def read_claims(path: Path, library: Library) -> list[Pair]:
    finder = PaperFinder(library)

    def parse(row: dict[str, Any], line: int) -> Pair:
        item = _Claim.model_validate(row)
        kind = item.kind or ("true" if item.supported else "false")
        return Pair(item.id or f"line-{line}", kind, item.claim, finder.find(item.paper), item.supported)

    return read_checked(path, parse)


def read_scifact(folder: Path, split: str) -> list[Pair]:
    """A pair for each claim and each abstract that it cites (Wadden et al. 2020)."""
    rows = read_checked(folder / "corpus.jsonl", lambda row, _: _SciFactPaper.model_validate(row))
    corpus = {row.doc_id: row for row in rows}

    def parse(row: dict[str, Any], _: int) -> list[Pair]:
        item = _SciFactClaim.model_validate(row)
        pairs = []
        for key in dict.fromkeys([*item.cited_doc_ids, *item.evidence]):
            if key not in corpus:
                raise ValueError(f"corpus.jsonl has no abstract {key}")
            title, abstract = clean_text(corpus[key].title), clean_text(" ".join(corpus[key].abstract))
            kind = next((found.label.lower() for found in item.evidence.get(key, [])), "no-evidence")
            paper = Paper(id=key, label=title, title=title, abstract=abstract)
            pairs.append(Pair(f"{item.id}-{key}", kind, item.claim, paper, kind == "support"))
        return pairs

    # SciFact's own test labels are not public; BEIR's test split is its dev set.
    path = folder / f"claims_{'dev' if split == 'test' else split}.jsonl"
    return [pair for pairs in read_checked(path, parse) for pair in pairs]


def measure_agreement(
    pairs: Sequence[Pair], check: Callable[[Pair], Check], judge: Judge | None, progress: Progress
) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """The figures, and a row for each pair."""
    rows: list[dict[str, Any]] = []
    for pair in pairs:
        progress("Checking labelled sentences", len(rows), len(pairs))
        rows.append(
            {
                **vars(pair),
                "paper": {"label": pair.paper.label, "abstract": pair.paper.abstract},
                "checker": _checked(pair, check),
                "judge": _judged(pair, judge) if judge else None,
            }
        )
    progress("Checking labelled sentences", len(rows), len(pairs))
    summary = {
        "pairs": len(pairs),
        "checker": _figures(MODELS["checker"], pairs, [row["checker"] for row in rows]),
        "judge": _figures(judge.name, pairs, [row["judge"] for row in rows]) if judge else None,
    }
    return summary, rows


def _checked(pair: Pair, check: Callable[[Pair], Check]) -> dict[str, Any]:
    try:
        found = check(pair)
    except CitewellError as fault:  # Such as a sentence that is too long to check.
        found = Check("not_found", reason=str(fault))
    return {"accepted": found.verdict == "supported", "score": float(found.score), "reason": found.reason}


def _judged(pair: Pair, judge: Judge) -> dict[str, Any]:
    passage = Passage(paper=pair.paper.id, label=pair.paper.label, text=pair.paper.abstract)
    score = judge.support([passage], pair.claim)
    return {"accepted": score >= ENTAILED, "score": score}


def _figures(model: str, pairs: Sequence[Pair], verdicts: Sequence[dict[str, Any]]) -> dict[str, Any]:
    both = list(zip(pairs, verdicts, strict=True))
    true = [verdict for pair, verdict in both if pair.supported]
    false = [verdict for pair, verdict in both if not pair.supported]
    figures = {
        "true_accepted": share(verdict["accepted"] for verdict in true),
        "false_accepted": share(verdict["accepted"] for verdict in false),
        "accuracy": share(verdict["accepted"] == pair.supported for pair, verdict in both),
        "auroc": auroc([verdict["score"] for verdict in true], [verdict["score"] for verdict in false]),
    }
    kinds = {
        kind: {
            "true": sum(pair.supported for pair in group),
            "false": sum(not pair.supported for pair in group),
            **block({"accepted": share(verdict["accepted"] for p, verdict in both if p.kind == kind)}),
        }
        for kind, group in by_kind(pairs).items()
    }
    return {"model": model, **block(figures), "by_kind": kinds}
