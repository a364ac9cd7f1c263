"""The one engine behind the chat, the command line and the eval."""

from collections.abc import Generator, Sequence
from threading import Event

from index_store.errors import CitewellError
from index_store.library import Library
from index_store.paper import Paper
from rag.answer import Answer, Check
from rag.checker import Checker
from rag.examples import example_questions
from rag.models import MODELS, Models
from rag.query_engine import CheckedQueryEngine
from rag.question import require_text, understand
from rag.retriever import Method
from rag.search import Search
from rag.writer import Writer

_PAPERS_CHECKED = 3


class Engine:
    """Answers from one library. Without a writer, answers are made of quotes. Threads may share it."""

    def __init__(self, library: Library, writer: Writer | None = None, models: Models | None = None) -> None:
        self.library = library
        self.writer = writer
        self.models = models or Models()
        self._search = Search(library, self.models)

    def with_library(self, library: Library) -> "Engine":
        """An engine for another library that shares this one's loaded models."""
        return Engine(library, self.writer, self.models)

    def warm(self) -> None:
        """Load every model now rather than on first use."""
        self._load(*MODELS)

    def search(self, query: str, k: int = 10, method: Method = "full") -> list[Paper]:
        """The `k` best papers, best first."""
        return self._search.papers(require_text(query, "query"), k, method)

    def check(self, claim: str, paper: str | None = None) -> Check:
        """Check a sentence against the paper with this id, or else against the closest papers."""
        claim = require_text(claim, "sentence")
        papers = self.search(claim, _PAPERS_CHECKED) if paper is None else self.library.get([paper])
        if paper is not None and not papers:
            raise CitewellError(f"No paper has the id {paper!r}. `citewell papers` lists the ids.")
        return Checker(self.models).check(claim, papers)

    def check_against(self, claim: str, paper: Paper) -> Check:
        """Check a sentence against a paper that need not be in the library."""
        return Checker(self.models).check(require_text(claim, "sentence"), [paper])

    def ask(self, question: str, history: Sequence[Answer] = (), *, quotes: bool = False) -> Answer:
        """`history` holds the chat's earlier answers. With `quotes`, no language model is used."""
        *_, answer = self.stream(question, history, quotes=quotes)
        return answer

    def stream(
        self,
        question: str,
        history: Sequence[Answer] = (),
        *,
        quotes: bool = False,
        stop: Event | None = None,
    ) -> Generator[Answer, None, None]:
        """The answer as it grows: with its evidence, then with each checked sentence, then `done`."""
        understood = understand(question)
        writer = None if quotes else self.writer
        self._load(*(job for job in MODELS if writer or job != "checker"))
        # Looked up again, since a paper may have been edited or removed.
        earlier = self.library.get(paper.id for paper in history[-1].papers) if history else []
        engine = CheckedQueryEngine(search=self._search, models=self.models, writer=writer)
        yield from engine.stream(understood, earlier, stop or Event())

    def examples(self, n: int = 3) -> list[str]:
        """Questions that this library can answer."""
        return example_questions(self.library.papers(), n)

    def _load(self, *jobs: str) -> None:
        self.library.embedder.embed_query("")
        self.models.load(*jobs)
