import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from index_store.errors import CitewellError
from index_store.library import Library
from index_store.locations import data_folder, default_library
from index_store.sample import open_sample
from tests.doubles import ToyEmbedder
from tests.index_store.studies import BEES, FISH, NAPS, nearest, studies


@pytest.fixture
def ids(library, jsonl):
    library.add([jsonl({**NAPS, "id": "n1"}, FISH, BEES)])
    return [paper.id for paper in library.papers()]


def test_papers_come_back_as_given(library, ids):
    naps, _, bees = library.papers()
    assert (naps.title, naps.label, naps.year) == (NAPS["title"], NAPS["title"], 2021)
    assert (naps.abstract, len(naps.authors)) == (NAPS["abstract"], 2)
    assert (bees.authors, bees.year, bees.venue, bees.url, bees.doi) == ((), None, None, None, None)
    assert library.get([ids[2], "unknown", "\udcff", ids[0]]) == [bees, naps]
    assert library.keys() == {"n1": naps.id}


def test_the_original_text_is_kept(library, jsonl):
    library.add([jsonl(r"Errors fell by 1\%.")])
    (paper,) = library.papers()
    assert (paper.abstract, library.original(paper.id)) == ("Errors fell by 1%.", r"Errors fell by 1\%.")
    with pytest.raises(CitewellError, match="No paper has the id"):
        library.original("unknown")


def test_adding_again_changes_and_embeds_nothing(library, embedder, jsonl):
    path = jsonl(NAPS, FISH)
    library.add([path])
    revision = library.revision()
    assert library.add([path]).to_json() == {"added": 0, "updated": 0, "unchanged": 2, "skipped": []}
    assert (library.revision(), len(embedder.embedded)) == (revision, 2)


def test_an_unreadable_file_fails_alone_and_is_reported_among_others(library, jsonl, tmp_path):
    missing = tmp_path / "missing.txt"
    with pytest.raises(CitewellError, match=r"missing\.txt"):
        library.add([missing])
    report = library.add([missing, jsonl(NAPS)]).to_json()
    assert report["added"] == 1
    assert [sorted(entry) for entry in report["skipped"]] == [["file", "reason", "where"]]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_file_name_that_is_not_utf8(library, jsonl):
    path = jsonl(NAPS, name=os.fsdecode(b"caf\xe9.jsonl"))
    assert library.add([path]).added == 1
    assert library.remove_source(path) == 1


def test_keywords_match_any_term_in_any_inflection(library, ids):
    assert set(library.keywords.scores(["napping", "osteoblast"], 5)) == set(ids[:2])
    assert list(library.keywords.scores(["napping", "osteoblast"], 5, among={ids[1]})) == [ids[1]]
    assert library.keywords.scores(["naps"], 5, among=[]) == library.keywords.scores([], 5) == {}
    assert library.keywords.containing("amputated fins") == {ids[1]}
    assert library.keywords.containing("fin amputated") == set()


def test_a_word_counts_more_in_the_title(library, jsonl):
    in_abstract = {"title": "Moles dig", "abstract": "Voles sleep."}
    library.add([jsonl(in_abstract, {"title": "Voles dig", "abstract": "Moles sleep."}, *studies(5))])
    assert [p.title for p in library.get(library.keywords.scores(["voles"], 5))] == ["Voles dig", "Moles dig"]


def test_plain_spelling_finds_typographic_forms(library, jsonl):
    library.add([jsonl("X²GNN classiﬁes Erdős graphs with Solver™.")])
    assert all(
        library.keywords.containing(word) for word in ["X2GNN", "X²GNN", "classifies", "Erdos", "solver"]
    )


@pytest.mark.parametrize("term", ['"', 'x" OR "naps', "title:naps", "na*", "NOT", "", "?", "x\0y", "\udcff"])
def test_a_term_is_never_query_syntax(library, ids, term):
    assert library.keywords.scores([term], 5) == {}
    assert list(library.keywords.scores([term, "zebrafish"], 5)) == [ids[1]]


def test_chroma_and_exact_search_agree_on_each_papers_best_chunk(tmp_path, jsonl):
    with Library(tmp_path / "small", ToyEmbedder(max_tokens=36)) as library:
        library.add([jsonl(NAPS, FISH, BEES, *studies(30))])
        embedder, ids = library.embedder, [paper.id for paper in library.papers()]
        query = embedder.embed_query("recall on the following morning, slow-wave sleep")
        found = library.vector_scores(query, 100)
        assert found == pytest.approx(library.similarities(query, ids), abs=1e-5)
        assert list(found.values()) == sorted(found.values(), reverse=True)
        assert len(embedder.embedded) > len(ids)
        assert found[ids[0]] == pytest.approx(max(embedder.embed(embedder.embedded[:]) @ query), abs=1e-5)
        assert set(library.vector_scores(query, 5, among=ids[1:3])) == set(ids[1:3])


def test_an_empty_library_finds_nothing(library, embedder):
    query = embedder.embed_query("naps")
    assert library.vector_scores(query, 3) == library.similarities(query, ["x"]) == {}
    assert (library.count(), library.pending(), library.papers()) == (0, 0, [])


def test_keywords_find_papers_before_their_vectors_exist(library, jsonl):
    seen = []

    def look(what, done, total):
        if what == "Embedding":
            seen.append((done, total, library.pending(), len(library.keywords.containing("zebrafish"))))

    library.add([jsonl(NAPS, FISH)], look)
    assert seen == [(0, 2, 2, 1), (2, 2, 0, 1)]


def test_a_removed_paper_is_found_no_more(library, ids):
    assert nearest(library, "zebrafish fin") == [FISH["title"]]
    assert library.remove([ids[1], ids[1], "unknown"]) == 1
    assert FISH["title"] not in nearest(library, "zebrafish fin", 3)
    assert library.keywords.containing("zebrafish") == set()
    assert library.remove(ids) == 2
    assert nearest(library, "zebrafish fin") == []


def test_threads_search_while_one_adds(library, ids, jsonl):
    with ThreadPoolExecutor(4) as pool:
        adding = pool.submit(library.add, [jsonl(*studies(200))])
        found = list(pool.map(lambda _: nearest(library, FISH["abstract"]), range(30)))
    assert adding.result().added == 200
    assert found == [[FISH["title"]]] * 30


def test_listing_papers_loads_no_heavy_library(library, ids, pytestconfig):
    code = (
        "import sys; from index_store.library import Library; print(len(Library(sys.argv[1]).papers()), "
        "*{'torch', 'chromadb', 'sentence_transformers', 'huggingface_hub'} & set(sys.modules))"
    )
    output = subprocess.check_output([sys.executable, "-c", code, library.folder], cwd=pytestconfig.rootpath)
    assert output.split() == [b"3"]


def test_the_environment_moves_the_folders(home, tmp_path, monkeypatch):
    assert (data_folder(), default_library()) == (home, home / "library")
    monkeypatch.setenv("CITEWELL_LIBRARY", str(tmp_path))
    assert (data_folder(), default_library()) == (home, tmp_path)


def test_the_sample_is_built_once_and_kept_apart(embedder, jsonl):
    with open_sample(embedder) as sample:
        assert (sample.is_sample, sample.count(), sample.pending()) == (True, 57, 0)
        for change in (lambda: sample.add([jsonl(NAPS)]), lambda: sample.remove([sample.papers()[0].id])):
            with pytest.raises(CitewellError, match="sample cannot be changed"):
                change()
    again = ToyEmbedder()
    with open_sample(again) as sample, Library(default_library()) as own:
        assert (sample.count(), again.embedded, own.count(), own.is_sample) == (57, [], 0, False)
