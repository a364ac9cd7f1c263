import pytest

from eval.figures import summarise
from eval.grading import grade
from eval.questions import Question
from eval.replies import Passage, Reply, Sentence, from_answer
from index_store.paper import Paper
from rag.answer import Answer, Claim, Span, Withheld

A = Passage(paper="a", label="A", text="Cats purr loudly.")
B = Passage(paper="b", label="B", text="Dogs bark loudly.")
C = Passage(paper="c", label="C", text="Cats purr softly.")
DEAD = Passage(paper=None, label="Source 9", text="")


def ask(kind="fact", **fields):
    return Question(id="q", question="?", kind=kind, **fields)


def reply(*sentences, **fields):
    return Reply(system="citewell", key="k", question="?", sentences=list(sentences), **fields)


def says(text, *citations, origin="model"):
    return Sentence(text=text, citations=list(citations), origin=origin)


@pytest.mark.parametrize(
    ("sentence", "entailed", "precise"),
    [
        (says("Cats purr.", A), True, [True]),
        (says("Cats purr."), False, []),
        (says("Cats bark.", A), False, [False]),
        (says("Cats fly.", A, B), False, [False, False]),
        (says("Cats purr.", A, B), True, [True, False]),  # B fails alone, and A suffices.
        (says("Cats purr.", A, C), True, [True, True]),  # Each suffices.
        (says("Cats purr, dogs bark.", A, B), True, [True, True]),  # Each is needed.
        (says("Cats purr, dogs bark.", A, B, C), True, [False, True, False]),  # Either cat will do.
        (says("Cats purr.", A, DEAD), True, [True, False]),
    ],
)
def test_citations_are_graded_as_in_alce(judge, sentence, entailed, precise):
    (graded,) = grade(ask(), reply(sentence), judge).sentences
    assert (graded.entailed, [citation.precise for citation in graded.citations]) == (entailed, precise)


@pytest.mark.parametrize(
    ("answer", "correct"),
    [
        (reply(says("They PURR.", A), says("Loudly.", B)), True),
        (reply(says("They hum loudly.", A, B)), True),
        (reply(says("They purr.", A, B)), False),
        (reply(says("They purr loudly.", A)), False),
        (reply(says("See Why Cats Purr, loudly.", A, B), papers={"a": "Why cats purr"}), False),
        (reply(says("They purr loudly.", A, B), declined=True), False),
        (reply(says("They purr loudly.", A, B), error="Ollama failed."), False),
    ],
)
def test_correct_needs_every_fact_and_every_gold_paper(answer, correct):
    graded = grade(ask(gold=["a", "b"], facts=[["purr", "hum"], ["loud"]]), answer, None)
    assert (graded.correct, not graded.problems) == (correct, correct)


def test_figures_add_up_by_hand(judge):
    fact, none = ask(gold=["a"], also_ok=["c"], facts=[["purr"]]), ask("unanswerable", gold=[])
    quote = says("Dogs bark loudly.", B, origin="quote")
    cases = [
        (fact, reply(says("Cats purr.", A, C), says("Cats fly.", A), text="a b c [1][2]", seconds=4)),
        (fact, reply(quote, withheld=[Withheld("No.", "why")], text="a [1]", seconds=90, replayed=True)),
        (fact, reply(declined=True, text="The abstracts do not say.", seconds=1)),
        (fact, reply(error="Broke.")),
        (none, reply(declined=True)),
        (none, reply(declined=True, error="Broke.")),
        (ask("list", gold=["a", "x", "y"], also_ok=["c"]), reply(quote, papers=dict.fromkeys("abc"))),
    ]
    summary = summarise([grade(question, answer, judge) for question, answer in cases])
    assert {
        name: (f["count"], f["total"]) for name, f in summary["figures"].items() if f["unit"] == "share"
    } == {
        "correct": (1, 4),
        "right_paper": (3, 4),
        "unanswerable_declined": (1, 2),
        "answerable_declined": (2, 4),
        "model_citation_recall": (1, 2),
        "model_citation_precision": (2, 3),
        "quote_citation_recall": (1, 1),
        "quote_citation_precision": (1, 1),
        "citation_recall": (2, 3),
        "citation_precision": (3, 4),
        "with_model_sentence": (1, 4),
        "withheld": (1, 3),
        "list_recall": (1, 3),
        "list_precision": (1, 2),
        "failed": (2, 7),
    }
    assert (summary["median_words"], summary["median_seconds"], summary["replayed"]) == (2, 4, 1)
    assert summary["by_kind"]["unanswerable"]["correct"] is None
    assert summary["by_kind"]["list"]["correct"] == 0


def test_a_question_without_labels_counts_only_for_its_citations(judge):
    summary = summarise([grade(ask(), reply(says("Cats purr.", A)), judge)])
    assert summary["citation_recall"] == 1
    assert summary["correct"] is summary["right_paper"] is summary["unanswerable_declined"] is None


def test_spans_of_one_paper_are_one_citation():
    paper = Paper("a", "A", "One. Two. Three.")
    claim = Claim("Three and one.", "model", (Span("a", 10, 16), Span("a", 0, 4)))
    (sentence,) = from_answer(Answer("?", "answered", claims=(claim,), papers=(paper,)), "k", "?").sentences
    assert [passage.text for passage in sentence.citations] == ["One. Three."]
