"""An answer as a saved chat holds it. Every later version must read what this one writes."""

from typing import Any

from index_store.paper import Paper
from rag.answer import Answer, Claim, Evidence, Row, Seconds, Span, Table, Withheld
from rag.filters import Filter

Json = dict[str, Any]


def dump(answer: Answer) -> Json:
    """The public JSON, and what that lacks for showing the answer again without the library."""
    uncited = {sentence.paper for sentence in answer.evidence}.difference(answer.papers)
    return {
        **answer.to_json(),
        "question": answer.question,
        "lead": answer.lead,
        "uncited": [paper.to_json() for paper in uncited],
    }


def load(saved: Json) -> Answer:
    sources = [*saved["papers"], *saved["uncited"], *(mention["paper"] for mention in saved["mentions"])]
    papers = {p["id"]: Paper(**{**p, "authors": tuple(p["authors"])}) for p in sources}

    def evidence(span: Json) -> Evidence:
        return Evidence(papers[span["paper"]], span["start"], span["end"])

    return Answer(
        saved["question"],
        saved["status"],
        saved["kind"],
        lead=saved["lead"],
        claims=_claims(saved["claims"]),
        withheld=tuple(Withheld(**sentence) for sentence in saved["withheld"]),
        papers=tuple(papers[paper["id"]] for paper in saved["papers"]),
        evidence=tuple(map(evidence, saved["evidence"])),
        notes=tuple(saved["notes"]),
        seconds=Seconds(**saved["seconds"]),
        mentions=tuple(evidence(mention["citation"]) for mention in saved["mentions"]),
        table=saved["table"] and _table(saved["table"]),
        more=saved["more"],
        filter=Filter.from_json(saved["filter"]),
    )


def _claims(saved: list[Json]) -> tuple[Claim, ...]:
    return tuple(Claim(c["text"], c["origin"], tuple(Span(**span) for span in c["citations"])) for c in saved)


def _table(saved: Json) -> Table:
    rows = (Row(row["paper"], tuple(map(_claims, row["cells"]))) for row in saved["rows"])
    return Table(tuple(saved["columns"]), tuple(rows))
