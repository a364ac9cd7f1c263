"""The five steps in order, as a LlamaIndex query engine."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import islice
from threading import Event
from typing import Any

from llama_index.core.base.response.schema import Response
from llama_index.core.query_engine import CustomQueryEngine
from pydantic import Field

from index_store.paper import Paper
from rag import prompt, reply
from rag.answer import Answer
from rag.checker import Checker
from rag.composer import with_quotes, with_sentence
from rag.evidence import for_the_writer
from rag.question import Question, understand
from rag.queues import WriterQueue
from rag.retriever import Hit, to_node
from rag.selection import select
from rag.writer import WriterError

_MAX_SENTENCES = 4
QUOTES_ONLY = "Quoted from the abstracts; no language model was used."
STOPPED = "Stopped before the model had finished."


class CheckedQueryEngine(CustomQueryEngine):
    search: Any
    models: Any
    writer: Any = None
    queue: Any = Field(default_factory=WriterQueue)

    def custom_query(self, query_str: str) -> Response:
        *_, answer = self.stream(understand(query_str), (), Event())
        return Response(answer.text, [to_node(Hit(paper, 1.0)) for paper in answer.papers], answer.to_json())

    def stream(
        self, question: Question, earlier: Sequence[Paper], stop: Event
    ) -> Generator[Answer, None, None]:
        selection = select(question, earlier, self.search, self.models)
        answer = selection.answer
        yield answer
        if answer.done:
            return
        messages = prompt.messages(answer.question, for_the_writer(selection.choices))
        note = None if self.writer and messages else QUOTES_ONLY
        draft: list[str] = []
        if not note:
            checker = Checker(self.models)
            evidence = " ".join(sentence.text for sentence in answer.evidence)
            try:
                with self.queue.joined(stop) as places:
                    yield from (replace(selection.answer, place=place) for place in places)
                    with closing(self.writer.write(messages, prompt.REPLY_TOKENS, stop)) as pieces:
                        sentences = reply.sentences(_recorded(pieces, draft, stop), evidence)
                        for sentence in islice(sentences, _MAX_SENTENCES):
                            answer = with_sentence(answer, sentence, checker)
                            yield answer
            except WriterError as fault:
                rest = "The rest is quoted" if answer.claims else "This answer is quoted"
                note = f"{STOPPED if stop.is_set() else fault} {rest} from the abstracts."
        answer = with_quotes(answer, selection.choices)
        yield replace(answer, notes=(*answer.notes, *filter(None, [note])), draft="".join(draft), done=True)


def _recorded(pieces: Iterator[str], draft: list[str], stop: Event) -> Iterator[str]:
    for piece in pieces:
        draft.append(piece)
        yield piece
    if stop.is_set():
        raise WriterError(STOPPED)
