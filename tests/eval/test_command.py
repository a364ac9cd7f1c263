import json
import subprocess
import sys

import pytest
from filelock import FileLock

from index_store.errors import CitewellError
from rag.writer import WriterError
from tests.eval.stand_ins import FINS, MOON, NAPS


@pytest.fixture
def run(evaluate, jsonl, out):
    path = jsonl({**NAPS, "kind": "a"}, {**FINS, "kind": "b"}, MOON)
    return lambda *argv, **options: evaluate("--questions", path, "--out", out, *argv, **options)


def test_a_run_reports_in_json_html_and_a_table(run, managed, out):
    managed.will_say("Naps improved recall.")
    managed.will_say("Zebrafish regrow fins in 14 weeks.")
    result = run()
    expected = {
        "questions": 3,
        "correct": 0.5,
        "citation_recall": 0.5,
        "unanswerable_declined": 1,
        "status": 0,
    }
    assert result.items() >= expected.items()
    assert result["quote_citation_recall"] is result["baseline"] is None
    assert json.loads((out / "report.json").read_text())["figures"] == result["figures"]
    assert result["report"] == str(out / "report.html")
    table = " ".join(run(as_json=False).split())
    assert "Answerable questions correct 50% 1/2 [9–91%]" in table
    assert "Citation recall, quotes not measured" in table


def test_an_interrupted_run_is_scored_and_resumed(run, evaluate, managed, out):
    managed.will_say("Naps improved recall by 71%.")
    managed.will_say(KeyboardInterrupt())
    with pytest.raises(KeyboardInterrupt):
        run()
    partial = evaluate("--rescore", out, "--min", "correct=1")
    assert (partial["questions"], partial["unfinished"], partial["correct"], partial["status"]) == (
        1,
        2,
        1,
        1,
    )
    with (out / "answers.jsonl").open("a") as file:
        file.write('{"system": "citew')
    assert (run()["unfinished"], len(managed.prompts)) == (0, 3)


def test_a_larger_sample_adds_to_a_smaller_one(run, managed):
    assert run("--limit", 1)["questions"] == 1
    assert list(run("--kinds", "a,b")["by_kind"]) == ["a", "b"]
    assert len(managed.prompts) == 2


def test_settings_are_never_mixed(run, papers, managed, jsonl, out):
    run()
    with pytest.raises(CitewellError, match="writer was scripted and is now none"):
        run("--quotes")
    papers.add([jsonl("One more abstract.")])
    with pytest.raises(CitewellError, match="library was 3 papers"):
        run()
    before = (out / "answers.jsonl").read_text()
    assert run("--restart")["questions"] == 3
    assert (len(managed.prompts), (out / "answers.1.jsonl").read_text()) == (4, before)


def test_without_out_each_setting_has_a_folder_of_its_own(evaluate, jsonl, home):
    path = jsonl(NAPS)
    first, again, other = (evaluate("--questions", path, *more)["report"] for more in ([], [], ["--quotes"]))
    assert first == again != other
    assert first.startswith(str(home))


def test_judging_can_wait_and_needs_no_writer(run, evaluate, managed, entailer, out):
    managed.will_say("Naps improved recall.")
    assert run("--no-judge")["citation_recall"] is None
    assert not entailer.pairs
    managed.fault = WriterError("Ollama is missing.")
    assert evaluate("--rescore", out)["model_citation_recall"] == 1


def test_drafts_replace_the_model(run, managed, tmp_path):
    managed.will_say("Naps improved recall by 71%.")
    managed.will_say("Fins, maybe.")
    first = run("--drafts", tmp_path / "drafts.jsonl")
    managed.prepared = 0
    second = run("--drafts", tmp_path / "drafts.jsonl", "--restart")
    assert (managed.prepared, len(managed.prompts)) == (0, 2)
    assert first["withheld"] == second["withheld"] == 0.5
    assert (first["replayed"], first["median_seconds"]) == (0, 2)
    assert (second["replayed"], second["median_seconds"]) == (2, None)


