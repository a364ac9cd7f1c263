"""The signs that a paper is about a subject, gathered over the whole library."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from statistics import median

from index_store.library import Library
from index_store.paper import Paper
from rag.lists.wording import Match, Wording
from rag.words import content_words

_ENOUGH_WORDS = 0.6  # Every paper with this share of the subject's words is read,
_NEIGHBOURS = 40  # and so are this many of the nearest by each other sign.
_EXAMPLES = 5
_NEARLY_AS_CLEAR = 0.75
_SHARED_WORDS, _TELLING_WORDS = 40, 8


@dataclass(frozen=True)
class Signs:
    """The likenesses are 0 for an average paper and 1 for the clearest, whatever the embedder."""

    paper: Paper
    match: Match
    like_subject: float  # By vector.
    like_examples: float  # By the words that set apart the clearest papers on the subject.


def gather(wording: Wording, library: Library) -> list[Signs]:
    """For each paper that could be about the subject, the clearest first."""
    coverage = wording.coverage()
    if not coverage:
        return []
    like_subject = _likeness(library, wording.text)
    wanted = {paper for paper, share in coverage.items() if share >= _ENOUGH_WORDS}
    read = {p: wording.match(p) for p in library.get({*wanted, *islice(like_subject, _NEIGHBOURS)})}
    if not read:
        return []

    def clarity(paper: Paper) -> float:
        return read[paper].prominence + like_subject.get(paper.id, 0.0) / 2

    def clearest_first() -> list[Paper]:
        return sorted(read, key=lambda paper: (-clarity(paper), paper.id))

    worded = [paper for paper in clearest_first() if read[paper].complete]
    first, *others = (worded or clearest_first())[:_EXAMPLES]
    examples = [first, *(paper for paper in others if clarity(paper) >= _NEARLY_AS_CLEAR * clarity(first))]
    shared = _shared_words(library, examples)
    read |= {p: wording.match(p) for p in library.get(islice(shared, _NEIGHBOURS)) if p not in read}
    return [
        Signs(paper, read[paper], like_subject.get(paper.id, 0.0), min(shared.get(paper.id, 0.0), 1.0))
        for paper in clearest_first()
    ]


def _likeness(library: Library, subject: str) -> dict[str, float]:
    cosines = library.similarities(library.embedder.embed_query(subject))
    if not cosines:
        return {}
    average, best = median(cosines.values()), max(cosines.values())
    return {id: (cosine - average) / (best - average) for id, cosine in cosines.items() if best > average}


def _shared_words(library: Library, examples: Sequence[Paper]) -> dict[str, float]:
    """Finds "unlearning" from papers on forgetting, and "censored" from those on survival."""
    uses: Counter[str] = Counter()
    for paper in examples:
        counts = Counter(
            word for word in content_words(f"{paper.title or ''} {paper.abstract}") if word.isalpha()
        )
        uses.update({word: min(count, 2) for word, count in counts.items()})
    size = library.count()
    telling = {}
    for word, count in uses.most_common(_SHARED_WORDS):
        users = library.keywords.frequency(word)
        if users > 1:
            telling[word] = count * math.log(size / users)
    scores = library.keywords.scores(sorted(telling, key=lambda word: -telling[word])[:_TELLING_WORDS], size)
    typical = median(scores.get(paper.id, 0.0) for paper in examples)
    return {id: score / typical for id, score in scores.items() if typical > 0}
