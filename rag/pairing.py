"""Which thing a number belongs to, when a sentence gives several.

Inference models accept "Q scored 91%" from "91% for P and 94% for Q". Here each number is tied to the
words of its own clause, and a claim must not put it beside the words of another's.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from rag.numbers import Quantity, quantities
from rag.words import STOP_WORDS, compounds, stem

_CONNECTIVE = re.compile(
    r",?\s(?:and|but|while|whereas|versus|vs\.?|compared (?:to|with)|than)\s|[;,]\s|\)\s", re.IGNORECASE
)
_NEAREST = 4
_MARGIN = 0.2


@dataclass(frozen=True)
class _Clause:
    """A number with the words on each side of it, nearest first."""

    quantity: Quantity
    before: tuple[str, ...]
    after: tuple[str, ...]


def misplaced_number(claim: str, sentences: Sequence[str]) -> str | None:
    """The first number that the claim gives to the wrong thing, as the claim writes it."""
    sources = [_clauses(sentence) for sentence in sentences]
    for stated in _clauses(claim):
        said = {*stated.before, *stated.after}
        verdicts = [
            any(_fits_better(rival, own, said) for rival in source if _are_rivals(rival, own))
            for source in sources
            for own in source
            if own.quantity.same_as(stated.quantity)
        ]
        if verdicts and all(verdicts):
            return claim[stated.quantity.start : stated.quantity.end]
    return None


def _are_rivals(one: _Clause, other: _Clause) -> bool:
    return one.quantity.unit == other.quantity.unit and not one.quantity.same_as(other.quantity)


def _fits_better(rival: _Clause, own: _Clause, said: set[str]) -> bool:
    # Clauses are compared side by side, since the first also holds the subject that they all share.
    for ours, theirs in ((own.before, rival.before), (own.after, rival.after)):
        only_ours = [word for word in ours if word not in (*rival.before, *rival.after)][:_NEAREST]
        only_theirs = [word for word in theirs if word not in (*own.before, *own.after)][:_NEAREST]
        if only_ours and only_theirs and _share(only_theirs, said) > _share(only_ours, said) + _MARGIN:
            return True
    return False


def _share(words: list[str], said: set[str]) -> float:
    weights = [1 / rank for rank in range(1, len(words) + 1)]
    return sum(weight for word, weight in zip(words, weights, strict=True) if word in said) / sum(weights)


def _clauses(text: str) -> list[_Clause]:
    every = quantities(text)
    clauses = []
    for unit in dict.fromkeys(quantity.unit for quantity in every):
        group = [q for q in every if q.unit == unit and not _is_version(text, q)]
        clauses += _respectively(text, group) or _split(text, group)
    return clauses


def _is_version(text: str, quantity: Quantity) -> bool:
    """The 3.1 and 70B of "Llama 3.1 70B" name a thing rather than measure it."""
    before = text[max(0, quantity.start - 30) : quantity.start]
    return not quantity.unit and bool(re.search(r"\S \S*[A-Z]\S*(?<![,:;])(?: [\d.]+)? $", before))


def _split(text: str, group: list[Quantity]) -> list[_Clause]:
    """Cut between neighbouring numbers. Those with no connective between them share their words."""
    cuts = [0, len(text)]
    for left, right in pairwise(group):
        connectives = list(_CONNECTIVE.finditer(text, left.end, right.start))
        if connectives:
            cuts.append(max(connectives, key=lambda found: len(found.group()) > 2).start())
    clauses = []
    for quantity in group:
        start = max(cut for cut in cuts if cut <= quantity.start)
        end = min(cut for cut in cuts if cut >= quantity.end)
        before, after = _terms(text[start : quantity.start]), _terms(text[quantity.end : end])
        clauses.append(_Clause(quantity, before[::-1], after))
    return clauses


def _respectively(text: str, group: list[Quantity]) -> list[_Clause]:
    """Pair the numbers of "P and Q score 1 and 2, respectively" with the nearest list of as many things."""
    if "respectively" not in text or len(group) < 2:
        return []
    item = r"((?:[^\s,]+ )?[^\s,]+)"
    pattern = re.compile(", ".join([item] * (len(group) - 1)) + rf",? and {item}")
    before = list(pattern.finditer(text, 0, group[0].start))
    things = pattern.search(text, group[-1].end) or (before[-1] if before else None)
    if not things:
        return []
    # The first and last item may have caught a word of the surrounding sentence.
    owners = [_terms(thing) for thing in things.groups()]
    owners[0], owners[-1] = owners[0][-1:], owners[-1][:1]
    return [_Clause(quantity, owner, owner) for quantity, owner in zip(group, owners, strict=True)]


def _terms(text: str) -> tuple[str, ...]:
    found = (match.group() for match in compounds(text))
    return tuple(stem(word.lower()) for word in found if word.lower() not in STOP_WORDS or word == "A")
