"""The real command, engine, models and Ollama together."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.ollama_fixture import SMALL_MODEL, real_ollama  # noqa: F401

ABSTRACT = (
    "We present NapNet, a model of sleep. NapNet improved recall by 71% in adults. We release the code."
)


def citewell(*argv):
    command = [sys.executable, "-m", "ui", *argv, "--json"]
    return subprocess.run(command, cwd=Path(__file__).parents[3], capture_output=True, text=True, check=True)


@pytest.mark.models
@pytest.mark.ollama
def test_a_question_gets_a_cited_answer_through_ollama(real_ollama, jsonl, monkeypatch):  # noqa: F811
    monkeypatch.setenv("OLLAMA_HOST", real_ollama.host)
    assert json.loads(citewell("add", jsonl(ABSTRACT)).stdout)["added"] == 1
    asked = citewell("ask", "By how much did NapNet improve recall?", "--model", SMALL_MODEL)
    answer = json.loads(asked.stdout)
    assert "71%" in answer["text"]
    cited = [
        ABSTRACT[span["start"] : span["end"]] for claim in answer["claims"] for span in claim["citations"]
    ]
    assert any("71%" in sentence for sentence in cited)
    assert not any("Ollama" in note or "no language model" in note for note in answer["notes"])
    assert "Loading weights" not in asked.stderr
