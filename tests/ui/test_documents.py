import csv
import io
import re

import pytest
from markdown_it import MarkdownIt

from tests.conference import MOSSMETER
from ui.documents import ANSWER_SUFFIXES, answer_file, chat_markdown


def as_html(markdown):
    return MarkdownIt().enable("table").render(markdown)


def test_a_table_exports_as_text_in_every_cell(conference):
    keys = conference.library.keys()
    answer = conference.compare([keys["mossmeter"], keys["surgenet"]], ["=Training cost", "Method"])
    label = answer.papers[0].label
    header, moss, surge = csv.reader(io.StringIO(answer_file(answer, ".csv").removeprefix("\ufeff")))
    assert (header[1], moss[0], moss[1], surge[1]) == (
        "'=Training cost",
        f"'{label}",
        "not stated",
        "The training cost is 40 hours.",
    )
    cells = re.findall(r"<td>(.*?)</td>", as_html(answer_file(answer, ".md")))
    assert cells[:3] == [
        label,
        "not stated",
        f"“{MOSSMETER['abstract'].removeprefix('Damp walls rot. ')}” [1]",
    ]


def test_a_chat_gives_each_paper_one_number_a_reference_and_an_entry(conference):
    questions = ["What is TideCast?", "What is SurgeNet? <img src=x> ![a](b)", "Summarise TideCast"]
    html = as_html(chat_markdown("# Floods", [(q, conference.ask(q), False) for q in questions]))
    assert [set(re.findall(r"\[(\d)\]", part)) for part in html.split("<h2>")[1:4]] == [{"1"}, {"2"}, {"1"}]
    assert (
        '<li>Quill, Ada. TideCast: forecasts of harbour floods. ICLR 2025. <a href="https://example.org/tidecast">'
        in html
    )
    assert (html.count("@article"), html.count("<img")) == (2, 0)


@pytest.mark.parametrize("suffix", ANSWER_SUFFIXES)
def test_the_sample_s_summaries_are_marked_in_every_format(conference, suffix):
    answer = conference.ask("What is TideCast?")
    assert "odel-written summar" in answer_file(answer, suffix, sample=True)
    assert "odel-written" not in answer_file(answer, suffix)
