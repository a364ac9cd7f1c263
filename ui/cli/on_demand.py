"""A writer that is prepared by the first question that needs it. A refusal or a list needs none."""

import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from threading import Event

from index_store.progress import terminal_progress
from rag.answer import Answer
from rag.ollama import ManagedWriter, ModelError
from rag.writer import Message, WriterError
from ui.cli.output import tell


class OnDemandWriter:
    def __init__(self, writer: ManagedWriter) -> None:
        self._writer = writer
        self._failure: WriterError | None = None
        self._waited = 0.0
        if writer.requested:
            # A mistyped name is an error, whatever the question. A missing Ollama only means quotes.
            with suppress(WriterError):
                self._prepare()
            if isinstance(self._failure, ModelError):
                raise self._failure

    @property
    def name(self) -> str:
        return self._writer.name

    def write(self, messages: Sequence[Message], max_tokens: int, stop: Event) -> Generator[str, None, None]:
        self._prepare()
        yield from self._writer.write(messages, max_tokens, stop)

    def without_set_up_time(self, snapshots: Iterator[Answer]) -> Iterator[Answer]:
        self._waited = 0.0
        for answer in snapshots:
            yield replace(answer, seconds=replace(answer.seconds, total=answer.seconds.total - self._waited))

    def _prepare(self) -> None:
        """One failure stands for the whole batch, or each line would wait for the same download to fail."""
        if self._failure is None:
            started = time.monotonic()
            try:
                with terminal_progress() as bar:
                    # A step of unknown length gets no bar.
                    self._writer.prepare(
                        lambda what, done, total: bar(what, done, total) if total else tell(what)
                    )
            except WriterError as error:
                self._failure = error
            self._waited += time.monotonic() - started
        if self._failure:
            raise self._failure
