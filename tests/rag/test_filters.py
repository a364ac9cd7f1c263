import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from index_store.library import Library
from rag.filters import Filter
from rag.stated_filters import parse_filter
from tests.doubles import ToyEmbedder

RECORDS = {
    "owls": ("We count owls, trained by Adam.", ["Ann Writér", "Bo Adam"], "ICLR", 2025),
    "tides": ("We forecast tides.", ["Author, A.", "Cy Tuning"], "ICML 2024 Workshop", 2024),
    "naps": ("We time naps.", ["Di Author"], "Machine Learning", 2021),
    "bare": ("We know nothing of this one.", [], None, None),
}


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    folder = tmp_path_factory.mktemp("filters")
    fields = ("abstract", "authors", "venue", "year")
    rows = [{"id": key, **dict(zip(fields, row, strict=True))} for key, row in RECORDS.items()]
    (folder / "papers.jsonl").write_text("\n".join(map(json.dumps, rows)))
    with Library(folder / "library", ToyEmbedder()) as library:
        library.add([folder / "papers.jsonl"])
        yield library


def keys(within, library):
    return {key for key, paper in library.keys().items() if paper in within.ids(library)}


@pytest.mark.parametrize(
    ("text", "described", "rest"),
    [
        ("only ICLR", "ICLR", ""),
        ("What helps owls? iclr only", "ICLR", "What helps owls?"),
        ("Which ICML 2024 papers use tides?", "ICML, 2024", "Which papers use tides?"),
        ("list the owl papers at ICLR or ICML", "ICLR or ICML", "list the owl papers"),
        ("papers published in machine learning on naps", "Machine Learning", "papers on naps"),
        ("What is new on owls since 2024?", "since 2024", "What is new on owls?"),
        ("Which papers before 2024 study owls?", "up to 2023", "Which papers study owls?"),
        ("owls, between 2020 and 2022", "2020 to 2022", "owls"),
        ("Which 2018 papers study owls?", "2018", "Which papers study owls?"),
        ("What was found on owls by Writer et al.?", "by Writer", "What was found on owls?"),
        ("papers by Adam or A. Author on owls", "by Adam or A. Author", "papers on owls"),
        ("ICLR papers by ann writer since 2024", "ICLR, since 2024, by ann writer", "papers"),
    ],
)
def test_a_stated_filter_is_taken_out_of_the_question(library, text, described, rest):
    within, remaining = parse_filter(text, library)
    assert (within.describe(), remaining) == (described, rest)


@pytest.mark.parametrize(
    "text",
    [
        "Who won the 2018 world cup?",
        "Who won the world cup in 2018?",
        "How have tides changed since 1900?",
        "What is learnt from 2024 samples?",
        "Does it work with only 2000 examples?",
        "What is lost by fine-tuning?",
        "What is lost by tuning?",
        "Which networks are trained by Adam?",
        "Which papers study bias in machine learning?",
        "Which papers analyse ICLR reviews?",
        "papers by Nobody at NeurIPS",
    ],
)
def test_a_subject_is_no_filter(library, text):
    assert parse_filter(text, library) == (Filter(), text)


@pytest.mark.parametrize(
    ("within", "expected"),
    [
        (Filter(), set(RECORDS)),
        (Filter(venues=("icml", "ICLR")), {"owls", "tides"}),
        (Filter(years=(None, 2024)), {"tides", "naps"}),
        (Filter(authors=("Author",)), {"tides", "naps"}),
        (Filter(authors=("Di Author",)), {"naps"}),
        (Filter(authors=("Author",), years=(2022, None)), {"tides"}),
    ],
)
def test_a_paper_must_meet_every_field(library, within, expected):
    assert keys(within, library) == expected
    assert bool(within) == (expected != set(RECORDS))


def test_chosen_papers_can_be_narrowed_by_a_later_filter(library):
    chosen = Filter(papers=(library.keys()["owls"], library.keys()["naps"], "gone"))
    assert keys(chosen, library) == {"owls", "naps"}
    assert keys(chosen.updated(Filter(venues=("ICLR",))), library) == {"owls"}


def test_a_change_to_the_library_is_seen(library, jsonl):
    assert not parse_filter("only COLM", library)[0]
    library.add([jsonl({"id": "new", "abstract": "We add a paper.", "venue": "COLM"})])
    assert keys(parse_filter("only COLM", library)[0], library) == {"new"}
    library.remove([library.keys()["new"]])
    assert not parse_filter("only COLM", library)[0]


@given(
    st.lists(st.sampled_from(["by", "papers", "ICLR", "2024", "since", "Adam", "or"]) | st.text(max_size=4))
)
def test_parsing_never_adds_to_the_question(library, tokens):
    text = " ".join(tokens)
    within, rest = parse_filter(text, library)
    assert len(rest) < len(text) if within else rest == text
