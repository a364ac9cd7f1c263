"""Where a subject's words occur: in the library, and in the sentences of a paper."""

import math
import re
from dataclasses import dataclass
from itertools import pairwise

from index_store.library import Library
from index_store.paper import Paper
from rag.lists.glossary import Phrase, glossary, phrase, spelt_out
from rag.lists.request import VAGUE, facets
from rag.outline import Sentence, outline
from rag.words import STOP_WORDS, compounds, spellings, stem, words

_VAGUE_WEIGHT = 0.3
# What is left of a match without its vague noun: "world" is not "world model", but "Markov chain" will do.
_LONE_WORD, _SEVERAL_WORDS = 0.5, 0.9
_NEAR = 3  # Words this far apart still belong together.
# What is left of a match whose words are near but not side by side, and of one whose words are far apart.
_NEARBY, _SCATTERED = 0.75, 0.45
# How strongly a full match in each place says that the paper is about the subject.
_TITLE, _CONTRIBUTION, _OWN_WORK, _OPENING, _BACKGROUND = 0.85, 0.55, 0.4, 0.35, 0.25


@dataclass(frozen=True)
class Term:
    """A word of the subject."""

    stem: str
    weight: float
    papers: frozenset[str]  # Those that have it, or an acronym for it.
    bound: bool  # It makes one name with the word before it, by a hyphen or in an acronym's long form.


@dataclass(frozen=True)
class Match:
    prominence: float  # From 0 to 1: how fully and how centrally the paper uses the subject's words.
    facets: tuple[float, ...]  # For each facet of the subject, its best fit in any sentence.
    sentence: Sentence  # The one that shows it best.

    @property
    def complete(self) -> bool:
        return min(self.facets) >= _NEARBY


class Wording:
    """One subject's words, with the acronyms and long forms that the library has for them."""

    def __init__(self, subject: str, library: Library) -> None:
        self._library = library
        self._size = library.count()
        self._glossary = glossary(library)
        self.text = spelt_out(subject, library)
        stems = phrase(self.text)
        runs = {stems[start:end] for end in range(len(stems) + 1) for start in range(end - 1)}
        self._acronyms = {
            acronym: run for run in sorted(runs, key=len) for acronym in self._glossary.acronyms.get(run, ())
        }
        self._users = {acronym: self._using(acronym) for acronym in self._acronyms}
        self._facets = [terms for facet in facets(self.text) if (terms := self._terms(facet))]
        self.has_unknown_word = not all(term.papers for facet in self._facets for term in facet)

    def coverage(self) -> dict[str, float]:
        """For each paper with any of the words, their share by weight."""
        terms = [term for facet in self._facets for term in facet]
        total = sum(term.weight for term in terms)
        shares: dict[str, float] = {}
        for term in terms:
            for paper_id in term.papers:
                shares[paper_id] = shares.get(paper_id, 0.0) + term.weight / total
        return shares

    def match(self, paper: Paper) -> Match:
        sentences = outline(paper).sentences
        places = [*map(_place, sentences), _TITLE if paper.title else 0.0]
        texts = [
            phrase(self.in_full(text, paper)) for text in (*(s.text for s in sentences), paper.title or "")
        ]
        fits = [[_fit(facet, text) for text in texts] for facet in self._facets]
        weights = [sum(term.weight for term in facet) for facet in self._facets]
        prominence = math.prod(
            _prominence(row, places) ** (weight / sum(weights))
            for row, weight in zip(fits, weights, strict=True)
        )
        best = max(sentences, key=lambda s: (0.5 + places[s.index]) * (0.01 + sum(r[s.index] for r in fits)))
        return Match(prominence, tuple(map(max, fits)), best)

    def _using(self, acronym: str) -> set[str]:
        meaning = self._acronyms[acronym]
        found = self._library.keywords.containing(acronym) | self._library.keywords.containing(acronym + "s")
        return {paper for paper in found if self._glossary.stands_for(acronym, meaning, paper)}

    def _terms(self, facet: str) -> list[Term]:
        # "Out-of-distribution" and "tool use" need their little words.
        names = [phrase(match.group()) for match in compounds(facet)] + list(self._acronyms.values())
        pairs = {pair for name in names for pair in pairwise(name)}
        joined = {word for pair in pairs for word in pair}
        tokens = words(facet)
        kept = [
            word for word in tokens if word not in STOP_WORDS or stem(word) in joined or word == tokens[-1]
        ]
        return [self._term(word, (stem(last), stem(word)) in pairs) for last, word in pairwise(["", *kept])]

    def _term(self, word: str, bound: bool) -> Term:
        papers = set[str]().union(*map(self._library.keywords.containing, spellings(word)))
        for acronym, meaning in self._acronyms.items():
            if stem(word) in meaning:
                papers |= self._users[acronym]
        rarity = math.log(1 + (self._size + 1) / (len(papers) + 1))
        return Term(
            stem(word), rarity * (_VAGUE_WEIGHT if stem(word) in VAGUE else 1), frozenset(papers), bound
        )

    def in_full(self, text: str, paper: Paper) -> str:
        """Some of a paper's text, with the subject's acronyms spelt out."""
        for acronym, meaning in self._acronyms.items():
            if acronym in text and paper.id in self._users[acronym]:
                spelt = self._glossary.spelling[meaning]
                text = re.sub(rf"(?<![^\W_]){re.escape(acronym)}s?(?![^\W_])", spelt, text)
        return text


def _place(sentence: Sentence) -> float:
    if sentence.is_link:
        return 0.0
    if sentence.background:
        return _BACKGROUND if sentence.index else _OPENING
    return _CONTRIBUTION if sentence.introduces else _OWN_WORK


def _prominence(fits: list[float], places: list[float]) -> float:
    """Each sentence adds to it, but many poor fits do not make a good one."""
    best = max(fits)
    return best and best * (1 - math.prod(1 - p * fit / best for p, fit in zip(places, fits, strict=True)))


def _fit(terms: list[Term], text: Phrase) -> float:
    """1 if the text has the words side by side; less for each that is missing or far from its neighbour."""
    telling = [term for term in terms if term.stem not in VAGUE] or terms
    if len(telling) == len(terms):
        return _fit_of_all(terms, text)
    without_vague = _fit_of_all(telling, text) * (_LONE_WORD if len(telling) == 1 else _SEVERAL_WORDS)
    return max(without_vague, _fit_of_all(terms, text) if all(t.stem in text for t in terms) else 0.0)


def _fit_of_all(terms: list[Term], text: Phrase) -> float:
    present = [term for term in terms if term.stem in text]
    if not present:
        return 0.0
    share = sum(term.weight for term in present) / sum(term.weight for term in terms)
    return share**3 * math.prod(_link(one, other, text) for one, other in pairwise(present))


def _link(one: Term, other: Term, text: Phrase) -> float:
    firsts, seconds = ([i for i, word in enumerate(text) if word == term.stem] for term in (one, other))
    gaps = {second - first for first in firsts for second in seconds}
    if 1 in gaps:
        return 1.0
    link = _NEARBY if min(map(abs, gaps)) <= _NEAR else _SCATTERED
    return link**2 if other.bound else link
