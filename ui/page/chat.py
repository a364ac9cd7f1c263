"""One conversation, saved in the library turn by turn."""

from __future__ import annotations

import uuid
from collections.abc import Iterable, Sequence
from dataclasses import replace
from threading import Event
from typing import TYPE_CHECKING, Any

from index_store.paper import Paper
from rag import saved
from rag.answer import Answer
from rag.filters import Filter
from ui.answering import Answering, Snapshots
from ui.workspace import Workspace

if TYPE_CHECKING:
    from rag.engine import Engine


class Turn(Answering):
    def __init__(self, chat: Chat, question: str, snapshots: Snapshots) -> None:
        super().__init__(chat.workspace, snapshots)
        self.id = uuid.uuid4().hex  # Not a position: a marker left over from another chat must open nothing.
        self.question = question
        self.page = 0  # Of a long list.
        self.chat = chat

    @classmethod
    def from_json(cls, chat: Chat, fields: dict[str, Any]) -> Turn:
        turn = cls(chat, fields["question"], lambda engine, stop: ())
        turn.id, turn.sample, turn.answer = fields["id"], fields["sample"], saved.load(fields["answer"])
        turn.running = False
        return turn

    def paper(self, paper_id: str) -> Paper | None:
        """A paper as it was when cited, whatever has happened to the library since."""
        answer = self.answer
        papers = [*answer.papers, *(e.paper for e in (*answer.evidence, *answer.mentions))] if answer else []
        return next((paper for paper in papers if paper.id == paper_id), None)

    def _work(self) -> None:
        within = self.chat.within
        super()._work()
        if self.answer and self.answer.done:
            if self.chat.within is within:  # Unless the user changed it meanwhile.
                self.chat.within = self.answer.filter
            fields = {"id": self.id, "question": self.question, "sample": self.sample}
            self.chat.save(self.question, {**fields, "answer": saved.dump(self.answer)})


class Chat:
    def __init__(self, workspace: Workspace, owner: str, chat_id: str | None = None) -> None:
        """A new chat, or the owner's saved one with this id."""
        self.workspace = workspace
        self.id = chat_id or uuid.uuid4().hex
        self._saved = workspace.chats(owner)
        stored = self._saved.turns(chat_id) if chat_id else []
        self.turns = tuple(Turn.from_json(self, fields) for fields in stored)
        self.within = next((turn.answer.filter for turn in self.turns[-1:] if turn.answer), Filter())
        self.is_saved = bool(stored)
        self._was_saved = self.is_saved

    def ask(self, question: str, about: str = "", *, alone: bool = False) -> Turn:
        """Add a turn, for the caller to run. `about` is the id of the paper that "this paper" is to mean.

        With `alone`, the question is about that paper whatever the filter.
        """
        earlier, within = self.turns, self.within

        def snapshots(engine: Engine, stop: Event) -> Iterable[Answer]:
            # A follow-up must not carry one of the sample's papers into the user's library, or the reverse.
            history = [t.answer for t in earlier if t.answer and t.sample == engine.library.is_sample]
            if about:
                history.append(Answer(question, "answered", papers=tuple(engine.library.get([about]))))
            if not alone:
                return engine.stream(question, history, within=within, stop=stop)
            answers = engine.stream(question, history, within=Filter(papers=(about,)), stop=stop)
            return (replace(answer, filter=within) for answer in answers)

        return self._add(question, snapshots)

    def compare(self, papers: Sequence[str], columns: Sequence[str]) -> Turn:
        within = self.within
        question = "Compare the chosen papers" + (f" on {', '.join(columns).lower()}" if columns else "")
        return self._add(
            question, lambda engine, _: [replace(engine.compare(papers, columns), filter=within)]
        )

    def save(self, title: str, turn: dict[str, Any]) -> None:
        """A chat that was deleted, in whichever tab, stays deleted."""
        self.is_saved = not self._was_saved or self.id in self._saved
        if self.is_saved:
            self._saved.append(self.id, title, turn)
            self._was_saved = True

    def turn(self, turn_id: str) -> Turn | None:
        return next((turn for turn in self.turns if turn.id == turn_id), None)

    def stop(self) -> None:
        for turn in self.turns:
            turn.stop()

    def _add(self, question: str, snapshots: Snapshots) -> Turn:
        """The new turn takes the place of one that was refused."""
        self.stop()
        turn = Turn(self, question, snapshots)
        self.turns = (*(turn for turn in self.turns if turn.answer or not turn.error), turn)
        return turn
