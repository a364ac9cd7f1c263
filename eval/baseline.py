"""LlamaIndex's stock CitationQueryEngine, with our writer and our embedder's vectors.

Importing this module imports LlamaIndex.
"""

import re
import time
from itertools import pairwise
from threading import Event
from typing import Any

from llama_index.core.constants import DEFAULT_CONTEXT_WINDOW, DEFAULT_NUM_OUTPUTS, DEFAULT_SIMILARITY_TOP_K
from llama_index.core.llms import CompletionResponse, CustomLLM, LLMMetadata
from llama_index.core.node_parser import SentenceSplitter
from llama_index.core.query_engine import CitationQueryEngine, citation_query_engine
from llama_index.core.retrievers import BaseRetriever
from llama_index.core.schema import NodeWithScore, QueryBundle, TextNode

from eval.asking import watched
from eval.drafts import DraftWriter
from eval.markers import read_reply
from eval.questions import Question
from eval.replies import Passage, Reply
from index_store.library import Library
from index_store.sentences import sentence_spans
from rag.ollama import ManagedWriter, OllamaWriter
from rag.writer import Message, WriterError

# Two whole abstracts and the stock prompt can overflow our own context. LlamaIndex budgets for
# DEFAULT_CONTEXT_WINDOW with OpenAI's tokenizer; the rest is a margin for the model's own.
CONTEXT_TOKENS = 4608


def wide_writer(managed: ManagedWriter) -> OllamaWriter:
    """The engine's model and sampling, in a context that holds the stock prompt."""
    writer = OllamaWriter(managed.model, managed.host, CONTEXT_TOKENS)
    writer.load()  # The new context makes Ollama load the model again, which is no part of an answer's time.
    return writer


class _LLM(CustomLLM):
    writer: Any
    cut_off: bool = False

    @property
    def metadata(self) -> LLMMetadata:
        return LLMMetadata(context_window=DEFAULT_CONTEXT_WINDOW, num_output=DEFAULT_NUM_OUTPUTS)

    def complete(self, prompt: str, formatted: bool = False, **kwargs: Any) -> CompletionResponse:
        text = ""
        self.cut_off = False
        try:
            for piece in self.writer.write([Message("user", prompt)], DEFAULT_NUM_OUTPUTS, Event()):
                text += piece
        except WriterError:
            self.cut_off = True  # The writer's watch tells a fault from a length limit.
        return CompletionResponse(text=text)

    def stream_complete(self, prompt: str, formatted: bool = False, **kwargs: Any) -> Any:
        yield self.complete(prompt)


class _Retriever(BaseRetriever):
    """What a VectorStoreIndex with a node for each paper would find, without embedding them again."""

    def __init__(self, library: Library) -> None:
        super().__init__()
        self._library = library

    def _retrieve(self, query_bundle: QueryBundle) -> list[NodeWithScore]:
        vector = self._library.embedder.embed_query(query_bundle.query_str)
        scores = self._library.vector_scores(vector, DEFAULT_SIMILARITY_TOP_K)
        return [
            NodeWithScore(
                node=TextNode(
                    text=f"{paper.title}\n{paper.abstract}" if paper.title else paper.abstract,
                    metadata={"paper": paper.id},
                    excluded_llm_metadata_keys=["paper"],
                ),
                score=scores[paper.id],
            )
            for paper in self._library.get(sorted(scores, key=scores.__getitem__, reverse=True))
        ]


def _split(text: str) -> list[str]:
    starts = [0, *(start for start, _ in sentence_spans(text)[1:]), len(text)]
    return [text[start:end] for start, end in pairwise(starts)]


class Baseline:
    def __init__(self, library: Library, writer: DraftWriter) -> None:
        self._library = library
        self._writer = writer
        self._llm = _LLM(writer=writer)
        # The default splitter with our sentence boundaries: NLTK refuses its data when uv hard-links it.
        splitter = SentenceSplitter(
            chunk_size=citation_query_engine.DEFAULT_CITATION_CHUNK_SIZE,
            chunk_overlap=citation_query_engine.DEFAULT_CITATION_CHUNK_OVERLAP,
            chunking_tokenizer_fn=_split,
        )
        retriever = _Retriever(library)
        retriever.retrieve("load the embedder")
        self._engine = CitationQueryEngine(retriever, llm=self._llm, text_splitter=splitter)

    def ask(self, question: Question) -> Reply:
        return watched(lambda: self._attempt(question), self._writer, "baseline", question)

    def _attempt(self, question: Question) -> Reply:
        start = time.perf_counter()
        # It has no memory, so a follow-up comes with the earlier questions.
        response = self._engine.query(" ".join([*question.history, question.question]))
        seconds = time.perf_counter() - start
        ids = [node.metadata["paper"] for node in response.source_nodes]
        papers = {paper.id: paper for paper in self._library.get(ids)}
        sources = []
        for node, paper in zip(response.source_nodes, map(papers.__getitem__, ids), strict=True):
            text = re.sub(r"^Source \d+:\n", "", node.get_content()).removeprefix(f"{paper.title}\n")
            sources.append(Passage(paper=paper.id, label=paper.label, text=text.strip()))
        text = (response.response or "").strip()
        sentences, declined = read_reply(text, sources)
        if self._llm.cut_off and not text.endswith((".", "]")):
            sentences = sentences[:-1]  # The limit is ours, so its fragment is not held against it.
        cited = [passage.paper for sentence in sentences for passage in sentence.citations if passage.paper]
        return Reply(
            system="baseline",
            key=question.key,
            question=question.question,
            text=text,
            declined=declined,
            sentences=sentences,
            papers={paper: papers[paper].title for paper in cited},
            evidence=sources,
            notes=["The reply was cut off."] if self._llm.cut_off else [],
            seconds=seconds,
        )
