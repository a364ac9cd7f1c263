"""Step 3: the few sentences to answer from."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from index_store.paper import Paper
from rag.answer import Evidence
from rag.outline import outline
from rag.question import Question
from rag.reading import Reading

# Log-odds for each sign, fitted to which sentences hold the facts (docs/results.md).
WEIGHTS = {
    "ranked for the question": 0.2,
    "ranked for the part": 0.2,
    "holds the extract": 0.25,
    "has a wanted number": 2.0,
    "background": -1.0,
}
_MIN_SHARE = 0.12
_MAX_FOR_A_FACT = 2
_MAX_FOR_AN_EXPLANATION = 3


@dataclass(frozen=True)
class Choice:
    evidence: Evidence
    share: float  # How likely this sentence is to hold the answer, among those of its abstract.
    extracts: tuple[str, ...] = ()  # The words in it that the reader takes for the answer.


def choose(question: Question, readings: Sequence[Reading]) -> list[Choice]:
    """From one paper's readings, one for each part of the question. Best first."""
    by_part = [_shares(reading) for reading in readings]
    choices = [
        Choice(
            Evidence(readings[0].paper, candidate.sentence.start, candidate.sentence.end),
            max(shares[i] for shares in by_part),
            tuple(reading.candidates[i].extract for reading in readings if reading.candidates[i].extract),
        )
        for i, candidate in enumerate(readings[0].candidates)
    ]
    choices.sort(key=lambda choice: -choice.share)
    limit = _MAX_FOR_AN_EXPLANATION if question.wants_explanation or len(readings) > 1 else _MAX_FOR_A_FACT
    return [choice for choice in choices[:limit] if choice.share >= min(_MIN_SHARE, choices[0].share)]


def summary(paper: Paper) -> list[Choice]:
    """For a question that asks nothing in particular: what the paper offers, and what comes next."""
    sentences = outline(paper).sentences
    own = [sentence for sentence in sentences if not (sentence.background or sentence.is_link)] or list(
        sentences
    )
    first = next((i for i, sentence in enumerate(own) if sentence.introduces), 0)
    return [Choice(Evidence(paper, sentence.start, sentence.end), 0.5) for sentence in own[first : first + 2]]


def _shares(reading: Reading) -> list[float]:
    odds = [
        math.exp(sum(WEIGHTS.get(sign, 0) * value for sign, value in candidate.signs.items()))
        for candidate in reading.candidates
    ]
    return [each / sum(odds) for each in odds]
