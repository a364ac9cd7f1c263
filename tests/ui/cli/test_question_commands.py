"""What ask, search and check make of the engine's results, with a scripted engine."""

import sys
import threading
from dataclasses import replace
from types import SimpleNamespace

import pytest

from index_store.errors import CitewellError
from rag.answer import Answer, Check, Claim, Span, Withheld
from rag.ollama.catalog import DEFAULT_MODEL
from rag.writer import WriterError
from tests.ollama_mock import MockOllama, says


class ScriptedEngine:
    """Cites the first paper. It refuses a question about cats, and otherwise passes on the writer's reply."""

    def __init__(self, library, models=None):
        self.library = library
        self.writer = None
        self.paper = library.papers()[0]
        self.spans = (Span(self.paper.id, 25, 53),)

    def search(self, query, k, within):
        print("A library's chatter")
        return self.library.papers()[:k]

    def check(self, claim, paper):
        if paper not in (None, self.paper.id):
            raise CitewellError(f"No paper has the id {paper!r}.")
        return Check("contradicted", self.spans, "The abstract gives 71%.")

    def stream(self, question, history, quotes, within):
        if "cats" in question:
            yield Answer(question, "no_match", lead=f"Nothing, after {history}.")
            return
        answer = Answer(question, "answered", papers=(self.paper,), done=False)
        yield answer
        try:
            for piece in () if quotes else self.writer.write([], 10, threading.Event()):
                answer = replace(answer, claims=(*answer.claims, Claim(piece, "model", self.spans)))
                yield answer
            answer = replace(answer, withheld=(Withheld("By 93%.", "The number differs."),))
        except WriterError as error:
            answer = replace(answer, notes=(str(error),))
        yield replace(answer, claims=(*answer.claims, Claim("It lasted.", "quote", self.spans)), done=True)


@pytest.fixture(autouse=True)
def engine(ids, monkeypatch):
    monkeypatch.setitem(sys.modules, "rag.engine", SimpleNamespace(Engine=ScriptedEngine))


@pytest.fixture
def batch(tmp_path):
    def write(*lines, encoding="utf-8"):
        (tmp_path / "batch.jsonl").write_bytes("\r\n".join(lines).encode(encoding))
        return tmp_path / "batch.jsonl"

    return write


def test_ask_prints_each_sentence_once_then_the_sources(citewell, ollama, ids):
    ollama.models[DEFAULT_MODEL] = {}
    ollama.reply = says("Naps help\x1b[2J.")
    ran = citewell("ask", "Do naps help?")
    assert ran.out.splitlines() == [
        "Naps help\ufffd[2J. [1]",
        "“It lasted.” [1]",
        "",
        "[1] Naps and recall (Author, A., 2024)",
        f"    id {ids[0]}",
        "    “Naps improved recall by 71%.”",
        "",
        "A sentence was withheld: The number differs.",
    ]
    assert (ran.status, ran.err) == (0, "")


@pytest.mark.parametrize("argv", [["Do naps help?", "--quotes"], ["Do cats nap?"]])
def test_quotes_and_refusals_leave_ollama_alone(citewell, ollama, argv):
    assert citewell("ask", *argv).status == 0
    assert ollama.requests == []


def test_an_unknown_model_is_an_error(citewell):
    ran = citewell("ask", "Do naps help?", "--model", "no-such-model", "--json")
    assert "no-such-model" in ran.error
    assert set(ran.json) == {"error"}


@pytest.mark.parametrize("options", [[], ["--model", "tiny"]])
def test_without_ollama_the_answer_is_quotes_and_a_note(citewell, monkeypatch, options):
    with MockOllama() as gone:
        monkeypatch.setenv("OLLAMA_HOST", gone.host)
    ran = citewell("ask", "Do naps help?", "--json", *options)
    assert ran.status == 0
    assert [claim["origin"] for claim in ran.json["claims"]] == ["quote"]
    assert "No Ollama answers" in ran.json["notes"][0]


def test_history_is_asked_first_and_each_line_is_its_own_chat(citewell, batch):
    file = batch('{"question": "And cats?", "history": ["One?", "Two?"]}', '{"question": "Any cats?"}')
    texts = [answer["text"] for answer in citewell("ask", "--quotes", "--batch", file).lines]
    assert texts == ["Nothing, after ['One?', 'Two?'].", "Nothing, after []."]


@pytest.mark.parametrize(
    "line",
    ["{", "[]", "[" * 10_000, '{"query": "cats"}', '{"question": 1}', '{"question": "a", "history": "b"}'],
    ids=lambda line: line[:20],
)
def test_a_bad_line_gets_its_own_error_and_the_rest_run(citewell, batch, line):
    ran = citewell("ask", "--quotes", "--batch", batch(line, "", '{"question": "Do naps help?"}'))
    bad, good = ran.lines
    assert bad["error"].startswith("Line 1: ")
    assert good["status"] == "answered"
    assert "1 of 2 lines failed" in ran.error


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_search_prints_json_alone(citewell, batch, ids, encoding):
    ran = citewell("search", "-k", 1, "--batch", batch('{"query": "naps \\ud800"}', encoding=encoding))
    assert [paper["id"] for paper in ran.json["papers"]] == ids[:1]
    assert ran.err == ""


def test_a_missing_or_empty_batch_is_one_line(citewell, batch, tmp_path):
    assert "No such file" in citewell("search", "--batch", tmp_path / "none").error
    assert "is empty" in citewell("search", "--batch", batch()).json["error"]


def test_check_shows_the_sentence_that_decides(citewell, batch, ids):
    ran = citewell("check", "Naps improved recall by 93%.", "--paper", ids[0])
    assert ran.out.startswith("Contradicted. The abstract gives 71%.\n")
    assert "“Naps improved recall by 71%.”" in ran.out
    found, unknown = citewell(
        "check", "--batch", batch('{"claim": "A"}', '{"claim": "A", "paper": "x"}')
    ).lines
    assert found["citations"] == [{"paper": ids[0], "start": 25, "end": 53}]
    assert "'x'" in unknown["error"]
