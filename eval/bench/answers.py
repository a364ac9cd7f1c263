"""Answers, against LlamaIndex's stock CitationQueryEngine with the same writer."""

from collections.abc import Iterator, Sequence
from statistics import median

from eval.asking import Ask, ask_engine
from eval.baseline import Baseline, wide_writer
from eval.bench.measure import Measure
from eval.drafts import Drafts, DraftWriter
from eval.questions import Question
from eval.replies import Reply
from eval.sampling import sample
from index_store.errors import CitewellError
from index_store.library import Library
from index_store.progress import Progress
from rag.engine import Engine
from rag.ollama import ManagedWriter


def measure_answers(
    library: Library, managed: ManagedWriter, questions: Sequence[Question], count: int, progress: Progress
) -> Iterator[Measure]:
    # Refusals take no writer, and the stock engine has no memory for follow-ups.
    timed = [q for q in questions if q.kind not in ("list", "unanswerable") and not q.history]
    asked = sample(timed, count + 1, 0)
    if len(asked) < 2:
        raise CitewellError("The benchmark needs two questions that can be answered. Add some to the file.")
    lists = [question for question in questions if question.kind == "list"]

    managed.prepare(progress)
    writer = DraftWriter(managed.name, lambda: managed, Drafts(None))
    engine = Engine(library, writer)
    ours = _replies(lambda q: ask_engine(engine, writer, q), asked, "Answering", progress)
    listed = _replies(lambda q: ask_engine(engine, writer, q), [*lists[:1], *lists], "Listing", progress)
    stock_writer = DraftWriter(managed.name, lambda: wide_writer(managed), Drafts(None))
    stock = _replies(Baseline(library, stock_writer).ask, asked, "Answering (stock)", progress)

    pairs = [(one, other) for one, other in zip(ours, stock, strict=True) if one.seconds_first_token]
    if not pairs:
        raise CitewellError("None of the questions got a written answer. Give --questions for this library.")
    evidence, whole = (median(getattr(r, name) for r, _ in pairs) for name in ("seconds_evidence", "seconds"))
    first, theirs = (
        median(getattr(r, name) or 0 for _, r in pairs) for name in ("seconds_first_token", "seconds")
    )
    basis = f"medians of {len(pairs)} questions, {library.count():,} papers, {managed.name}"
    yield Measure(
        "evidence",
        "Evidence, against the stock engine's first token",
        first / evidence,
        "times sooner",
        f"{evidence:.2f} s against {first:.1f} s; {basis}",
        at_least=50,
    )
    yield Measure(
        "answer",
        "The checked answer, against its whole answer",
        theirs / whole,
        "times sooner",
        f"{whole:.1f} s against {theirs:.1f} s",
        at_least=4,
    )
    if listed:
        listing = median(reply.seconds or 0 for reply in listed)
        detail = f"{listing:.2f} s against {whole:.1f} s; median of {len(listed)} lists"
        yield Measure("list", "A list, against a written answer", whole / listing, "times sooner", detail, 1)


def _replies(ask: Ask, questions: Sequence[Question], what: str, progress: Progress) -> list[Reply]:
    """The first question only warms the system up."""
    replies = []
    for done, question in enumerate(questions):
        progress(what, done, len(questions))
        replies.append(ask(question))
        if error := replies[-1].error:
            raise CitewellError(f"The benchmark stopped at “{question.question}”: {error}")
    return replies[1:]
