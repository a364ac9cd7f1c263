"""Step 3's other half: is the paper here at all, and does its abstract give the detail?"""

import math
import re
from collections.abc import Sequence

from index_store.library import Library
from index_store.paper import Paper
from rag.evidence import Choice
from rag.models import Models
from rag.numbers import quantities
from rag.outline import outline
from rag.question import Question
from rag.reading import Reading
from rag.words import bare_name, content_words, mentions, names, stem, stems, words

# Log-odds for each sign, fitted on answerable and unanswerable questions (docs/results.md).
FOUND = {
    "bias": -3.3,
    "relevance": 0.23,
    "reader": 0.12,
    "coverage": 11.05,
    "similarity": 5.56,
    "shared words": 0.1,
}
STATED = {
    "bias": 2.15,
    "asks for a fact": -1.33,
    "asks which, gets no name": -1.11,
    "asks which": -1.44,
    "reader": 0.23,
    "extract is vague": -1.89,
    "evidence denies": 1.21,
    "lacks a wanted number": -2.56,
    "lacks the thing asked for": -1.6,
    "lacks a name": -3.07,
    "words shared": 0.66,
    "other words": 1.75,
}

_SHORT_ACRONYM = 3
_SURE_MARGIN = 5
# "Various benchmarks" is what an abstract says in place of their names.
_VAGUE = re.compile(
    r"\b(?:multiple|various|several|diverse|different|many|range|extensive|existing|popular|standard"
    r"|state-of-the-art|real-world)\b"
)
# A denial may be the correction of a false premise, which the reader does not count as an answer.
_DENIAL = re.compile(r"\b(?:no|not|never|without)\b|-free\b")
_YES_OR_NO = re.compile(r"(?:is|are|was|were|does|do|did|can)\b", re.IGNORECASE)
_SPEED = re.compile(r"\b(?:speed-?ups?|faster|quicker|accelerat)", re.IGNORECASE)
_HOW_MUCH_FASTER = re.compile(r"\bhow (?:much|many times) (?:faster|quicker)\b", re.IGNORECASE)
_FOCUS = re.compile(
    r"\b(?:how many|how much|what|which)(?:'s| is| are| was| were)?(?: the)? ((?:[\w@-]+ ?){1,3}?)"
    r"(?=\b(?:of|do|does|did|is|are|was|were|in|for|on|with|can|took)\b|\W*$)",
    re.IGNORECASE,
)


def unknown_name(question: Question, papers: Sequence[Paper], library: Library) -> str | None:
    """A name in the question that no abstract has."""
    for name in _absent_names(question, papers):
        if not library.keywords.frequency(name):
            return name
    return None


def is_found(question: Question, readings: Sequence[Reading], library: Library, models: Models) -> bool:
    """Whether the closest paper is the one that the question describes."""
    signs = found_signs(question, readings, library)
    if _odds(FOUND, signs) <= 0:  # A sentence that is no answer may still match the description.
        others = [logit for r in readings if r.unranked for logit in models.rank(r.part, r.unranked)]
        signs["relevance"] = max([signs["relevance"], *others])
    return _odds(FOUND, signs) > 0


def is_stated(
    question: Question, readings: Sequence[Reading], choices: Sequence[Choice], library: Library
) -> bool:
    return _gives_the_figure(question, choices[0]) or (
        _odds(STATED, stated_signs(question, readings, choices, library)) > 0
    )


def _gives_the_figure(question: Question, best: Choice) -> bool:
    """The reader doubts a figure that "we" report, and one that differs from the question's. The words do not."""
    sentence, paper = best.evidence.text, best.evidence.paper
    asked = stems(question.text) - stems(" ".join(outline(paper).names))
    figures = [figure for extract in best.extracts for figure in quantities(extract)]
    if _YES_OR_NO.match(question.text):
        units = {figure.unit for figure in figures} & {figure.unit for figure in quantities(question.text)}
        return bool(units - {""}) and len(asked & stems(sentence)) > 1
    if _HOW_MUCH_FASTER.search(question.text):
        return bool(figures and _SPEED.search(sentence))
    return question.wants_number and bool(figures and asked) and asked <= stems(sentence)


def found_signs(question: Question, readings: Sequence[Reading], library: Library) -> dict[str, float]:
    paper = readings[0].paper
    vector = library.embedder.embed_query(question.text)
    return {
        "bias": 1,
        "relevance": max(reading.relevance for reading in readings),
        "reader": min(max(reading.margin for reading in readings), _SURE_MARGIN),
        "coverage": _coverage(question.terms, paper, library),
        "similarity": library.similarities(vector, [paper.id]).get(paper.id, 0.4),
        "shared words": math.sqrt(len(stems(question.text) & stems(paper.abstract))),
    }


def stated_signs(
    question: Question, readings: Sequence[Reading], choices: Sequence[Choice], library: Library
) -> dict[str, float]:
    paper = readings[0].paper
    asked = stems(question.text) - stems(" ".join(outline(paper).names))
    focus = [word for match in _FOCUS.finditer(question.parts[-1]) for word in content_words(match[1])]
    best = choices[0]
    # The reader finds short answers, so it has no say on how or why.
    fact = question.wants_number or not question.wants_explanation
    numbers = any(quantities(choice.evidence.text) for choice in choices)
    which = bool(re.search(r"\bwhich\b", question.parts[-1], re.IGNORECASE))
    known = f"{question.text} {' '.join(outline(paper).names)}"
    new_name = any(not mentions(known, name) for extract in best.extracts for name in names(f"is {extract}"))
    return {
        "bias": 1,
        "asks for a fact": fact,
        "asks which, gets no name": which and not new_name,
        "asks which": which,
        "reader": fact * min(max(reading.margin for reading in readings), _SURE_MARGIN),
        "extract is vague": fact and bool(best.extracts and _VAGUE.search(best.extracts[0])),
        "evidence denies": bool(_DENIAL.search(best.evidence.text)),
        "lacks a wanted number": question.wants_number and not numbers,
        "lacks the thing asked for": 1 - _coverage(focus, paper, library),
        "lacks a name": bool(_absent_names(question, [paper])),
        # The reader is less sure of a long or reworded question, whatever the abstract says.
        "words shared": math.sqrt(len(asked & outline(paper).stems)),
        "other words": math.sqrt(len(asked - outline(paper).stems)),
    }


def _odds(weights: dict[str, float], signs: dict[str, float]) -> float:
    return sum(weight * signs[sign] for sign, weight in weights.items())


def _coverage(terms: Sequence[str], paper: Paper, library: Library) -> float:
    """The share of the terms that the paper has, rare ones counting for more."""
    held = outline(paper).stems
    size = library.count()
    # Capped, so that a slip of the keyboard does not outweigh the rest.
    weights = {
        stem(term): min(math.log(1 + size / (1 + library.keywords.frequency(term))), 5) for term in terms
    }
    return (
        sum(weight for term, weight in weights.items() if term in held) / sum(weights.values())
        if terms
        else 1
    )


def _absent_names(question: Question, papers: Sequence[Paper]) -> list[str]:
    text = " ".join(
        f"{paper.title or ''} {paper.abstract} {' '.join(paper.authors)} {paper.venue}" for paper in papers
    )
    initials = "".join(word[0] for word in words(text))
    absent = []
    for written in question.names:
        name = bare_name(written)
        acronym = name.removesuffix("s")
        # People shorten freely: "RL" and "LLM" need not be in an abstract that is about them.
        shortened = acronym.isupper() and (len(acronym) <= _SHORT_ACRONYM or acronym.lower() in initials)
        if not shortened and not mentions(text, name):
            absent.append(name)
    return absent
