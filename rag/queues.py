"""The line for the writer. Ollama writes one reply at a time, and tells nobody how long they will wait."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Condition, Event

from rag.writer import WriterError

_STOP_POLL_SECONDS = 0.05


class WriterQueue:
    """First come, first served."""

    def __init__(self) -> None:
        self._line: list[object] = []
        self._moved = Condition()

    def __len__(self) -> int:
        return len(self._line)

    @contextmanager
    def joined(self, stop: Event) -> Iterator[Iterator[int]]:
        """Gives each new place in the line. Once those run out, the writer is yours until the block ends."""
        ticket = object()
        with self._moved:
            self._line.append(ticket)
        try:
            yield self._places(ticket, stop)
        finally:
            with self._moved:
                self._line.remove(ticket)
                self._moved.notify_all()

    def _places(self, ticket: object, stop: Event) -> Iterator[int]:
        told = 0
        while True:
            with self._moved:
                while (place := self._line.index(ticket)) == told != 0 and not stop.is_set():
                    self._moved.wait(_STOP_POLL_SECONDS)
            if stop.is_set():
                raise WriterError("The answer was stopped.")
            if place == told:
                return
            told = place
            yield place
