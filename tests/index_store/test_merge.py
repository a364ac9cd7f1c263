from itertools import permutations

import pytest

from index_store import merge
from index_store.chroma import ChromaIndex
from index_store.library import Library
from tests.index_store.studies import BEES, FISH, NAPS, studies

TEXT = NAPS["abstract"]
TOUCHED_UP = TEXT.replace("is thought to", "is believed to")
OTHER_RESULT = TEXT.replace("71%", "93%")
REWRITTEN = "Dozing after study helps people remember vocabulary the next day."
BARE = {"abstract": TEXT}
DOI, OTHER_DOI = {"doi": "10.1000/one"}, {"doi": "10.1000/two"}
SUMMARY = {"title": "Summary", "year": 2020}

ONE_PAPER = {
    "DOI": ({**NAPS, **DOI}, {"abstract": REWRITTEN, **DOI}),
    "DOI, title translated": ({**NAPS, **DOI}, {**NAPS, **DOI, "title": "Nickerchen und Gedächtnis"}),
    "arXiv id": (
        {**NAPS, "url": "https://arxiv.org/abs/2101.00001v1"},
        {"abstract": REWRITTEN, "doi": "10.48550/arXiv.2101.00001"},
    ),
    "case and punctuation": (BARE, {"abstract": TEXT.upper().replace("-", " ")}),
    "near-identical abstract": (BARE, {**NAPS, "abstract": TOUCHED_UP}),
    "copyright line": (NAPS, {"abstract": TEXT + " © 2021 The Publisher."}),
    "title and author": (NAPS, {"title": NAPS["title"], "authors": ["A. Author"], "abstract": REWRITTEN}),
    "title and year": (NAPS, {"title": NAPS["title"].upper() + ".", "year": 2021, "abstract": REWRITTEN}),
    "preprint": ({**NAPS, **DOI}, {**NAPS, **OTHER_DOI, "year": 2022, "abstract": TOUCHED_UP}),
    "new title": (NAPS, {**NAPS, "title": "Napping helps"}),
}
TWO_PAPERS = {
    "title alone": (NAPS, {"title": NAPS["title"], "abstract": FISH["abstract"]}),
    "section name": ({**SUMMARY, **BARE}, {**SUMMARY, "abstract": FISH["abstract"]}),
    "a column": (
        {**NAPS, "title": "Editorial"},
        {**NAPS, "title": "Editorial", "abstract": FISH["abstract"]},
    ),
    "other authors": (NAPS, {**FISH, "title": NAPS["title"], "year": 2021}),
    "other DOI": ({**NAPS, **DOI}, {**NAPS, **OTHER_DOI, "abstract": REWRITTEN}),
    "a meeting's DOI": ({**NAPS, **DOI}, {**FISH, **DOI}),
    "yearly report": (NAPS, {**NAPS, "year": 2024, "abstract": OTHER_RESULT}),
    "template": (BARE, {"abstract": OTHER_RESULT}),
    "template, titled": (NAPS, {**NAPS, "title": "Long naps and recall", "abstract": OTHER_RESULT}),
    "template, other subject": (BARE, {"abstract": TEXT.replace("students", "pensioners")}),
    "stock phrase": ({**NAPS, "abstract": "Not available."}, {**BEES, "abstract": "Not available."}),
    "reused key": ({**NAPS, "id": "1"}, {**FISH, "id": "1"}),
}


@pytest.fixture(autouse=True)
def without_chroma(monkeypatch):
    """Merging happens in SQLite alone, and these tests make hundreds of imports."""
    monkeypatch.setattr(ChromaIndex, "sync", lambda *_: None)


def counts(report):
    return report.added, report.updated, report.unchanged


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("case", ONE_PAPER)
def test_one_paper_gets_one_entry_and_keeps_its_id(library, jsonl, case, order):
    first, second = (jsonl(record) for record in ONE_PAPER[case][::order])
    library.add([first])
    (before,) = library.papers()
    assert library.add([second]).added == 0
    merged = library.papers()
    assert [paper.id for paper in merged] == [before.id]
    assert counts(library.add([first, second, first])) == (0, 0, 3)
    assert library.papers() == merged


@pytest.mark.parametrize("case", TWO_PAPERS)
def test_different_papers_stay_apart(library, jsonl, case):
    assert library.add([jsonl(record) for record in TWO_PAPERS[case]]).added == 2


@pytest.mark.parametrize("case", TWO_PAPERS)
def test_different_papers_in_one_file_stay_apart(library, jsonl, case):
    assert library.add([jsonl(*TWO_PAPERS[case])]).added == 2


def test_a_duplicate_within_a_file_counts_as_a_record(library, jsonl):
    assert counts(library.add([jsonl(NAPS, NAPS, {**NAPS, "venue": "Sleep"})])) == (1, 1, 1)


def test_every_order_of_files_fills_the_same_gaps(tmp_path, embedder, jsonl):
    files = [jsonl({"abstract": f"Abstract: {TEXT}", "venue": "Sleep"}), jsonl(NAPS), jsonl({**BARE, **DOI})]
    for number, order in enumerate(permutations(files)):
        with Library(tmp_path / str(number), embedder) as library:
            library.add(order)
            (paper,) = library.papers()
            assert (paper.title, paper.abstract) == (NAPS["title"], TEXT)
            assert (paper.venue, paper.doi) == ("Sleep", DOI["doi"])


