"""The one thread in which every model is loaded and run.

Calls take turns, as tokenizers require. And each thread that runs PyTorch gets helper threads of its own, which
stop spinning between two operations once they outnumber the cores: on two cores, a model then takes 60% longer.
"""

import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from functools import partial, wraps
from queue import SimpleQueue
from threading import Lock, Thread, current_thread
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

_WINDING_UP_SECONDS = 2
_calls: SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = SimpleQueue()
_starting = Lock()
_thread: Thread | None = None
_neighbours: list[object] = []


def in_model_thread(function: Callable[P, T]) -> Callable[P, T]:
    """The caller waits for the result, or gets the exception."""

    @wraps(function, updated=())
    def call(*arguments: P.args, **options: P.kwargs) -> T:
        if current_thread() is _running():
            return function(*arguments, **options)
        result: Future[T] = Future()
        _calls.put((partial(function, *arguments, **options), result))
        try:
            return result.result()
        finally:
            # After Ctrl-C: a program that ends in mid-operation can crash.
            wait([result], _WINDING_UP_SECONDS)

    return call


@contextmanager
def sharing_the_cores() -> Iterator[None]:
    """While another program spins on every core, as Ollama does, models run on one.

    Otherwise the threads of each wait for partners that have no core, and both take up to 30 times as long.
    """
    _neighbours.append(neighbour := object())
    try:
        yield
    finally:
        _neighbours.remove(neighbour)


def _running() -> Thread:
    """Not a ThreadPoolExecutor, which refuses work from other threads once a program's main one has ended."""
    global _thread
    with _starting:
        if _thread is None or not _thread.is_alive():
            _thread = Thread(target=_serve, name="models", daemon=True)
            _thread.start()
        return _thread


def _serve() -> None:
    while True:
        _run(*_calls.get())


def _run(call: Callable[[], Any], result: Future[Any]) -> None:
    try:
        with _fair_share():
            value = call()
        result.set_result(value)
    except BaseException as error:  # A tokenizer's panic is not an Exception.
        result.set_exception(error)


@contextmanager
def _fair_share() -> Iterator[None]:
    torch = sys.modules.get("torch")
    if not (torch and _neighbours):
        yield
        return
    usual = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(usual)
