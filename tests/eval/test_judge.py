import pytest

from eval.judge import Judge, NliModel, windows
from eval.replies import Passage
from rag.models import MODELS

LONG = "Sleep matters. We built Doze. It is small. Others differ. Recall rose by 71%. Code is public."


def passage(text, label="Doze"):
    return Passage(paper=label, label=label, text=text)


def test_windows_grow_to_cover_the_sentence():
    assert windows(LONG, "With Doze, recall rose by 71%.") == [
        "Recall rose by 71%.",
        "We built Doze. Recall rose by 71%.",
        "Sleep matters. We built Doze. Recall rose by 71%.",
    ]


def test_judging_stops_at_the_first_window_that_entails(judge, entailer):
    assert judge.entails([passage(LONG)], "Doze: recall rose.")
    assert len(entailer.pairs) == 1
    assert not judge.entails([passage(LONG)], "Recall rose by 93%.")
    assert len(entailer.pairs) == 4


def test_only_a_whole_copied_sentence_passes_without_the_model(judge, entailer):
    source = [passage("It is false that naps help. Recall fell.")]
    assert judge.support(source, "Recall fell.") == 1
    assert not entailer.pairs
    assert judge.support(source, "naps help.") < 1


def test_no_passage_entails_nothing(judge):
    assert not judge.entails([], "Doze.")
    assert not judge.entails([passage("")], "Doze.")


def test_verdicts_are_kept_for_each_model(judge, entailer, tmp_path):
    judge.entails([passage(LONG)], "Recall rose.")
    with (tmp_path / "verdicts.jsonl").open("a") as file:
        file.write('{"key": "torn')
    assert Judge(entailer, tmp_path / "verdicts.jsonl").entails([passage(LONG)], "Recall rose.")
    assert len(entailer.pairs) == 1
    entailer.name = "another"
    for _ in range(2):
        Judge(entailer, tmp_path / "verdicts.jsonl").entails([passage(LONG)], "Recall rose.")
    assert len(entailer.pairs) == 2


def test_the_judge_is_none_of_the_engines_models():
    assert NliModel.name not in MODELS.values()


@pytest.mark.models
def test_the_real_judge_reads_we_as_the_authors(tmp_path):
    judge = Judge(NliModel(), tmp_path / "verdicts.jsonl")
    source = [passage("We found that naps improved recall by 71%.", "Naps and memory")]
    assert judge.entails(source, "The authors found that recall improved by 71% with naps.")
    assert not judge.entails(source, "Naps made recall worse.")
