"""Lay figures out in tables, which the terminal and the HTML report both show."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from eval.names import AGREEMENT_FIGURES, ANSWER_FIGURES, RETRIEVAL_FIGURES
from eval.stats import Figure

NOT_MEASURED = "not measured"
_BY_KIND = {
    "correct": "Correct",
    "right_paper": "Right paper",
    "answerable_declined": "Wrongly declined",
    "unanswerable_declined": "Rightly declined",
    "model_citation_recall": "Recall, model",
    "model_citation_precision": "Precision, model",
    "withheld": "Withheld",
    "median_words": "Words",
    "median_seconds": "Seconds",
}


@dataclass(frozen=True)
class Table:
    title: str
    columns: list[str]
    rows: list[tuple[str, list[Figure]]]
    notes: tuple[str, ...] = ()
    dense: bool = False  # Too many columns for intervals or charts.


def value_text(figure: Figure) -> str:
    return NOT_MEASURED if figure["value"] is None else _number(figure["value"], figure["unit"])


def count_text(figure: Figure) -> str:
    if not figure["total"]:
        return ""
    return f"n={figure['total']}" if figure["count"] is None else f"{figure['count']}/{figure['total']}"


def interval_text(figure: Figure) -> str:
    low, high = figure["low"], figure["high"]
    if low is None or high is None:
        return ""
    return f"{_number(low, figure['unit']).rstrip('%')}–{_number(high, figure['unit'])}"


def _number(value: float, unit: str) -> str:
    return {"share": f"{value:.0%}", "score": f"{value:.3f}", "number": f"{round(value, 1):g}"}[unit]


def tables(section: str, summary: dict[str, Any]) -> list[Table]:
    if section == "answers":
        return list(_answers(summary))
    return [_retrieval(summary)] if section == "retrieval" else [_agreement(section, summary)]


def _compare(names: Mapping[str, str], blocks: list[dict[str, Any]]) -> list[tuple[str, list[Figure]]]:
    return [(label, [block["figures"][name] for block in blocks]) for name, label in names.items()]


def _answers(summary: dict[str, Any]) -> Iterator[Table]:
    settings = summary["settings"]
    notes = [
        f"Written by {settings['writer']}."
        if settings["writer"]
        else "Quotes only: no language model wrote.",
        f"Judged by {settings['judge']}." if settings["judge"] else "Not judged: --rescore adds the judge.",
    ]
    if "list" in summary["by_kind"]:
        notes.append("List questions count only in the last three rows.")
    if settings["origin"]:
        notes.append(f"The questions are marked {settings['origin']}.")
    if summary["unfinished"]:
        notes.append(f"Unfinished: {summary['unfinished']} answers are missing. Repeat the command to go on.")
    if summary["replayed"]:
        notes.append(f"{summary['replayed']} answers were replayed from drafts; the times leave them out.")
    title = f"Answers to {summary['questions']} questions ({settings['questions']})"
    yield Table(title, ["Citewell"], _compare(ANSWER_FIGURES, [summary]), tuple(notes))
    yield Table(
        "By kind",
        list(_BY_KIND.values()),
        [(kind, [block["figures"][name] for name in _BY_KIND]) for kind, block in summary["by_kind"].items()],
        dense=True,
    )
    if both := summary["baseline"]:
        yield Table(
            f"Beside the baseline, on the same {both['questions']} questions",
            ["Citewell", "CitationQueryEngine"],
            _compare(ANSWER_FIGURES, [both["citewell"], both["stock"]]),
            ("LlamaIndex's stock engine, with the same writer, embedder and judge.",),
        )


def _agreement(section: str, summary: dict[str, Any]) -> Table:
    models = {role.capitalize(): summary[role] for role in ("checker", "judge") if summary[role]}
    rows = _compare(AGREEMENT_FIGURES, list(models.values()))
    for kind, block in sorted(summary["checker"]["by_kind"].items(), key=lambda item: item[1]["false"] > 0):
        truth = "mixed" if block["true"] and block["false"] else "true" if block["true"] else "false"
        figures = [model["by_kind"][kind]["figures"]["accepted"] for model in models.values()]
        rows.append((f"Accepted: {kind} ({truth})", figures))
    labels = f"SciFact's human labels ({summary['source']})" if section == "scifact" else summary["source"]
    notes = tuple(f"{role}: {model['model']}." for role, model in models.items())
    return Table(f"Agreement with {labels}, {summary['pairs']} pairs", list(models), rows, notes)


def _retrieval(summary: dict[str, Any]) -> Table:
    methods = {"keywords": "Keywords", "vectors": "Vectors", "full": "Full pipeline"}
    notes = [f"{summary['documents']} documents, embedded by {summary['embedder']}."]
    if summary["missing_documents"] or summary["other_papers"]:
        notes.append(
            f"The library lacks {summary['missing_documents']} of them, "
            f"and holds {summary['other_papers']} other papers."
        )
    if summary["full"]["refused"]:
        notes.append(f"{summary['full']['refused']} queries were empty or too long, and score zero.")
    return Table(
        f"Retrieval on {summary['source']}, {summary['queries']} queries",
        list(methods.values()),
        _compare(RETRIEVAL_FIGURES, [summary[method] for method in methods]),
        tuple(notes),
    )
