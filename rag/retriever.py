"""Step 2: papers by keywords and by vectors, their scores fused."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from llama_index.core.retrievers import BaseRetriever
from llama_index.core.schema import NodeWithScore, QueryBundle, TextNode

from index_store.library import Library
from index_store.paper import Paper
from rag.words import STOP_WORDS, names, words

Method = Literal["full", "keywords", "vectors"]

_POOL = 100
_KEYWORD_SHARE = 0.5
_PHRASE_WEIGHT = 0.2
_NAME_WEIGHT = 0.8
_RARE = 10
_COMMON = 1000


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
    def __init__(self, library: Library, k: int, method: Method = "full") -> None:
        super().__init__()
        self._library = library
        self._k = k
        self._method = method

    def hits(self, query: str) -> list[Hit]:
        return [to_hit(node) for node in self.retrieve(query)]

    def _retrieve(self, query_bundle: QueryBundle) -> list[NodeWithScore]:
        scores = self._scores(query_bundle.query_str)
        best = sorted(scores, key=lambda paper_id: (-scores[paper_id], paper_id))[: self._k]
        return [to_node(Hit(paper, scores[paper.id])) for paper in self._library.get(best)]

    def _scores(self, query: str) -> dict[str, float]:
        pool = max(_POOL, self._k)
        if self._method == "keywords":
            return self._keyword_scores(query, pool)
        vector = self._library.embedder.embed_query(query)
        by_vector = self._library.vector_scores(vector, pool)
        if self._method == "vectors":
            return by_vector
        by_keyword = _scaled(self._keyword_scores(query, pool))
        by_vector = _scaled(by_vector)
        fused: dict[str, float] = defaultdict(float)
        for weight, scores in (
            (_KEYWORD_SHARE, by_keyword),
            (1 - _KEYWORD_SHARE, by_vector),
            (_NAME_WEIGHT, self._name_scores(query)),
        ):
            for paper_id, score in scores.items():
                fused[paper_id] += weight * score
        return fused

    def _name_scores(self, query: str) -> dict[str, float]:
        """Vectors blur a rare name, and keywords confuse "REFINE" with "refined". Each name shares out 1."""
        scores: dict[str, float] = defaultdict(float)
        for name in names(query):
            holders = holders_of(name, self._library)
            for paper_id in holders if len(holders) <= _RARE else ():
                scores[paper_id] += 1 / len(holders)
        return scores

    def _keyword_scores(self, query: str, limit: int) -> dict[str, float]:
        """BM25 over the words, and a little more for pairs of them that a paper has side by side."""
        tokens = words(query)
        terms = [token for token in tokens if token not in STOP_WORDS] or tokens
        scores = self._library.keyword_scores(terms, limit)
        phrases = [" ".join(pair) for pair in pairwise(tokens) if STOP_WORDS.isdisjoint(pair)]
        for paper_id, score in self._library.keyword_scores(phrases, limit, among=scores).items():
            scores[paper_id] += _PHRASE_WEIGHT * score
        return scores


def holders_of(name: str, library: Library) -> set[str]:
    """The papers that have a name. Where it is also a word, only those that spell it the same way."""
    loose = library.containing(name)
    if len(loose) <= 1 or len(loose) > _COMMON:
        return loose
    return {paper.id for paper in library.get(loose) if name in f"{paper.title} {paper.abstract}"} or loose


def _scaled(scores: dict[str, float]) -> dict[str, float]:
    """From 0 for the last of a full pool to 1 for the best."""
    low = min(scores.values()) if len(scores) >= _POOL else 0.0
    spread = max(scores.values(), default=0.0) - low
    return {paper_id: (score - low) / spread if spread > 0 else 0.0 for paper_id, score in scores.items()}
