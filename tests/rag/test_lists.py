"""Lists over a made-up library, with the toy embedder and a ranker that finds nothing relevant."""

import json
from types import SimpleNamespace

import pytest

from index_store.library import Library
from rag.engine import Engine
from rag.filters import Filter
from rag.lists.glossary import definitions
from rag.lists.request import read_request
from rag.question import understand
from tests.doubles import ToyEmbedder

RANKER = SimpleNamespace(rank=lambda _question, passages: [-11.0] * len(passages), load=lambda *jobs: None)
NAMED = {
    "long": (
        "Tidal wave networks",
        "Coasts flood. We propose deeper tidal wave networks (TWNs) for harbours.",
    ),
    "again": ("Small tidal wave networks", "We shrink the tidal wave network (TWN) to fit on a buoy."),
    "short": ("Pruning TWNs", "Buoys have little power. We prune TWNs by half."),
    "other": ("TWN for schools", "We map the town wireless node (TWN) of each school."),
    "passing": (
        "Baking bread",
        "Ovens vary, as do owls. We bake rye loaves slowly. Crusts come out thicker.",
    ),
    "both": ("Owls and glaciers", "We follow owls across glaciers."),
    "ice": ("Melting glaciers", "We measure how glaciers melt."),
}


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    rows = [{"id": key, "title": title, "abstract": text} for key, (title, text) in NAMED.items()]
    for n in range(101):
        abstract = f"Forests are dark. We count owls at site {n}."
        venue, year = ("ICLR", 2025) if n < 60 else ("ICML", 2024)
        rows.append({"title": f"Owls of site {n}", "abstract": abstract, "venue": venue, "year": year})
    rows += [{"title": f"Soil plot {n}", "abstract": f"We weigh clay from plot {n}."} for n in range(142)]
    folder = tmp_path_factory.mktemp("lists")
    (folder / "papers.jsonl").write_text("\n".join(map(json.dumps, rows)))
    with Library(folder / "library", ToyEmbedder()) as library:
        library.add([folder / "papers.jsonl"])
        yield library


@pytest.fixture
def ask(library):
    return lambda text, within=None: Engine(library, None, RANKER).ask(text, within=within)


def titles(*keys):
    return {NAMED[key][0] for key in keys}


def test_a_count_comes_from_the_whole_library_not_the_top_hits(ask):
    answer = ask("How many papers study owls?")
    assert len(set(answer.papers)) == 102
    assert answer.lead == (
        "102 of 250 papers are about “owls”: 60 in ICLR 2025, 41 in ICML 2024, 1 elsewhere or unknown. "
        "1 more mentions it in passing."
    )


def test_each_member_is_quoted_with_the_sentence_that_shows_why(ask):
    answer = ask("Which papers are about owls?")
    for paper, claim in zip(answer.papers, answer.claims, strict=True):
        (span,) = claim.citations
        assert (span.paper, paper.abstract[span.start : span.end]) == (paper.id, claim.text)
        assert "owls" in claim.text


def test_a_passing_mention_is_set_apart_unless_mentions_are_asked_for(ask):
    answer = ask("Which papers are about owls?")
    (mention,) = answer.mentions
    assert mention.text == "Ovens vary, as do owls."
    assert mention.paper not in answer.papers
    assert answer.to_json()["mentions"][0]["paper"]["title"] == "Baking bread"
    assert mention.paper in ask("Which papers mention owls?").papers


@pytest.mark.parametrize("subject", ["tidal wave networks", "TWNs", "twn"])
def test_an_acronym_and_its_long_form_find_each_other_but_not_a_namesake(ask, subject):
    assert {p.title for p in ask(f"Which papers use {subject}?").papers} == titles("long", "again", "short")


def test_a_broad_word_in_a_long_request_only_qualifies_it(ask):
    answer = ask("papers on melting glaciers, ice or owls")
    assert len(answer.papers) < 5
    assert "“owls” counts only where" in answer.notes[-1]


def test_subjects_combine(ask):
    assert {p.title for p in ask("papers on owls and glaciers").papers} == titles("both")
    assert {p.title for p in ask("papers on glaciers but not owls").papers} == titles("ice")
    assert len(ask("papers on glaciers or owls").papers) == 103


def test_a_filter_changes_the_count_and_its_denominator(ask):
    assert ask("Which ICML papers study owls?").lead.startswith("41 of 41 papers (ICML) are")
    assert len(ask("Which papers study owls?", Filter(years=(2025, None))).papers) == 60
    assert len(ask("Which ICML papers study owls?", Filter(venues=("ICLR",))).papers) == 41
    assert len(ask("How many ICLR papers are there?").papers) == 60


@pytest.mark.parametrize(
    "question",
    ["Which papers study volcanoes?", "papers on wireless volcanoes", "Which 1999 papers study owls?"],
)
def test_what_the_library_lacks_is_no_match(ask, question):
    answer = ask(question)
    assert (answer.status, answer.papers) == ("no_match", ())


@pytest.mark.parametrize(
    ("question", "subjects"),
    [
        ("Which papers propose, analyse or build on owls?", ("owls",)),
        ("how many papers study owls, and which are they?", ("owls",)),
        ("barn owl papers, name them", ("barn owl",)),
        ("I am writing about glaciers. Which papers measure them?", ("glaciers",)),
        ("Hello, can you list papers that make use of clay?", ("clay",)),
        ("Are there papers that count, follow or otherwise model owls?", ("owls",)),
        ("I'm building a buoy. Which papers should I read?", ("buoy",)),
        ("Which papers propose a method for pruning?", ("pruning",)),
        ("papers on baking with rye or clay", ("baking with rye", "baking with clay")),
        ("list all the owl papers", ("owl",)),
        ("Which papers propose a variant of pruning or apply it to a new problem?", ("pruning",)),
        (
            "What work is there on tidal or radio wave networks?",
            ("tidal wave networks", "radio wave networks"),
        ),
        ("papers on pruning or clay weighing", ("pruning", "clay weighing")),
        ("How many papers are there in the library?", ()),
    ],
)
def test_the_subject_is_what_is_left_without_the_asking(library, question, subjects):
    assert understand(question).kind == "list"
    assert read_request(understand(question).topic, library).subjects == subjects


def test_a_question_about_one_paper_s_sources_is_no_list():
    assert understand("How many papers did the survey read?").kind == "answer"


def test_only_brackets_that_abbreviate_are_definitions():
    text = (
        "We use Tidal Flow Networks (TFlowNets), a large buoy (NASA) and a sea-level model (SLM; see below)."
    )
    assert list(definitions(text)) == [("TFlowNet", "tidal flow networks"), ("SLM", "sea level model")]
