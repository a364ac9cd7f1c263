"""Filters, tables, overviews and similar papers, with toy models."""

import json

import pytest

from index_store.errors import CitewellError
from index_store.paper import Paper
from rag import saved
from rag.filters import Filter
from rag.models import Extract, Inference
from tests.conference import SURGENET, TIDECAST


def chat(engine, *questions):
    return engine.ask(questions[-1], questions[:-1])


def titles(answer):
    return [paper.title for paper in answer.papers]


def cells(answer):
    return [[" ".join(claim.text for claim in cell) for cell in row.cells] for row in answer.table.rows]


@pytest.mark.parametrize(
    ("questions", "count", "described"),
    [
        (["Which papers study owls?", "only ICLR"], 14, "ICLR"),
        (["Which ICML papers study floods?", "Which papers study owls?"], 9, "ICML"),
        (["Which ICML papers study owls?", "what about ICLR?"], 14, "ICLR"),
        (["Which ICML papers study owls?", "clear the filter"], 23, ""),
        (["Which papers study owls?", "only 2019", "only 2025"], 23, "2025"),
        (["How many papers on owls are at ICLR vs ICML?"], 23, "ICLR or ICML"),
        (["only ICLR", "Which papers remove filters or count owls?"], 14, "ICLR"),
        (["Which ICML papers study floods or owls?", "Which of these are about floods?"], 1, "ICML"),
        (["Which papers study floods or owls?", "Compare them"], 20, ""),
        (["Which papers study floods since 2024?"], 1, "since 2024"),
        (["Which papers study owls?", "Which papers are by Yarrow?"], 1, "by Yarrow"),
        (["What does the ICLR paper on TideCast propose?", "Which papers study owls?"], 23, ""),
    ],
)
def test_a_filter_stays_in_force_until_it_is_changed(conference, questions, count, described):
    answer = chat(conference, *questions)
    assert (len(answer.papers), answer.filter.describe()) == (count, described)


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ("Which papers on owls are not from ICLR?", "cannot leave papers out"),
        ("How many papers were not published at ICLR?", "cannot leave papers out"),
        ("Which papers are not by Quill?", "cannot leave papers out"),
        ("papers from 2023 or 2025", "one span of years"),
        ("papers from ICLR 2025 or ICML 2023", "one span of years"),
        ("Summarise [7]", r"has no \[7\]"),
    ],
)
def test_what_cannot_be_done_is_refused_and_not_guessed(conference, question, cause):
    with pytest.raises(CitewellError, match=cause):
        chat(conference, "Which papers study floods?", question)


@pytest.mark.parametrize(
    ("questions", "status", "words"),
    [
        (["What is TideCast?", "who wrote it?"], "answered", "is by Quill, Ada. [1]"),
        (["Where was SurgeNet published?"], "answered", "ICML 2023. [1]"),
        (["Who are the authors of MossMeter?"], "not_stated", "has no authors"),
        (["What is TideCast?", "What does the ZorbNet paper propose?"], "no_match", "mentions “ZorbNet”"),
    ],
)
def test_questions_about_a_paper_s_record(conference, questions, status, words):
    answer = chat(conference, *questions)
    assert answer.status == status
    assert words in answer.text


@pytest.mark.parametrize(
    ("question", "status"),
    [
        ("What speedup does LockPick get?", "answered"),
        ("How much faster is LockPick?", "answered"),
        ("Does LockPick give a 9x speedup on padlocks?", "answered"),
        ("What accuracy does LockPick get?", "not_stated"),
    ],
)
def test_a_figure_in_the_question_s_words_is_given_though_the_reader_doubts(
    conference, jsonl, monkeypatch, question, status
):
    conference.library.add([jsonl("We propose LockPick, a robot. We show a 2.5x speedup on padlocks.")])
    monkeypatch.setattr(
        conference.models, "read", lambda _, text: [Extract(text.index("2.5x"), text.index(" speedup"), -20)]
    )
    assert conference.ask(question).status == status


def test_an_unknown_side_of_a_comparison_is_named(conference):
    assert conference.ask("Compare TideCast and ZorbNet").text.endswith("mentions “ZorbNet”.")


def test_an_abstract_s_own_references_are_no_markers(conference, jsonl):
    conference.library.add([jsonl("We propose LockPick, which follows [2].")])
    assert conference.ask("What is LockPick?").text == "“We propose LockPick, which follows (ref. 2).” [1]"


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("error by 1.8%", "not_found"),
        ("error by 18×", "not_found"),
        ("error by 4%", "not_found"),
        ("8 errors", "not_found"),
        ("error by 18% on GPT 4 and an 8B model", "supported"),
    ],
)
def test_a_number_must_be_there_whatever_the_inference_model_says(conference, claim, verdict, monkeypatch):
    monkeypatch.setattr(conference.models, "infer", lambda *_: Inference(1.0, 0.0))
    paper = Paper("id", "Label", "TideCast cuts error by 18% on GPT-4 and Llama3-8B.")
    assert conference.check_against(f"TideCast cuts {claim}.", paper).verdict == verdict


