"""Adding the files that were dropped on the page."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ui.jobs import Job
from ui.workspace import Workspace

if TYPE_CHECKING:
    from index_store.library import AddReport


class Upload(Job):
    """It runs to its end even if the tab is closed."""

    def __init__(self, workspace: Workspace, paths: Sequence[Path]) -> None:
        super().__init__()
        self.progress = ("Reading", 0, 0)
        self.report: AddReport | None = None
        self._workspace = workspace
        self._paths = paths

    def as_dropped(self, text: str) -> str:
        """`text` with each file named as the user knows it, not by the path of its temporary copy."""
        for path in self._paths:
            text = text.replace(str(path), path.name)
        return text

    def _work(self) -> None:
        self.report = self._workspace.store(self._paths, self._advance)
        self._changed()
        self._workspace.index(self._advance)

    def _advance(self, what: str, done: int, total: int) -> None:
        self.progress = (what, done, total)  # The next pulse shows it.
