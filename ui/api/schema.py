"""What the API takes and gives. The replies are the command line's JSON; these describe them for OpenAPI."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from rag import answer, filters
from rag.question import MAX_CHARACTERS

MAX_HISTORY = 20
MAX_PAPERS = 1000

Text = Annotated[str, Field(max_length=MAX_CHARACTERS)]


class Strict(BaseModel, extra="forbid"):
    pass


class Filter(Strict):
    venues: list[Text] = Field(default=[], max_length=100)
    years: tuple[int | None, int | None] = Field(default=(None, None), description="The first and the last")
    authors: list[Text] = Field(default=[], max_length=100)
    papers: list[Text] = Field(default=[], description="Ids")

    def to_engine(self) -> filters.Filter:
        return filters.Filter.from_json(self.model_dump())


class Ask(Strict):
    question: Text
    history: list[Text] = Field(
        default=[], max_length=MAX_HISTORY, description="Earlier questions, asked first"
    )
    quotes: bool = Field(default=False, description="Use no language model")
    filter: Filter = Filter()


class Search(Strict):
    query: Text
    k: int = Field(default=10, ge=1, le=MAX_PAPERS)
    filter: Filter = Filter()


class CheckRequest(Strict):
    claim: Text
    paper: Text | None = None


class Paper(Strict):
    id: str
    title: str | None
    label: str
    authors: list[str]
    year: int | None
    venue: str | None
    url: str | None
    doi: str | None
    abstract: str


class Papers(Strict):
    papers: list[Paper]


class Span(Strict):
    paper: str
    start: int = Field(description="In code points, into the paper's abstract")
    end: int


class Claim(Strict):
    text: str
    origin: Literal["model", "quote"]
    citations: list[Span]


class Withheld(Strict):
    text: str
    reason: str


class Mention(Strict):
    paper: Paper
    citation: Span


class Row(Strict):
    paper: str
    cells: list[list[Claim]] = Field(description="One for each column; empty where the abstract does not say")


class Table(Strict):
    columns: list[str]
    rows: list[Row]


class Seconds(Strict):
    evidence: float
    total: float


class Answer(Strict):
    status: answer.Status
    kind: answer.Kind
    text: str = Field(description="As the reader sees it: [n] is papers[n-1]")
    claims: list[Claim]
    withheld: list[Withheld]
    papers: list[Paper]
    evidence: list[Span]
    mentions: list[Mention]
    table: Table | None
    more: str | None
    filter: Filter
    notes: list[str]
    seconds: Seconds


class Check(Strict):
    verdict: answer.Verdict
    citations: list[Span]
    reason: str


class Writer(Strict):
    ready: bool
    model: str
    message: str


class Health(Strict):
    ready: bool = Field(description="The models are loaded. Without the writer, answers are quotes")
    sample: bool
    papers: int | None
    pending: int = Field(description="Papers that still lack vectors")
    questions: int = Field(description="Being answered, or waiting")
    writer: Writer
    notes: list[str]


class Error(Strict):
    error: str
