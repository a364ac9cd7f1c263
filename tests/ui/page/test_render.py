import re
from dataclasses import replace
from html import unescape
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rag.answer import Answer
from tests.ui.stand_ins import FINS, NAPS, answer_from, sentence
from ui.page.chat import Turn
from ui.page.formulas import typeset
from ui.page.render import highlight, link, render


def finished(answer):
    turn = Turn(SimpleNamespace(workspace=None, id="chat", is_saved=False), "Asked?", ())
    turn.answer, turn.running = answer, False
    return turn


def transcript(answer, page=0):
    turn = finished(answer)
    turn.page, turn.chat.turns = page, [turn]
    return render("transcript", chat=turn.chat, loading=False)


def words(html):
    return " ".join(unescape(re.sub(r"<[^>]*>", "", html)).split())


@given(st.text(max_size=40), st.lists(st.tuples(st.integers(0, 50), st.integers(0, 50)), max_size=4))
def test_exactly_the_cited_characters_are_highlighted(text, spans):
    pieces = highlight(text, " ".join(f"{start}-{end}" for start, end in spans))
    cited = {index for start, end in spans for index in range(start, end)}
    assert [(char, mark) for piece, mark in pieces for char in piece] == [
        (char, index in cited) for index, char in enumerate(text)
    ]


@pytest.mark.parametrize(
    ("url", "doi", "expected"),
    [
        ("https://example.org/a?b=c", "10.1/x", "https://example.org/a?b=c"),
        ("HTTP://example.org", None, "HTTP://example.org"),
        ("javascript:alert(1)//https://example.org", None, None),
        ("data:text/html,x", None, None),
        ("//example.org", None, None),
        ("file:///paper.pdf", "10.1/a#b", "https://doi.org/10.1/a%23b"),
        (None, None, None),
    ],
)
def test_only_web_addresses_become_links(url, doi, expected):
    assert link(replace(NAPS, url=url, doi=doi)) == expected


def test_only_quotes_look_like_quotes():
    evidence = sentence(NAPS, 1)
    assert f"“{evidence.text}” [1]" in words(transcript(answer_from(evidence, origin="quote")))
    assert "<blockquote" not in transcript(answer_from(evidence))


def test_the_unchecked_draft_is_never_sent():
    assert "93%" not in transcript(answer_from(sentence(NAPS, 1), draft="It was 93%."))


def test_not_stated_links_to_the_paper_and_no_match_does_not():
    not_stated = transcript(Answer("?", "not_stated", lead="It does not say.", papers=(NAPS,)))
    assert "Not stated It does not say. [1]" in words(not_stated)
    assert f'href="{NAPS.url}"' in not_stated
    no_match = transcript(Answer("?", "no_match", lead="Nothing in these 2 abstracts."))
    assert words(no_match) == "Asked? No match Nothing in these 2 abstracts."


def test_the_pages_of_a_long_list_hold_every_member_once():
    members = [sentence(replace(FINS, id=str(n), label=f"Paper {n}"), 1) for n in range(1, 103)]
    answer = answer_from(*members, origin="quote", kind="list", lead="102 of 500 papers.")
    pages = [words(transcript(answer, page)) for page in range(11)]
    assert re.findall(r"\[(\d+)\]", " ".join(pages)) == [str(n) for n in range(1, 103)]
    assert "101 to 102 of 102" in pages[-1]


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("O(n^2) and X^2GNN", "O(n<sup>2</sup>) and X<sup>2</sup>GNN"),
        ("x_(t+1) = ε^-1.5 log_2 n", "x<sub>t+1</sub> = ε<sup>-1.5</sup> log<sub>2</sub> n"),
        ("e^(x^2)", "e<sup>x<sup>2</sup></sup>"),
        ("a^(<b>)", "a<sup>&lt;b&gt;</sup>"),
        ("$5 and $10, a*b*c, snake_case, n_heads, https://example.org/a_b, _x_ ^", None),
    ],
)
def test_powers_and_indices_render_and_all_else_stays_as_written(text, html):
    assert typeset(text) == (html or text)


@given(st.text("a1^_()<>& ", max_size=30))
def test_typesetting_loses_no_letter_and_adds_no_other_tag(text):
    plain = re.sub(r"</?su[bp]>", "", typeset(text))
    assert "<" not in plain
    assert re.sub(r"[_^()]", "", unescape(plain)) == re.sub(r"[_^()]", "", text)


@pytest.mark.parametrize(
    ("venue", "year", "line"),
    [("ICML", 2025, "ICML 2025"), ("ICML 2025", 2025, "ICML 2025"), (None, 2025, "2025"), (None, None, "")],
)
def test_the_panel_gives_venue_and_year_once_and_invents_nothing(venue, year, line):
    paper = replace(FINS, title=FINS.label, venue=venue, year=year)
    html = render(
        "paper",
        turn=finished(answer_from(sentence(paper, 0))),
        paper=paper,
        current=paper,
        sample=False,
        spans="",
    )
    assert words(html) == words(
        f"Source [1] × {paper.label} {line} {paper.abstract} Summarise Papers like this Ask only this"
    )


def test_a_marker_from_a_chat_that_is_gone_says_so():
    assert "no longer here" in render("paper", turn=None, paper=None, spans="0-5")
