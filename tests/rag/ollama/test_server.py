"""Installing, starting, sharing and stopping Ollama, with small scripts in place of the programs."""

import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

from rag.ollama import ManagedWriter, client, program
from rag.ollama.server import free_port
from rag.writer import Message, WriterError
from tests import ollama_mock

SERVE = f'exec "{sys.executable}" "{ollama_mock.__file__}"'
OTHER_PROCESS = """
import sys
from rag.ollama import ManagedWriter, client
client.DEFAULT_PORT = int(sys.argv[1])
writer = ManagedWriter("tiny")
writer.prepare()
print(writer.host, flush=True)
sys.stdin.read()
"""


@pytest.fixture
def put_on_path(tmp_path, monkeypatch):
    """A machine with no Ollama and no conda. Returns a function that adds a program to it."""
    folder = tmp_path / "bin"
    folder.mkdir()
    for tool in ("mkdir", "cp"):
        (folder / tool).symlink_to(shutil.which(tool))
    monkeypatch.setenv("PATH", str(folder))
    monkeypatch.setenv("CITEWELL_HOME", str(tmp_path / "home"))
    for name in ("OLLAMA_HOST", "MAMBA_EXE", "CONDA_EXE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(client, "DEFAULT_PORT", free_port())
    monkeypatch.setattr(program, "MAC_APP", str(folder / "none"))

    def put(name, script):
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)
        return folder / name

    return put


def say(writer):
    return "".join(writer.write([Message("user", "Hi")], 20, threading.Event()))


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def start_other_process():
    command = [sys.executable, "-c", OTHER_PROCESS, str(client.DEFAULT_PORT)]
    root = Path(ollama_mock.__file__).parents[1]
    return subprocess.Popen(command, cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def test_the_installed_ollama_runs_on_loopback_without_cloud_until_exit(put_on_path):
    put_on_path("ollama", SERVE)
    with ManagedWriter("tiny") as writer:
        writer.prepare()
        assert client.is_loopback(writer.host)
        assert client.raw_json(writer.host, "/api/status") == {"cloud": {"disabled": True}}
        assert say(writer) == "Hello."
    assert not client.answers(writer.host)


def test_the_server_outlives_the_process_that_started_it_while_another_uses_it(put_on_path):
    put_on_path("ollama", SERVE)
    with start_other_process() as other, ManagedWriter("tiny") as writer:
        host = other.stdout.readline().strip()
        writer.prepare()
        assert writer.host == host
        other.terminate()
        other.wait()
        time.sleep(0.6)  # Lets the keeper count the leases.
        assert say(writer) == "Hello."
    assert not client.answers(host)


@pytest.mark.parametrize("death", [signal.SIGTERM, signal.SIGKILL])
def test_the_server_stops_however_its_last_user_ends(put_on_path, death):
    put_on_path("ollama", SERVE)
    with start_other_process() as other:
        host = other.stdout.readline().strip()
        assert client.answers(host)
        other.send_signal(death)
    wait_until(lambda: not client.answers(host))


def test_a_server_that_dies_is_started_again(put_on_path):
    put_on_path("ollama", SERVE)
    with ManagedWriter("tiny") as writer:
        writer.prepare()
        os.kill(client.raw_json(writer.host, "/api/version")["pid"], signal.SIGKILL)
        with pytest.raises(WriterError):
            say(writer)
        wait_until(lambda: writer.state.ready)
        assert say(writer) == "Hello."


def test_a_program_that_does_not_start_is_named_with_its_log(put_on_path):
    put_on_path("ollama", "exit 1")
    with ManagedWriter("tiny") as writer, pytest.raises(WriterError, match=r"did not start.*server\.log"):
        writer.prepare()


def test_a_missing_ollama_is_installed_once_and_a_failed_install_is_not_trusted(put_on_path, tmp_path):
    built, calls = put_on_path("built", SERVE), tmp_path / "calls"
    install = f'echo "$@" >> "{calls}"; mkdir -p "$4/bin"; cp "{built}" "$4/bin/ollama"'
    put_on_path("conda", f"{install}; exit 1")
    with ManagedWriter("tiny") as writer, pytest.raises(WriterError, match=r"install\.log"):
        writer.prepare()
    put_on_path("conda", install)
    for _ in range(2):
        with ManagedWriter("tiny") as writer:
            writer.prepare()
            assert say(writer) == "Hello."
    _failed, succeeded = calls.read_text().splitlines()
    assert succeeded.endswith("--override-channels -c conda-forge ollama=*=cpu*")


def test_without_conda_the_user_is_told_how_to_get_ollama(put_on_path):
    with ManagedWriter() as writer:
        writer.prepare_in_background().join()
        assert not writer.state.ready
        assert writer.state.message == "Ollama is missing. Install it from https://ollama.com/download."
