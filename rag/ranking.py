"""Postprocessors that put the paper that a question means first."""

from typing import Any

from llama_index.core.postprocessor.types import BaseNodePostprocessor
from llama_index.core.schema import NodeWithScore, QueryBundle

from index_store.paper import Paper
from rag.outline import outline
from rag.retriever import Hit, to_hit, to_node
from rag.words import is_coined, mentions

# The fused scores of a search's best papers span about 1.
_NAME_BONUS = 0.35
_CLEAR_LEAD = 0.2
_RERANKED = 4
_SCORE_PER_LOGIT = 0.04


def name_in(question: str, paper: Paper) -> str | None:
    """The paper's own name for its work, if the question uses it."""
    for name in outline(paper).names:
        if mentions(question, name):
            return name
    return None


class NamedFirst(BaseNodePostprocessor):
    """The paper that introduces a method goes before those that only compare with it."""

    library: Any

    def named(self, question: str, paper: Paper) -> bool:
        name = name_in(question, paper)
        if name is None:
            return False
        # "pass" and "split" are names only in their capitals, and "LLM" is nobody's own.
        users = len(self.library.containing(name))
        if name in question and (is_coined(name) or not question.startswith(name)):
            return users <= 3 + self.library.count() // 50 or (paper.title or paper.label).startswith(name)
        return users <= 1 + self.library.count() // 1000

    def _postprocess_nodes(
        self, nodes: list[NodeWithScore], query_bundle: QueryBundle
    ) -> list[NodeWithScore]:
        question = query_bundle.query_str
        hits = map(to_hit, nodes)
        return _in_order([Hit(h.paper, h.score + _NAME_BONUS * self.named(question, h.paper)) for h in hits])


class RerankWhenUnsure(BaseNodePostprocessor):
    """Blend in the ranker's score among the papers that are close to the first. Alone, it ranks worse."""

    models: Any

    def _postprocess_nodes(
        self, nodes: list[NodeWithScore], query_bundle: QueryBundle
    ) -> list[NodeWithScore]:
        hits = [to_hit(node) for node in nodes]
        close = [hit for hit in hits[:_RERANKED] if hit.score > hits[0].score - _CLEAR_LEAD]
        if len(close) < 2:
            return nodes
        texts = [f"{hit.paper.title or ''} {hit.paper.abstract}".strip() for hit in close]
        logits = self.models.rank(query_bundle.query_str, texts)
        blended = [
            Hit(hit.paper, hit.score + _SCORE_PER_LOGIT * (logit - min(logits)))
            for hit, logit in zip(close, logits, strict=True)
        ]
        return _in_order([*blended, *hits[len(close) :]])


def _in_order(hits: list[Hit]) -> list[NodeWithScore]:
    return [to_node(hit) for hit in sorted(hits, key=lambda hit: -hit.score)]
