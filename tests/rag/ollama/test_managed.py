"""Choosing and fetching the model, against a mock server."""

import threading

import pytest

from index_store.errors import CitewellError
from rag.ollama import ManagedWriter, ModelError, catalog, client
from rag.ollama.catalog import DEFAULT_MODEL, FALLBACK_MODEL
from rag.prompt import PREFIX
from rag.writer import Message, WriterError
from tests.ollama_mock import MockOllama


@pytest.fixture
def server(monkeypatch):
    with MockOllama() as mock:
        monkeypatch.setenv("OLLAMA_HOST", mock.host)
        monkeypatch.delenv("CITEWELL_MODEL", raising=False)
        yield mock


@pytest.fixture
def weights(tmp_path, monkeypatch):
    """Stands in for every download from Hugging Face."""
    folder = tmp_path / "weights"
    folder.mkdir()
    (folder / "model.safetensors").write_bytes(b"weights")
    (folder / "tokenizer_config.json").write_text('{"eos_token": "<|im_end|>"}')
    monkeypatch.setattr(catalog, "model_folder", lambda repository: folder)
    return folder


def say(writer):
    return "".join(writer.write([Message("user", "Hi")], 20, threading.Event()))


def test_the_default_model_is_pulled_with_progress(server):
    server.registry = {DEFAULT_MODEL}
    messages = []
    with ManagedWriter() as writer:
        writer.prepare(lambda *step: messages.append(writer.state.message))
        assert (writer.state.ready, writer.model, writer.state.message) == (True, DEFAULT_MODEL, "")
        assert say(writer) == "Hello."
    assert f"Downloading {DEFAULT_MODEL}: 40%." in messages


def test_the_model_is_loaded_with_the_context_that_it_writes_with(server):
    server.models[DEFAULT_MODEL] = {}
    with ManagedWriter() as writer:
        writer.prepare()
        say(writer)
    load, chat = (body for path, _, body in server.requests if path == "/api/chat")
    assert load["messages"][: len(PREFIX)] == [vars(message) for message in PREFIX]
    assert load["options"]["num_ctx"] == chat["options"]["num_ctx"]
    assert server.bodies("/api/pull") == []


def test_without_the_registry_the_fallback_is_made_once_and_named_every_time(server, weights):
    server.registry = None
    for _ in range(2):
        with ManagedWriter() as writer:
            writer.prepare()
            assert writer.name == FALLBACK_MODEL
            assert f"{DEFAULT_MODEL} could not be pulled" in writer.state.message
    assert len(server.bodies("/api/pull")) == 1
    [create] = server.bodies("/api/create")
    assert create["model"] == writer.model
    assert create["quantize"] == "q8_0"
    assert create["parameters"] == {"stop": ["<|im_end|>"]}
    assert "<|im_start|>assistant" in create["template"]
    assert set(create["files"]) == {"model.safetensors", "tokenizer_config.json"}


@pytest.mark.parametrize("registry", [set(), None])
def test_a_named_model_never_falls_back(server, weights, registry):
    server.registry = registry
    with ManagedWriter("no-such-model") as writer, pytest.raises(ModelError, match="no-such-model"):
        writer.prepare()
    assert server.models == {}


def test_a_hub_model_that_is_missing_or_not_chatml_is_refused(server, weights, monkeypatch):
    (weights / "tokenizer_config.json").write_text("{}")
    with pytest.raises(ModelError, match="ChatML"):
        ManagedWriter("hf:owner/base").prepare()

    def missing(repository):
        raise CitewellError(f"{repository} was not found.")

    monkeypatch.setattr(catalog, "model_folder", missing)
    with pytest.raises(ModelError, match="owner/none"):
        ManagedWriter("hf:owner/none").prepare()


def test_the_environment_names_the_model_and_latest_is_implied(server, monkeypatch):
    server.models["tiny:latest"] = {}
    monkeypatch.setenv("CITEWELL_MODEL", "Tiny")
    with ManagedWriter() as writer:
        assert say(writer) == "Hello."
    assert server.bodies("/api/pull") == []


@pytest.mark.parametrize(
    ("name", "entry"), [("big:cloud", {}), ("big:120b-cloud", {}), ("stub:1b", {"remote_host": "elsewhere"})]
)
def test_a_cloud_model_is_named_before_any_prompt_is_sent(server, name, entry, caplog):
    server.models[name] = entry
    with ManagedWriter(name) as writer:
        writer.prepare()
        assert "cloud model" in writer.state.message
    assert "leave this machine" in caplog.text
    assert server.bodies("/api/chat") == []


def test_a_host_that_is_not_loopback_is_named(server, monkeypatch):
    server.models[DEFAULT_MODEL] = {}
    monkeypatch.setattr(client, "is_loopback", lambda host: False)
    with ManagedWriter() as writer:
        writer.prepare()
        assert f"Ollama is at {server.host}" in writer.state.message


def test_while_the_model_downloads_a_question_is_told_so(server):
    server.registry = {DEFAULT_MODEL}
    refusals = []

    def ask_meanwhile(*step):
        with pytest.raises(WriterError) as refusal:
            say(writer)
        refusals.append(str(refusal.value))

    with ManagedWriter() as writer:
        writer.prepare(ask_meanwhile)
    assert f"Downloading {DEFAULT_MODEL}: 40%." in refusals


def test_the_users_server_is_used_again_once_it_is_back(monkeypatch):
    monkeypatch.setattr("rag.ollama.managed.RETRY_SECONDS", 60)
    with MockOllama() as first:
        first.models["tiny:latest"] = {}
        monkeypatch.setenv("OLLAMA_HOST", first.host)
        writer = ManagedWriter("tiny")
        writer.prepare()
    with pytest.raises(WriterError, match="not running"):
        say(writer)
    writer.prepare_in_background().join()
    assert not writer.state.ready
    assert "unset OLLAMA_HOST" in writer.state.message
    with MockOllama(first.server_port) as second:
        second.models["tiny:latest"] = {}
        assert say(writer) == "Hello."
