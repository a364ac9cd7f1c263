import threading

import pytest

from rag.ollama import ManagedWriter, client
from rag.writer import Message, WriterError
from tests.ollama_fixture import SMALL_MODEL, real_ollama  # noqa: F401

pytestmark = pytest.mark.ollama


@pytest.fixture
def writer(real_ollama, monkeypatch):  # noqa: F811
    monkeypatch.setenv("OLLAMA_HOST", real_ollama.host)
    with ManagedWriter(SMALL_MODEL) as managed:
        managed.prepare()
        yield managed


def test_a_model_made_from_hub_weights_answers_and_stops(writer):
    question = [
        Message("system", "Answer in one sentence."),
        Message("user", "What is the capital of France?"),
    ]
    reply = "".join(writer.write(question, 40, threading.Event()))
    assert "Paris" in reply
    assert "<|im_" not in reply
    assert client.raw_json(writer.host, "/api/status")["cloud"]["disabled"]


def test_the_length_limit_is_reported(writer):
    with pytest.raises(WriterError, match="length limit"):
        list(writer.write([Message("user", "Tell me a long story.")], 3, threading.Event()))
