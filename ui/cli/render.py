"""Papers, answers and reports as a reader at a terminal sees them."""

from collections.abc import Iterable, Sequence

from index_store.paper import Paper
from rag.answer import Answer, Check, Span
from ui.cli.output import Output
from ui.documents import link

VERDICTS = {"supported": "Supported.", "contradicted": "Contradicted.", "not_found": "Not found."}


def describe(paper: Paper) -> str:
    authors = f"{paper.authors[0]} et al." if len(paper.authors) > 2 else " and ".join(paper.authors)
    details = ", ".join(filter(None, (authors, paper.published)))
    return f"{paper.label} ({details})" if details else paper.label


def show_papers(out: Output, papers: Sequence[Paper]) -> None:
    for paper in papers:
        out.line(f"{paper.id}  {describe(paper)}", hang=len(paper.id) + 2)


def show_answer(out: Output, snapshots: Iterable[Answer], remarks: Sequence[str]) -> None:
    """Each sentence as it passes the check, then the sources."""
    shown: list[str] = []
    for answer in snapshots:
        for sentence in _sentences(answer):
            if sentence not in shown:
                shown.append(sentence)
                out.line(sentence)
    cells = {row.paper: row.cells for row in answer.table.rows} if answer.table else {}
    spans = [span for claim in answer.claims if claim.origin == "model" for span in claim.citations]
    for number, paper in enumerate(answer.papers, 1):
        out.line()
        _show_source(out, f"[{number}] ", paper, spans)
        for column, cell in zip(
            answer.table.columns if answer.table else (), cells.get(paper.id, ()), strict=False
        ):
            out.line(f"{column}: {answer.cell_text(cell)}", indent=4)
    notes = [*answer.notes, *remarks, *[f"Filter: {answer.filter.describe()}."] * bool(answer.filter)]
    notes += [f"For the full list, ask: {answer.more}"] * bool(answer.more)
    if answer.withheld or notes:
        out.line()
    for withheld in answer.withheld:
        # The words themselves are left to --json: a terminal cannot fold them away.
        out.line(f"A sentence was withheld: {withheld.reason}", faint=True)
    for note in notes:
        out.line(f"Note: {note}", faint=True)


def show_check(out: Output, check: Check, papers: Sequence[Paper]) -> None:
    out.line(f"{VERDICTS[check.verdict]} {check.reason}".strip())
    for paper in papers:
        out.line()
        _show_source(out, "", paper, check.citations)


def _sentences(answer: Answer) -> list[str]:
    if not (answer.done or answer.claims):
        return []  # Until then, the lead may still change.
    claims = () if answer.is_table_alone else answer.claims
    lead = answer.text if answer.lead_stands_alone else answer.lead
    return [*filter(None, [lead]), *map(answer.cited, claims)]


def _show_source(out: Output, marker: str, paper: Paper, spans: Iterable[Span]) -> None:
    out.line(marker + describe(paper), hang=len(marker))
    out.line(f"id {paper.id}  {link(paper) or ''}".strip(), indent=4, faint=True)
    for start, end in sorted({(span.start, span.end) for span in spans if span.paper == paper.id}):
        out.line(f"“{paper.abstract[start:end]}”", indent=4, faint=True)
