"""What happens on each of the page's events."""

from collections.abc import AsyncIterator
from functools import lru_cache
from pathlib import Path
from typing import Any

import gradio as gr

from ui.page.chat import Chat
from ui.page.render import render
from ui.page.upload import Upload
from ui.page.workspace import Workspace

CHATS_KEPT = 256


class Handlers:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        # Not gr.State: that holds a connection open for each tab, of the six that a browser allows,
        # and it forgets the chat of a laptop that has slept.
        self._chat = lru_cache(CHATS_KEPT)(lambda session: Chat(workspace))

    def status(self) -> tuple[str, str, str]:
        """The header's facts, the notices under it, and the welcome."""
        status = self._workspace.status()
        return (
            render("facts", status=status),
            render("notices", status=status),
            render("welcome", status=status),
        )

    async def ask(self, question: str | None, request: gr.Request) -> AsyncIterator[tuple[Any, Any]]:
        """The transcript and the question box, as the answer grows."""
        if not question or not question.strip():
            gr.Info("The question is empty. Type one first.", duration=4)
            yield gr.skip(), gr.skip()
            return
        chat = self._chat(request.session_hash)
        turn = chat.ask(question.strip())
        box = ""
        try:
            async for changed in turn.run():
                # A question that failed goes back in the box, to be mended.
                yield self._transcript(chat) if changed else gr.skip(), question if turn.error else box
                box = gr.skip()
        finally:
            turn.stop()  # The tab may have been closed.

    async def stop(self, request: gr.Request) -> None:
        self._chat(request.session_hash).stop()

    async def new_chat(self, request: gr.Request) -> tuple[str, str]:
        """An empty transcript and paper panel."""
        self._chat(request.session_hash).clear()
        return "", ""

    async def open_paper(self, citation: gr.EventData, request: gr.Request) -> str:
        turn = self._chat(request.session_hash).turn(citation.turn)
        paper = turn.paper(citation.paper) if turn else None
        return render("paper", turn=turn, paper=paper, spans=str(citation.spans))

    async def add_files(self, files: list[str] | None) -> AsyncIterator[str]:
        upload = Upload(self._workspace, [Path(file) for file in files or []])
        async for _ in upload.run():
            yield render("upload", upload=upload)

    def _transcript(self, chat: Chat) -> str:
        return render("transcript", turns=chat.turns, loading=self._workspace.loading)
