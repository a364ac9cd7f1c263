"""Commands that use an open chat's models."""

import socket
import stat
from dataclasses import replace

import pytest

from index_store.embedder import SentenceEmbedder
from index_store.library import Library
from rag import lending
from rag.answer import Seconds
from rag.engine import Engine
from rag.models import Models
from tests.doubles import ToyEmbedder, ToyModels

QUESTION = "By how much did naps improve recall?"


@pytest.fixture(autouse=True)
def own_loads(monkeypatch):
    """What the command loaded for itself. Toy models stand in."""
    loaded, toys = [], ToyModels()

    def own(job, call):
        return lambda self, *arguments: loaded.append(job) or call(*arguments)

    for name in ("rank", "read", "infer"):
        monkeypatch.setattr(Models, name, own(name, getattr(toys, name)))
    monkeypatch.setattr(Models, "load", toys.load)
    monkeypatch.setattr(SentenceEmbedder, "embed_query", own("embed", ToyEmbedder().embed_query))
    return loaded


@pytest.fixture
def chat(library, jsonl):
    library.add([jsonl("We study sleep. Naps improved recall by 71%.", "Owls hunt mice.")])
    return Engine(library, None, ToyModels())


@pytest.fixture
def command(chat):
    with Library(chat.library.folder) as library:

        def start():
            library.embedder, models = lending.borrow(library.embedder.name)
            return Engine(library, None, models)

        yield start


def results(engine):
    return replace(engine.ask(QUESTION), seconds=Seconds()), engine.check("Naps improved recall.")


def test_a_command_gets_the_same_results_and_loads_nothing(chat, command, own_loads, home):
    with lending.lending(chat.models, chat.library):
        answer, check = results(command())
    assert (answer, check) == results(chat)
    assert ("71%" in answer.text, check.verdict, own_loads) == (True, "supported", [])
    assert stat.S_IMODE((home / "lending").stat().st_mode) == 0o700


def test_a_command_outlives_the_chat(chat, command, own_loads):
    with lending.lending(chat.models, chat.library):
        engine = command()
    assert results(engine) == results(chat)
    assert set(own_loads) == {"embed", "rank", "read", "infer"}
    assert lending.borrow("toy") is None


def test_another_embedder_or_a_model_that_fails_is_not_borrowed(chat, command, own_loads, tmp_path):
    broken = ToyModels()
    broken.read = lambda *_: 1 / 0
    with Library(tmp_path / "other", ToyEmbedder("other")) as other, lending.lending(broken, other):
        assert results(command()) == results(chat)
    assert set(own_loads) == {"embed", "read"}


def test_a_second_chat_leaves_the_first_its_socket(chat, command, own_loads):
    with lending.lending(chat.models, chat.library):
        with lending.lending(None, chat.library):
            pass
        assert command().models.rank("owls", ["owls"]) == [-5]
        assert not own_loads


def test_a_suspended_chat_is_passed_over_and_a_dead_one_replaced(chat, home, monkeypatch):
    monkeypatch.setattr(lending, "_GREETING_SECONDS", 0.05)
    (home / "lending").mkdir()
    with socket.socket(socket.AF_UNIX) as suspended:
        suspended.bind(str(home / "lending" / "v1"))
        suspended.listen()
        assert lending.borrow("toy") is None
    with lending.lending(chat.models, chat.library):
        assert lending.borrow("toy")


def test_a_data_folder_too_deep_for_a_socket_stops_nothing(chat, home, monkeypatch):
    monkeypatch.setenv("CITEWELL_HOME", str(home / ("deep" * 40)))
    with lending.lending(chat.models, chat.library):
        assert lending.borrow("toy") is None


def test_a_command_that_has_lost_the_chat_does_not_wait_for_it_again(chat, command, own_loads):
    with lending.lending(chat.models, chat.library):
        models = command().models
    models.rank("owls", ["owls"])
    with lending.lending(chat.models, chat.library):
        models.rank("owls", ["owls"])
    assert own_loads == ["rank", "rank"]
