import threading
import time

from index_store.errors import CitewellError
from index_store.progress import no_progress
from index_store.sample import open_sample
from ui import workspace as workspace_module
from ui.jobs import explain
from ui.workspace import Workspace


def status_when(workspace, condition):
    for _ in range(1500):
        if condition(status := workspace.status()):
            return status
        time.sleep(0.02)
    raise AssertionError(f"The status stayed {status}")


def test_the_sample_on_request_gives_way_to_added_papers(own_papers, engine, managed_writer, embedder, jsonl):
    with open_sample(embedder) as sample:
        workspace = Workspace(engine, managed_writer, lambda: sample, sample=True)
        assert workspace.engine().library is sample
        workspace.store([jsonl("Bees count to four.")], no_progress)
        assert workspace.engine() is engine
        assert (engine.library.count(), sample.count()) == (3, 57)


def test_the_sample_returns_when_the_last_paper_goes(own_papers, workspace, library):
    own = status_when(workspace, lambda status: status.examples)
    library.remove(paper.id for paper in library.papers())
    sample = status_when(workspace, lambda status: status.examples)
    assert (own.sample, own.papers, sample.sample, sample.papers) == (False, 2, True, 57)
    assert not set(own.examples) & set(sample.examples)


def test_a_failure_to_load_is_shown_and_tried_again(own_papers, workspace, engine, monkeypatch):
    online = threading.Event()

    def warm():
        if not online.is_set():
            raise CitewellError("No network. Connect.")

    monkeypatch.setattr(engine, "warm", warm)
    assert status_when(workspace, lambda status: not status.loading).problem == "No network. Connect."
    online.set()
    monkeypatch.setattr(workspace_module, "RETRY_SECONDS", 0)
    assert status_when(workspace, lambda status: status.examples).problem is None


def test_the_details_of_an_unexpected_fault_go_to_the_log(caplog):
    assert "secret" not in explain(KeyError("secret"))
    assert "secret" in caplog.text
