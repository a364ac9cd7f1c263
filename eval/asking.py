"""Put one question to a system, and account for whatever happens."""

import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from eval.drafts import DraftWriter, Watch
from eval.questions import Question
from eval.replies import Reply, System, from_answer
from rag.answer import Answer

if TYPE_CHECKING:
    from rag.engine import Engine

Ask = Callable[[Question], Reply]
MAX_ATTEMPTS = 4  # A draft that is too short voids one, and so does the model's start.


def ask_engine(engine: "Engine", writer: DraftWriter | None, question: Question) -> Reply:
    """Ask as the chat does: the earlier questions first, in the same conversation."""
    history: list[Answer] = []

    def turn(text: str) -> Reply:
        answers = []

        def attempt() -> Reply:
            answers.append(engine.ask(text, history, quotes=writer is None))
            return from_answer(answers[-1], question.key, question.question)

        reply = watched(attempt, writer, "citewell", question)
        history.extend(answers[-1:])
        return reply

    for earlier in question.history:
        if error := turn(earlier).error:
            return _failure("citewell", question, f"An earlier question failed: {error}")
    return turn(question.question)


def watched(
    attempt: Callable[[], Reply], writer: DraftWriter | None, system: System, question: Question
) -> Reply:
    """The attempt's reply, with what the writer saw. A fault becomes a failed reply; the run goes on."""
    for _ in range(MAX_ATTEMPTS):
        watch = Watch()
        if writer:
            writer.watch = watch
        start = time.perf_counter()
        try:
            reply = attempt()
        except Exception as fault:
            reply = _failure(system, question, f"{type(fault).__name__}: {fault}")
        if not watch.ask_again:
            break
    return reply.model_copy(
        update={
            "error": watch.fault or reply.error,
            "replayed": watch.replayed,
            "seconds_first_token": watch.first_token and watch.first_token - start,
        }
    )


def _failure(system: System, question: Question, error: str) -> Reply:
    return Reply(system=system, key=question.key, question=question.question, error=error)
