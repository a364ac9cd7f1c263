"""Step 3: the few sentences to answer from."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from index_store.paper import Paper
from rag import roles
from rag.answer import Evidence
from rag.question import Question
from rag.reading import MIN_SHARE, Reading
from rag.words import mentions

_SUMMARISE = re.compile(r"\b(?:summar|overview)", re.IGNORECASE)
_MIN_SHARE_FOR_THE_WRITER = 0.15
_MAX_FOR_A_FACT = 3
_MAX_FOR_AN_EXPLANATION = 4


@dataclass(frozen=True)
class Choice:
    evidence: Evidence
    share: float  # How likely this sentence is to hold the answer, among those of its abstract.
    extracts: tuple[str, ...] = ()  # The words in it that the reader takes for the answer.


def choose(question: Question, readings: Sequence[Reading]) -> list[Choice]:
    """From one paper's readings, one for each part of the question. Best first."""
    choices = ranked(readings)
    limit = _MAX_FOR_AN_EXPLANATION if question.wants_explanation or len(readings) > 1 else _MAX_FOR_A_FACT
    return [choice for choice in choices[:limit] if choice.share >= min(MIN_SHARE, choices[0].share)]


def ranked(readings: Sequence[Reading]) -> list[Choice]:
    """Every sentence that was read, best first."""
    by_part = [_shares(reading) for reading in readings]
    choices = [
        Choice(
            Evidence(readings[0].paper, candidate.sentence.start, candidate.sentence.end),
            max(shares[i] for shares in by_part),
            tuple(reading.candidates[i].extract for reading in readings if reading.candidates[i].extract),
        )
        for i, candidate in enumerate(readings[0].candidates)
    ]
    return sorted(choices, key=lambda choice: -choice.share)


def summary(paper: Paper, question: Question) -> list[Choice]:
    """For a question that asks nothing in particular: where the thing is introduced, and what follows."""
    own = roles.own_sentences(paper)
    named = [s for s in own if any(mentions(s.text, name) for name in question.names)]
    first = own.index(next(iter(named or [s for s in own if s.introduces] or own)))
    evidence = roles.as_evidence(paper, own[first : first + 2])
    if _SUMMARISE.search(question.text):
        evidence += [*roles.result(paper), *roles.caveats(paper)]
    return [Choice(sentence, 0.5) for sentence in dict.fromkeys(evidence)]


def for_the_writer(choices: Sequence[Choice]) -> list[Evidence]:
    """Each paper's best sentence, and its second if that is likely too: on a CPU, prompt tokens are the cost."""
    chosen = []
    for _, group in groupby(choices, key=lambda choice: choice.evidence.paper.id):
        best, *others = group
        chosen += [best, *(choice for choice in others[:1] if choice.share >= _MIN_SHARE_FOR_THE_WRITER)]
    return [choice.evidence for choice in sorted(chosen, key=lambda choice: -choice.share)]


def _shares(reading: Reading) -> list[float]:
    odds = [math.exp(candidate.log_odds) for candidate in reading.candidates]
    return [each / sum(odds) for each in odds]
