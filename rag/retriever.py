"""Step 2: papers by keywords and by vectors, their scores fused."""

import sys
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise
from statistics import median
from typing import Literal

from llama_index.core.retrievers import BaseRetriever
from llama_index.core.schema import NodeWithScore, QueryBundle, TextNode

from index_store.library import Library
from index_store.paper import Paper
from rag.words import STOP_WORDS, names, words

Method = Literal["full", "keywords", "vectors"]

POOL = 100
# Of the cosine, of the BM25 score as a share of the best, and of a rare name. Tuned on SciFact's train split.
_VECTOR_WEIGHT, _KEYWORD_WEIGHT, _NAME_WEIGHT = 1.8, 0.72, 0.8
_PHRASE_WEIGHT = 0.05
_RARE = 10


@dataclass(frozen=True)
class Hit:
    paper: Paper
    score: float


class PaperNode(TextNode):
    """A whole paper: results are papers, never chunks."""

    paper: Paper


def to_node(hit: Hit) -> NodeWithScore:
    return NodeWithScore(
        node=PaperNode(id_=hit.paper.id, text=hit.paper.abstract, paper=hit.paper), score=hit.score
    )


def to_hit(node: NodeWithScore) -> Hit:
    return Hit(node.node.paper, node.score)


class HybridRetriever(BaseRetriever):
    def __init__(
        self, library: Library, k: int, method: Method = "full", among: frozenset[str] | None = None
    ) -> None:
        super().__init__()
        self._library = library
        self._k = k
        self._method = method
        self._among = among

    def _retrieve(self, query_bundle: QueryBundle) -> list[NodeWithScore]:
        scores = self._scores(query_bundle.query_str)
        best = sorted(scores, key=lambda paper_id: (-scores[paper_id], paper_id))[: self._k]
        return [to_node(Hit(paper, scores[paper.id])) for paper in self._library.get(best)]

    def _scores(self, query: str) -> dict[str, float]:
        library, pool = self._library, max(POOL, self._k)
        tokens = words(query)
        terms = [token for token in tokens if token not in STOP_WORDS] or tokens
        if self._method == "keywords":
            return self._with_phrases(tokens, library.keywords.best(terms, pool, self._among))
        vector = library.embedder.embed_query(query)
        by_vector = library.vector_scores(vector, pool, self._among)
        if self._method == "vectors":
            return by_vector
        by_name = self._name_scores(query)
        # Each scores all the candidates: a paper just outside one pool is hardly worse than the last in it.
        by_words = library.keywords.best(terms, pool, self._among, also={*by_vector, *by_name})
        by_keyword = self._with_phrases(tokens, by_words)
        candidates = {*by_vector, *by_name, *by_keyword}
        by_vector |= library.similarities(vector, candidates - by_vector.keys())
        best = max(by_keyword.values(), default=0.0) or 1.0
        unembedded = median(by_vector.values()) if by_vector else 0.0
        return {
            paper: _VECTOR_WEIGHT * by_vector.get(paper, unembedded)
            + _KEYWORD_WEIGHT * by_keyword.get(paper, 0.0) / best
            + _NAME_WEIGHT * by_name.get(paper, 0.0)
            for paper in candidates
        }

    def _name_scores(self, query: str) -> dict[str, float]:
        """Vectors blur a rare name, and keywords confuse "REFINE" with "refined". Each name shares out 1."""
        scores: dict[str, float] = defaultdict(float)
        for name in names(query):
            holders = holders_of(name, self._library, _RARE + 1)
            for paper_id in holders if len(holders) <= _RARE else ():
                if self._among is None or paper_id in self._among:
                    scores[paper_id] += 1 / len(holders)
        return scores

    def _with_phrases(self, tokens: list[str], scores: dict[str, float]) -> dict[str, float]:
        """A little more for pairs of the words that a paper has side by side."""
        phrases = [" ".join(pair) for pair in pairwise(tokens) if STOP_WORDS.isdisjoint(pair)]
        by_phrase = self._library.keywords.scores(phrases, len(scores), scores)
        return {paper: score + _PHRASE_WEIGHT * by_phrase.get(paper, 0.0) for paper, score in scores.items()}


def holders_of(name: str, library: Library, enough: int = sys.maxsize) -> set[str]:
    """The papers that have a name, or at least `enough`. Where it is also a word, those that spell it the same."""
    return library.keywords.spelling(name, enough) or library.keywords.containing(name)
