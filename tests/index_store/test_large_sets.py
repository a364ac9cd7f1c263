"""The short cuts of a large library, with their thresholds lowered to fit a small one."""

import pytest

from index_store import keywords, nearest
from index_store.library import Library


@pytest.mark.parametrize("step", [1, 2, 9])
def test_vector_search_within_a_large_set_gives_the_exact_scores(conference, monkeypatch, step):
    library = conference.library
    among = [paper.id for paper in library.papers()[::step]]
    vector = library.embedder.embed_query("We count owls")
    monkeypatch.setattr(nearest, "_COMPARED_ONE_BY_ONE", 0)
    found = library.vector_scores(vector, 3, among)
    assert set(found) <= set(among)
    assert list(found.values()) == pytest.approx(
        list(library.similarities(vector, among).values())[:3], abs=1e-5
    )


@pytest.mark.parametrize("step", [None, 1, 5])
@pytest.mark.parametrize("terms", [["floods", "clay"], ["owls", "clay"], ["unknown", "clay"]])
def test_candidates_hold_the_best_papers_by_keywords(conference, monkeypatch, step, terms):
    library = conference.library
    among = step and {paper.id for paper in library.papers()[::step]}
    monkeypatch.setattr(keywords, "_MATCHES_SCORED", 5)
    monkeypatch.setattr(keywords, "_SMALL_SET", 5)
    exact = {
        paper: score for paper, score in library.keywords.scores(terms, 2, among).items() if score > 1e-4
    }
    found = library.keywords.best(terms, 2, among)
    assert {paper: found[paper] for paper in exact} == pytest.approx(exact, abs=1e-4)
    assert found


@pytest.mark.parametrize("scored", [0, 1000])
def test_papers_beyond_the_best_are_scored_on_request(conference, monkeypatch, scored):
    library = conference.library
    among = {paper.id for paper in library.papers()}
    monkeypatch.setattr(keywords, "_SMALL_SET", scored)
    first, *_, last = library.keywords.scores(["owls"], 100).items()
    assert library.keywords.best(["owls"], 1, among, also={last[0]}) == dict([first, last])


def test_when_every_word_is_common_the_papers_with_most_of_them_are_found(library, jsonl, monkeypatch):
    texts = ["owls owls owls"] * 4 + ["mice"] * 6 + ["owls and some mice"] + ["rain"] * 20
    library.add([jsonl(*({"title": f"Study {n}", "abstract": text} for n, text in enumerate(texts)))])
    monkeypatch.setattr(keywords, "_MATCHES_SCORED", 2)
    assert [paper.abstract for paper in library.get(library.keywords.best(["mice", "owls"], 1))] == [
        texts[10]
    ]


def test_a_set_far_from_the_query_is_still_searched_to_its_end(library, jsonl, monkeypatch):
    texts = [f"owls hunt {n}" for n in range(40)] + [f"rain falls {n}" for n in range(40)]
    library.add([jsonl(*texts)])
    far = library.keywords.containing("rain")
    monkeypatch.setattr(nearest, "_COMPARED_ONE_BY_ONE", 0)
    monkeypatch.setattr(nearest.Nearest, "exact", None)
    found = library.vector_scores(library.embedder.embed_query("owls hunt"), 3, far)
    assert len(found) == 3
    assert set(found) <= far


def test_counts_that_are_kept_follow_another_process(library, jsonl, embedder):
    library.add([jsonl("Owls hunt mice.")])
    assert (library.keywords.frequency("owl"), library.pending()) == (1, 0)
    with Library(library.folder, embedder) as other:
        other.store([jsonl("OWLS is a model of sleep.")])
    assert (library.keywords.frequency("owl"), library.pending()) == (2, 1)
    assert [paper.abstract for paper in library.get(library.keywords.spelling("OWLS"))] == [
        "OWLS is a model of sleep."
    ]
