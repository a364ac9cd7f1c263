"""Blocking work in a thread of its own, watched by an async handler that can leave at any moment."""

import asyncio
import logging
import threading
import time
from collections.abc import AsyncIterator

from index_store.errors import CitewellError

POLL_SECONDS = 0.05
# Gradio notices a closed tab only when the handler yields, so it must yield even when nothing is new.
PULSE_SECONDS = 1


class Job:
    """Subclasses do their work in `_work`, keep what the page shows as attributes, and call `_changed`."""

    def __init__(self) -> None:
        self.running = True
        self.fault: Exception | None = None
        self.error: str | None = None  # The fault, in one line.
        self._version = 0

    async def run(self) -> AsyncIterator[bool]:
        """Start the work. Yield whether it has changed: on each change, on each pulse, and at its end."""
        threading.Thread(target=self._run, daemon=True).start()
        seen = None
        while self.running:
            before, seen = seen, self._version
            yield seen != before
            pulse = time.monotonic() + PULSE_SECONDS
            while self.running and self._version == seen and time.monotonic() < pulse:
                await asyncio.sleep(POLL_SECONDS)
        yield True

    def _work(self) -> None:
        raise NotImplementedError

    def _changed(self) -> None:
        self._version += 1

    def _run(self) -> None:
        try:
            self._work()
        except Exception as error:
            self.fault, self.error = error, explain(error)
        finally:
            self.running = False


def explain(error: Exception) -> str:
    """One line for the page. The details of a fault that is ours go to the terminal."""
    if isinstance(error, CitewellError):
        return str(error)
    logging.getLogger(__name__).error("Unexpected %s: %s", type(error).__name__, error, exc_info=error)
    return "Citewell met an unexpected fault. Try again; the terminal that runs it has the details."
