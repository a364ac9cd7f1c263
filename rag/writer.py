"""What the engine needs from a language model."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from threading import Event
from typing import Literal, Protocol

from index_store.errors import CitewellError

# Sent as num_ctx on every call: a change makes Ollama load the model again.
CONTEXT_TOKENS = 2048


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant"]
    content: str


class WriterError(CitewellError):
    """The writer is not available, or its reply was cut off. The engine goes on with quotes."""


class CutOff(WriterError):
    """By the model's own doing, which it would do again."""


class Writer(Protocol):
    @property
    def name(self) -> str: ...

    def write(self, messages: Sequence[Message], max_tokens: int, stop: Event) -> Generator[str, None, None]:
        """Yield the reply in pieces, and raise WriterError unless it ended properly.

        Setting `stop`, even before the first piece, or closing the generator frees the model at once.
        """
        ...
