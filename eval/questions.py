"""Question sets: reading, checking, and tying their gold papers to a library."""

from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, Field, StringConstraints

from eval.digest import digest
from eval.jsonl import read_checked, require_no_faults
from eval.references import PaperFinder
from index_store.errors import CitewellError
from index_store.library import Library

BUNDLED = Path(__file__).parent / "data" / "questions.jsonl"

Text = Annotated[str, StringConstraints(pattern=r"\S")]
Id = Annotated[Text, BeforeValidator(lambda value: str(value) if isinstance(value, int) else value)]


class Question(BaseModel, frozen=True):
    id: Id
    question: Text
    kind: Text = "question"
    history: list[Text] = []
    gold: list[Text] | None = None  # Empty: the library holds no answer. None: nobody has said.
    also_ok: list[Text] = []
    facts: list[Annotated[list[Text], Field(min_length=1)]] = []
    origin: str | None = None  # Such as "model-written".
    line: int = 0
    labels: dict[str, str] = {}  # Once `gold` and `also_ok` hold ids: each paper's label.

    @property
    def key(self) -> str:
        """Names what is asked, so that saved answers outlast a correction of the expected ones."""
        return digest(self.history, self.question)


def read_questions(path: Path) -> list[Question]:
    lines: dict[str, int] = {}

    def parse(row: dict[str, Any], line: int) -> Question:
        _reject_typos(row)
        gold: list[str] | None = [] if row.get("kind") == "unanswerable" else None
        defaults = {"id": f"line-{line}", "gold": gold}
        question = Question.model_validate({**defaults, **row, "line": line, "labels": {}})
        if question.kind == "unanswerable" and question.gold:
            raise ValueError("an unanswerable question cannot have `gold` papers; use `also_ok`")
        if question.facts and not question.gold:
            raise ValueError("`facts` needs at least one `gold` paper")
        if lines.setdefault(question.id, line) != line:
            raise ValueError(f"the id {question.id!r} is already on line {lines[question.id]}")
        return question

    return read_checked(path, parse)


def _reject_typos(row: dict[str, Any]) -> None:
    # Other fields are the user's own notes.
    fields = ["question", "kind", "history", "gold", "also_ok", "facts"]
    for name in row:
        for meant in get_close_matches(name.lower(), [f for f in fields if f not in row], n=1, cutoff=0.75):
            raise ValueError(f"unknown field {name!r} (did you mean `{meant}`?)")


def tie_to_library(questions: Sequence[Question], library: Library, path: Path) -> list[Question]:
    """The same questions, with paper ids in `gold` and `also_ok`."""
    finder = PaperFinder(library)
    tied, faults = [], []
    for question in questions:
        try:
            gold = [finder.find(reference) for reference in question.gold or []]
            also_ok = [finder.find(reference) for reference in question.also_ok]
        except ValueError as fault:
            faults.append(f"line {question.line}: {fault}")
            continue
        update = {
            "gold": None if question.gold is None else list(dict.fromkeys(paper.id for paper in gold)),
            "also_ok": [paper.id for paper in also_ok],
            "labels": {paper.id: paper.label for paper in gold + also_ok},
        }
        tied.append(question.model_copy(update=update))
    require_no_faults(path, faults, "Add those papers, choose another --library, or correct the file.")
    return tied


def of_kinds(questions: Sequence[Question], kinds: Sequence[str] | None) -> list[Question]:
    present = sorted({question.kind for question in questions})
    for kind in kinds or ():
        if kind not in present:
            raise CitewellError(f"No question has the kind {kind!r}. Give --kinds some of {present}.")
    return [question for question in questions if not kinds or question.kind in kinds]
