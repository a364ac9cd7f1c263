"""Names for groups of papers, in the papers' own words."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from index_store.paper import Paper
from rag.words import STOP_WORDS, stems

_TERMS = 2
_PHRASE_BONUS = 1.8
_SPELLINGS_READ = 40
_FILLERS = STOP_WORDS | {
    "towards",
    "new",
    "novel",
    "based",
    "approach",
    "method",
    "methods",
    "propose",
    "show",
}


def label_groups(groups: Sequence[Sequence[Paper]]) -> list[list[str]]:
    """For each group, the words or pairs of words that are common in it and rare in the others."""
    counts = [Counter(term for paper in group for term in _terms(paper)) for group in groups]
    overall = sum(counts, Counter[str]())
    size = sum(map(len, groups))
    labels = []
    for group, count in zip(groups, counts, strict=True):
        merit = {
            term: uses
            * math.log(0.1 + (uses / len(group)) / (overall[term] / size))
            * (_PHRASE_BONUS if " " in term and uses > 1 else 1)
            for term, uses in count.items()
        }
        chosen: list[str] = []
        for term in sorted(merit, key=lambda term: (-merit[term], term)):
            if len(chosen) < _TERMS and not stems(term) & stems(" ".join(chosen)):
                chosen.append(term)
        labels.append([_as_spelt(term, group) for term in chosen] or [group[0].label])
    return labels


def _terms(paper: Paper) -> set[str]:
    tokens = re.findall(r"[\w-]+|[^\w\s]", (paper.title or paper.abstract).lower())
    kept = [t if len(t) > 1 and t not in _FILLERS and any(map(str.isalpha, t)) else "" for t in tokens]
    return {*filter(None, kept), *(" ".join(pair) for pair in pairwise(kept) if all(pair))}


def _as_spelt(term: str, group: Sequence[Paper]) -> str:
    """Titles capitalise everything, so the abstracts decide between "LLMs" and "diffusion"."""
    pattern = re.compile(rf"\b{re.escape(term)}\b", re.IGNORECASE)
    spellings = Counter(
        found for paper in group[:_SPELLINGS_READ] for found in pattern.findall(paper.abstract)
    )
    return max(spellings, key=lambda spelling: spellings[spelling] * (1 + spelling.islower()), default=term)
