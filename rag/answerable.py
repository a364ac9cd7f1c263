"""Step 3's other half: is the paper here at all, and does its abstract give the detail?"""

import math
import re
from collections.abc import Sequence

from index_store.library import Library
from index_store.paper import Paper
from rag.evidence import Choice
from rag.numbers import quantities
from rag.outline import outline
from rag.question import Question
from rag.reading import Reading
from rag.words import content_words, mentions, stem, stems, words

# Log-odds for each sign, fitted on answerable and unanswerable questions (docs/results.md).
FOUND = {"bias": 2.0, "relevance": 0.4}
STATED = {"bias": 3.0, "no number": -4.0}

_SHORT_ACRONYM = 3
_FOCUS = re.compile(
    r"\b(?:how many|how much|what|which)(?:'s| is| are| was| were)?(?: the)? ((?:[\w@-]+ ?){1,3}?)"
    r"(?=\b(?:of|do|does|did|is|are|was|were|in|for|on|with|can|took)\b|\W*$)",
    re.IGNORECASE,
)


def unknown_name(question: Question, papers: Sequence[Paper], library: Library) -> str | None:
    """A name in the question that no abstract has."""
    for name in _absent_names(question, papers):
        if not library.containing(name):
            return name
    return None


def is_found(question: Question, readings: Sequence[Reading], library: Library) -> bool:
    """Whether the closest paper is the one that the question describes."""
    return _odds(FOUND, found_signs(question, readings, library)) > 0


def is_stated(
    question: Question, readings: Sequence[Reading], choices: Sequence[Choice], library: Library
) -> bool:
    return _odds(STATED, stated_signs(question, readings, choices, library)) > 0


def found_signs(question: Question, readings: Sequence[Reading], library: Library) -> dict[str, float]:
    paper = readings[0].paper
    vector = library.embedder.embed_query(question.text)
    return {
        "bias": 1,
        "relevance": max(reading.relevance for reading in readings),
        "coverage": _coverage(question.terms, paper, library),
        "similarity": library.similarities(vector, [paper.id]).get(paper.id, 0.4),
        "shared words": math.sqrt(len(stems(question.text) & stems(paper.abstract))),
    }


def stated_signs(
    question: Question, readings: Sequence[Reading], choices: Sequence[Choice], library: Library
) -> dict[str, float]:
    paper = readings[0].paper
    own = stems(" ".join(outline(paper).names))
    asked = [word for part in question.parts for word in content_words(part) if stem(word) not in own]
    focus = [word for match in _FOCUS.finditer(question.parts[-1]) for word in content_words(match[1])]
    extracts = [extract for choice in choices for extract in choice.extracts]
    why = question.wants_explanation and not question.wants_number
    margin = max(reading.margin for reading in readings)
    return {
        "bias": 1,
        "why": why,
        "reader": 0 if why else min(margin, 5),
        "relevance": max(reading.relevance for reading in readings),
        "coverage": _coverage(asked, paper, library),
        "focus is absent": 1 - _coverage(focus, paper, library),
        "name is absent": bool(_absent_names(question, [paper])),
        "wants a number": question.wants_number,
        "no number": question.wants_number and not any(quantities(c.evidence.text) for c in choices),
        "no number extracted": question.wants_number and not any(map(quantities, extracts[:1])),
        "one sentence stands out": choices[0].share,
        "describes the paper": math.sqrt(len((stems(question.text) - own) & stems(paper.abstract))),
    }


def _odds(weights: dict[str, float], signs: dict[str, float]) -> float:
    return sum(weight * signs[sign] for sign, weight in weights.items())


def _coverage(terms: Sequence[str], paper: Paper, library: Library) -> float:
    """The share of the terms that the paper has, rare ones counting for more."""
    held = stems(f"{paper.title or ''} {paper.abstract}")
    size = library.count()
    # Capped, so that a slip of the keyboard does not outweigh the rest.
    weights = {stem(term): min(math.log(1 + size / (1 + len(library.containing(term)))), 5) for term in terms}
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
        name = re.sub(r"^(?:[a-z]+-)+|(?:-[a-z]+)+$", "", written)
        acronym = name.removesuffix("s")
        # People shorten freely: "RL" and "LLM" need not be in an abstract that is about them.
        shortened = acronym.isupper() and (len(acronym) <= _SHORT_ACRONYM or acronym.lower() in initials)
        if not shortened and not mentions(text, name):
            absent.append(name)
    return absent
