import math
from itertools import combinations

import pytest

import rag.topics
from index_store.library import Library
from rag.topics import HEIGHT, WIDTH, topics


def test_each_paper_is_in_one_labelled_circle_and_none_overlap(conference):
    library = conference.library
    found = topics(library)
    assert sorted(id for topic in found for id in topic.papers) == sorted(p.id for p in library.papers())
    assert {"owls", "clay"} <= {term for topic in found for term in topic.terms}
    for one, other in combinations(found, 2):
        assert math.dist((one.x, one.y), (other.x, other.y)) >= one.radius + other.radius - 0.5
    assert all(0 <= x <= WIDTH and 0 <= y <= HEIGHT for topic in found for x, y in topic.dots)


def test_the_map_is_kept_until_the_library_changes(conference, embedder, monkeypatch):
    library = conference.library
    first = topics(library)
    library.chats().append("chat", "Saving a chat changes no paper", {})
    with monkeypatch.context() as patch, Library(library.folder, embedder) as again:
        patch.setattr(rag.topics, "_compute", lambda _: pytest.fail("It was worked out again"))
        assert topics(again) == first
    library.remove(first[0].papers)
    assert not set(first[0].papers) & {id for topic in topics(library) for id in topic.papers}


@pytest.mark.parametrize("abstracts", [[], ["Owls hunt."], ["1 2", "3 4", "5 6", "7 8", "9 10"]])
def test_a_tiny_library_has_a_map(library, jsonl, abstracts):
    if abstracts:
        library.add([jsonl(*abstracts)])
    assert sum(len(topic.papers) for topic in topics(library)) == len(abstracts)
