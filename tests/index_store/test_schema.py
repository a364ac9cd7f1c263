import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from index_store import database
from index_store.database import FILE_NAME
from index_store.errors import CitewellError
from index_store.library import Library
from index_store.schema import MIGRATIONS
from rag import saved
from tests.doubles import ToyEmbedder
from tests.index_store.studies import FISH, NAPS, nearest

# Never regenerate the fixtures: they stand for the libraries that users already have.
VERSION_1 = Path(__file__).with_name("library-v1.sql")


def run_sql(folder, script):
    with closing(sqlite3.connect(folder / FILE_NAME)) as db:
        db.executescript(script)


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "old").mkdir()
    run_sql(tmp_path / "old", VERSION_1.read_text(encoding="utf-8"))
    return tmp_path / "old"


def test_a_version_1_library_opens_searches_and_merges(folder, jsonl):
    embedder = ToyEmbedder(dimensions=32)
    with Library(folder, embedder) as library:
        naps, fish, untitled = library.papers()
        assert (naps.id, naps.title, naps.year) == ("7dfecd36c7", NAPS["title"], 2021)
        assert (untitled.label, untitled.abstract) == ("SockNet", "We propose SockNet, a 9% faster sorter.")
        assert r"9\%" in library.original(untitled.id)
        assert library.keywords.containing("osteoblast") == {fish.id}
        assert nearest(library, FISH["abstract"]) == [FISH["title"]]
        touched_up = NAPS["abstract"].replace("thought", "believed")
        assert library.add([jsonl(FISH, touched_up)]).unchanged == 2
    assert embedder.embedded == []


def test_a_version_2_library_opens_with_its_saved_chat(tmp_path):
    run_sql(tmp_path, VERSION_1.with_name("library-v2.sql").read_text(encoding="utf-8"))
    with Library(tmp_path, ToyEmbedder(dimensions=32)) as library:
        assert nearest(library, FISH["abstract"]) == [FISH["title"]]
        (chat,) = library.chats().all()
        fact, table = (saved.load(turn["answer"]) for turn in library.chats().turns(chat.id))
    assert (chat.title, fact.text) == ("Sorters", "“We propose SockNet, a 9% faster sorter.” [1]")
    assert (table.table.columns, table.papers[0].title, table.filter.years) == (
        ("Method",),
        NAPS["title"],
        (2020, None),
    )


def test_a_migration_runs_once(folder, monkeypatch):
    monkeypatch.setattr(database, "MIGRATIONS", [*MIGRATIONS, ["UPDATE papers SET year = year + 1"]])
    for _ in range(2):
        with Library(folder) as library:
            assert library.papers()[0].year == 2022


def test_a_failed_migration_changes_nothing(folder, monkeypatch):
    before = contents(folder)
    monkeypatch.setattr(database, "MIGRATIONS", [*MIGRATIONS, ["DROP TABLE chunks", "NOT SQL"]])
    with pytest.raises(sqlite3.OperationalError):
        Library(folder)
    assert contents(folder) == before


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda folder: run_sql(folder, "PRAGMA user_version = 99"), "newer Citewell.*Upgrade"),
        (lambda folder: run_sql(folder, "PRAGMA user_version = 0"), "another program's"),
        (lambda folder: (folder / FILE_NAME).write_text("Not a database. " * 99), "backup"),
    ],
)
def test_a_file_that_we_cannot_read_is_refused_and_left_untouched(folder, spoil, message):
    spoil(folder)
    before = contents(folder)
    with pytest.raises(CitewellError, match=rf"\A.*{message}.*\Z"):
        Library(folder)
    assert contents(folder) == before


def test_an_open_library_stops_writing_once_a_newer_version_took_over(folder):
    with Library(folder) as library:
        run_sql(folder, "PRAGMA user_version = 99")
        with pytest.raises(CitewellError, match="newer Citewell"):
            library.remove([library.papers()[0].id])


def test_a_file_is_not_a_library_folder(folder):
    with pytest.raises(CitewellError, match="Choose a writable folder"):
        Library(folder / FILE_NAME)
