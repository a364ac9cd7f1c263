import pytest
from hypothesis import given
from hypothesis import strategies as st

from index_store.labels import label

OPENING = "Sorting socks by hand takes a long time in most households, as is well known. "


@pytest.mark.parametrize(
    ("sentence", "name"),
    [
        ("We propose SockNet, a fast sorter.", "SockNet"),
        ("This paper introduces Darner: a tool for holes.", "Darner"),
        ("Here we present the Paired Sock Finder (PSF), which is fast.", "PSF"),
        ("We propose MATCH (Mating All Textiles Cheaply) for this.", "MATCH"),
        ("We develop a layered drawer index (LDI) that is small.", "LDI"),
        ("We introduce Sorting by Colour (SbC), a simple rule.", "SbC"),
        ("We introduce heel matching, a simple rule.", "heel matching"),
        ("We propose a novel method, called Toe Search, for this.", "Toe Search"),
        ("We introduce S²ort, a fast sorter.", "S²ort"),
    ],
)
def test_the_introduced_name_is_the_label(sentence, name):
    assert label(None, OPENING + sentence) == name
    assert label("A title", OPENING + sentence) == "A title"


@pytest.mark.parametrize(
    "sentence",
    [
        "We propose a sorter based on Monte Carlo (MC) sampling.",
        "We develop large language models (LLMs) for this.",
        "We propose LLM-based sorting of socks.",
        "Earlier work used a tool called Darner.",
    ],
)
def test_other_peoples_names_are_not(sentence):
    assert label(None, OPENING + sentence) == "Sorting socks by hand takes a long time in most households…"


@given(st.lists(st.sampled_from(["We propose ", "called ", "Ab", "CD", " (", ")", ", a ", ". ", "語" * 70])))
def test_a_label_is_the_abstracts_own_text(pieces):
    abstract = "A " + "".join(pieces)
    assert label(None, abstract).removesuffix("…") in abstract
