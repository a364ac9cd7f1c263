"""Answers and chats as files to take away."""

import re
from collections.abc import Iterable, Sequence
from urllib.parse import quote

from index_store.errors import CitewellError
from index_store.export import FORMAT_OF_SUFFIX, csv_text, export
from index_store.paper import Paper
from index_store.sample import for_export
from rag.answer import Answer, Claim

ANSWER_SUFFIXES = (".md", *FORMAT_OF_SUFFIX)
SAMPLE_NOTE = "From the sample: model-written summaries, not the authors’ abstracts."

Turn = tuple[str, Answer, bool]  # A question, its answer, and whether that came from the sample.

_MARKUP = re.compile(r"[\\`*_\[\]<>|$~&#!]|^[-+=]|(?<=^\d)[.)]")
_WEB_URL = re.compile(r"https?://[^\s/]\S*", re.IGNORECASE)


def link(paper: Paper) -> str | None:
    """The paper's place on the web. A file may give any URL, and only http and https are safe to follow."""
    if paper.url and _WEB_URL.fullmatch(paper.url):
        return paper.url
    return f"https://doi.org/{quote(paper.doi)}" if paper.doi else None


def answer_file(answer: Answer, suffix: str, *, sample: bool = False) -> str:
    """The answer as Markdown or CSV, or else its papers as references."""
    if suffix == ".md":
        return chat_markdown(None, [(answer.question, answer, sample)])
    if suffix == ".csv":
        return csv_text([*_rows(answer), *[[SAMPLE_NOTE]] * sample])
    return papers_file(cited_papers([(answer.question, answer, sample)]), suffix)


def papers_file(papers: Iterable[Paper], suffix: str) -> str:
    if suffix not in FORMAT_OF_SUFFIX:
        raise CitewellError(f"There is no format {suffix!r}. Choose one of {', '.join(FORMAT_OF_SUFFIX)}.")
    return export(papers, FORMAT_OF_SUFFIX[suffix])


def cited_papers(turns: Sequence[Turn]) -> list[Paper]:
    papers = (paper for _, answer, sample in turns for paper in for_export(answer.papers, sample))
    return list({paper.id: paper for paper in papers}.values())


def chat_markdown(title: str | None, turns: Sequence[Turn]) -> str:
    """One paper has one number throughout."""
    papers = {paper.id: paper for paper in cited_papers(turns)}
    numbers = {paper: number for number, paper in enumerate(papers, 1)}
    blocks = [f"# {_text(title)}"] if title else []
    for question, answer, sample in turns:
        blocks += [f"## {_text(question)}", *_answer_blocks(answer, numbers)]
        notes = [f"Filter: {answer.filter.describe()}."] * bool(answer.filter) + [SAMPLE_NOTE] * sample
        blocks += [f"*{_text(note)}*" for note in (*answer.notes, *notes)]
    if papers:
        references = "\n".join(f"{numbers[id]}. {_reference(paper)}" for id, paper in papers.items())
        bibtex = export(papers.values(), "bibtex")
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", bibtex))])
        blocks += ["## References", references, f"{fence}bibtex\n{bibtex}{fence}"]
    return "\n\n".join(blocks) + "\n"


def _answer_blocks(answer: Answer, numbers: dict[str, int]) -> list[str]:
    def markers(papers: Iterable[str]) -> str:
        return "".join(f"\\[{number}\\]" for number in sorted({numbers[paper] for paper in papers}))

    def cited(claims: Iterable[Claim]) -> str:
        return " ".join(
            f"{_text(f'“{c.text}”' if c.origin == 'quote' else c.text)} {markers(s.paper for s in c.citations)}"
            for c in claims
        )

    def name(paper: str) -> str:
        return _text(answer.papers[answer.number(paper) - 1].label)

    silent = [paper.id for paper in answer.papers if answer.lead_stands_alone]
    blocks = [f"{_text(answer.lead)} {markers(silent)}".strip()]
    if answer.is_listing:
        blocks.append("\n".join(f"- **{name(c.citations[0].paper)}**: {cited([c])}" for c in answer.claims))
    elif not answer.is_table_alone:
        blocks.append(cited(answer.claims))
    if table := answer.table:
        rows = [["Paper", *map(_text, table.columns)], ["---"] * (len(table.columns) + 1)]
        rows += [
            [name(row.paper), *(cited(cell) or "not stated" for cell in row.cells)] for row in table.rows
        ]
        blocks.append("\n".join(f"| {' | '.join(row)} |" for row in rows))
    return [block for block in blocks if block]


def _rows(answer: Answer) -> list[list[object]]:
    """A row for each paper: its table cells, or what the answer says of it."""
    if answer.table:
        columns, cells = answer.table.columns, {row.paper: row.cells for row in answer.table.rows}
    else:
        columns, cells = ("sentence",), {paper.id: ((),) for paper in answer.papers}
        for claim in answer.claims:
            paper_id = claim.citations[0].paper
            cells[paper_id] = ((*cells[paper_id][0], claim),)
    rows: list[list[object]] = [["paper", *columns, "authors", "year", "venue", "link", "id"]]
    for paper in answer.papers:
        said = [" ".join(claim.text for claim in cell) or "not stated" for cell in cells[paper.id]]
        rows.append(
            [paper.label, *said, "; ".join(paper.authors), paper.year, paper.venue, link(paper), paper.id]
        )
    return rows


def _reference(paper: Paper) -> str:
    parts = ["; ".join(paper.authors), paper.label, paper.published]
    address = link(paper)
    web = f" <{quote(address, safe='%/:?=&#@+,;~')}>" if address else ""
    return _text(" ".join(part.rstrip(".") + "." for part in parts if part)) + web


def _text(text: str) -> str:
    """Text that no Markdown reader takes for markup."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
