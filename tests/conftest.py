"""Fixtures for every test folder."""

import json
from itertools import count
from pathlib import Path

import pytest
from hypothesis import settings

from index_store.library import Library
from tests.conference import PAPERS
from tests.doubles import ScriptedWriter, ToyEmbedder, ToyModels

settings.register_profile("citewell", derandomize=True, deadline=None, database=None)
settings.load_profile("citewell")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """No test sees the user's data or settings, or another test's."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("CITEWELL_HOME", str(folder))
    for name in ("LIBRARY", "MODEL", "CHROMA", "PASSWORD", "TOKEN"):
        monkeypatch.delenv(f"CITEWELL_{name}", raising=False)
    return folder


@pytest.fixture
def embedder():
    return ToyEmbedder()


@pytest.fixture
def writer():
    return ScriptedWriter()


@pytest.fixture
def library(tmp_path, embedder):
    """Empty, with the toy embedder."""
    with Library(tmp_path / "library", embedder) as library:
        yield library


@pytest.fixture
def jsonl(tmp_path):
    """`jsonl(record, ..., name=None)` writes a JSON Lines file. A string stands for a bare abstract."""
    numbers = count(1)

    def write(*records, name=None):
        path = tmp_path / (name or f"papers-{next(numbers)}.jsonl")
        rows = [{"abstract": record} if isinstance(record, str) else record for record in records]
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
        return path

    return write


@pytest.fixture
def conference(library, jsonl):
    """An engine with toy models over the papers of `tests/conference.py`."""
    from rag.engine import Engine

    library.add([jsonl(*PAPERS)])
    return Engine(library, None, ToyModels())


@pytest.fixture(scope="session")
def shared_data():
    """Real abstracts and exports, which cannot be shipped with the project."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the real abstracts in ../shared/data")
    return folder
