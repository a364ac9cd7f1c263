"""A run's folder: its settings, its questions, and each answer as it comes."""

from collections.abc import Sequence
from importlib import metadata
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

import index_store
import rag
from eval.asking import Ask
from eval.digest import digest
from eval.jsonl import Journal, write_whole
from eval.questions import Question
from eval.replies import Reply, System
from index_store.errors import CitewellError
from index_store.library import Library
from index_store.progress import Progress
from rag.models import MODELS


class Plan(BaseModel, frozen=True):
    settings: dict[str, Any]  # All that an answer depends on, but for its question.
    source: str  # The question file's name.
    seed: int
    questions: list[Question]
    baseline: int  # It answers this many of the questions, from the first.


def settings_of(library: Library, writer: str | None) -> dict[str, Any]:
    papers = sorted((p.id, p.title, p.abstract, p.authors, p.year, p.venue) for p in library.papers())
    files = [file for package in (rag, index_store) for file in Path(package.__path__[0]).rglob("*.py")]
    code = [file.read_text(encoding="utf-8") for file in sorted(files)]
    return {
        "writer": writer,
        "embedder": library.embedder.name,
        **MODELS,
        "library": f"{len(papers)} papers, {digest(papers)[:8]}",
        "engine": f"{_version()}, {digest(code)[:8]}",
    }


def _version() -> str:
    try:
        return metadata.version("citewell")
    except metadata.PackageNotFoundError:
        return "checkout"


class Run:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._plan = folder / "run.json"
        self._answers = Journal(folder / "answers.jsonl", Reply)

    def plan(self) -> Plan:
        try:
            return Plan.model_validate_json(self._plan.read_bytes())
        except (OSError, ValidationError):
            raise CitewellError(
                f"{self.folder} has no readable run.json. Name the --out folder of an earlier run, "
                "or answer again with --restart."
            ) from None

    def replies(self) -> dict[tuple[System, str], Reply]:
        """The latest reply of each system to each question."""
        return {(reply.system, reply.key): reply for reply in self._answers.read()}

    def begin(self, plan: Plan, *, restart: bool) -> None:
        """Take up the saved answers if the same settings gave them. A restart sets them aside."""
        if self._answers.path.exists() and restart:
            number = 1
            while (aside := self.folder / f"answers.{number}.jsonl").exists():
                number += 1
            self._answers.path.rename(aside)
        elif self._answers.path.exists():
            self._require_same(self.plan().settings, plan.settings)
        write_whole(self._plan, plan.model_dump_json(indent=1))

    def _require_same(self, before: dict[str, Any], now: dict[str, Any]) -> None:
        changes = [
            f"{name} was {before.get(name) or 'none'} and is now {now.get(name) or 'none'}"
            for name in before | now
            if before.get(name) != now.get(name)
        ]
        if changes:
            raise CitewellError(
                f"{self.folder} holds answers from other settings: {'; '.join(changes)}. "
                "Choose another --out, or pass --restart."
            )

    def pending(self, system: System, questions: Sequence[Question]) -> list[Question]:
        """The questions with no saved answer. One that failed is asked again."""
        done = {key for key, reply in self.replies().items() if not reply.error}
        return list({q.key: q for q in questions if (system, q.key) not in done}.values())

    def answer(self, pending: Sequence[Question], ask: Ask, what: str, progress: Progress) -> None:
        progress(what, 0, len(pending))
        for number, question in enumerate(pending, 1):
            self._answers.append(ask(question))
            progress(what, number, len(pending))