def test_a_cut_off_abstract_does_not_replace_the_whole(library, jsonl):
    library.add([jsonl(NAPS), jsonl({**NAPS, "abstract": TEXT[:80] + "…"})])
    assert [paper.abstract for paper in library.papers()] == [TEXT]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (BARE, {"abstract": OTHER_RESULT}),
        ({"abstract": "Naps improved recall by 71%."}, {"abstract": "Naps improved recall by 93%."}),
        ({**NAPS, "id": "n", "title": "Naps"}, {"id": "n", "title": "Naps", "abstract": REWRITTEN}),
        ({**NAPS, **DOI}, {**NAPS, **OTHER_DOI}),
        (NAPS, {**NAPS, "title": "Napping helps", "authors": ["Other, C."]}),
        (NAPS, {**NAPS, "year": None}),
    ],
)
def test_an_edited_record_replaces_the_old_one(library, jsonl, old, new):
    library.add([jsonl(old, FISH, name="mine.jsonl")])
    before = library.papers()
    assert counts(library.add([jsonl(new, FISH, name="mine.jsonl")])) == (0, 1, 1)
    paper = library.papers()[0]
    assert (paper.id, paper.abstract) == (before[0].id, new["abstract"])
    assert (paper.title, paper.year) == (new.get("title"), new.get("year"))
    library.add([jsonl(old, FISH, name="mine.jsonl")])
    assert library.papers() == before


def test_searches_follow_an_edit(library, embedder, jsonl):
    library.add([jsonl(NAPS, name="mine.jsonl")])
    library.add([jsonl({**NAPS, "abstract": REWRITTEN}, name="mine.jsonl")])
    (paper,) = library.papers()
    assert (library.keywords.containing("interference"), library.keywords.containing("dozing")) == (
        set(),
        {paper.id},
    )
    query = embedder.embed_query(f"{paper.title} {REWRITTEN}")
    assert library.similarities(query, [paper.id]) == {paper.id: pytest.approx(1)}


def test_a_copy_of_an_older_export_does_not_undo_an_edit(library, jsonl):
    library.add([jsonl({**NAPS, **DOI}), jsonl({**NAPS, **DOI, "abstract": OTHER_RESULT})])
    assert counts(library.add([jsonl({**NAPS, **DOI})])) == (0, 0, 1)
    assert [paper.abstract for paper in library.papers()] == [OTHER_RESULT]


def test_another_export_under_the_same_name_loses_nothing(library, jsonl):
    library.add([jsonl({**NAPS, "id": "1"}, name="export.jsonl")])
    library.add([jsonl({**FISH, "id": "1"}, name="export.jsonl")])
    assert [paper.title for paper in library.papers()] == [NAPS["title"], FISH["title"]]


def test_removing_a_source_leaves_what_other_files_hold(library, embedder, jsonl):
    bare, titled = jsonl(BARE, name="ab/bare.jsonl"), jsonl(NAPS, FISH, name="a/titled.jsonl")
    library.add([bare])
    before = library.papers()
    library.add([titled])
    titled.unlink()
    embedder.embedded.clear()
    assert library.remove_source(titled.parent) == 1
    assert (library.papers(), library.pending(), embedder.embedded) == (before, 0, [])
    assert (library.remove_source(titled), library.remove_source(bare)) == (0, 1)


def test_removing_a_source_does_not_take_up_an_abandoned_import(library, embedder, jsonl):
    def abandon(what, done, total):
        if what == "Embedding":
            raise KeyboardInterrupt

    titled = jsonl(NAPS)
    library.add([jsonl(BARE), titled])
    with pytest.raises(KeyboardInterrupt):
        library.add([jsonl(FISH, BEES)], abandon)
    library.remove_source(titled)
    assert library.pending() == 2
    library.reindex(embedder)
    assert library.pending() == 0


def test_a_removed_paper_returns_under_its_id_without_embedding(library, embedder, jsonl):
    path = jsonl(NAPS)
    library.add([path])
    before = library.papers()
    library.remove([before[0].id])
    assert counts(library.add([path])) == (1, 0, 0)
    assert (library.papers(), len(embedder.embedded)) == (before, 1)


def test_records_of_one_template_are_not_all_compared_with_each_other(library, jsonl, monkeypatch):
    compared = []
    same_paper = merge.same_paper
    monkeypatch.setattr(merge, "same_paper", lambda *a, **k: compared.append(1) or same_paper(*a, **k))
    records = [{"title": "Summary", "abstract": f"{TEXT} This was site {n}."} for n in range(500)]
    assert library.add([jsonl(*records, *studies(100))]).added == 600
    assert len(compared) < 600


def test_the_untitled_abstracts_gain_their_titles(library, shared_data, monkeypatch):
    monkeypatch.setattr("index_store.library.embed_pending", lambda *_: None)  # Halves the time.
    untitled, conferences = shared_data / "abstracts", shared_data / "ml-2025"
    assert counts(library.add([untitled])) == (57, 0, 0)
    ids = [paper.id for paper in library.papers()]
    assert counts(library.add([conferences])) == (6976, 57, 0)
    assert counts(library.add([untitled])) == (0, 0, 57)
    assert library.count() == 7033
    assert [bool(paper.title and paper.authors and paper.url) for paper in library.get(ids)] == [True] * 57
