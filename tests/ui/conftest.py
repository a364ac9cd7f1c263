import os
import shutil
from types import SimpleNamespace

import pytest

from index_store.sample import open_sample
from rag.ollama import ManagedWriter, WriterState
from tests.ollama_mock import MockOllama, says
from tests.ui.stand_ins import ScriptedEngine, serving
from ui.workspace import Workspace

CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome")


@pytest.fixture
def engine(library):
    engine = ScriptedEngine(library)
    engine.loaded.set()
    return engine


@pytest.fixture
def managed_writer():
    return SimpleNamespace(state=WriterState(True, "hf:Maker/tiny-writer", ""))


@pytest.fixture
def own_papers(library, jsonl):
    library.add([jsonl({"title": "Naps", "abstract": "Naps improved recall."}, "Zebrafish regrow fins.")])


@pytest.fixture
def workspace(engine, managed_writer, embedder):
    workspace = Workspace(engine, managed_writer, lambda: open_sample(embedder))
    yield workspace
    workspace.close()


@pytest.fixture
def url(workspace):
    with serving(workspace) as url:
        yield url


@pytest.fixture
def ollama(monkeypatch):
    with MockOllama() as server:
        monkeypatch.setenv("OLLAMA_HOST", server.host)
        yield server


@pytest.fixture
def instance(conference, ollama):
    """A workspace in which only the models are stand-ins. Its writer is the mock Ollama's "tiny"."""
    ollama.models["tiny"] = {}
    ollama.reply = says("Harbour floods are forecast by TideCast.")
    with ManagedWriter("tiny") as conference.writer:
        conference.writer.prepare()
        yield Workspace(conference, conference.writer, lambda: open_sample(conference.library.embedder))


@pytest.fixture
def site(instance):
    with serving(instance) as url:
        yield url


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, CHROMIUM_NAMES)), None)
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs Chromium on the PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])


@pytest.fixture
def visit(browser):
    """`visit(url)` opens a tab. A script error, or any attempt to reach another origin, fails the test."""
    context = browser.new_context()
    faults = []

    def visit(url, width=1366, path=""):
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 768})
        page.on("pageerror", faults.append)
        page.on("request", lambda sent: sent.url.startswith((url, "data:", "blob:")) or faults.append(sent))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line))
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(url + path)
        page.locator(".welcome, input[type=password], .swagger-ui").first.wait_for(state="attached")
        return page

    yield visit
    context.close()
    assert faults == []
