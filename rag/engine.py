"""The one engine behind the chat, the command line and the eval."""

import time
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import replace
from threading import Event

from index_store.library import Library
from index_store.paper import Paper
from rag.answer import Answer, Check, Seconds
from rag.catalogue import venues
from rag.checker import Checker
from rag.comparison import compare
from rag.context import in_context
from rag.examples import example_questions
from rag.filters import Filter
from rag.models import MODELS, Models
from rag.query_engine import CheckedQueryEngine
from rag.question import require_text
from rag.queues import WriterQueue
from rag.retriever import Method
from rag.search import Search
from rag.writer import Writer

_PAPERS_CHECKED = 3
_PAPERS_FOR_EXAMPLES = 200


class Engine:
    """Answers from one library. Without a writer, answers are made of quotes. Threads may share it."""

    def __init__(self, library: Library, writer: Writer | None = None, models: Models | None = None) -> None:
        self.library = library
        self.writer = writer
        self.models = models or Models()
        self.queue = WriterQueue()

    def with_library(self, library: Library) -> "Engine":
        """An engine for another library that shares this one's loaded models and its queue."""
        engine = Engine(library, self.writer, self.models)
        engine.queue = self.queue
        return engine

    def warm(self) -> None:
        """Load every model, the index and the catalogue now rather than on first use."""
        self._load(*MODELS)
        self.search("warm")
        venues(self.library)

    def search(
        self, query: str, k: int = 10, method: Method = "full", *, within: Filter | None = None
    ) -> list[Paper]:
        """The `k` best papers, best first."""
        return Search(self.library, within).papers(require_text(query, "query"), k, method)

    def check(self, claim: str, paper: str | None = None) -> Check:
        """Check a sentence against the paper with this id, or else against the closest papers."""
        claim = require_text(claim, "sentence")
        papers = self.search(claim, _PAPERS_CHECKED) if paper is None else self.library.require([paper])
        return Checker(self.models).check(claim, papers)

    def check_against(self, claim: str, paper: Paper) -> Check:
        """Check a sentence against a paper that need not be in the library."""
        return Checker(self.models).check(require_text(claim, "sentence"), [paper])

    def compare(self, papers: Sequence[str], columns: Sequence[str] = ()) -> Answer:
        """A table of the papers with these ids: by default, each one's problem, method and headline result."""
        found = self.library.require(papers)
        columns = [require_text(column, "column") for column in columns]
        return compare(f"Compare {len(found)} papers", found, columns, self.library, self.models)

    def ask(
        self,
        question: str,
        history: Sequence[Answer | str] = (),
        *,
        quotes: bool = False,
        within: Filter | None = None,
    ) -> Answer:
        """`history` holds the chat's earlier answers, or its earlier questions, which are then asked first.

        With `quotes`, no language model is used. Without `within`, the last answer's filter stays in force.
        """
        *_, answer = self.stream(question, history, quotes=quotes, within=within)
        return answer

    def stream(
        self,
        question: str,
        history: Sequence[Answer | str] = (),
        *,
        quotes: bool = False,
        within: Filter | None = None,
        stop: Event | None = None,
    ) -> Generator[Answer, None, None]:
        """The answer as it grows: with its evidence, then with each checked sentence, then `done`."""
        text = require_text(question, "question")
        writer = None if quotes else self.writer
        self._load(*(job for job in MODELS if writer or job != "checker"))
        chat: list[Answer] = []
        for turn in history:
            if isinstance(turn, str):
                # Only an answer's papers and filter carry over, and those need no writer.
                turn, within = self.ask(turn, chat, quotes=True, within=within), None
            chat.append(turn)

        started = time.perf_counter()
        context = in_context(text, chat, within, self.library)
        search = Search(self.library, context.within)
        if context.within and not search.count():
            lead = f"No paper matches the filter ({context.within.describe()})."
            yield Answer(context.question.text, "no_match", lead=lead, filter=context.lasting)
            return
        engine = CheckedQueryEngine(search=search, models=self.models, writer=writer, queue=self.queue)
        pending = self.library.pending()
        notes = (f"Papers still being indexed, and found by keywords alone: {pending:,}.",) if pending else ()
        evidence = None
        with closing(engine.stream(context.question, context.earlier, stop or Event())) as snapshots:
            for answer in snapshots:
                total = time.perf_counter() - started
                evidence = evidence or total
                yield replace(
                    answer,
                    filter=context.lasting,
                    notes=answer.notes + notes,
                    seconds=Seconds(evidence, total),
                )

    def examples(self, n: int = 3) -> list[str]:
        """Questions that this library can answer."""
        ids = self.library.ids()
        return example_questions(self.library.get(ids[:: max(1, len(ids) // _PAPERS_FOR_EXAMPLES)]), n)

    def _load(self, *jobs: str) -> None:
        self.library.embedder.embed_query("")
        self.models.load(*jobs)
