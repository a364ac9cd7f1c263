"""What happens on each of the page's events."""

from collections.abc import AsyncIterator, Callable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

import gradio as gr

from rag.comparison import read_columns
from ui.jobs import explain
from ui.page.chat import Chat, Turn
from ui.page.forms import Form
from ui.page.render import render
from ui.page.tab import ACTIONS, Tab
from ui.page.upload import Upload
from ui.workspace import Workspace

TABS_KEPT = 256
# What an action or an answer can change, in the order of their outputs.
REGIONS = ("transcript", "scope", "view", "paper", "message", "question")

Updates = list[Any]


class Handlers:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        # Not gr.State: that holds a connection open for each tab, of the six that a browser allows,
        # and it forgets the chat of a laptop that has slept.
        self._tabs = lru_cache(TABS_KEPT)(lambda owner, session: Tab(workspace, owner))

    def status(self) -> tuple[str, ...]:
        """The header's facts, the notices under it, and the welcome."""
        status = self._workspace.status()
        return tuple(render(region, status=status) for region in ("facts", "notices", "welcome"))

    def act(self, event: gr.EventData, request: gr.Request) -> Updates:
        form = Form(event._data)
        try:
            return _updates(ACTIONS[form.text("do")](self._tab(request), form))
        except Exception as error:
            return _updates({"message": render("message", text=explain(error), is_error=True)})

    async def ask(self, question: str | None, request: gr.Request) -> AsyncIterator[Updates]:
        """A question from the box."""
        if not question or not question.strip():
            gr.Info("The question is empty. Type one first.", duration=4)
            yield _updates({})
            return
        async for updates in self._answer(request, lambda chat: chat.ask(question.strip()), question):
            yield updates

    async def run(self, event: gr.EventData, request: gr.Request) -> AsyncIterator[Updates]:
        """A question or a comparison from a button."""
        form = Form(event._data)

        def begin(chat: Chat) -> Turn:
            if form.text("question"):
                return chat.ask(form.text("question"), form.text("about"), alone=bool(form.text("alone")))
            return chat.compare(form.text("chosen").split(), read_columns(form.text("columns")))

        async for updates in self._answer(request, begin, None):
            yield updates

    async def add_files(self, files: list[str] | None) -> AsyncIterator[str]:
        upload = Upload(self._workspace, [Path(file) for file in files or []])
        async for _ in upload.run():
            yield render("upload", upload=upload)

    async def _answer(
        self, request: gr.Request, begin: Callable[[Chat], Turn], typed: str | None
    ) -> AsyncIterator[Updates]:
        tab = self._tab(request)
        turn = begin(tab.chat)
        at_first = {"view": ""} | ({"question": ""} if typed else {"paper": ""})
        try:
            async for changed in turn.run():
                # A question that failed goes back in the box, to be mended.
                box = {"question": typed} if turn.error and typed else {}
                yield _updates((tab.conversation() if changed else {}) | at_first | box)
                at_first = {}
        finally:
            turn.stop()  # The tab may have been closed.

    def _tab(self, request: gr.Request) -> Tab:
        return self._tabs(request.request.state.owner, request.session_hash)


def _updates(changed: Mapping[str, str]) -> Updates:
    return [changed.get(region, gr.skip()) for region in REGIONS]
