"""How long work reports on itself."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tqdm import tqdm

# (what, done, total). The total is 0 while it is unknown.
Progress = Callable[[str, int, int], None]


def no_progress(what: str, done: int, total: int) -> None:
    """For callers that show nothing."""


@contextmanager
def terminal_progress() -> Iterator[Progress]:
    """One bar on standard error for each stage that lasts longer than a moment."""
    bar: tqdm | None = None

    def show(what: str, done: int, total: int) -> None:
        nonlocal bar
        if bar is None or bar.desc != what:
            if bar is not None:
                bar.close()
            bar = tqdm(
                desc=what,
                initial=done,
                file=sys.stderr,
                unit="",
                unit_scale=total >= 1_000_000,  # Bytes.
                delay=0.5,
                miniters=0,
                mininterval=0.1 if sys.stderr.isatty() else 10,  # A log keeps every redraw.
            )
        bar.total = total or None
        bar.update(done - bar.n)

    try:
        yield show
    finally:
        if bar is not None:
            bar.close()
