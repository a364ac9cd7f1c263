"""Kills, full disks, damage and company, with real processes."""

import json
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest

from index_store.database import FILE_NAME, Database
from index_store.errors import CitewellError
from index_store.library import Library
from index_store.vectors import ExactIndex
from tests.doubles import ToyEmbedder
from tests.index_store.studies import BEES, FISH, NAPS, nearest, studies

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")

STUDIES = studies(300)


@pytest.fixture
def folder(tmp_path, jsonl):
    """A closed library that holds two papers."""
    with Library(tmp_path / "held", ToyEmbedder()) as library:
        library.add([jsonl(NAPS, FISH)])
    return library.folder


def start_adding(folder, file, *mishap):
    command = [sys.executable, "-m", "tests.index_store.importer", folder, file, *mishap]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, cwd=Path(__file__).parents[2], text=True, **pipes)


def report_of(process):
    output, errors = process.communicate()
    assert process.returncode == 0, errors
    return json.loads(output)


def assert_chroma_finds(library, records):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ExactIndex, "best", lambda *_: pytest.fail("Chroma was not used"))
        assert [nearest(library, r["abstract"]) for r in records] == [[r["title"]] for r in records]


def assert_the_same_command_finishes(folder, file):
    embedder = ToyEmbedder()
    with Library(folder, embedder) as library:
        assert nearest(library, FISH["abstract"]) == [FISH["title"]]
        held, embedded = library.count() - 2, library.count() - library.pending() - 2
        report = library.add([file])
        assert (report.added, report.unchanged) == (300 - held, held)
        assert len(embedder.embedded) == 300 - embedded
        assert_chroma_finds(library, [NAPS, FISH, *STUDIES[::20]])
    return held, embedded


@pytest.mark.parametrize(
    ("mishap", "saved"),
    [
        ("SIGKILL:Adding", (100, 0)),
        ("SIGKILL:Embedding", (300, 64)),
        ("SIGINT:Embedding", (300, 64)),
        ("SIGINT:Indexing", (300, 300)),
    ],
)
def test_an_interrupted_import_keeps_what_it_did(folder, jsonl, mishap, saved):
    file = jsonl(*STUDIES)
    process = start_adding(folder, file, mishap)
    process.communicate()
    assert process.returncode == -signal.Signals[mishap.split(":")[0]]
    assert assert_the_same_command_finishes(folder, file) == saved


@pytest.mark.parametrize("written", [FILE_NAME, "chroma/*/data_level0.bin", "chroma/*/index_metadata.pickle"])
def test_a_kill_in_the_middle_of_a_write(folder, jsonl, written):
    file = jsonl(*STUDIES)
    process = start_adding(folder, file, f"flush:{written}")
    process.communicate()
    assert process.returncode == -signal.SIGKILL
    assert report_of(start_adding(folder, file))["skipped"] == []  # Under its cap on file sizes.
    assert assert_the_same_command_finishes(folder, file) == (300, 300)


@pytest.mark.parametrize("largest_file", [1000, 300_000, 800_000])
def test_a_disk_that_takes_no_more_gives_one_line(folder, jsonl, largest_file):
    file = jsonl(*STUDIES)
    process = start_adding(folder, file, f"full:{largest_file}")
    _, errors = process.communicate()
    assert (process.returncode, errors.count("\n")) == (1, 1)
    assert "space" in errors
    assert_the_same_command_finishes(folder, file)


def test_sqlites_own_report_of_a_full_disk(folder, jsonl, monkeypatch):
    file, connect = jsonl(*STUDIES), Database._connect

    def cramped(database):
        db = connect(database)
        db.execute("PRAGMA max_page_count = 40")
        return db

    with monkeypatch.context() as patch, Library(folder, ToyEmbedder()) as library:
        patch.setattr(Database, "_connect", cramped)
        with pytest.raises(CitewellError, match="Free some disk space"):
            library.add([file])
    assert_the_same_command_finishes(folder, file)


def test_without_room_for_chroma_search_is_exact(library, jsonl, monkeypatch, caplog):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
    library.add([jsonl(NAPS, FISH)])
    assert nearest(library, "zebrafish fin") == [FISH["title"]]
    assert caplog.text.count("nearly full") == 1
    assert not (library.folder / "chroma").exists()


def test_two_imports_at_once_share_the_work(tmp_path, jsonl):
    folder, files = tmp_path / "new", [jsonl(*STUDIES[:200]), jsonl(*STUDIES[100:])]
    reports = [report_of(process) for process in [start_adding(folder, file) for file in files]]
    assert [sum(report[name] for report in reports) for name in ("added", "embedded")] == [300, 300]
    with Library(folder, ToyEmbedder()) as library:
        assert (library.count(), library.pending()) == (300, 0)
        assert_chroma_finds(library, STUDIES[::20])


