"""An open chat lends its loaded models to commands, which then start in a fraction of the time.

Only the models' calls travel, as JSON over a socket that only this user can open. A command keeps its own
library, filter and writer, and loads a model itself whenever the chat cannot serve it.
"""

import json
import socket
import socketserver
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from threading import Thread
from typing import Any

import numpy as np
from filelock import FileLock

from index_store.embedder import Embedder, SentenceEmbedder, Vectors
from index_store.library import Library
from index_store.locations import data_folder
from rag.models import MODELS, Extract, Inference, Models

# A chat that was suspended accepts a connection and never replies.
_GREETING_SECONDS, _CALL_SECONDS = 1, 10


def _address() -> Path:
    return data_folder() / "lending" / "v1"


@contextmanager
def lending(models: Models, library: Library) -> Iterator[None]:
    """Serve commands until the block ends, unless another chat does or the data folder cannot hold a socket."""

    class Handler(socketserver.StreamRequestHandler):
        def handle(self) -> None:
            with suppress(Exception):  # The command then tries for itself, and reports its own fault.
                model, *arguments = json.loads(self.rfile.readline())
                reply = _calls(models, library)[model](*arguments)
                self.wfile.write(json.dumps(reply).encode())

    with ExitStack() as stack:
        with suppress(OSError):
            address = _address()
            address.parent.mkdir(parents=True, exist_ok=True)
            address.parent.chmod(0o700)
            stack.enter_context(FileLock(address.with_suffix(".lock"), blocking=False))
            address.unlink(missing_ok=True)
            server = stack.enter_context(socketserver.ThreadingUnixStreamServer(str(address), Handler))
            server.daemon_threads = True
            Thread(target=server.serve_forever, name="lending", daemon=True).start()
            stack.callback(server.shutdown)
        yield


def _calls(models: Models, library: Library) -> dict[str, Callable[..., Any]]:
    """By the model's name, so that no command is served by another model than it would load."""
    return {
        "": lambda: True,
        library.embedder.name: lambda text: library.embedder.embed_query(text).tolist(),
        MODELS["ranker"]: models.rank,
        MODELS["reader"]: lambda question, text: [asdict(found) for found in models.read(question, text)],
        MODELS["checker"]: lambda premise, sentence: asdict(models.infer(premise, sentence)),
    }


def borrow(embedder: str) -> tuple[Embedder, Models] | None:
    """An open chat's embedder of this name, and its other models. None if no chat answers."""
    lender = _Lender()
    if not lender.call("", seconds=_GREETING_SECONDS):
        return None
    return _BorrowedEmbedder(embedder, lender), _BorrowedModels(lender)


class _Lender:
    is_gone = False

    def call(self, model: str, *arguments: Any, seconds: float = _CALL_SECONDS) -> Any:
        """None if the chat does not serve it."""
        if self.is_gone:
            return None
        try:
            with socket.socket(socket.AF_UNIX) as connection, connection.makefile("rb") as reply:
                connection.settimeout(seconds)
                connection.connect(str(_address()))
                connection.sendall(json.dumps([model, *arguments]).encode() + b"\n")
                return json.loads(reply.read() or "null")
        except (OSError, ValueError):
            self.is_gone = True
            return None


class _BorrowedEmbedder(SentenceEmbedder):
    def __init__(self, name: str, lender: _Lender) -> None:
        super().__init__(name)
        self._lender = lender

    def embed_query(self, text: str) -> Vectors:
        vector = self._lender.call(self.name, text)
        return super().embed_query(text) if vector is None else np.array(vector, np.float32)


class _BorrowedModels(Models):
    def __init__(self, lender: _Lender) -> None:
        super().__init__()
        self._lender = lender

    def load(self, *jobs: str) -> None:
        if self._lender.is_gone:
            super().load(*jobs)

    def rank(self, question: str, passages: Sequence[str]) -> list[float]:
        logits = self._lender.call(MODELS["ranker"], question, passages)
        return super().rank(question, passages) if logits is None else logits

    def read(self, question: str, text: str) -> list[Extract]:
        found = self._lender.call(MODELS["reader"], question, text)
        return super().read(question, text) if found is None else [Extract(**fields) for fields in found]

    def infer(self, premise: str, sentence: str) -> Inference:
        fields = self._lender.call(MODELS["checker"], premise, sentence)
        return super().infer(premise, sentence) if fields is None else Inference(**fields)
