import pytest
from hypothesis import given
from hypothesis import strategies as st

from eval.markers import read_reply
from eval.replies import Passage
from tests.eval.stand_ins import FINS, MOON, NAPS
from tests.ollama_mock import MockOllama, says

SOURCES = [Passage(paper=name, label=name, text=name) for name in "abc"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Cats purr [1]. Dogs bark.", [("Cats purr.", "a"), ("Dogs bark.", "")]),
        ("Cats purr. [2][1] Dogs bark [1, 3].", [("Cats purr.", "ba"), ("Dogs bark.", "ac")]),
        ("Cats purr [1-3] (Source 2).", [("Cats purr.", "abc")]),
        ("Cats purr [9].", [("Cats purr.", "?")]),
        ("Cats purr.\n[2]", [("Cats purr.", "b")]),
        ("Source 1: Cats purr. Often.", [("Cats purr.", "a"), ("Often.", "a")]),
        (
            "Source 2:\n\nCats purr.\nSource 1:\nOften.\n\nNo.",
            [("Cats purr.", "b"), ("Often.", "a"), ("No.", "")],
        ),
        ("According to Sources 1 and 2, cats purr.", [("cats purr.", "ab")]),
        ("Source 3 states that cats purr.", [("cats purr.", "c")]),
        ("Query: Do cats purr?\nAnswer: They do [1].", [("They do.", "a")]),
        ("1. It scores 0.96 [1].", [("It scores 0.96.", "a")]),
        ("Cats purr [1]. The sources do not say why.", [("Cats purr.", "a")]),
    ],
)
def test_every_citation_style_is_read(text, expected):
    sentences, declined = read_reply(text, SOURCES)
    assert [(s.text, "".join(c.paper or "?" for c in s.citations)) for s in sentences] == expected
    assert not declined


@pytest.mark.parametrize(
    "text",
    [
        "None of the sources are helpful.",
        "The provided sources do not mention Jupiter. They are about cats [1].",
        "Source 1: The number is not specified in the given text.",
        "There is no information on this.",
        "",
    ],
)
def test_a_refusal_is_recognised(text):
    assert read_reply(text, SOURCES)[1]


@given(
    st.lists(st.sampled_from(["Source ", "1", "9", ":", "[", "]", "-", ". ", "\n", "Cats", "(", ")", ","]))
)
def test_any_text_can_be_read(pieces):
    sentences, declined = read_reply("".join(pieces), SOURCES)
    assert all(sentence.text.strip() for sentence in sentences)
    assert declined == (not sentences)


@pytest.fixture
def ollama(managed):
    with MockOllama() as server:
        managed.host = server.host
        yield server


def chats(ollama):
    return [body for body in ollama.bodies("/api/chat") if body["messages"]]


def test_the_stock_engine_is_scored_beside_ours(evaluate, jsonl, ollama, embedder, out):
    ollama.reply = says("Source 1:\n", "Naps improved recall by 71%. Naps cure colds [2].")
    embedded = len(embedder.embedded)
    path = jsonl({**NAPS, "kind": "a"}, {**MOON, "kind": "b", "gold": []}, {**FINS, "kind": "c"})
    result = evaluate("--questions", path, "--baseline", 2, "--out", out)
    ours, stock = result["baseline"]["citewell"], result["baseline"]["stock"]
    assert (result["questions"], ours["questions"], stock["questions"]) == (3, 2, 2)
    assert (stock["correct"], stock["unanswerable_declined"], ours["unanswerable_declined"]) == (1, 0, 1)
    assert stock["by_kind"]["a"]["citation_recall"] == stock["by_kind"]["a"]["right_paper"] == 0.5
    assert stock["figures"]["median_seconds_first_token"]["total"] == 2
    request = chats(ollama)[0]
    assert "The sky is red" in request["messages"][0]["content"]
    assert "Source 1:\nNaps and memory\nSleep is" in request["messages"][0]["content"]
    assert request["options"]["num_ctx"] > 4000
    assert len(embedder.embedded) == embedded


def test_long_abstracts_are_split_without_nltk(evaluate, papers, jsonl, ollama, out, monkeypatch):
    from llama_index.core.utils import GlobalsHelper

    # Under uv's hard links, NLTK refuses the data that LlamaIndex bundles.
    monkeypatch.setattr(GlobalsHelper, "punkt_tokenizer", property(lambda self: pytest.fail("used NLTK")))
    papers.add([jsonl({"title": "Owls", "abstract": "Owls hunt mice at night in barns. " * 90})])
    ollama.reply = says("Owls hunt mice [2]. And th", ending="length")
    path = jsonl({"question": "Owls hunt mice at night?", "gold": ["Owls"]})
    stock = evaluate("--questions", path, "--baseline", "--out", out)["baseline"]["stock"]
    assert (stock["failed"], stock["citation_recall"], stock["right_paper"]) == (0, 1, 1)


def test_a_broken_ollama_fails_the_baselines_question(evaluate, jsonl, ollama, out):
    ollama.reply = [{"error": "out of memory"}]
    stock = evaluate("--questions", jsonl(MOON), "--baseline", "--out", out)["baseline"]["stock"]
    assert (stock["failed"], stock["unanswerable_declined"]) == (1, 0)
