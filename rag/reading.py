"""One abstract read for one question: what speaks for each sentence being the answer."""

import math
import re
from dataclasses import dataclass, replace

from index_store.paper import Paper
from rag.models import Extract, Models
from rag.numbers import quantities
from rag.outline import Sentence, outline
from rag.question import Question
from rag.words import names, stems

# Log-odds for each sign, fitted to which sentences hold the facts (docs/results.md).
WEIGHTS = {
    "holds the extract": 0.36,
    "why: holds the extract": 0.19,
    "shares words": 0.19,
    "has a wanted number": 1.15,
    "has a new name": 1.1,
    "background": -2.09,
    "background, as asked": -0.26,
    "concludes": 0.85,
    "link": -0.55,
    "length": 0.43,
    "why: introduces": 0.35,
    "why: follows the introduction": 1.0,
    "why: gives a means": 0.74,
    "why: reports a test": -1.49,
}
_RANKER_WEIGHT = 0.08
MIN_SHARE = 0.05  # Of the odds of all sentences, for one to be evidence.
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
    log_odds: float
    extract: str  # The reader's best answer within the sentence, if any.


@dataclass(frozen=True)
class Reading:
    paper: Paper
    candidates: tuple[Candidate, ...]
    margin: float  # The reader's log-odds that the abstract holds an answer.
    relevance: float  # The ranker's best logit among the sentences that could be evidence.
    part: str
    unranked: tuple[str, ...]  # The other sentences, as the ranker would read them.


def read(question: Question, part: str, paper: Paper, models: Models) -> Reading:
    """`part` is the clause of the question that is to be answered."""
    parts = outline(paper)
    wanted = stems(part) - stems(" ".join(parts.names))
    closest = sorted(parts.sentences, key=lambda sentence: -len(sentence.stems & stems(question.text)))
    sentences = sorted(closest[:_MAX_SENTENCES], key=lambda sentence: sentence.index)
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
        candidates.append(Candidate(sentence, sum(WEIGHTS[sign] * signs[sign] for sign in signs), found))
    return _with_ranker(part, paper, candidates, margin, models)


def _with_ranker(
    part: str, paper: Paper, candidates: list[Candidate], margin: float, models: Models
) -> Reading:
    """It is slow and counts for little, so it reads only the sentences that could be evidence without it."""
    # With the method's name before every sentence, the one that merely introduces it has no head start.
    heading = "".join(f"{name}: " for name in outline(paper).names[:1])
    passages = {candidate: heading + candidate.sentence.text for candidate in candidates}
    bar = max(candidate.log_odds for candidate in candidates) + math.log(MIN_SHARE)
    likely = [candidate for candidate in candidates if candidate.log_odds >= bar]
    logits = dict(zip(likely, models.rank(part, [passages.pop(c) for c in likely]), strict=True))
    lowest = min(logits.values())
    ranked = (replace(c, log_odds=c.log_odds + _RANKER_WEIGHT * logits.get(c, lowest)) for c in candidates)
    return Reading(paper, tuple(ranked), margin, max(logits.values()), part, tuple(passages.values()))


def _best_within(extracts: list[Extract], start: int, end: int) -> Extract | None:
    return next((extract for extract in extracts if start <= extract.start and extract.end <= end), None)


def _has_new_name(sentence: Sentence, question: Question, paper: Paper) -> bool:
    known = f"{question.text} {' '.join(outline(paper).names)}"
    return any(name not in known for name in names(sentence.text))
