"""One streamed reply from a model that Ollama already has."""

from collections.abc import Callable, Generator, Sequence
from contextlib import AsyncExitStack, suppress
from dataclasses import asdict
from queue import Empty, SimpleQueue
from threading import Event

from anyio.from_thread import start_blocking_portal

from index_store.model_thread import sharing_the_cores
from rag.ollama import client
from rag.prompt import PREFIX
from rag.writer import CONTEXT_TOKENS, CutOff, Message, WriterError

# Ollama's default repeat penalty works against copying figures and names from the evidence.
SAMPLING = {"temperature": 0, "seed": 0, "repeat_penalty": 1.0}
KEEP_ALIVE = "2h"
STOP_POLL_SECONDS = 0.05


class OllamaWriter:
    def __init__(self, model: str, host: str | None = None, context_tokens: int = CONTEXT_TOKENS) -> None:
        self.model = model
        self.host = client.normalise_host(host)
        self._options = {**SAMPLING, "num_ctx": context_tokens}

    @property
    def name(self) -> str:
        return self.model

    def load(self) -> None:
        """Have Ollama load the model and read the prompt's prefix now, so that the first answer need not wait."""
        # A model that cannot load says why in its first reply.
        with suppress(*client.FAULTS), client.connect(self.host) as ollama:
            prefix = [asdict(message) for message in (*PREFIX, Message("user", "Notes"))]
            options = {**self._options, "num_predict": 1}
            ollama.chat(self.model, prefix, think=False, options=options, keep_alive=KEEP_ALIVE)

    def write(self, messages: Sequence[Message], max_tokens: int, stop: Event) -> Generator[str, None, None]:
        # Ollama sends nothing, not even headers, until its first token, and a blocked read cannot be
        # interrupted. So the request runs as a task, and cancelling that closes the connection.
        pieces: SimpleQueue[str | None] = SimpleQueue()
        with start_blocking_portal() as portal:
            request = portal.start_task_soon(self._stream, messages, max_tokens, pieces.put)
            request.add_done_callback(lambda _: pieces.put(None))
            try:
                while not stop.is_set():
                    try:
                        piece = pieces.get(timeout=STOP_POLL_SECONDS)
                    except Empty:
                        continue
                    if piece is None:
                        return request.result()
                    yield piece
            finally:
                request.cancel()
        raise WriterError("The answer was stopped.")

    async def _stream(
        self, messages: Sequence[Message], max_tokens: int, emit: Callable[[str], None]
    ) -> None:
        ending = None
        try:
            async with client.connect_async(self.host) as ollama, AsyncExitStack() as stack:
                if client.is_loopback(self.host):
                    stack.enter_context(sharing_the_cores())
                async for part in await ollama.chat(
                    self.model,
                    [asdict(message) for message in messages],
                    stream=True,
                    think=False,
                    options={**self._options, "num_predict": max_tokens},
                    keep_alive=KEEP_ALIVE,
                ):
                    if part.message.content:
                        emit(part.message.content)
                    if part.done:
                        ending = part.done_reason or "stop"
        except client.FAULTS as fault:
            raise WriterError(f"Ollama failed: {client.cause(fault)}. Run `citewell doctor`.") from fault
        if ending == "length":
            raise CutOff("The model's reply was cut off at its length limit.")
        if ending != "stop":
            # Ollama ends a stream like this, with no error, when a model repeats one token.
            raise CutOff("The model's reply was cut off before its end.")
