"""Faults that users of similar tools report. The writer is scripted; the other models are real."""

import re
from threading import Event

import pytest

from rag import prompt
from rag.engine import Engine
from rag.writer import CONTEXT_TOKENS, WriterError

pytestmark = pytest.mark.models

NAPS = "How much did naps improve recall?"
TRUE_OF_NAPS = "Naps improved recall by 71%."


def cited(answer, claim):
    papers = {paper.id: paper for paper in answer.papers}
    return " ".join(papers[span.paper].abstract[span.start : span.end] for span in claim.citations)


def written(answer):
    return [claim.text for claim in answer.claims if claim.origin == "model"]


def test_a_marker_opens_the_paper_that_says_it_also_in_an_older_turn(engine, writer, paper):
    writer.will_say("Zebrafish regrew their fins within 14 days.")
    first = engine.ask("How fast do zebrafish regrow fins?")
    second = engine.ask(NAPS, [first])
    assert first.text == "Zebrafish regrew their fins within 14 days. [1]"
    assert first.papers == (paper("zebrafish"),)
    assert cited(first, first.claims[0]) == "Zebrafish regrew their fins within 14 days of injury."
    assert second.papers == (paper("naps"),)


def test_markers_for_sources_that_do_not_exist_neither_show_nor_vouch(engine, writer):
    writer.will_say("Naps improved recall by 71% [5,7]. Naps also cured migraines [5,7].")
    answer = engine.ask(NAPS)
    assert answer.text == f"{TRUE_OF_NAPS} [1]"
    assert [sentence.text for sentence in answer.withheld] == ["Naps also cured migraines."]


def test_a_number_the_abstract_lacks_is_withheld_and_the_abstract_is_quoted(engine, writer):
    writer.will_say("Naps improved recall by 93%.")
    answer = engine.ask(NAPS)
    assert [sentence.text for sentence in answer.withheld] == ["Naps improved recall by 93%."]
    assert answer.text == "“Naps improved recall by 71% over quiet rest.” [1]"


@pytest.mark.parametrize("said", ["LockPick has a success rate of 91% for Quill locks.", "91%."])
def test_another_number_from_the_same_sentence_is_withheld(engine, writer, said):
    writer.will_say(said)
    answer = engine.ask("How often does LockPick open Quill locks?")
    assert [sentence.text for sentence in answer.withheld] == [said]
    assert not written(answer)
    assert "94% for Quill locks" in answer.text


@pytest.mark.parametrize(
    "said",
    [
        "Source 1: Naps improved recall by 71%.",
        "Naps improved recall by 71% (Source 2).",
        "Naps improved recall by 71%. [1-3]",
        "Naps improved recall by 71% (Smith et al., 2004).",
        "Smith et al. (2004) found that naps improved recall by 71%.",
    ],
)
def test_an_invented_citation_never_reaches_the_reader(engine, writer, said):
    writer.will_say(said)
    answer = engine.ask(NAPS)
    assert len(written(answer)) == 1
    assert not re.search(r"Source|Smith|2004|1-3", answer.text)


def test_papers_are_numbered_as_they_are_cited_and_each_once(engine, writer, paper):
    writer.will_say(
        "TideCast forecasts tides from satellite images. ",
        "LockPick opens locks by listening to their pins. ",
        "TideCast is a model that forecasts tides.",
    )
    answer = engine.ask("Compare how LockPick and TideCast get their input")
    assert answer.kind == "compare"
    assert answer.papers == (paper("tidecast"), paper("lockpick"))
    assert re.findall(r"\[(\d)\]", answer.text)[:3] == ["1", "2", "1"]


def test_a_reply_that_is_cut_off_keeps_its_checked_sentences_and_says_so(engine, writer):
    writer.will_say(TRUE_OF_NAPS, " The effect was", WriterError("The reply was cut off."))
    answer = engine.ask(NAPS)
    assert answer.text == f"{TRUE_OF_NAPS} [1]"
    assert not answer.withheld
    assert "cut off" in answer.notes[0]


@pytest.mark.parametrize(
    ("pieces", "sentences"),
    [
        (["<thi", "nk>see [3]. Or not. Hm</th", "ink>", TRUE_OF_NAPS], [TRUE_OF_NAPS]),
        (["<think>see [3]. Naps cure all."], []),
        ([], []),
    ],
)
def test_reasoning_never_shows(engine, writer, pieces, sentences):
    writer.will_say(*pieces)
    answer = engine.ask(NAPS)
    assert written(answer) == sentences
    assert "71%" in answer.text
    assert not answer.withheld


@pytest.mark.parametrize(("trial", "patients"), [("metformin", "412"), ("statin", "950")])
def test_a_follow_up_keeps_its_subject(engine, paper, trial, patients):
    answer = engine.ask("How many patients?", [engine.ask(f"What did the {trial} trial find?")])
    assert answer.papers == (paper(trial),)
    assert patients in answer.text


def test_the_prompt_fits_the_context_however_much_matches(library, jsonl, writer, models):
    def abstract(n):
        return f"We measure glacier melt at site {n}, " + " ".join(f"slope{n}x{i}" for i in range(290)) + "."

    library.add([jsonl(*map(abstract, range(20)))])
    engine = Engine(library, writer, models)
    for question in ("What do they measure at the glacier site?", "Compare the two glacier melt papers"):
        assert engine.ask(question).status == "answered"
    assert writer.prompts
    for messages in writer.prompts:
        assert sum(len(message.content) for message in messages) / 2 + prompt.REPLY_TOKENS <= CONTEXT_TOKENS


def test_evidence_comes_before_the_model_is_asked_and_stop_leaves_quotes(engine, writer):
    writer.will_say(TRUE_OF_NAPS)
    stop = Event()
    snapshots = engine.stream(NAPS, stop=stop)
    first = next(snapshots)
    assert "71%" in first.evidence[0].text
    assert (first.done, first.claims, writer.prompts) == (False, (), [])
    stop.set()
    *_, last = snapshots
    assert last.done
    assert [claim.origin for claim in last.claims] == ["quote"]
    assert "Stopped" in last.notes[0]
