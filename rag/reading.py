"""One abstract read for one question: what speaks for each sentence being the answer."""

import math
import re
from dataclasses import dataclass

from index_store.paper import Paper
from rag.models import Extract, Models
from rag.numbers import quantities
from rag.outline import Sentence, outline
from rag.question import Question
from rag.words import names, stems

# An abstract has about ten sentences. Of a far longer text, only those closest to the question are read.
_MAX_SENTENCES = 24
_FLOOR = -10.0
_MEANS = re.compile(
    r"\b(?:by \w+ing|via|using|through|because|since|due to|thereby|leverag|based on)", re.IGNORECASE
)
_PROBLEM = re.compile(
    r"\b(?:existing|previous|prior|current|standard|fail|problem|limitation|wrong|poor|struggl)",
    re.IGNORECASE,
)
_CONCLUDES = re.compile(
    r"\b(?:we|results|analysis) (?:\w+ )?(?:find|show|prove|reveal|argue|demonstrate)", re.IGNORECASE
)
_TESTS = re.compile(r"\b(?:experiment|outperform|state-of-the-art|benchmarks|evaluat)", re.IGNORECASE)


@dataclass(frozen=True)
class Candidate:
    sentence: Sentence
    signs: dict[str, float]
    extract: str  # The reader's best answer within the sentence, if any.


@dataclass(frozen=True)
class Reading:
    paper: Paper
    candidates: tuple[Candidate, ...]
    relevance: float  # The ranker's logit for the best sentence.
    margin: float  # The reader's log-odds that the abstract holds an answer.


def read(question: Question, part: str, paper: Paper, models: Models) -> Reading:
    """`part` is the clause of the question that is to be answered."""
    parts = outline(paper)
    wanted = stems(part) - stems(" ".join(parts.names))
    closest = sorted(parts.sentences, key=lambda sentence: -len(sentence.stems & stems(question.text)))
    sentences = sorted(closest[:_MAX_SENTENCES], key=lambda sentence: sentence.index)
    # With the method's name before every sentence, the one that merely introduces it has no head start.
    heading = f"{parts.names[0]}: " if parts.names else ""
    passages = [heading + sentence.text for sentence in sentences]
    logits = models.rank(part, passages)
    text = " ".join(sentence.text for sentence in sentences)
    extracts = models.read(part, text)
    margin = extracts[0].margin if extracts else _FLOOR
    weight = {stem: 1 / count for stem in wanted if (count := sum(stem in s.stems for s in sentences))}

    why = question.wants_explanation
    problem = bool(_PROBLEM.search(part))
    candidates = []
    start = 0
    for i, sentence in enumerate(sentences):
        extract = _best_within(extracts, start, start + len(sentence.text))
        start += len(sentence.text) + 1
        behind = max(extract.margin - margin, _FLOOR) if extract else _FLOOR
        signs = {
            "ranked": logits[i] - max(logits),
            "holds the extract": 0 if why else behind,
            "why: holds the extract": behind if why else 0,
            "shares words": math.sqrt(sum(weight.get(stem, 0) for stem in sentence.stems)),
            "has a wanted number": question.wants_number and bool(quantities(sentence.text)),
            "has a new name": not (why or question.wants_number) and _has_new_name(sentence, question, paper),
            "background": sentence.background and not problem,
            "background, as asked": sentence.background and problem,
            "concludes": bool(_CONCLUDES.search(sentence.text)),
            "link": sentence.is_link,
            "length": math.log(len(sentence.stems) + 1),
            "why: introduces": why and sentence.introduces,
            "why: follows the introduction": why and i > 0 and sentences[i - 1].introduces,
            "why: gives a means": why and bool(_MEANS.search(sentence.text)),
            "why: reports a test": why and bool(_TESTS.search(sentence.text)),
        }
        found = text[extract.start : extract.end] if extract else ""
        candidates.append(Candidate(sentence, {sign: float(value) for sign, value in signs.items()}, found))
    return Reading(paper, tuple(candidates), max(logits), margin)


def _best_within(extracts: list[Extract], start: int, end: int) -> Extract | None:
    return next((extract for extract in extracts if start <= extract.start and extract.end <= end), None)


def _has_new_name(sentence: Sentence, question: Question, paper: Paper) -> bool:
    known = f"{question.text} {' '.join(outline(paper).names)}"
    return any(name not in known for name in names(sentence.text))
