"""A writer that gets hold of Ollama and its model by itself, and again after Ollama dies."""

import logging
import os
import time
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from pathlib import Path
from threading import Event, Lock, Thread
from typing import Self

from index_store.locations import data_folder
from index_store.progress import Progress
from rag.ollama import catalog, client
from rag.ollama.program import find_installer, find_program, install_program
from rag.ollama.server import OwnServer
from rag.ollama.writer import OllamaWriter
from rag.writer import Message, WriterError

log = logging.getLogger(__name__)

# How long a question waits for a new attempt at Ollama before it is answered with quotes.
RETRY_SECONDS = 3


@dataclass(frozen=True)
class WriterState:
    ready: bool
    model: str
    message: str  # What is under way or wrong; when ready, what the user should know, often nothing.


def _folder() -> Path:
    return data_folder() / "ollama"


def _privacy(host: str, model: str) -> list[str]:
    places = [f"Ollama is at {host}"] * (not client.is_loopback(host))
    places += [f"{model} is a cloud model"] * catalog.is_cloud(host, model)
    return [f"{place}: questions and evidence leave this machine." for place in places]


class ManagedWriter:
    def __init__(self, model: str | None = None) -> None:
        self.requested = model or os.environ.get("CITEWELL_MODEL") or None
        self.host = self.users_host = client.normalise_host(os.environ.get("OLLAMA_HOST"))
        self.state = WriterState(False, self.requested or catalog.DEFAULT_MODEL, "Looking for Ollama.")
        self._server = OwnServer(_folder())
        self._preparing = Lock()
        self._closed = False

    @property
    def name(self) -> str:
        return self.state.model

    @property
    def model(self) -> str:
        """Ollama's name for the model."""
        return catalog.ollama_name(self.name)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._closed = True
        self._not_ready("The writer was closed.")
        self._server.leave()

    def prepare(self, progress: Progress | None = None) -> None:
        """Block until the model is loaded, or raise WriterError."""

        def report(what: str, done: int, total: int) -> None:
            if not self.state.ready:
                self._not_ready(f"{what.removesuffix(' (MB)')}: {done / total:.0%}." if total else f"{what}.")
            if progress:
                progress(what, done, total)

        with self._preparing:
            if self.state.ready:
                return
            try:
                self.host = self.find_server() or self._install_server(report)
                model = self._find_model(report)
            except WriterError as error:
                self._not_ready(str(error))
                raise
            except OSError as error:
                self._not_ready(f"Ollama could not be set up: {error}. Run `citewell doctor`.")
                raise WriterError(self.state.message) from error
            model = self.requested or model  # Another may have been chosen during a download.
            self.state = WriterState(True, model, " ".join(self.cautions(self.host, model)))
        if self.state.message:
            log.warning(self.state.message)
        OllamaWriter(self.model, self.host).load()

    def prepare_in_background(self) -> Thread:
        before = self.state.message

        def attempt() -> None:
            try:
                self.prepare()
            except WriterError as error:
                if str(error) != before and not self._closed:
                    log.warning(error)

        thread = Thread(target=attempt, name="prepare-writer", daemon=True)
        thread.start()
        return thread

    def write(self, messages: Sequence[Message], max_tokens: int, stop: Event) -> Generator[str, None, None]:
        if not self.state.ready and not self._preparing.locked() and not self._closed:
            # The user may have installed or restarted Ollama since the last attempt.
            attempt, deadline = self.prepare_in_background(), time.monotonic() + RETRY_SECONDS
            while attempt.is_alive() and not (
                self.state.ready or stop.is_set() or time.monotonic() > deadline
            ):
                attempt.join(0.02)
        if not self.state.ready:
            raise WriterError(self.state.message)
        try:
            yield from OllamaWriter(self.model, self.host).write(messages, max_tokens, stop)
        except WriterError:
            if not (stop.is_set() or self._closed or catalog.is_installed(self.host, self.name)):
                self._not_ready("Ollama stopped. Trying again.")
                self.prepare_in_background()
            raise

    def installed(self) -> dict[str, list[str]]:
        """The models that Ollama has, each with its cautions. Empty while there is no Ollama."""
        names = sorted(client.models(self.host)) if self.state.ready or client.answers(self.host) else []
        return {name: _privacy(self.host, name) for name in names}

    def choose(self, model: str) -> None:
        """Write with another of the installed models from now on."""
        if model not in self.installed():
            raise WriterError(f"Ollama has no model {model!r}. Pull it with `ollama pull` first.")
        self.requested = model
        self.state = WriterState(True, model, " ".join(self.cautions(self.host, model)))
        Thread(target=OllamaWriter(self.model, self.host).load, name="load-writer", daemon=True).start()

    def cautions(self, host: str, model: str) -> list[str]:
        """What a user of this model on this server should know."""
        notes = []
        if not self.requested and model != catalog.DEFAULT_MODEL:
            notes.append(
                f"Writing with {model}, as {catalog.DEFAULT_MODEL} could not be pulled; "
                f"--model {catalog.DEFAULT_MODEL} tries again."
            )
        return notes + _privacy(host, model)

    def find_server(self) -> str | None:
        """The address of the user's Ollama, else of one that we start. None if we could install one."""
        if client.answers(self.users_host):
            return self.users_host
        if self.users_host not in (client.normalise_host(None), client.normalise_host("localhost")):
            # A server that OLLAMA_HOST names is the user's choice, and we put no other in its place.
            raise WriterError(
                f"No Ollama answers at {self.users_host}. Start it there, or unset OLLAMA_HOST."
            )
        if program := find_program(_folder()):
            self._not_ready("Starting Ollama.")
            return self._server.join(program)
        find_installer()
        return None

    def _install_server(self, progress: Progress) -> str:
        progress("Installing Ollama from conda-forge", 0, 0)
        return self._server.join(install_program(_folder()))

    def _find_model(self, progress: Progress) -> str:
        if self.requested is None:
            return catalog.obtain_default(self.host, progress)
        catalog.obtain(self.host, self.requested, progress)
        return self.requested

    def _not_ready(self, message: str) -> None:
        self.state = WriterState(False, self.name, message)
