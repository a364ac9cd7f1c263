"""A writer that watches another: it times the replies, and can keep them and play them back."""

import time
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from threading import Event
from typing import Literal

from pydantic import BaseModel

from eval.digest import digest
from eval.jsonl import Journal
from rag.writer import CutOff, Message, Writer, WriterError


class Draft(BaseModel, frozen=True):
    model: str
    messages: list[Message]
    max_tokens: int
    pieces: list[str]
    ending: Literal["finished", "cut_off", "closed"]  # closed: the engine had read enough.
    error: str = ""

    def serves(self, max_tokens: int) -> bool:
        """Whether the model would have written the same under this limit. A piece is about a token."""
        return max_tokens == self.max_tokens or (self.ending != "cut_off" and len(self.pieces) < max_tokens)


class Drafts:
    """Replies by model and prompt. With no path, nothing is kept."""

    def __init__(self, path: Path | None) -> None:
        self._journal = Journal(path, Draft) if path else None
        saved = self._journal.read() if self._journal else []
        self._drafts = {_key(draft.model, draft.messages): draft for draft in saved}

    def has_model(self, model: str) -> bool:
        return any(draft.model == model for draft in self._drafts.values())

    def get(self, model: str, messages: Sequence[Message]) -> Draft | None:
        return self._drafts.get(_key(model, messages))

    def forget(self, draft: Draft) -> None:
        del self._drafts[_key(draft.model, draft.messages)]

    def keep(self, draft: Draft) -> None:
        if self._journal:
            self._journal.append(draft)
            self._drafts[_key(draft.model, draft.messages)] = draft


def _key(model: str, messages: Sequence[Message]) -> str:
    return digest(model, [(message.role, message.content) for message in messages])


@dataclass
class Watch:
    """What became of the writer's calls during one question."""

    first_token: float | None = None  # By time.perf_counter().
    replayed: bool = False
    fault: str | None = None  # The model was out of reach, or broke down.
    ask_again: bool = False  # This attempt is void; the next one will reach the model.


class DraftWriter:
    """A rag.writer.Writer. It calls `connect` for the real one only when it has no draft to play."""

    def __init__(self, name: str, connect: Callable[[], Writer], drafts: Drafts) -> None:
        self.name = name
        self.watch = Watch()
        self._connect = connect
        self._drafts = drafts
        self._live: Writer | WriterError | None = None

    def connect(self) -> None:
        try:
            self._live = self._connect()
        except WriterError as fault:
            self._live = fault

    def write(self, messages: Sequence[Message], max_tokens: int, stop: Event) -> Generator[str, None, None]:
        draft = self._drafts.get(self.name, messages)
        if draft and draft.serves(max_tokens):
            return self._replay(draft, stop)
        return self._record(messages, max_tokens, stop)

    def _replay(self, draft: Draft, stop: Event) -> Generator[str, None, None]:
        self.watch.replayed = True
        for piece in draft.pieces:
            yield piece
            if stop.is_set():
                raise WriterError("The answer was stopped.")
        if draft.ending == "closed":
            # The engine wants more than it read last time, and a model may not repeat itself exactly.
            self._drafts.forget(draft)
            self.watch.ask_again = True
        if draft.ending != "finished":
            raise WriterError(draft.error or "The saved draft ends here.")

    def _record(
        self, messages: Sequence[Message], max_tokens: int, stop: Event
    ) -> Generator[str, None, None]:
        pieces: list[str] = []
        ending: Literal["finished", "cut_off", "closed"] | None = None
        error = ""
        try:
            with closing(self._writer().write(messages, max_tokens, stop)) as stream:
                for piece in stream:
                    self.watch.first_token = self.watch.first_token or time.perf_counter()
                    pieces.append(piece)
                    yield piece
            ending = "closed" if stop.is_set() else "finished"
        except GeneratorExit:
            ending = "closed"
            raise
        except WriterError as fault:
            if stop.is_set():
                ending = "closed"
            elif isinstance(fault, CutOff):
                ending, error = "cut_off", str(fault)
            else:
                self.watch.fault = str(fault)
            raise
        finally:
            if ending:
                self._drafts.keep(
                    Draft(
                        model=self.name,
                        messages=list(messages),
                        max_tokens=max_tokens,
                        pieces=pieces,
                        ending=ending,
                        error=error,
                    )
                )

    def _writer(self) -> Writer:
        if self._live is None:
            self.connect()
            self.watch.ask_again = True  # Starting a model is no part of an answer's time.
            raise WriterError("The model has only just started.")
        if isinstance(self._live, WriterError):
            raise WriterError(str(self._live))
        return self._live
