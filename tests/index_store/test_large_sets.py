"""The short cuts of a large library, with their thresholds lowered to fit a small one."""

import pytest

from index_store import keywords, nearest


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
    assert library.keyword_candidates(terms, 2, among) == set(library.keyword_scores(terms, 2, among))
