"""Papers side by side. Every cell is quoted from its abstract, or is empty."""

import re
from collections.abc import Callable, Sequence

from index_store.errors import CitewellError
from index_store.library import Library
from index_store.paper import Paper
from rag import answerable, roles
from rag.answer import Answer, Evidence, Row, Table
from rag.evidence import ranked
from rag.models import Models
from rag.numbers import quantities
from rag.outline import outline
from rag.question import Question, understand
from rag.reading import read
from rag.words import content_words, stem, stems

MAX_PAPERS, MAX_COLUMNS = 20, 8
DEFAULT_COLUMNS = ("Problem", "Method", "Headline result")

# Columns that the shape of an abstract answers, by the words that people use for them.
_ROLES: dict[str, Callable[[Paper], list[Evidence]]] = {
    stem(word): role
    for role, words in {
        roles.problem: "problem motivation goal aim objective",
        roles.method: "method approach idea technique contribution",
        roles.result: "result finding outcome performance conclusion",
        roles.caveats: "limitation caveat weakness drawback",
    }.items()
    for word in words.split()
}
_EMPHASIS = stems("main key headline core")
_MEASURES = stems("ratio rate amount number percentage factor")
_COLUMNS = re.compile(
    r"^((?:compare|contrast)\b.+)(?: on| by| in terms of|,? with (?:the )?columns:?|; columns:?) ([^?]+?)[.?]?$",
    re.IGNORECASE,
)
_ASKS = re.compile(r"(?:what|which|who|where|when|why|how|is|are|does|do|was|were|can)\b", re.IGNORECASE)
_MAX_COLUMN_WORDS = 5
_SURE_MARGIN = 2.0
_WORDS_NEEDED = 0.6


def split_columns(question: Question) -> tuple[Question, tuple[str, ...]]:
    """ "Compare A and B on cost and speed" is "Compare A and B", with two columns."""
    match = _COLUMNS.match(question.text)
    columns = read_columns(match[2]) if match else ()
    if not match or not columns or any(len(column.split()) > _MAX_COLUMN_WORDS for column in columns):
        return question, ()
    return understand(match[1]), columns


def read_columns(text: str) -> tuple[str, ...]:
    parts = (re.sub(r"^(?:their|the|its) ", "", p.strip()) for p in re.split(r",? and |[,;]", text))
    return tuple(dict.fromkeys(part[0].upper() + part[1:] for part in parts if content_words(part)))


def compare(
    question: str, papers: Sequence[Paper], columns: Sequence[str], library: Library, models: Models
) -> Answer:
    if not 1 <= len(papers) <= MAX_PAPERS or len(columns) > MAX_COLUMNS:
        raise CitewellError(
            f"A table holds 1 to {MAX_PAPERS} papers and up to {MAX_COLUMNS} columns. Choose again."
        )
    columns = tuple(columns) or DEFAULT_COLUMNS
    cells = {paper: [_cell(paper, column, library, models) for column in columns] for paper in papers}
    rows = (Row(p.id, tuple(tuple(e.quote for e in cell) for cell in row)) for p, row in cells.items())
    table = Table(columns, tuple(rows))
    evidence = tuple(dict.fromkeys(e for row in cells.values() for cell in row for e in cell))
    return Answer(
        question,
        "answered" if evidence else "not_stated",
        "compare",
        lead="" if evidence else "The abstracts do not say.",
        claims=table.claims,
        papers=tuple(papers),
        evidence=evidence,
        table=table,
    )


def _cell(paper: Paper, column: str, library: Library, models: Models) -> list[Evidence]:
    wanted = stems(column) - _EMPHASIS
    if len(wanted) == 1 and (role := _ROLES.get(min(wanted))):
        return role(paper)
    name = next(iter(outline(paper).names), "this work")
    question = understand(column if _ASKS.match(column) else f"What is the {column.lower()} of {name}?")
    reading = read(question, question.text, paper, models)
    choices = ranked([reading])
    own = {c.sentence.start for c in reading.candidates if not (c.sentence.background or c.sentence.is_link)}
    # A heading says less than a question, so a sentence needs most of its words, or a reader that is sure.
    sure = [c for c in choices[:1] if c.extracts and reading.margin > _SURE_MARGIN]
    sure = sure if sure and answerable.is_stated(question, [reading], choices, library) else []
    # A figure stands in for a word such as "ratio": "compresses it by 50%" gives the compression ratio.
    what = wanted - _MEASURES or wanted
    fitting = [c for c in choices if not wanted & _MEASURES or quantities(c.evidence.text)]
    worded = [c for c in fitting if len(what & stems(c.evidence.text)) > len(what) * _WORDS_NEEDED]
    return [choice.evidence for choice in (*worded, *sure) if choice.evidence.start in own][:1]
