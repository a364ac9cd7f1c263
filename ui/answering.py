"""One question on its way through the engine, for the page or the API."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from threading import Event
from typing import TYPE_CHECKING

from rag.answer import Answer
from ui.jobs import Job
from ui.workspace import Workspace

if TYPE_CHECKING:
    from rag.engine import Engine

Snapshots = Callable[["Engine", Event], Iterable[Answer]]


class Answering(Job):
    """`answer` holds as much as has arrived."""

    def __init__(self, workspace: Workspace, snapshots: Snapshots) -> None:
        super().__init__()
        self.answer: Answer | None = None
        self.sample = False
        self._workspace = workspace
        self._snapshots = snapshots
        self._stop = Event()

    @property
    def stopped(self) -> bool:
        return self._stop.is_set()

    def stop(self) -> None:
        """Free the writer. The engine then ends the answer with quotes, if it has found its evidence."""
        if self.running:
            self._stop.set()
            if self.answer is None:
                self._end()  # The models may take long to load, and cannot be interrupted.

    def _work(self) -> None:
        with self._workspace.admitted() as engine:
            self.sample = engine.library.is_sample
            for answer in self._snapshots(engine, self._stop):
                if not self.running:
                    break
                self.answer = answer
                self._changed()