def test_a_failed_question_is_a_miss_and_is_asked_again(evaluate, jsonl, managed, out):
    path = jsonl(NAPS, {**FINS, "question": "Will it crash?"})
    managed.will_say(WriterError("Ollama failed."))
    result = evaluate("--questions", path, "--out", out)
    assert (result["failed"], result["correct"]) == (1, 0)
    assert evaluate("--questions", path, "--out", out)["correct"] == 0.5


def test_earlier_questions_are_asked_first(evaluate, jsonl, managed):
    path = jsonl({**NAPS, "question": "How much?", "history": ["Do naps help recall?"]})
    assert evaluate("--questions", path)["correct"] == 1
    assert [prompt[0].content for prompt in managed.prompts] == ["Do naps help recall?", "How much?"]


def test_without_ollama_quotes_are_measured_but_meet_no_threshold(run, managed, caplog):
    managed.fault = WriterError("Ollama is missing.")
    result = run()
    assert (result["settings"]["writer"], result["citation_recall"]) == (None, 1)
    assert "Ollama is missing. Measuring answers made of quotes" in caplog.text
    with pytest.raises(CitewellError, match="pass --quotes"):
        run("--min", "citation_recall=0.9")


@pytest.mark.parametrize(
    ("options", "status"),
    [
        (["--min", "correct=1", "--max", "answerable_declined=0", "--min", "by_kind.a.correct=1"], 0),
        (["--max", "median_words=3"], 1),
        (["--min", "model_citation_recall=0"], 1),  # Not measured.
    ],
)
def test_thresholds_set_the_exit_status(run, caplog, options, status):
    assert run("--quotes", *options)["status"] == status
    assert ("Thresholds not met" in caplog.text) == bool(status)


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (["--min", "corect=0.5"], "no figure 'corect'"),
        (["--min", "correct"], "NAME=NUMBER"),
        (["--min", "correct=85"], "from 0 to 1"),
        (["--kinds", "fact"], "No question has the kind"),
        (["--split", "train"], "does not go with"),
        (["--quotes", "--baseline"], "need a language model"),
        (["--out", __file__], "as a folder"),
    ],
)
def test_bad_options_stop_it_before_any_work(run, managed, options, complaint):
    with pytest.raises(CitewellError, match=complaint):
        run(*options)
    assert not managed.prepared


def test_an_unknown_paper_stops_it_before_any_work(evaluate, jsonl, managed):
    with pytest.raises(CitewellError, match="line 2"):
        evaluate("--questions", jsonl(NAPS, {**FINS, "gold": ["Owls"]}))
    assert not managed.prepared


def test_a_folder_takes_one_run_at_a_time(run, evaluate, out):
    out.mkdir()
    with FileLock(out / "run.lock"), pytest.raises(CitewellError, match="Another run"):
        run()
    with pytest.raises(CitewellError, match=r"no readable run\.json"):
        evaluate("--rescore", out)


def test_a_starter_set_can_be_run_and_is_never_overwritten(evaluate, managed, tmp_path):
    for reply in ["What was the result?", "I cannot.", "Was it 71, 14 or 48?"]:
        managed.will_say(reply)
    path = tmp_path / "starter.jsonl"
    assert evaluate("--starter", path)["questions"] == 1
    row = json.loads(path.read_text())
    assert (row["origin"], row["question"]) == (
        "model-written",
        f"In “{row['gold'][0]}”: What was the result?",
    )
    assert row["facts"][0][0] in {"71", "14", "48"} & set(row["evidence"].replace("%", " ").split())
    assert evaluate("--questions", path, "--quotes")["settings"]["origin"] == "model-written"
    with pytest.raises(CitewellError, match="exists already"):
        evaluate("--starter", path)


def test_the_options_import_nothing_heavy(request):
    code = "import sys, eval.command; print({'numpy', 'pydantic', 'ollama', 'torch'} & set(sys.modules))"
    assert (
        subprocess.check_output([sys.executable, "-c", code], cwd=request.config.rootpath).strip() == b"set()"
    )
