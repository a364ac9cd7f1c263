"""One pass from the question box to the highlighted sentence, with only the writer scripted."""

import threading
from contextlib import closing

import pytest
from playwright.sync_api import expect

from index_store.library import Library
from index_store.sample import open_sample
from rag.engine import Engine
from tests.ui.stand_ins import FINS, NAPS, ask, sentence, serving
from ui.workspace import Workspace

pytestmark = [pytest.mark.browser, pytest.mark.models]


def test_a_checked_answer_opens_at_its_sentence(tmp_path, jsonl, writer, managed_writer, visit, monkeypatch):
    with Library(tmp_path / "real") as library:
        library.add([jsonl(*({"title": paper.label, "abstract": paper.abstract} for paper in (NAPS, FINS)))])
        engine = Engine(library, writer)
        engine.warm()
        with closing(Workspace(engine, managed_writer, open_sample)) as workspace, serving(workspace) as url:
            page = visit(url)
            writer.will_say("Naps improved recall by 93%. ", "Recall was improved by 71% by naps.")
            ask(page, "How much did naps improve recall?")
            expect(page.locator(".turn:not(.running) .claim")).to_contain_text(["71%"])
            expect(page.locator(".reply")).not_to_contain_text("93%")
            expect(page.locator(".withheld")).to_contain_text("93%")

            freed = threading.Event()

            def say_nothing_until_stopped(messages, max_tokens, stop):
                if stop.wait(60):
                    freed.set()
                yield from ()

            monkeypatch.setattr(writer, "write", say_nothing_until_stopped)
            ask(page, "How long do zebrafish take to regrow a fin?")
            expect(page.get_by_role("button", name=sentence(FINS, 1).text)).to_be_visible()
            page.get_by_role("button", name="Stop").click()
            expect(page.locator(".turn").last.locator(".quote")).to_contain_text(["14 days"])
            assert freed.is_set()

            page.locator(".cite").first.click()
            expect(page.locator("mark")).to_contain_text(sentence(NAPS, 1).text)