def test_an_open_library_sees_what_others_add_and_remove(folder, jsonl):
    with Library(folder, ToyEmbedder()) as chat, Library(folder, ToyEmbedder()) as terminal:
        assert_chroma_finds(chat, [FISH])
        revision = chat.revision()
        assert nearest(terminal, BEES["abstract"]) != [BEES["title"]]
        assert report_of(start_adding(folder, jsonl(BEES, *studies(5))))["added"] == 6
        assert chat.revision() > revision
        assert nearest(terminal, BEES["abstract"]) == [BEES["title"]]
        assert_chroma_finds(chat, [BEES])
        terminal.remove(terminal.keywords.containing("zebrafish"))
        assert all(FISH["title"] not in nearest(each, FISH["abstract"], 9) for each in (chat, terminal))
        chat.close()
        assert_chroma_finds(terminal, [NAPS, BEES])


def test_a_paper_can_be_removed_while_it_is_being_embedded(folder, jsonl):
    class Overtaken(ToyEmbedder):
        def embed(self, texts):
            with Library(folder, ToyEmbedder()) as other:
                other.remove(other.keywords.containing("honeybees"))
            return super().embed(texts)

    with Library(folder, Overtaken()) as library:
        library.add([jsonl(BEES)])
        assert (library.count(), library.pending()) == (2, 0)
        assert BEES["title"] not in nearest(library, BEES["abstract"], 3)


def scramble(file):
    file.write_bytes(b"\xff" * file.stat().st_size)


DAMAGE = {
    "deleted": shutil.rmtree,
    "a file instead": lambda chroma: (shutil.rmtree(chroma), chroma.write_text("x")),
    "no seal": lambda chroma: (chroma / "seal.json").unlink(),
    "bad seal": lambda chroma: scramble(chroma / "seal.json"),
    "bad catalogue": lambda chroma: scramble(chroma / "chroma.sqlite3"),
    "bad header": lambda chroma: scramble(next(chroma.glob("*/header.bin"))),
    "bad vectors": lambda chroma: scramble(next(chroma.glob("*/data_level0.bin"))),
    "empty pickle": lambda chroma: next(chroma.glob("*/*.pickle")).write_bytes(b""),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_index_is_rebuilt_without_embedding(folder, damage):
    DAMAGE[damage](folder / "chroma")
    embedder = ToyEmbedder()
    with Library(folder, embedder) as library:
        assert_chroma_finds(library, [NAPS, FISH])
    assert embedder.embedded == []


def test_an_index_that_is_deleted_while_open_is_rebuilt(folder, jsonl):
    with Library(folder, ToyEmbedder()) as library:
        assert_chroma_finds(library, [NAPS])
        shutil.rmtree(folder / "chroma")
        library.add([jsonl(BEES)])
        assert_chroma_finds(library, [NAPS, BEES])


def test_a_sound_index_is_not_rebuilt(folder):
    segments = list(folder.glob("chroma/*/header.bin"))
    for _ in range(2):
        with Library(folder, ToyEmbedder()) as library:
            assert_chroma_finds(library, [NAPS])
    assert list(folder.glob("chroma/*/header.bin")) == segments != []


def test_the_index_follows_a_restored_backup(folder, tmp_path, jsonl):
    backup = shutil.copy(folder / FILE_NAME, tmp_path / "backup")
    with Library(folder, ToyEmbedder()) as library:
        library.remove(library.keywords.containing("zebrafish"))
        library.add([jsonl(BEES)])
    shutil.copy(backup, folder / FILE_NAME)
    with Library(folder, ToyEmbedder()) as library:
        assert_chroma_finds(library, [NAPS, FISH])


def test_another_embedder_is_refused_with_both_names(folder):
    with pytest.raises(CitewellError, match=r"'toy', not 'other'.*reindex"):
        Library(folder, ToyEmbedder("other"))


@pytest.mark.parametrize("dimensions", [256, 128])
def test_reindex_changes_the_embedder_for_everyone(folder, dimensions):
    with Library(folder, ToyEmbedder()) as library, Library(folder) as onlooker:
        before = library.papers()
        assert_chroma_finds(library, [NAPS])
        library.reindex(ToyEmbedder("other", dimensions))
        assert_chroma_finds(library, [NAPS, FISH])
        assert (library.papers(), onlooker.embedder.name) == (before, "other")
    with closing(sqlite3.connect(folder / FILE_NAME)) as db:
        assert db.execute("SELECT length(vector) / 4 FROM vectors").fetchall() == [(dimensions,)] * 2


def test_an_interrupted_reindex_leaves_the_old_vectors_and_resumes(library, jsonl):
    def interrupt(what, done, total):
        if done:
            raise KeyboardInterrupt

    library.add([jsonl(*STUDIES[:100])])
    stale_query, other = library.embedder.embed_query("w1"), ToyEmbedder("other", 128)
    with pytest.raises(KeyboardInterrupt):
        library.reindex(other, interrupt)
    assert (library.embedder.name, len(other.embedded)) == ("toy", 64)
    assert_chroma_finds(library, STUDIES[:100:10])
    library.reindex(other)
    assert len(other.embedded) == 100
    assert_chroma_finds(library, STUDIES[:100:10])
    with pytest.raises(CitewellError, match="has changed to 'other'"):
        library.vector_scores(stale_query, 1)
