"""An engine whose snapshots the test sends one at a time, and the papers and answers that it sends."""

import queue
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace

from index_store.paper import Paper
from index_store.sentences import sentence_spans
from rag.answer import Answer, Claim, Evidence
from ui.server import listen
from ui.server.access import Access
from ui.server.app import Server

NAPS = Paper(
    id="naps",
    label="Naps and recall",
    title="Naps and recall",
    abstract="We studied 😴 in 40 students. Naps improved recall by 71%. The effect faded in a week.",
    authors=("Author, A.", "Author, B."),
    year=2024,
    venue="Sleep Letters",
    url="https://example.org/naps",
)
FINS = Paper(id="fins", label="Fin regrowth", abstract="Fins are complex. Zebrafish regrow a fin in 14 days.")


def sentence(paper, index):
    return Evidence(paper, *sentence_spans(paper.abstract)[index])


def answer_from(*evidence, origin="model", **fields):
    """A finished answer with a claim for each sentence of evidence."""
    answer = Answer(
        question="Asked?",
        status="answered",
        claims=tuple(Claim(each.text, origin, (each.span,)) for each in evidence),
        papers=tuple(dict.fromkeys(each.paper for each in evidence)),
        evidence=evidence,
    )
    return replace(answer, **fields)


@dataclass
class Call:
    library: object
    question: str
    history: list
    stop: threading.Event


@dataclass
class ScriptedEngine:
    library: object
    script: queue.Queue = field(default_factory=queue.Queue)
    calls: queue.Queue = field(default_factory=queue.Queue)
    loaded: threading.Event = field(default_factory=threading.Event)

    def send(self, *snapshots):
        """Queue answers to yield, or errors to raise."""
        for snapshot in snapshots:
            self.script.put(snapshot)

    def next_call(self):
        return self.calls.get(timeout=30)

    def with_library(self, library):
        return replace(self, library=library)

    def warm(self):
        self.loaded.wait()

    def examples(self):
        return [f"What is new in {paper.label}?" for paper in self.library.papers()[:3]]

    def stream(self, question, history, *, within, stop, quotes=False):
        self.calls.put(Call(self.library, question, history, stop))
        while not stop.is_set():
            with suppress(queue.Empty):
                snapshot = self.script.get(timeout=0.02)
                if isinstance(snapshot, Exception):
                    raise snapshot
                yield snapshot
                if snapshot.done:
                    return


@contextmanager
def serving(workspace, access=None, names=()):
    """The page's URL, served from a thread."""
    with listen(0) as listener:
        server = Server(workspace, access or Access(), names)
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


def ask(page, question):
    """Type a question in the browser, once the last answer is over."""
    page.locator("#ask").wait_for()
    page.get_by_label("Question").fill(question)
    page.get_by_label("Question").press("Enter")
