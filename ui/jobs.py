"""Blocking work in a thread of its own, watched by an async handler that can leave at any moment."""

import asyncio
import logging
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import suppress

from index_store.errors import CitewellError

# Gradio notices a closed tab only when the handler yields, so it must yield even when nothing is new.
PULSE_SECONDS = 1


class Job:
    """Subclasses do their work in `_work`, keep what the page shows as attributes, and call `_changed`."""

    def __init__(self) -> None:
        self.running = True
        self.fault: Exception | None = None
        self.error: str | None = None  # The fault, in one line.
        self._changed: Callable[[], object] = lambda: None

    async def run(self) -> AsyncIterator[bool]:
        """Start the work. Yield whether it has changed: on each change, on each pulse, and at its end."""
        loop, news = asyncio.get_running_loop(), asyncio.Event()

        def wake() -> None:
            with suppress(RuntimeError):  # The server has stopped.
                loop.call_soon_threadsafe(news.set)

        self._changed = wake
        threading.Thread(target=self._run, daemon=True).start()
        news.set()
        while self.running:
            changed = news.is_set()
            news.clear()
            yield changed
            with suppress(TimeoutError):
                async with asyncio.timeout(PULSE_SECONDS):
                    await news.wait()
        yield True

    def _work(self) -> None:
        raise NotImplementedError

    def _end(self) -> None:
        self.running = False
        self._changed()

    def _run(self) -> None:
        try:
            self._work()
        except Exception as error:
            self.fault, self.error = error, explain(error)
        finally:
            self._end()


def explain(error: Exception) -> str:
    """One line for the page. The details of a fault that is ours go to the terminal."""
    if isinstance(error, CitewellError):
        return str(error)
    logging.getLogger(__name__).error("Unexpected %s: %s", type(error).__name__, error, exc_info=error)
    return "Citewell met an unexpected fault. Try again; the terminal that runs it has the details."
