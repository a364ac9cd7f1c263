"""The postprocessor that puts the paper that a question names first.

No model reranks papers: on SciFact's train split and on our questions, the ranker cost time and gained nothing.
"""

from typing import Any

from llama_index.core.postprocessor.types import BaseNodePostprocessor
from llama_index.core.schema import NodeWithScore, QueryBundle

from index_store.paper import Paper
from rag.outline import own_names
from rag.retriever import Hit, to_hit, to_node
from rag.words import is_coined, mentions

# The fused scores of a search's best papers span about 1.
_NAME_BONUS = 0.35


def name_in(question: str, paper: Paper) -> str | None:
    """The paper's own name for its work, if the question uses it."""
    for name in own_names(paper):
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
        users = self.library.keywords.frequency(name)
        if name in question and (is_coined(name) or not question.startswith(name)):
            return users <= 3 + self.library.count() // 50 or (paper.title or paper.label).startswith(name)
        return users <= 1 + self.library.count() // 1000

    def _postprocess_nodes(
        self, nodes: list[NodeWithScore], query_bundle: QueryBundle
    ) -> list[NodeWithScore]:
        question = query_bundle.query_str
        hits = map(to_hit, nodes)
        raised = [Hit(hit.paper, hit.score + _NAME_BONUS * self.named(question, hit.paper)) for hit in hits]
        return [to_node(hit) for hit in sorted(raised, key=lambda hit: -hit.score)]