def test_a_given_filter_replaces_the_last_answer_s(conference):
    first = conference.ask("Which ICML papers study owls?")
    assert len(conference.ask("Which papers study owls?", [first], within=Filter()).papers) == 23


def test_search_and_answers_keep_within_the_filter(conference):
    icml = Filter(venues=("ICML",))
    assert {paper.venue for paper in conference.search("TideCast floods", 50, within=icml)} == {"ICML"}
    assert "outside the filter (ICML)" in conference.ask("What is TideCast?", within=icml).text
    assert conference.ask("What is TideCast?", within=Filter(years=(1990, 1991))).status == "no_match"


def test_one_chosen_paper_is_what_any_question_is_about(conference):
    only = Filter(papers=(conference.library.keys()["surgenet"],))
    assert titles(conference.ask("Summarise this paper", within=only)) == [SURGENET["title"]]


def test_a_table_has_a_quoted_cell_or_none_for_each_paper_and_column(conference):
    answer = conference.ask("Compare TideCast and SurgeNet")
    rows = dict(zip(titles(answer), cells(answer), strict=True))
    assert (answer.kind, answer.table.columns) == ("compare", ("Problem", "Method", "Headline result"))
    assert " ".join(rows[TIDECAST["title"]]) + " However, it fails in fog." == TIDECAST["abstract"]
    assert rows[SURGENET["title"]] == ["", SURGENET["abstract"], ""]
    for claim in answer.claims:
        (span,) = claim.citations
        assert answer.papers[answer.number(span.paper) - 1].abstract[span.start : span.end] == claim.text


def test_a_table_takes_the_user_s_columns_and_papers_from_a_list(conference):
    answer = chat(
        conference, "Which papers study floods?", "Compare [1] and [2] on training cost and limitations"
    )
    assert answer.table.columns == ("Training cost", "Limitations")
    assert sorted(cells(answer)) == [
        ["", "However, it fails in fog."],
        ["The training cost is 40 hours.", ""],
    ]


@pytest.mark.parametrize("count", [0, 21])
def test_a_table_of_no_papers_or_too_many_is_refused(conference, count):
    with pytest.raises(CitewellError, match="1 to 20 papers"):
        conference.compare([paper.id for paper in conference.library.papers(0, count)])


def test_an_overview_keeps_the_caveat_and_leads_to_the_list(conference):
    answer = conference.ask("What is new on harbour floods?")
    assert sorted(titles(answer)) == [SURGENET["title"], TIDECAST["title"]]
    assert "However, it fails in fog." in answer.text
    many = conference.ask("What is new on owls?")
    assert (len(many.papers), len(conference.ask(many.more).papers)) == (4, 23)


def test_a_summary_has_the_result_and_the_caveat(conference):
    text = chat(conference, "What is TideCast?", "Summarise this paper").text
    assert "18%" in text
    assert "fails in fog" in text


@pytest.mark.parametrize(
    "questions",
    [
        ["papers like TideCast"],
        ["What is TideCast?", "papers like this one"],
        ["What is TideCast?", "Which other papers study this?"],
    ],
)
def test_similar_papers_leave_out_the_paper_itself(conference, questions):
    found = titles(chat(conference, *questions))
    assert found[0] == SURGENET["title"]
    assert TIDECAST["title"] not in found


@pytest.mark.parametrize("question", ["papers like this one", "papers like WaveSeer"])
def test_nothing_is_like_an_unknown_paper(conference, question):
    assert conference.ask(question).status == "no_match"


@pytest.mark.parametrize(
    "question",
    [
        "Compare TideCast and SurgeNet",
        "What is new on owls?",
        "Which ICLR papers study owls?",
        "What is TideCast?",
        "Who won?",
    ],
)
def test_a_saved_answer_comes_back_whole(conference, question):
    answer = conference.ask(question)
    assert saved.load(json.loads(json.dumps(saved.dump(answer)))) == answer


def test_keywords_answer_before_the_vectors_are_there(conference, jsonl):
    conference.library.store([jsonl("We propose LockPick, a robot that opens locks.")])
    answer = conference.ask("What is LockPick?")
    assert "opens locks" in answer.text
    assert "found by keywords alone: 1." in answer.notes[-1]
