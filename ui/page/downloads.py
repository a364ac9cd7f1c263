"""The files that the page's export links give."""

from fastapi import APIRouter, HTTPException, Request, Response

from index_store.errors import CitewellError
from index_store.sample import for_export
from ui.documents import answer_file, chat_markdown, cited_papers, papers_file
from ui.page.chat import Chat
from ui.workspace import Workspace


def download_routes(workspace: Workspace) -> APIRouter:
    routes = APIRouter(prefix="/export")

    def saved(request: Request, chat: str) -> Chat:
        try:
            return Chat(workspace, request.state.owner, chat)
        except CitewellError as error:
            raise HTTPException(404, str(error)) from error

    @routes.get("/library.{suffix}")
    def library(suffix: str, ids: str | None = None) -> Response:
        library = workspace.engine().library
        papers = library.papers() if ids is None else library.get(ids.split())
        return _file(papers_file(for_export(papers, library.is_sample), f".{suffix}"), f"papers.{suffix}")

    @routes.get("/chats/{chat}.{suffix}")
    def whole_chat(request: Request, chat: str, suffix: str) -> Response:
        turns = [
            (turn.question, turn.answer, turn.sample) for turn in saved(request, chat).turns if turn.answer
        ]
        if suffix == "md":
            return _file(
                chat_markdown(workspace.chats(request.state.owner).get(chat).title, turns), "chat.md"
            )
        return _file(papers_file(cited_papers(turns), f".{suffix}"), f"chat.{suffix}")

    @routes.get("/chats/{chat}/{turn}.{suffix}")
    def one_answer(request: Request, chat: str, turn: str, suffix: str) -> Response:
        found = saved(request, chat).turn(turn)
        if not (found and found.answer):
            raise HTTPException(404, "There is no such answer. Its chat may have been deleted.")
        text = answer_file(found.answer, f".{suffix}", sample=found.sample)
        return _file(text, f"{found.answer.kind}.{suffix}")

    return routes


def _file(text: str, name: str) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}"', "Cache-Control": "no-store"}
    return Response(text, headers=headers, media_type="application/octet-stream")
