"""Acronyms and their long forms, learnt from "long form (LF)" in the library's own text."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from index_store.library import Library
from rag.per_edition import per_edition
from rag.words import is_coined, stem, words

Phrase = tuple[str, ...]  # Stems.

_BRACKETED = re.compile(r" \(([^\W\d_][\w-]{1,11})[),;]")
_LOOK_BACK = 100
_WORDS_TO_SPARE = 2
_PAPERS_SAMPLED = 20
_SETTLED = 10  # Definitions.


@dataclass(frozen=True)
class Glossary:
    meanings: dict[str, Counter[Phrase]]  # How many papers spell out an acronym in each way.
    acronyms: dict[Phrase, set[str]]
    spelling: dict[Phrase, str]  # A long form as some paper wrote it.
    defined: dict[tuple[str, str], Phrase]  # By paper id and acronym.

    def stands_for(self, acronym: str, meaning: Phrase, paper_id: str) -> bool:
        """By the paper's own definition if it has one, else by most of the library's."""
        if own := self.defined.get((paper_id, acronym)):
            return _alike(own, meaning)
        counts = self.meanings[acronym]
        agreeing = sum(n for other, n in counts.items() if _alike(other, meaning))
        if len(acronym) <= 2:  # Two letters can stand for anything, unless they are as settled as "RL".
            return agreeing > max(0.8 * counts.total(), _SETTLED)
        return 2 * agreeing > counts.total()


@per_edition
def glossary(library: Library) -> Glossary:
    found = Glossary(defaultdict(Counter), defaultdict(set), {}, {})
    for paper in library.each_paper():
        for acronym, long_form in definitions(f"{paper.title or ''}. {paper.abstract}"):
            meaning = phrase(long_form)
            found.meanings[acronym][meaning] += 1
            found.acronyms[meaning].add(acronym)
            found.spelling.setdefault(meaning, long_form)
            found.defined[paper.id, acronym] = meaning
    return found


def spelt_out(subject: str, library: Library) -> str:
    """With each acronym replaced by what the library most often means by it."""
    meanings = glossary(library).meanings

    def long_form(match: re.Match[str]) -> str:
        typed = singular(match.group())
        spellings = [typed] if typed in meanings else [a for a in meanings if a.lower() == typed.lower()]
        acronym = max(spellings, key=lambda spelling: meanings[spelling].total(), default=None)
        if not acronym or (acronym != typed and not _is_mostly_written(acronym, library)):
            return match.group()
        return glossary(library).spelling[meanings[acronym].most_common(1)[0][0]]

    return re.sub(r"\w+", long_form, subject)


def _is_mostly_written(acronym: str, library: Library) -> bool:
    """Tells "rag", which is "RAG" typed in haste, from "safe", which is not "SAFE"."""
    papers = library.get(sorted(library.keywords.containing(acronym))[:_PAPERS_SAMPLED])
    return 2 * sum(acronym in f"{paper.title} {paper.abstract}" for paper in papers) > len(papers)


def phrase(text: str) -> Phrase:
    return tuple(map(stem, words(text)))


def singular(acronym: str) -> str:
    return acronym.removesuffix("s")


def definitions(text: str) -> Iterator[tuple[str, str]]:
    """Schwartz and Hearst's rule: the acronym's letters occur in order, the first at the start of a word."""
    for match in _BRACKETED.finditer(text):
        acronym = singular(match[1])
        if not is_coined(acronym):
            continue
        before = re.split(r"[.,;:()]", text[max(0, match.start() - _LOOK_BACK) : match.start()])[-1]
        letters = [c for c in acronym.lower() if c.isalnum()]
        tokens = words(before)[-len(letters) - _WORDS_TO_SPARE :]
        endings = [tokens[start:] for start in reversed(range(len(tokens) - 1))]
        initials = (e for e in endings if [word[0] for word in e] == letters)
        loosely = (e for e in endings if e[0][0] == letters[0] and _in_order(letters, "".join(e)))
        if long_form := next(initials, None) or next(loosely, None):
            yield acronym, " ".join(long_form)


def _in_order(letters: list[str], text: str) -> bool:
    rest = iter(text)
    return all(letter in rest for letter in letters)


def _alike(one: Phrase, other: Phrase) -> bool:
    return 2 * len(set(one) & set(other)) > max(len(one), len(other))
