import json
import math

import pytest

from index_store.errors import CitewellError


@pytest.fixture
def beir(jsonl, tmp_path):
    texts = ["Owls hunt mice.", "Bats hunt moths.", "Bees make honey."]
    jsonl(*({"_id": f"d{n}", "title": "", "text": t} for n, t in enumerate(texts)), name="beir/corpus.jsonl")
    queries = ["honey", "owls hunt", "whales", "unjudged"]
    jsonl(*({"_id": n, "text": text} for n, text in enumerate(queries)), name="beir/queries.jsonl")
    (tmp_path / "beir/qrels").mkdir()
    (tmp_path / "beir/qrels/test.tsv").write_text(
        "query-id\tcorpus-id\tscore\n0\td2\t1\n1\td1\t1\n2\td0\t1\n"
    )
    (tmp_path / "beir/qrels/train.tsv").write_text("0\td2\t1\n")
    return tmp_path / "beir"


def test_retrieval_counts_a_query_that_finds_nothing(evaluate, beir, papers):
    result = evaluate("--beir", beir, "--min", "retrieval.full.nDCG@10=0.5")
    full = result["retrieval"]["full"]
    assert (result["retrieval"]["queries"], result["status"]) == (3, 0)
    assert full["nDCG@10"] == pytest.approx((1 + 1 / math.log2(3) + 0) / 3)
    assert (full["R@10"], full["RR@10"]) == pytest.approx((2 / 3, 1.5 / 3))
    assert result["retrieval"]["vectors"]["nDCG@10"] == 0
    assert papers.count() == 3


def test_a_named_library_must_hold_the_corpus(evaluate, beir, papers):
    with pytest.raises(CitewellError, match="lacks 3 of the 3"):
        evaluate("--beir", beir, "--library", papers.folder)
    papers.add([beir / "corpus.jsonl"])
    result = evaluate("--beir", beir, "--library", papers.folder, "--split", "train")["retrieval"]
    assert (result["queries"], result["other_papers"], result["keywords"]["nDCG@10"]) == (1, 3, 1)


def test_bad_judgments_are_named(evaluate, beir):
    with pytest.raises(CitewellError, match="splits: test, train"):
        evaluate("--beir", beir, "--split", "dev")
    (beir / "qrels/test.tsv").write_text("0\td2\t1\n1 d1\n9\td1\t1\n")
    with pytest.raises(
        CitewellError, match=r"line 2: not a query id.*line 3: queries.jsonl has no query '9'"
    ):
        evaluate("--beir", beir)


def test_checker_and_judge_are_compared_with_labels(evaluate, jsonl, beir, out):
    cases = [
        ("Naps improved recall.", True, "close"),
        ("Dozing aids remembering.", True, "paraphrase"),
        ("Naps improved recall by 93%.", False, "number"),
    ]
    path = jsonl(*({"claim": c, "paper": "Naps and memory", "supported": s, "kind": k} for c, s, k in cases))
    result = evaluate("--claims", path, "--out", out)["claims"]
    checker, judge = result["checker"], result["judge"]
    assert (checker["true_accepted"], checker["false_accepted"], checker["auroc"]) == (0.5, 1, 0.5)
    assert (judge["true_accepted"], judge["false_accepted"], judge["auroc"]) == (0.5, 0, 0.75)
    assert judge["by_kind"]["paraphrase"]["accepted"] == 0
    assert "Accepted: number (false)" in evaluate("--claims", path, "--no-judge", as_json=False)
    evaluate("--beir", beir, "--out", out)
    assert list(json.loads((out / "report.json").read_text())) == ["claims", "retrieval"]


def test_a_cited_scifact_abstract_without_evidence_supports_nothing(evaluate, jsonl, tmp_path):
    corpus = [{"doc_id": n, "title": "Owls", "abstract": ["Owls hunt mice.", "They fly."]} for n in (1, 2)]
    jsonl(*corpus, name="scifact/corpus.jsonl")
    jsonl(
        {
            "id": 1,
            "claim": "Owls hunt.",
            "evidence": {"1": [{"label": "SUPPORT"}]},
            "cited_doc_ids": [1, 2, 2],
        },
        {"id": 2, "claim": "Owls swim.", "evidence": {"2": [{"label": "CONTRADICT"}]}, "cited_doc_ids": [2]},
        name="scifact/claims_dev.jsonl",
    )
    judge = evaluate("--scifact", tmp_path / "scifact")["scifact"]["judge"]
    accepted = {kind: block["accepted"] for kind, block in judge["by_kind"].items()}
    assert (accepted, judge["false_accepted"]) == ({"support": 1, "no-evidence": 1, "contradict": 0}, 0.5)
    assert evaluate("--scifact", tmp_path / "scifact", "--limit", 2)["scifact"]["pairs"] == 2
