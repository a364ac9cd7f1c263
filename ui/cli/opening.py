"""The library, engine and writer that the options pick. Each is imported only when it is opened."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from io import StringIO
from typing import TYPE_CHECKING

from index_store.errors import CitewellError
from index_store.library import Library
from index_store.locations import default_library
from index_store.progress import terminal_progress
from index_store.sample import open_sample

if TYPE_CHECKING:
    from rag.engine import Engine
    from rag.ollama import ManagedWriter


def open_library(args: Namespace, sample: bool | None = None) -> Library:
    if args.sample if sample is None else sample:
        with terminal_progress() as progress:
            return open_sample(progress=progress)
    return Library(args.library or default_library())


def open_library_to_change(args: Namespace) -> Library:
    if args.sample:
        raise CitewellError("The sample cannot be changed. Leave out --sample to use your own library.")
    return open_library(args)


def require_papers(library: Library) -> None:
    if library.count() == 0:
        raise CitewellError("The library is empty. Add abstracts with `citewell add PATH`, or try --sample.")


@contextmanager
def open_engine(args: Namespace) -> Iterator["Engine"]:
    """An engine without a writer. While it is open, whatever a model library prints is dropped."""
    with redirect_stdout(StringIO()), open_library(args) as library:
        require_papers(library)
        from rag.engine import Engine
        from rag.lending import borrow

        library.embedder, models = borrow(library.embedder.name) or (library.embedder, None)
        yield Engine(library, models=models)


def open_writer(args: Namespace) -> "ManagedWriter":
    from rag.ollama import ManagedWriter

    return ManagedWriter(args.model)
