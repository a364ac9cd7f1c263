"""The parsers that need no model: sentences, replies, numbers, names and questions."""

from decimal import Decimal
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from index_store.sentences import sentence_spans, split_sentences
from rag import reply
from rag.numbers import quantities
from rag.pairing import misplaced_number
from rag.question import understand
from rag.words import mentions, names

FRAGMENTS = [
    "We",
    "naps",
    "e.g.",
    "et al.",
    "3.5",
    "91%",
    ".",
    "?",
    " ",
    " ",
    "\n",
    "(1.)",
    "”",
    "and",
    ",",
    "Q",
]
prose = st.lists(st.sampled_from([*FRAGMENTS, "respectively", "2^", "-", "ſix"]) | st.text(max_size=3)).map(
    "".join
)


@pytest.mark.parametrize(
    "sentences",
    [
        ["It scores 3.5 (e.g. Model A).", "Others do not."],
        ["As Author et al. (2020) show, E. coli grows.", "mRNA decays."],
        ["We find: 1) speed.", "2). Size matters."],
        ["Is it “good?”", "No."],
    ],
)
def test_sentence_boundaries(sentences):
    assert split_sentences(" ".join(sentences)) == sentences


@given(prose)
def test_sentences_are_in_order_and_lose_only_space(text):
    spans = sentence_spans(text)
    offsets = [offset for span in spans for offset in span]
    assert offsets == sorted(offsets)
    assert "".join("".join(text[start:end] for start, end in spans).split()) == "".join(text.split())


@given(st.lists(st.integers(0, 120)))
def test_a_reply_reads_the_same_however_it_is_cut(cuts):
    text = "<think>So. Hm.</think>Yes, it scores 3.5% [2]. Source 1: Author et al. agree. [1-3] We tried mRNA. p53 too."
    bounds = [0, *sorted(cuts), len(text)]
    pieces = [text[start:end] for start, end in pairwise(bounds)]
    assert list(reply.sentences(pieces)) == list(reply.sentences([text]))


def test_an_interval_from_the_evidence_is_no_marker():
    assert list(reply.sentences(["Scores lie in [0, 1] [2]."], "all in [0, 1].")) == ["Scores lie in [0, 1]."]


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("80k", "80,000", True),
        ("eighty thousand", "80000", True),
        ("0.5B", "500 million", True),
        ("threefold", "3×", True),
        ("95-99%", "95 percent", True),
        ("2^32", "2^16", False),
        ("3%", "3 times", False),
        ("-0.4", "0.4", False),
    ],
)
def test_numbers_compare_by_value(one, other, same):
    assert quantities(one)[0].same_as(quantities(other)[0]) == same


def test_digits_in_names_are_no_quantities():
    assert quantities("GPT-4o, CIFAR-10, ASR@10, F1 and a one-shot method") == []


@given(st.integers(0, 10**12))
def test_a_whole_number_reads_back(number):
    assert [q.value for q in quantities(f"about {number:,} cases, or {number}.")] == [Decimal(number)] * 2


@given(prose, prose)
def test_any_text_can_be_searched_for_numbers(claim, source):
    assert all(0 <= q.start < q.end <= len(claim) for q in quantities(claim))
    assert (misplaced_number(claim, [source]) or "") in claim


@pytest.mark.parametrize(
    "source",
    [
        "It reaches 91% against model P and 94% for model Q.",
        "Model P scores 91%, while model Q scores 94%.",
        "We test models P and Q, which reach 91% and 94%, respectively.",
        "It reaches 91% and 94% on P and Q, respectively.",
    ],
)
def test_a_number_belongs_to_its_own_clause(source):
    assert misplaced_number("Q scored 91%.", [source]) == "91%"
    assert misplaced_number("Q scored 91% and P scored 94%.", [source]) == "91%"
    assert misplaced_number("Q scored 94%.", [source]) is None
    assert misplaced_number(source, [source]) is None


def test_names_are_told_by_their_spelling():
    assert names("Does LockPick beat Yarrow on GPT-4o? Maybe so.") == ["LockPick", "Yarrow", "GPT-4o"]
    assert mentions("We propose X^2Net.", "x2net")
    assert not mentions("It uses Model-35.", "Model-3")


@pytest.mark.parametrize(
    ("question", "kind"),
    [
        ("Which papers are about tides?", "list"),
        ("how many papers study owls", "list"),
        ("What do these papers say about tides?", "overview"),
        ("Which baselines is it compared against?", "answer"),
        ("LockPick vs TideCast", "compare"),
    ],
)
def test_the_kind_of_a_question(question, kind):
    assert understand(question).kind == kind


def test_the_asking_clauses_are_set_apart_from_the_description():
    question = understand("Someone built a robot for locks. How does it work, and why is it fast?")
    assert question.parts == ("How does it work", "why is it fast?")
