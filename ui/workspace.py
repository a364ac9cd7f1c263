"""What the page and the API share: the library or the sample, the engine, and the state of both."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from index_store.errors import CitewellError
from ui.jobs import explain

if TYPE_CHECKING:
    from index_store.chats import Chats
    from index_store.library import AddReport, Library
    from index_store.progress import Progress
    from rag.engine import Engine
    from rag.ollama import ManagedWriter, WriterState

RETRY_SECONDS = 30
MAX_QUESTIONS = 32  # Being answered, or waiting.
_LONGEST_PAUSE = 30  # Seconds for which embedding gives way to questions, before it does one more batch.


class BusyError(CitewellError):
    """The queue is full."""


@dataclass(frozen=True)
class Status:
    sample: bool
    papers: int | None  # None until the sample is open.
    writer: WriterState
    loading: bool
    examples: tuple[str, ...]
    problem: str | None
    pending: int = 0
    questions: int = 0
    notes: tuple[str, ...] = ()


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
        self.writer = writer
        self._open_sample = open_sample
        self._sample_asked = sample
        self._sample_engine: Engine | None = None
        self._prepared: _Prepared | None = None
        self._opening = threading.Lock()
        self._preparing = threading.Lock()
        self._questions = 0
        self._answered = threading.Condition()
        self._indexing_fault: str | None = None
        self._indexing = threading.Lock()
        self._pending_since = (0, time.monotonic())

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

    def require_room(self) -> None:
        if self._questions >= MAX_QUESTIONS:
            raise BusyError(
                f"{MAX_QUESTIONS} questions are being answered or waiting. Try again in a moment."
            )

    @contextmanager
    def admitted(self) -> Iterator[Engine]:
        """The engine, for one piece of work that counts against the length of the queue."""
        with self._answered:
            self.require_room()
            self._questions += 1
        try:
            yield self.engine()
        finally:
            with self._answered:
                self._questions -= 1
                self._answered.notify_all()

    def chats(self, owner: str) -> Chats:
        """They are kept in the user's own library, also those about the sample."""
        return self._engine.library.chats(owner)

    def store(self, paths: Sequence[Path], progress: Progress) -> AddReport:
        """Add files to the user's own library, which takes the sample's place from then on."""
        report = self._engine.library.store(paths, progress)
        self._sample_asked = False
        return report

    def index(self, progress: Progress) -> None:
        """Embed what was stored, leaving the cores to questions while there are any."""

        def between_batches(what: str, done: int, total: int) -> None:
            progress(what, done, total)
            with self._answered:
                # While it fills Chroma, it holds a lock that questions wait for.
                self._answered.wait_for(lambda: what != "Embedding" or not self._questions, _LONGEST_PAUSE)

        self._engine.library.index(between_batches)
        self._indexing_fault = None

    def index_in_background(self) -> None:
        def index() -> None:
            try:
                self.index(lambda *_: None)
            except Exception as error:
                self._indexing_fault = explain(error)
            finally:
                self._indexing.release()

        if self._engine.library.pending() and self._indexing.acquire(blocking=False):
            threading.Thread(target=index, name="index", daemon=True).start()

    def _pending(self) -> int:
        """Papers without vectors. If their number stands still, their import has died, and we finish it."""
        pending, (before, since) = self._engine.library.pending(), self._pending_since
        is_stuck = pending == before and time.monotonic() - since > RETRY_SECONDS
        if pending != before or is_stuck:
            self._pending_since = (pending, time.monotonic())
        if is_stuck:
            self.index_in_background()
        return pending

    def status(self) -> Status:
        """The state right now, whichever process changed the library. It waits for no model."""
        self.prepare_in_background()
        sample = self._shows_sample()
        engine = self._sample_engine if sample else self._engine
        prepared = self._prepared
        return Status(
            sample=sample or self._engine.library.is_sample,
            papers=engine.library.count() if engine else None,
            writer=self.writer.state,
            loading=prepared is None,
            examples=prepared.examples if prepared and prepared.sample == sample else (),
            problem=(prepared.problem if prepared else None) or self._indexing_fault,
            pending=0 if sample else self._pending(),
            questions=self._questions,
            notes=tuple(engine.library.notes()) if engine else (),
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
