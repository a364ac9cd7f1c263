"""The benchmarks run and add up. How fast anything is, is for them to say and not for a test."""

import json

import pytest

from tests.conference import PAPERS
from tests.ollama_mock import says
from ui import cli


@pytest.mark.models
def test_every_part_reports_its_measures(capsys, ollama, jsonl, tmp_path, monkeypatch):
    monkeypatch.setattr("eval.bench.soak.QUESTIONS", 5)
    ollama.models["tiny"] = {}
    ollama.reply = says("Harbour floods are forecast by TideCast.")
    papers, library = str(jsonl(*PAPERS[:8])), ["--library", str(tmp_path / "library")]
    asked = [{"question": f"What is {name}?", "kind": "fact"} for name in ("TideCast", "SurgeNet")]
    questions = jsonl(
        *asked, {"question": "Which papers study owls?", "kind": "list", "gold": ["Owls of site 1"]}
    )
    assert cli.run(["add", papers, *library]) == 0
    capsys.readouterr()
    assert (
        cli.run(["bench", papers, "--questions", str(questions), "--model", "tiny", "--json", *library]) == 0
    )

    measures = {measure.pop("name"): measure for measure in json.loads(capsys.readouterr().out)["measures"]}
    assert " ".join(measures) == (
        "start soak evidence answer list import askable recall reading search filtered_search narrow_search "
        "candidates memory"
    )
    assert (measures["start"]["value"], measures["recall"]["value"]) == (0, 100)
    assert "80 papers against 8" in measures["search"]["what"]
    assert measures["evidence"]["met"] == (measures["evidence"]["value"] >= 50)
