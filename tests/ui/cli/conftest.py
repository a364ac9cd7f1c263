import json
from dataclasses import dataclass

import pytest

from tests.doubles import ToyEmbedder
from ui import cli

NAPS = {
    "title": "Naps and recall",
    "authors": ["Author, A."],
    "year": 2024,
    "abstract": "We study naps in adults. Naps improved recall by 71%. The effect lasted a week.",
}
FISH = {
    "title": "Zebrafish fins",
    "abstract": "Zebrafish regrow their fins in 12 days. Cold water slows this.",
}


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def error(self):
        """The one line of a failure."""
        assert self.status != 0
        [line] = self.err.splitlines()
        assert line.startswith("citewell: ")
        assert "Unexpected" not in line
        return line


@pytest.fixture
def citewell(capsys, monkeypatch, ollama):
    """Runs a command in this process, with the toy embedder and a mock Ollama."""
    for module in ("index_store.library", "ui.cli.library_commands"):
        monkeypatch.setattr(f"{module}.SentenceEmbedder", ToyEmbedder)

    def run(*argv):
        status = cli.run([str(word) for word in argv])
        return Ran(status, *capsys.readouterr())

    return run


@pytest.fixture
def ids(citewell, jsonl):
    """Fills the library with the papers on naps and on zebrafish, and gives their ids."""
    assert citewell("add", jsonl(NAPS, FISH, name="two.jsonl")).status == 0
    return [paper["id"] for paper in citewell("papers", "--json").json["papers"]]
