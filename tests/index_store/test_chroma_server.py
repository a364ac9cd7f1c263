"""The index on a real `chroma run`."""

import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import httpx
import pytest

from index_store.chroma import server as server_module
from index_store.errors import CitewellError
from index_store.library import Library
from index_store.vectors import ExactIndex
from tests.index_store.studies import FISH, NAPS, nearest


class ChromaRun:
    def __init__(self):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"

    def start(self, folder):
        program = Path(sys.executable).with_name("chroma")
        command = [program, "run", "--path", folder, "--host", "127.0.0.1", "--port", str(self.port)]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        while self.process.poll() is None:
            with suppress(httpx.HTTPError):
                return httpx.get(f"{self.url}/api/v2/heartbeat", trust_env=False)
            time.sleep(0.1)
        raise AssertionError("chroma run ended")

    def kill(self):
        self.process.kill()
        self.process.wait()


@pytest.fixture
def server(tmp_path, monkeypatch):
    server = ChromaRun()
    server.start(tmp_path / "server")
    monkeypatch.setenv("CITEWELL_CHROMA", server.url)
    yield server
    server.kill()


def by_chroma(library, record):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ExactIndex, "best", lambda *_: pytest.fail("Chroma was not used"))
        return nearest(library, record["abstract"])


def test_processes_share_an_index_and_libraries_do_not(server, tmp_path, embedder, jsonl, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as proxy:  # It accepts nothing.
        monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{proxy.getsockname()[1]}")
        monkeypatch.setenv("no_proxy", "")
        folders = [tmp_path / name for name in ("lab", "lab", "other")]
        chat, terminal, other = (Library(folder, embedder) for folder in folders)
        with chat, terminal, other:
            chat.add([jsonl(NAPS)])
            other.add([jsonl({"title": "Bees", "abstract": "Bees count to four."})])
            terminal.add([jsonl(FISH)])
            assert (by_chroma(chat, FISH), by_chroma(other, FISH)) == ([FISH["title"]], ["Bees"])
            terminal.remove([chat.papers()[1].id])
            assert (by_chroma(chat, FISH), chat.notes()) == ([NAPS["title"]], [])
    assert not (tmp_path / "lab" / "chroma").exists()


def test_search_outlives_the_server_and_fills_a_new_one(server, tmp_path, embedder, jsonl, monkeypatch):
    with Library(tmp_path / "lab", embedder) as library:
        library.add([jsonl(NAPS)])
        server.kill()
        assert nearest(library, NAPS["abstract"]) == [NAPS["title"]]
        library.add([jsonl(FISH)])
        assert "Searching works without it" in library.notes()[0]

        server.start(tmp_path / "empty")
        monkeypatch.setattr(server_module, "RETRY_SECONDS", 0)
        assert (by_chroma(library, FISH), library.notes()) == ([FISH["title"]], [])


def test_a_server_elsewhere_is_named_before_anything_is_sent(tmp_path, embedder, monkeypatch):
    monkeypatch.setenv("CITEWELL_CHROMA", "https://chroma.invalid/lab/papers")
    with Library(tmp_path / "lab", embedder) as library:
        assert "https://chroma.invalid:443: vectors" in library.notes()[0]


@pytest.mark.parametrize("url", ["ftp://localhost", "http://localhost:port", "http://", "localhost/tenant"])
def test_a_bad_address_is_one_line(tmp_path, embedder, monkeypatch, url):
    monkeypatch.setenv("CITEWELL_CHROMA", url)
    with pytest.raises(CitewellError, match="not a server's address"):
        Library(tmp_path / "lab", embedder)
