"""Step 2 as a whole: the retriever, then its postprocessor."""

from collections.abc import Sequence

from llama_index.core.schema import QueryBundle

from index_store.library import Library
from index_store.paper import Paper
from rag.filters import Filter
from rag.question import Question
from rag.ranking import NamedFirst
from rag.retriever import HybridRetriever, Method, holders_of, to_hit
from rag.words import is_coined

# A named paper is looked for this far down, even when fewer are asked for.
_DEPTH = 20


class Search:
    """Over the papers that pass a filter."""

    def __init__(self, library: Library, within: Filter | None = None) -> None:
        self.library = library
        self.within = within or Filter()
        self.among = self.within.ids(library) if self.within else None
        self._named_first = NamedFirst(library=library)

    def papers(self, query: str, k: int, method: Method = "full") -> list[Paper]:
        bundle = QueryBundle(query)
        nodes = HybridRetriever(self.library, max(k, _DEPTH), method, self.among).retrieve(bundle)
        if method == "full":
            nodes = self._named_first.postprocess_nodes(nodes, bundle)
        return [to_hit(node).paper for node in nodes[:k]]

    def unfiltered(self) -> "Search":
        return Search(self.library)

    def count(self) -> int:
        return self.library.count() if self.among is None else len(self.among)

    def allows(self, paper: Paper) -> bool:
        return self.among is None or paper.id in self.among

    def is_named(self, question: str, paper: Paper) -> bool:
        return self._named_first.named(question, paper)

    def named_outside(self, question: Question) -> Paper | None:
        """A paper that the question names and the filter excludes, unless one that passes also has the name."""
        for name in question.names if self.among is not None else ():
            holders = holders_of(name, self.library)
            if holders.isdisjoint(self.among or ()):
                for paper in self.library.get(sorted(holders)[:_DEPTH]):
                    if self.is_named(question.text, paper):
                        return paper
        return None

    def is_only_holder(self, names: Sequence[str], paper: Paper) -> bool:
        """Whether one of the names is coined and is in this paper alone."""
        return any(is_coined(name) and holders_of(name, self.library, 2) == {paper.id} for name in names)
