import json

import pytest
from llama_index.core.base.response.schema import Response

import rag
from index_store.errors import CitewellError
from rag.engine import Engine
from rag.query_engine import CheckedQueryEngine
from rag.search import Search

pytestmark = pytest.mark.models


def test_a_missing_detail_links_to_the_paper(engine, writer, paper):
    answer = engine.ask("How many GPU hours did it take to train TideCast?")
    assert (answer.status, answer.papers, answer.claims) == ("not_stated", (paper("tidecast"),), ())
    assert answer.text == "The abstract does not say. [1]"
    assert not writer.prompts


@pytest.mark.parametrize(
    "question", ["What is a good recipe for lentil soup?", "How does WaveSeer forecast tides?"]
)
def test_another_subject_or_an_invented_name_matches_nothing(engine, question):
    answer = engine.ask(question)
    assert (answer.status, answer.papers) == ("no_match", ())
    assert answer.text.startswith("Nothing in these 6 abstracts")


def test_a_false_premise_is_corrected_from_the_abstract(engine, writer):
    writer.will_say("Larger models forecast tides better than smaller ones.")
    answer = engine.ask("Why do larger models forecast tides better than smaller ones?")
    assert answer.status == "answered"
    assert len(answer.withheld) == 1
    assert "smaller models forecast tides better than larger ones" in answer.text


@pytest.mark.parametrize(
    ("question", "key"),
    [("What is TideCast?", "tidecast"), ("How fast do zebrafish regrow their fins?", "zebrafish")],
)
def test_a_change_of_subject_drops_the_old_one(engine, paper, question, key):
    assert engine.ask(question, [engine.ask("What is LockPick?")]).papers == (paper(key),)


def test_a_follow_up_can_pick_a_paper_by_its_place(engine):
    both = engine.ask("Compare LockPick and TideCast")
    assert engine.ask("Summarise the second one", [both]).papers == (both.papers[1],)


def test_evidence_that_the_model_leaves_out_is_quoted(engine, writer):
    writer.will_say("LockPick is a robot that opens locks.")
    answer = engine.ask("How many recordings does LockPick learn from?")
    assert [claim.origin for claim in answer.claims] == ["model", "quote"]
    assert "80,000" in answer.claims[1].text


def test_a_sentence_that_the_model_copies_is_shown_as_a_quote(engine, writer):
    writer.will_say("Naps improved recall by 71% over quiet rest.")
    assert [claim.origin for claim in engine.ask("How much did naps improve recall?").claims] == ["quote"]


def test_quotes_use_no_language_model_and_say_so(engine, writer):
    answer = engine.ask("How much did naps improve recall?", quotes=True)
    assert not writer.prompts
    assert "no language model" in answer.notes[0]
    assert json.loads(json.dumps(answer.to_json()))["claims"][0]["origin"] == "quote"


def test_a_removed_paper_is_not_cited_in_a_follow_up(library, jsonl, models):
    library.add(
        [jsonl("We introduce MossMeter, a probe for moss. It weighs 30 grams.", "We study owls at night.")]
    )
    engine = Engine(library, None, models)
    first = engine.ask("What is MossMeter?")
    library.remove([first.papers[0].id])
    assert first.papers[0] not in engine.ask("How much does it weigh?", [first]).papers


def test_an_empty_library_matches_nothing(library, models):
    assert Engine(library, None, models).ask("What is LockPick?").status == "no_match"


def test_every_example_question_is_answered(engine):
    examples = engine.examples(4)
    assert [engine.ask(question, quotes=True).status for question in examples] == ["answered"] * 4


@pytest.mark.parametrize("question", ["", " \n", "???", "why " * 300])
def test_an_empty_or_over_long_question_is_refused(engine, question):
    with pytest.raises(CitewellError, match=r"empty|limit"):
        engine.ask(question)


@pytest.mark.parametrize(
    "question", ['naps" OR (recall* NEAR', "what is it?", "睡眠 記憶", "\ud800 naps\x00"]
)
def test_any_text_can_be_asked(engine, question):
    assert engine.ask(question).done


def test_it_serves_as_a_llamaindex_query_engine(small_library, models, paper):
    query_engine = CheckedQueryEngine(search=Search(small_library), models=models)
    response = query_engine.query("How much did naps improve recall?")
    assert isinstance(response, Response)
    assert [node.node_id for node in response.source_nodes] == [paper("naps").id]


def test_the_public_names_resolve():
    assert [getattr(rag, name).__name__ for name in rag.__all__] == rag.__all__
