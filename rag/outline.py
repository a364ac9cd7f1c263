"""An abstract as sentences, each with its part in the paper's argument."""

import re
from dataclasses import dataclass
from functools import lru_cache

from index_store.labels import introduced_names
from index_store.paper import Paper
from index_store.sentences import sentence_spans
from rag.words import mentions, stems

_OWN_WORK = re.compile(
    r"\b(?:we|our|the authors?|(?:this|the present) (?:\w+ )?(?:paper|work|study|article|review|trial|survey)"
    r"|the (?:paper|work|study)|here|(?:is|are) (?:proposed|presented|introduced))\b",
    re.IGNORECASE,
)
EARLIER_WORK = re.compile(
    r"\b(?:existing|prior|previous(?:ly)?|earlier|current|recent|traditional(?:ly)?|conventional|standard"
    r"|past|others?)\b",
    re.IGNORECASE,
)
_INTRODUCES = re.compile(
    r"\b(?:propos|introduc|present|develop|devis|design|call|term|nam|dubb|coin|formaliz|releas)"
    r"(?:e|es|s|ed|ing)?\b",
    re.IGNORECASE,
)
_LINK_ONLY = re.compile(r"\b(?:available|released?|open-sourced?|found|viewed)\b.*\bhttps?://|^\W*https?://")


@dataclass(frozen=True)
class Sentence:
    index: int
    start: int
    end: int
    text: str
    stems: frozenset[str]
    background: bool  # It sets the scene or describes earlier work.
    introduces: bool  # It says what the paper contributes.
    is_link: bool  # It says where code or data are.


@dataclass(frozen=True)
class Outline:
    sentences: tuple[Sentence, ...]
    names: tuple[str, ...]  # What the paper calls its own methods and data, the main one first.
    stems: frozenset[str]  # Of the title too.

    def first_to_mention(self, name: str) -> Sentence | None:
        return next((sentence for sentence in self.sentences if mentions(sentence.text, name)), None)


@lru_cache(maxsize=512)
def outline(paper: Paper) -> Outline:
    spans = sentence_spans(paper.abstract)
    texts = [paper.abstract[start:end] for start, end in spans]
    names = own_names(paper)
    own = [bool(_OWN_WORK.search(text)) or any(name in text for name in names) for text in texts]
    opening = own.index(True) if any(own) else 0
    sentences = tuple(
        Sentence(
            index,
            *spans[index],
            text,
            frozenset(stems(text)),
            background=index < opening or (not own[index] and _is_about_earlier_work(text)),
            introduces=own[index] and bool(_INTRODUCES.search(text)),
            is_link=bool(_LINK_ONLY.search(text)),
        )
        for index, text in enumerate(texts)
    )
    return Outline(sentences, names, frozenset(stems(f"{paper.title or ''} {paper.abstract}")))


def _is_about_earlier_work(text: str) -> bool:
    return bool(EARLIER_WORK.search(" ".join(text.split()[:3])))


@lru_cache(maxsize=512)
def own_names(paper: Paper) -> tuple[str, ...]:
    head, colon, _ = (paper.title or "").partition(":")
    titled = [head] if colon and len(head.split()) <= 2 and head in paper.abstract else []
    return tuple(dict.fromkeys([*titled, *introduced_names(paper.abstract)]))
