"""Usage errors, and the ways in which a process can be cut short."""

import io
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ui.cli import question_commands
from ui.cli.output import Output
from ui.cli.parser import parse

ROOT = Path(__file__).parents[3]
HEAVY = {"torch", "sentence_transformers", "transformers", "chromadb", "llama_index", "gradio"}


def start(*argv, python=(), **streams):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    return subprocess.Popen([sys.executable, *python, "-m", "ui", *argv], cwd=ROOT, text=True, **streams)


@pytest.mark.parametrize(
    ("argv", "cause"),
    [
        (["frobnicate"], "invalid choice"),
        (["ask"], "QUESTION"),
        (["ask", " "], "empty"),
        (["add", ""], "empty"),
        (["ask", "two", "words"], "quotation marks"),
        (["ask", "why", "--batch", "file"], "not allowed"),
        (["search", "naps", "-k", "0"], "whole number"),
        (["chat", "--port", "70000"], "65535"),
        (["papers", "--sample", "--library", "here"], "not allowed"),
        (["papers", "--js"], "--js"),
        (["--sample", "papers"], "follow the command"),
        (["remove"], "--source"),
        (["fetch"], "SERVICE"),
    ],
)
def test_a_usage_error_is_one_line(citewell, argv, cause):
    ran = citewell(*argv)
    assert cause in ran.error
    assert "--help" in ran.error
    assert ran.status == 2


def test_a_usage_error_is_json_too(citewell):
    assert set(citewell("ask", "--json").json) == {"error"}


def test_without_a_command_the_chat_opens():
    assert parse([]).command is question_commands.chat
    assert parse(["--port", "8123"]).port == 8123


@pytest.mark.parametrize("command", ["ask", "search", "check"])
def test_an_empty_library_points_to_add_and_the_sample(citewell, command):
    error = citewell(command, "Do naps help?").error
    assert "citewell add" in error
    assert "--sample" in error


def test_a_fault_of_ours_is_one_line_too(citewell, monkeypatch):
    monkeypatch.setattr("index_store.library.Library.papers", lambda self: 1 / 0)
    ran = citewell("papers")
    assert ran.status == 1
    assert ran.err.startswith("citewell: Unexpected ZeroDivisionError")
    assert ran.err.count("\n") == 1


@given(st.text(st.sampled_from("ab \x1b\x07\x9b\r\n\x08\u202e\ud800")))
def test_no_control_character_reaches_the_terminal(text):
    stream = io.StringIO()
    Output(stream, as_json=False).line(text)
    assert set(stream.getvalue().removesuffix("\n")) <= set("ab \ufffd")


@pytest.mark.parametrize("command", ["--help", "papers", "export"])
def test_light_commands_load_no_model_library(ids, command):
    with start(command, python=["-X", "importtime"]) as process:
        _, imports = process.communicate()
    assert process.returncode == 0
    assert not HEAVY & {line.split("|")[-1].strip() for line in imports.splitlines()}


def test_a_closed_pipe_is_one_line(ids):
    reader, writer = os.pipe()
    os.close(reader)
    with start("papers", "--json", stdout=writer) as process:
        os.close(writer)
        [line] = process.stderr.readlines()
    assert "output was closed" in line
    assert process.returncode == 141


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_is_one_line(ids):
    with Path("/dev/full").open("w") as full, start("export", stdout=full) as process:
        [line] = process.stderr.readlines()
    assert "disk is full" in line
    assert process.returncode == 1


def test_a_signal_to_stop_is_one_line(tmp_path):
    os.mkfifo(tmp_path / "batch")
    # Opening the pipe returns once the command is waiting on it.
    with start("ask", "--batch", tmp_path / "batch") as process, (tmp_path / "batch").open("w"):
        process.send_signal(signal.SIGTERM)
        [line] = process.stderr.readlines()
    assert "Interrupted" in line
    assert process.returncode == 130


def test_a_mistyped_host_is_named_even_beside_a_socks_proxy(monkeypatch):
    # In a new process, since the official client reads both when it is imported.
    monkeypatch.setenv("OLLAMA_HOST", "host:port")
    monkeypatch.setenv("ALL_PROXY", "socks5://127.0.0.1:1")
    with start("doctor") as process:
        report, _ = process.communicate()
    assert "Set it to HOST:PORT" in report
