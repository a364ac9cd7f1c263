import json
from argparse import ArgumentParser
from pathlib import Path

import pytest

from eval import command, tasks
from eval.judge import Judge
from index_store.library import Library
from tests.doubles import ScriptedWriter
from tests.eval.stand_ins import PAPERS, WordEngine, WordEntailer


class Managed(ScriptedWriter):
    """A scripted writer with what the eval uses of ManagedWriter."""

    model = "scripted"
    host = None
    fault = None
    prepared = 0

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        pass

    def prepare(self, progress=None):
        self.prepared += 1
        if self.fault:
            raise self.fault


@pytest.fixture
def entailer():
    return WordEntailer()


@pytest.fixture
def judge(entailer, tmp_path):
    return Judge(entailer, tmp_path / "verdicts.jsonl")


@pytest.fixture
def papers(library, jsonl):
    """The library, holding PAPERS."""
    library.add([jsonl(*PAPERS)])
    return library


@pytest.fixture
def managed():
    return Managed()


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def evaluate(papers, embedder, managed, entailer, monkeypatch, capsys):
    """Runs `citewell eval ARGS --json` and returns its JSON, with the exit status under "status"."""
    monkeypatch.setattr(tasks, "make_engine", WordEngine)
    monkeypatch.setattr(tasks, "NliModel", lambda: entailer)
    monkeypatch.setattr(tasks, "Library", lambda folder: Library(folder, embedder))
    parser = ArgumentParser()
    parser.add_argument("--library", type=Path)
    command.add_arguments(parser)

    def run(*argv, as_json=True):
        args = parser.parse_args([str(word) for word in argv])
        args.json, args.sample = as_json, False
        status = command.run(args, lambda sample: Library(papers.folder, embedder), lambda: managed)
        printed = capsys.readouterr().out
        return {**json.loads(printed), "status": status} if as_json else printed

    return run
