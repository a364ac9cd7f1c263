"""One conversation, and the answering of each of its questions."""

import threading
import uuid
from collections.abc import Sequence

from index_store.paper import Paper
from rag.answer import Answer
from ui.page.jobs import Job
from ui.page.workspace import Workspace


class Turn(Job):
    """A question, and as much of its answer as has arrived."""

    def __init__(self, workspace: Workspace, question: str, earlier: Sequence["Turn"]) -> None:
        super().__init__()
        self.id = uuid.uuid4().hex  # Not a position: a marker left over from another chat must open nothing.
        self.question = question
        self.answer: Answer | None = None
        self.sample = False
        self._workspace = workspace
        self._earlier = earlier
        self._stop = threading.Event()

    @property
    def stopped(self) -> bool:
        return self._stop.is_set()

    def stop(self) -> None:
        """Free the writer. The engine then ends the answer with quotes, if it has found its evidence."""
        if self.running:
            self._stop.set()
            if self.answer is None:
                self.running = False  # The models may take long to load, and cannot be interrupted.

    def paper(self, paper_id: str) -> Paper | None:
        """A paper as it was when cited, whatever has happened to the library since."""
        papers = [*self.answer.papers, *(e.paper for e in self.answer.evidence)] if self.answer else []
        return next((paper for paper in papers if paper.id == paper_id), None)

    def _work(self) -> None:
        engine = self._workspace.engine()
        self.sample = engine.library.is_sample
        # A follow-up must not carry one of the sample's papers into the user's library, or the reverse.
        history = [turn.answer for turn in self._earlier if turn.answer and turn.sample == self.sample]
        for answer in engine.stream(self.question, history, stop=self._stop):
            if not self.running:
                break
            self.answer = answer
            self._changed()


class Chat:
    def __init__(self, workspace: Workspace) -> None:
        self.turns: tuple[Turn, ...] = ()
        self._workspace = workspace

    def ask(self, question: str) -> Turn:
        """Add a turn, for the caller to run. It takes the place of one that was refused."""
        self.stop()
        earlier = tuple(turn for turn in self.turns if turn.answer or not turn.error)
        turn = Turn(self._workspace, question, earlier)
        self.turns = (*earlier, turn)
        return turn

    def turn(self, turn_id: str) -> Turn | None:
        return next((turn for turn in self.turns if turn.id == turn_id), None)

    def stop(self) -> None:
        for turn in self.turns:
            turn.stop()

    def clear(self) -> None:
        self.stop()
        self.turns = ()
