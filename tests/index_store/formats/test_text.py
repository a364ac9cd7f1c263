import textwrap

import pytest

from tests.index_store.formats.samples import read

ONE = (
    "Short naps are a well-known aid to memory, but long-term, high-quality evidence is scarce. We asked 120 "
    "students to learn word lists, with pre- and post-nap tests. Title: words, such as # of trials, were "
    "among them. Recall rose by 71% in the state-of-the-art group, and it stayed there for a week."
)
TWO = (
    "Honey Bees Are Said To Count, although nobody has shown how far they get without a reward. We trained "
    "forty of them to fly past landmarks, and moved the feeder each day. They counted to four, and no "
    "further, whatever the colour, the size or the spacing of the landmarks that we set up along the way."
)
A, B = "Naps and recall", "Can bees count?"


def pairs(records):
    return [(record.title, record.abstract) for record in records]


@pytest.mark.parametrize("width", [40, 50, 72, 80, 100, 1000])
@pytest.mark.parametrize("titles", [(None, None), (A, B), (A, None)])
def test_wrapping_changes_nothing(load, width, titles):
    parts = [
        f"{title}\n" * bool(title) + textwrap.fill(text, width)
        for title, text in zip(titles, (ONE, TWO), strict=True)
    ]
    records, skipped = load("CONF 2025 Papers\n\n" + "\n\n".join(parts))
    assert pairs(records) == [(titles[0], ONE), (titles[1], TWO)]
    assert ({(record.venue, record.year) for record in records}, skipped) == ({("CONF", 2025)}, [])


@pytest.mark.parametrize(
    "text",
    [
        f"{A}\n\n{ONE}\n\n{B}\n\n{TWO}",
        f"{A}\n{ONE}\n{B}\n{TWO}",
        f"1. {A}\n{ONE}\n\n2. {B}\n{TWO}",
        f"# Things to look at\n## {A}\n{ONE}\n## {B}\n{TWO}",
        f"# {A}\n\n## Abstract\n\n{ONE}\n\n---\n\n# {B}\n\n## Abstract\n\n{TWO}",
        f"{A}\n=====\n{ONE}\n\n{B}\n-----\n{TWO}",
        f"**{A}**\n\n> {ONE}\n\n**{B}**\n\n> {TWO}",
        f"{A}\nAnn Author, Bo Writer\nAbstract\n{ONE}\n\n{B}\nby Cy Editor\n\nAbstract: {TWO}",
        f'---\ntitle: "{A}"\n---\n# {A}\n{ONE}\n\n### [{B}](https://example.org)\n{TWO}',
        f"Title: {A}\n{ONE}\nKeywords: naps\n\nTitle: {B}\n{TWO}",
    ],
)
def test_ways_to_give_titles(load, text):
    records, skipped = load(text)
    assert (pairs(records), skipped) == ([(A, ONE), (B, TWO)], [])


@pytest.mark.parametrize(
    "text",
    [
        f"{ONE}\n{TWO}\n",
        f"- {ONE}\n- {TWO}\n",
        f"{ONE}\n---\n{TWO}",
        f"My reading list\n\n{ONE}\n \n\n{TWO}",
        f"Sleep and insects\n\n{ONE}\n\n{TWO}",
        f"Abstract\n{ONE}\n\nAbstract\n{TWO}",
        f"Abstract 1\n{ONE}\n\nAbstract 2\n{TWO}",
    ],
)
def test_ways_to_list_untitled_abstracts(load, text):
    assert pairs(load(text)[0]) == [(None, ONE), (None, TWO)]


def test_an_abstract_that_ends_in_a_colon_stays_apart(load):
    assert pairs(load(f"{ONE} The code is at:\n\n{TWO}")[0]) == [
        (None, f"{ONE} The code is at:"),
        (None, TWO),
    ]


def test_each_heading_gives_its_own_venue(load):
    records, _ = load(f"ICML 2024 Papers\n{ONE}\n\n# NeurIPS 2023\n\n{TWO}")
    assert [(r.title, r.venue, r.year) for r in records] == [(None, "ICML", 2024), (None, "NeurIPS", 2023)]


def test_sections_and_paragraphs_stay_one_abstract(load):
    records, _ = load(f"Background: {ONE}\n\nResults: It worked.\n\n## {B}\n\n{TWO}\n\nThe code is public.")
    assert pairs(records) == [
        (None, f"Background: {ONE} Results: It worked."),
        (B, f"{TWO} The code is public."),
    ]


@pytest.mark.parametrize(
    "texts", [["Naps help."], ["Naps help"], ["Naps help.", "Bees count"], ["A, b.", "C, d."]]
)
def test_an_abstract_may_be_short(load, texts):
    assert pairs(load("\n\n".join(texts))[0]) == [(None, text) for text in texts]


def test_words_split_by_a_typesetter_are_mended(load):
    (record,), _ = load(
        "Networks are useful, and we like net-\nworks, so we study their general-\nization at length."
    )
    assert (
        record.abstract
        == "Networks are useful, and we like networks, so we study their generalization at length."
    )


def test_the_conference_files(shared_data):
    records, skipped = read(shared_data / "abstracts")
    assert (len(records), skipped) == (57, [])
    assert {(r.title, r.venue, r.year) for r in records} == {(None, "ICLR", 2025), (None, "ICML", 2025)}
