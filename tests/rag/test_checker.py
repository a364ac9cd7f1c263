import pytest

from index_store.errors import CitewellError
from index_store.hub import model_folder
from rag.models import MODELS

pytestmark = pytest.mark.models


@pytest.mark.parametrize(
    "claim",
    [
        "LockPick has a success rate of 94 percent for Quill locks.",
        "LockPick learns from 80k recordings.",
        "The authors built a robot that opens locks by listening to the pins.",
        "Existing testers destroy the lock.",
    ],
)
def test_true_sentences_pass(engine, paper, claim):
    assert engine.check(claim, paper("lockpick").id).verdict == "supported"


@pytest.mark.parametrize(
    "claim",
    [
        pytest.param("LockPick has a success rate of 94% against Yarrow locks.", id="swapped number"),
        pytest.param("LockPick learns from 8,000 recordings.", id="changed number"),
        pytest.param("Tidecast opens locks by listening to their pins.", id="wrong name"),
        pytest.param("LockPick drills through the cylinder.", id="earlier work"),
        pytest.param(
            "LockPick opens locks by listening to their pins with a laser microphone.", id="added detail"
        ),
        pytest.param("LockPick opens every lock.", id="overstated"),
    ],
)
def test_false_sentences_fail_with_a_reason(engine, paper, claim):
    check = engine.check(claim, paper("lockpick").id)
    assert check.verdict != "supported"
    assert check.reason


def test_without_a_paper_the_library_is_searched(engine, paper):
    check = engine.check("Metformin raised blood glucose.")
    assert check.verdict == "contradicted"
    assert {span.paper for span in check.citations} == {paper("metformin").id}
    assert engine.check("Volcanoes erupt more often in winter.").verdict == "not_found"


def test_a_citation_includes_the_sentence_that_names_the_method(engine, paper):
    abstract = paper("tidecast").abstract
    (span,) = engine.check("TideCast is compared with three baselines.", paper("tidecast").id).citations
    assert abstract[span.start : span.end].startswith("We propose TideCast")
    assert abstract[span.start : span.end].endswith("three baselines.")


def test_an_unknown_paper_is_an_error(engine):
    with pytest.raises(CitewellError, match="citewell papers"):
        engine.check("Naps help.", "nope")


def test_the_leaner_checker_scores_as_the_published_model_does(models):
    from sentence_transformers import CrossEncoder

    pair = ("The trial enrolled 412 patients in two cities.", "Many adults took part in the trial.")
    stock = CrossEncoder(str(model_folder(MODELS["checker"])), model_kwargs={"dtype": "float32"})
    entailment = stock.predict([pair], apply_softmax=True)[0][stock.model.config.label2id["entailment"]]
    assert models.infer(*pair).entailment == pytest.approx(entailment, abs=1e-4)
