import json
from collections import Counter

import pytest

from eval.questions import BUNDLED, Question, of_kinds, read_questions, tie_to_library
from eval.references import PaperFinder
from eval.sampling import sample
from index_store.errors import CitewellError
from index_store.sample import open_sample
from tests.eval.stand_ins import NAPS


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ('{"question": "Why?"', "not valid JSON"),
        ('["Why?"]', "not a JSON object"),
        ('{"question": "\\ud800"}', "not valid JSON"),
        ("{}", "`question`: field required"),
        ('{"question": " "}', "`question`"),
        ('{"question": "Why?", "gold": "Naps"}', "`gold`: input should be a valid list"),
        ('{"question": "Why?", "gold": ["Naps"], "facts": ["71"]}', "`facts`"),
        ('{"question": "Why?", "gold": ["Naps"], "facts": [[]]}', "`facts`"),
        ('{"question": "Why?", "facts": [["71"]]}', "needs at least one `gold`"),
        ('{"question": "Why?", "golds": ["Naps"]}', "did you mean `gold`"),
        ('{"question": "Why?", "kind": "unanswerable", "gold": ["Naps"]}', "cannot have `gold`"),
        ('{"question": "Why?", "id": 1}', "already on line 1"),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, complaint):
    path = tmp_path / "q.jsonl"
    path.write_text(f'\ufeff{{"id": 1, "question": "How?", "note": "mine"}}\r\n\n{line}\n')
    with pytest.raises(CitewellError, match="line 3: ") as error:
        read_questions(path)
    assert complaint in str(error.value)
    assert "\n" not in str(error.value)


@pytest.mark.parametrize(("content", "complaint"), [(b"", "empty"), (b"\xff\xfe", "UTF-8"), (None, "Cannot")])
def test_a_bad_file_is_explained(tmp_path, content, complaint):
    if content is not None:
        (tmp_path / "q").write_bytes(content)
    with pytest.raises(CitewellError, match=complaint):
        read_questions(tmp_path / "q")


def test_every_unknown_paper_is_named(papers, jsonl):
    path = jsonl({**NAPS, "gold": ["Owls"]}, NAPS, {**NAPS, "also_ok": ["Bats"]})
    with pytest.raises(CitewellError, match=r"line 1: .*'Owls'; line 3: .*'Bats'"):
        tie_to_library(read_questions(path), papers, path)


def test_a_paper_is_found_by_title_opening_or_id(library, jsonl):
    raw = r"We bound *regret* by $\mathcal{O}(\sqrt{T} \log T)$ for Gödel bandits."
    library.add([jsonl({"title": "Gödel: Bandits", "abstract": raw}, "We bound regret by other means.")])
    paper, finder = library.papers()[0], PaperFinder(library)
    for reference in ["godel bandits", paper.id, paper.abstract[:28], raw, raw[:28], raw[:40]]:
        assert finder.find(reference) == paper
    with pytest.raises(ValueError, match="fits 2 papers"):
        finder.find("We bound regret by")
    with pytest.raises(ValueError, match="no paper"):
        finder.find("?")


def test_samples_are_seeded_nested_and_hold_every_kind():
    sizes = {"fact": 30, "list": 10, "rare": 1}
    items = [Question(id=f"{k}{i}", kind=k, question="?") for k, n in sizes.items() for i in range(n)]
    assert {item.kind for item in sample(items, 3, 0)} == set(sizes)
    assert Counter(item.kind for item in sample(items, 21, 0)) == {"fact": 15, "list": 5, "rare": 1}
    assert sample(items, 21, 0)[:9] == sample(items[::-1], 9, 0) != sample(items, 9, 1)
    assert len(of_kinds(items, ["list", "rare"])) == 11
    with pytest.raises(CitewellError, match="'lists'"):
        of_kinds(items, ["lists"])


def test_the_bundled_questions_fit_the_sample(embedder):
    with open_sample(embedder) as library:
        tied = tie_to_library(read_questions(BUNDLED), library, BUNDLED)
    assert len(tied) == len(BUNDLED.read_text(encoding="utf-8").splitlines())
    assert all(question.gold is not None for question in tied)


def test_real_questions_fit_their_untitled_abstracts(shared_data, library):
    library.add([shared_data / "abstracts"])
    path = shared_data / "questions" / "abstracts.jsonl"
    golds = [len(json.loads(line)["gold"]) for line in path.read_text(encoding="utf-8").splitlines()]
    assert [len(q.gold) for q in tie_to_library(read_questions(path), library, path)] == golds
