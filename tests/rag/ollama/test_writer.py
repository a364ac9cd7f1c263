import threading
from contextlib import closing

import pytest

from index_store import model_thread
from rag.ollama import OllamaWriter
from rag.ollama.client import is_loopback, normalise_host
from rag.writer import CONTEXT_TOKENS, Message, WriterError
from tests.ollama_mock import HANG, MockOllama, says


@pytest.fixture
def server():
    with MockOllama() as mock:
        yield mock


def write(server, stop=None):
    return OllamaWriter("tiny", server.host).write([Message("user", "Hi")], 50, stop or threading.Event())


def test_the_request_sets_all_that_ollama_would_default_badly(server):
    server.reply = says("One", " two.")
    assert list(write(server)) == ["One", " two."]
    [request] = server.bodies("/api/chat")
    assert request["options"] == {
        "num_ctx": CONTEXT_TOKENS,
        "num_predict": 50,
        "temperature": 0,
        "seed": 0,
        "repeat_penalty": 1.0,
    }
    assert request["think"] is False
    assert request["keep_alive"] == "2h"
    assert request["messages"] == [{"role": "user", "content": "Hi"}]


@pytest.mark.parametrize(
    ("ending", "cause"),
    [
        (says(ending="length"), "length limit"),
        ([{"error": "runner\ncrashed"}], "runner crashed"),
        ([], "cut off"),
        (["<html>"], "could not be read"),
    ],
)
def test_a_reply_that_is_cut_off_fails_after_its_pieces(server, ending, cause):
    server.reply = says("One.", " Tw", ending=None) + ending
    reply = write(server)
    assert [next(reply), next(reply)] == ["One.", " Tw"]
    with pytest.raises(WriterError, match=cause):
        next(reply)


def test_thinking_is_not_part_of_the_reply(server):
    server.reply = [{"message": {"role": "assistant", "content": "", "thinking": "see [3]"}}, *says()]
    assert list(write(server)) == []


def test_stop_before_the_first_token_closes_the_connection(server):
    server.reply = [HANG]
    with pytest.raises(WriterError, match="stopped"):
        list(write(server, stop=server.waiting))
    assert server.hung_up.wait(30)


def test_closing_the_reply_closes_the_connection(server):
    server.reply = [*says("One.", ending=None), HANG]
    reply = write(server)
    assert next(reply) == "One."
    reply.close()
    assert server.hung_up.wait(30)


def test_no_proxy_is_used_and_no_key_is_sent(server, monkeypatch):
    with MockOllama() as proxy:
        for name in ("HTTP_PROXY", "http_proxy", "ALL_PROXY"):
            monkeypatch.setenv(name, proxy.host)
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("OLLAMA_API_KEY", "not-a-real-key")
        OllamaWriter("tiny", server.host).load()
        assert list(write(server)) == ["Hello."]
    assert proxy.requests == []
    assert [headers["Authorization"] for _, headers, _ in server.requests] == [None, None]


def test_a_redirect_is_not_followed(server):
    with MockOllama() as elsewhere:
        server.redirect = elsewhere.host
        with pytest.raises(WriterError, match="307"):
            list(write(server))
    assert elsewhere.requests == []


def test_a_server_that_is_down_is_named():
    with MockOllama() as server:
        pass
    with pytest.raises(WriterError, match="not running"):
        list(write(server))


@pytest.mark.parametrize(
    ("value", "url", "local"),
    [
        (None, "http://127.0.0.1:11434", True),
        ("0.0.0.0", "http://127.0.0.1:11434", True),
        (":8000", "http://127.0.0.1:8000", True),
        ("[::]:8000", "http://[::1]:8000", True),
        (" localhost ", "http://localhost:11434", True),
        ("gpu.example", "http://gpu.example:11434", False),
        ("http://gpu.example", "http://gpu.example:80", False),
        ("https://gpu.example/ollama/", "https://gpu.example:443/ollama", False),
    ],
)
def test_hosts_are_read_as_ollama_reads_them(value, url, local):
    assert normalise_host(value) == url
    assert is_loopback(url) == local


@pytest.mark.parametrize("value", ["host:port", "ftp://host", "two words", "[::1"])
def test_a_host_that_is_no_address_is_refused(value):
    with pytest.raises(WriterError, match="OLLAMA_HOST"):
        normalise_host(value)


def test_our_models_leave_the_cores_to_a_local_ollama_while_it_writes(server):
    server.reply = [*says("One", ending=None), HANG]
    with closing(write(server)) as pieces:
        next(pieces)
        assert model_thread._neighbours
    assert not model_thread._neighbours
