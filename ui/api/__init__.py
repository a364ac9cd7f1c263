"""Version 1 of the HTTP API. docs/api.md describes it."""

import json
from collections.abc import AsyncIterator, Sequence
from dataclasses import asdict
from typing import Annotated, Any

from fastapi import FastAPI, Query, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, StreamingResponse
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException

from index_store.errors import CitewellError
from index_store.paper import Paper
from rag.answer import Answer
from rag.question import require_text
from ui.answering import Answering
from ui.api import schema
from ui.jobs import explain
from ui.workspace import BusyError, Workspace

PREFIX = "/api/v1"
_STREAM = """Server-sent events: `evidence` (`{papers, evidence}`), any number of `queue` (`{place}`) and `partial`
(an Answer so far), then `answer` (the Answer) or `error` (`{error}`). Closing the connection frees the writer."""


def build_api(workspace: Workspace) -> FastAPI:
    api = FastAPIOffline(
        title="Citewell",
        version="1",
        description="On a shared instance, send its password as `Authorization: Bearer ...`.",
        redoc_url=None,
        swagger_ui_parameters={"validatorUrl": None},
        responses={"4XX": {"model": schema.Error}, "5XX": {"model": schema.Error}},
    )
    for kind in (CitewellError, HTTPException, RequestValidationError, Exception):
        api.add_exception_handler(kind, _refusal)

    def answering(body: schema.Ask) -> Answering:
        for question in (*body.history, body.question):
            require_text(question, "question")
        workspace.require_room()
        within = body.filter.to_engine()
        return Answering(
            workspace,
            lambda engine, stop: engine.stream(
                body.question, body.history, quotes=body.quotes, within=within, stop=stop
            ),
        )

    @api.post("/ask", responses=_gives(schema.Answer), summary="Answer a question, with citations")
    async def ask(body: schema.Ask, request: Request) -> JSONResponse:
        job = answering(body)
        try:
            async for _ in job.run():
                if await request.is_disconnected():
                    break
        finally:
            job.stop()
        if job.answer is None or job.fault:
            raise job.fault or CitewellError("The request was cancelled.")
        return JSONResponse(job.answer.to_json())

    @api.post(
        "/ask/stream", response_class=StreamingResponse, summary="Answer in events", description=_STREAM
    )
    async def ask_stream(body: schema.Ask) -> StreamingResponse:
        headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
        return StreamingResponse(_events(answering(body)), headers=headers, media_type="text/event-stream")

    @api.post("/search", responses=_gives(schema.Papers), summary="Find papers, best first")
    def search(body: schema.Search) -> JSONResponse:
        with workspace.admitted() as engine:
            return _papers(engine.search(body.query, body.k, within=body.filter.to_engine()))

    @api.post("/check", responses=_gives(schema.Check), summary="Check a sentence against the abstracts")
    def check(body: schema.CheckRequest) -> JSONResponse:
        with workspace.admitted() as engine:
            return JSONResponse(engine.check(body.claim, body.paper).to_json())

    @api.get(
        "/papers", responses=_gives(schema.Papers), summary="List the papers, in the order of their adding"
    )
    def papers(
        offset: Annotated[int, Query(ge=0, le=10**9)] = 0,
        limit: Annotated[int | None, Query(ge=1, le=10**9)] = None,
    ) -> JSONResponse:
        with workspace.admitted() as engine:
            return _papers(engine.library.papers(offset, limit))

    @api.get("/papers/{id}", responses=_gives(schema.Paper), summary="Get one paper")
    def paper(id: str) -> JSONResponse:
        for found in workspace.engine().library.get([id]):
            return JSONResponse(found.to_json())
        raise HTTPException(404, f"No paper has the id {id!r}. {PREFIX}/papers lists the ids.")

    @api.get("/health", responses=_gives(schema.Health), summary="Report the state of the instance")
    def health() -> JSONResponse:
        status = workspace.status()
        return JSONResponse(
            {
                "ready": not status.loading and not status.problem,
                "sample": status.sample,
                "papers": status.papers,
                "pending": status.pending,
                "questions": status.questions,
                "writer": asdict(status.writer),
                "notes": [*status.notes, *filter(None, [status.problem])],
            }
        )

    return api


async def _events(job: Answering) -> AsyncIterator[str]:
    last: Answer | None = None
    try:
        async for _ in job.run():
            answer = job.answer
            if answer is None or answer is last:
                yield ": waiting\n\n"  # Keeps proxies from hanging up.
                continue
            if last is None:
                sources = dict.fromkeys(sentence.paper for sentence in answer.evidence)
                spans = [asdict(sentence.span) for sentence in answer.evidence]
                yield _event(
                    "evidence", {"papers": [paper.to_json() for paper in sources], "evidence": spans}
                )
            if answer.place != (last.place if last else 0):
                yield _event("queue", {"place": answer.place})
            if answer.done or answer.claims or answer.withheld:
                yield _event("answer" if answer.done else "partial", answer.to_json())
            last = answer
        if job.error:
            yield _event("error", {"error": job.error})
    finally:
        job.stop()


def _event(name: str, data: dict[str, Any]) -> str:
    return f"event: {name}\ndata: {json.dumps(data)}\n\n"


def _gives(model: type) -> dict[int | str, dict[str, Any]]:
    return {200: {"model": model}}


def _papers(papers: Sequence[Paper]) -> JSONResponse:
    return JSONResponse({"papers": [paper.to_json() for paper in papers]})


def _refusal(request: Request, error: Exception) -> JSONResponse:
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code, error.headers)
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        where = ascii(".".join(map(str, first["loc"])))[1:-1]
        return JSONResponse({"error": f"{where}: {first['msg']}. See {PREFIX}/docs."}, 400)
    if isinstance(error, BusyError):
        return JSONResponse({"error": str(error)}, 429, {"Retry-After": "10"})
    return JSONResponse({"error": explain(error)}, 400 if isinstance(error, CitewellError) else 500)
