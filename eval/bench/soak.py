"""Memory over many questions, with the real small models and a scripted writer."""

from collections.abc import Generator, Sequence
from itertools import cycle, islice
from threading import Event

from eval.bench.measure import Measure, peak_gigabytes
from index_store.library import Library
from index_store.progress import Progress
from rag.engine import Engine
from rag.writer import Message

QUESTIONS = 1000
_SETTLING = 0.2  # The share of them in which caches fill and the allocator finds its size.
_WORDS = 12


class _Parrot:
    """Says the opening of its evidence, which gives the checker something to read."""

    name = "scripted"

    def write(self, messages: Sequence[Message], max_tokens: int, stop: Event) -> Generator[str, None, None]:
        yield " ".join(messages[-1].content.splitlines()[1].split()[:_WORDS]) + "."


def measure_soak(library: Library, questions: Sequence[str], progress: Progress) -> Measure:
    engine = Engine(library, _Parrot())
    peaks = []
    for done, question in enumerate(islice(cycle(questions), QUESTIONS)):
        progress("Asking", done, QUESTIONS)
        engine.ask(question)
        peaks.append(peak_gigabytes() * 1000)
    settled = int(QUESTIONS * _SETTLING)
    before, after = peaks[settled - 1], peaks[-1]
    detail = f"peak of {after:,.0f} MB, against {before:,.0f} MB after the first {settled}"
    return Measure(
        "soak",
        f"Growth in memory over {QUESTIONS:,} questions",
        100 * (after / before - 1),
        "%",
        detail,
        at_most=5,
    )
