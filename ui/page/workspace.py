"""What all open pages share: the library or the sample, the engine, and the state of both."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from ui.page.jobs import explain

if TYPE_CHECKING:
    from index_store.library import AddReport, Library
    from index_store.progress import Progress
    from rag.engine import Engine
    from rag.ollama import ManagedWriter, WriterState

RETRY_SECONDS = 30


@dataclass(frozen=True)
class Status:
    sample: bool
    papers: int | None  # None until the sample is open.
    writer: WriterState
    loading: bool
    examples: tuple[str, ...]
    problem: str | None


@dataclass(frozen=True)
class _Prepared:
    """The outcome of loading the models and choosing examples, for one state of the library."""

    sample: bool
    size: int  # Not the revision: that changes with every batch of vectors in a long import.
    at: float
    examples: tuple[str, ...] = ()
    problem: str | None = None


class Workspace:
    def __init__(
        self,
        engine: Engine,
        writer: ManagedWriter,
        open_sample: Callable[[], Library],
        *,
        sample: bool = False,
    ) -> None:
        self._engine = engine
        self._writer = writer
        self._open_sample = open_sample
        self._sample_asked = sample
        self._sample_engine: Engine | None = None
        self._prepared: _Prepared | None = None
        self._opening = threading.Lock()
        self._preparing = threading.Lock()

    @property
    def loading(self) -> bool:
        return self._prepared is None

    def engine(self) -> Engine:
        """The engine over the papers on show. This blocks while the sample is first built."""
        if not self._shows_sample():
            return self._engine
        with self._opening:
            self._sample_engine = self._sample_engine or self._engine.with_library(self._open_sample())
            return self._sample_engine

    def add(self, paths: Sequence[Path], progress: Progress) -> AddReport:
        """Add files to the user's own library, which takes the sample's place from then on."""
        report = self._engine.library.add(paths, progress)
        self._sample_asked = False
        return report

    def status(self) -> Status:
        """The state right now, whichever process changed the library. It waits for no model."""
        self.prepare_in_background()
        sample = self._shows_sample()
        engine = self._sample_engine if sample else self._engine
        prepared = self._prepared
        return Status(
            sample=sample or self._engine.library.is_sample,
            papers=engine.library.count() if engine else None,
            writer=self._writer.state,
            loading=prepared is None,
            examples=prepared.examples if prepared and prepared.sample == sample else (),
            problem=prepared.problem if prepared else None,
        )

    def prepare_in_background(self) -> None:
        """Load the models and choose examples, unless that is under way or the library's size is the same."""
        state = (self._shows_sample(), self._engine.library.count())
        last = self._prepared
        retry = last and last.problem and time.monotonic() - last.at > RETRY_SECONDS
        due = not last or (last.sample, last.size) != state or retry
        if due and self._preparing.acquire(blocking=False):
            threading.Thread(target=self._prepare, args=state, daemon=True).start()

    def close(self) -> None:
        if self._sample_engine:
            self._sample_engine.library.close()

    def _shows_sample(self) -> bool:
        return self._sample_asked or self._engine.library.count() == 0

    def _prepare(self, sample: bool, size: int) -> None:
        try:
            engine = self.engine()
            engine.warm()
            self._prepared = _Prepared(sample, size, time.monotonic(), tuple(engine.examples()))
        except Exception as error:
            self._prepared = _Prepared(sample, size, time.monotonic(), problem=explain(error))
        finally:
            self._preparing.release()
