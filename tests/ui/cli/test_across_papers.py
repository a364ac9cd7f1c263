"""Filters, tables and files at the command line, with toy models."""

import pytest

from tests.conference import PAPERS, SURGENET
from tests.doubles import ToyModels


@pytest.fixture
def ids(citewell, jsonl, monkeypatch):
    monkeypatch.setattr("rag.engine.Models", ToyModels)
    citewell("add", jsonl(*PAPERS))
    return [paper["id"] for paper in citewell("papers", "--json").json["papers"]]


@pytest.mark.parametrize(
    "flags", [["--until", 2024], ["--year", 2023], ["--author", "Yarrow"], ["--venue", "ICML"]]
)
def test_flags_filter_search_and_ask(citewell, ids, flags):
    assert (
        citewell("search", "harbour floods", "--json", *flags).json["papers"][0]["title"] == SURGENET["title"]
    )
    ran = citewell("ask", "Which papers study floods?", *flags)
    assert "1 of " in ran.out
    assert "Note: Filter: " in ran.out


def test_a_table_is_printed_and_written(citewell, ids, tmp_path):
    ran = citewell("compare", *ids[:2], "--columns", "training cost", "--out", tmp_path / "table.csv")
    assert "Training cost: not stated" in ran.out
    assert "The training cost is 40 hours." in (tmp_path / "table.csv").read_text("utf-8")


@pytest.mark.parametrize(
    ("argv", "cause"),
    [
        (["compare", "nobody"], "No paper has the id"),
        (["ask", "Owls?", "--paper", "nobody"], "No paper has the id"),
        (["ask", "Owls?", "--out", "list.pdf"], "End its name in"),
        (["chat", "--host", "0.0.0.0"], "CITEWELL_PASSWORD"),
        (["bench", "missing.jsonl"], "There is no missing.jsonl"),
    ],
)
def test_bad_options_are_one_line(citewell, ids, argv, cause):
    assert cause in citewell(*argv).error
