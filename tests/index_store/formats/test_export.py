import csv
import io
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from index_store.clean import clean_text
from index_store.export import export
from index_store.paper import Paper
from tests.index_store.formats.samples import NAPS

FORMATS = ["bibtex", "ris", "csl-json", "csv"]
FULL = Paper(
    id="p1",
    label="",
    title="=SUM(A1) and {braces",
    abstract=NAPS + r" X^2, x_t, ~5, #1, C:\dir, ER  - @misc{a, b = c}".replace("  ", " "),
    authors=("Müller, A.", "Barnes and Noble", "Ann Author"),
    year=2021,
    venue="+Naps & Sleep",
    url="https://example.org/a_b?c=d%20e#f",
    doi="10.1000/a_b",
)
PAPERS = [FULL, Paper("p2", "", "-5% is all."), Paper("p3", "", "'@home", authors=("van Author, Ann Bo",))]


def fields(items):
    return [(i.title, i.abstract, i.authors, i.year, i.venue, i.url, i.doi) for i in items]


@pytest.mark.parametrize("format", FORMATS)
def test_an_export_reads_back_to_the_same_papers(load, format):
    records, skipped = load(export(PAPERS, format))
    assert (fields(records), skipped) == (fields(PAPERS), [])


@pytest.mark.parametrize("format", FORMATS)
@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text("ab1 é\\{}$%&#_^~<>\"',;=@-*|").map(lambda text: clean_text(text + " word")))
def test_any_clean_text_reads_back(load, format, text):
    paper = replace(FULL, title=text, abstract=text, venue=text)
    assert fields(load(export([paper], format))[0]) == fields([paper])


def test_no_cell_is_a_formula():
    cells = [cell for row in csv.reader(io.StringIO(export(PAPERS, "csv"))) for cell in row]
    assert "'=SUM(A1) and {braces" in cells
    assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))]
