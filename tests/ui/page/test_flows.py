"""A day's work on the page, in Chromium, over a real engine with toy models."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.conference import SURGENET, TIDECAST
from tests.ollama_mock import HANG
from tests.ui.stand_ins import ask, serving

pytestmark = pytest.mark.browser


def press(page, name):
    page.get_by_role("button", name=name, exact=True).last.click()


def download(page, name):
    with page.expect_download() as started:
        page.get_by_role("link", name=name).last.click()
    return Path(started.value.path()).read_text("utf-8")


def answered(page, count):
    expect(page.locator(".turn:not(.running)")).to_have_count(count)
    return page.locator(".turn").last


def test_a_list_is_paged_exported_filtered_and_compared(site, visit):
    page = visit(site)
    ask(page, "Which papers study owls?")
    expect(answered(page, 1)).to_contain_text("23 of 60 papers")
    page.locator(".choose").first.check()
    press(page, "Next")
    expect(page.locator(".pager")).to_contain_text("11 to 20 of 23")
    expect(page.locator(".choose:checked")).to_have_count(0)
    assert len(download(page, "CSV").splitlines()) == 2  # Of the chosen paper.
    page.locator(".choose").first.check()
    page.get_by_label("Columns").fill("method, funding")
    press(page, "Compare")
    expect(answered(page, 2).locator("tbody td")).to_contain_text(["We count owls", "not stated"] * 2)
    assert "| Paper | Method | Funding |" in download(page, "Markdown")

    press(page, "Filter by venue, year or author")
    page.get_by_label("Venue").fill("ICML")
    page.keyboard.press("Enter")
    expect(page.locator(".chip")).to_contain_text("Only ICML")
    ask(page, "Which papers study owls?")
    expect(answered(page, 3)).to_contain_text("9 of 11 papers (ICML)")
    assert len(download(page, "CSV").splitlines()) == 10
    ask(page, "only ICLR")
    expect(page.locator(".chip")).to_contain_text("Only ICLR")
    press(page, "Clear the filter")
    expect(page.locator(".chip")).to_have_count(0)
    ask(page, "What is new on owls?")
    press(page, "List them all")
    expect(answered(page, 6)).to_contain_text("23 of 60 papers")


def test_a_chat_outlives_a_restart_and_its_paper(instance, visit, library):
    with serving(instance) as url:
        page = visit(url)
        ask(page, "What is TideCast?")
        answered(page, 1)
        page.reload()
        expect(answered(page, 1)).to_contain_text("Harbour floods are forecast")
        page.close()
    library.remove([library.keys()["tidecast"]])
    with serving(instance) as url:
        page = visit(url)
        press(page, "Saved")
        page.get_by_text("Rename").click()
        expect(page.get_by_label("New name")).to_be_focused()
        page.keyboard.type("<i>Floods</i>")
        page.keyboard.press("Enter")
        expect(page.locator(".chats .title")).to_have_text("<i>Floods</i>")
        assert "## References" in download(page, "Markdown")
        assert TIDECAST["title"] in download(page, "BibTeX")
        press(page, "<i>Floods</i>")
        page.locator(".cite").first.click()
        expect(page.locator("mark")).to_contain_text("We propose TideCast")
        expect(page.locator(".paper")).to_contain_text("removed from the library")
        press(page, "Saved")
        press(page, "Delete")
        expect(page.get_by_text("None yet.")).to_be_visible()
    assert library.chats().all() == []


def test_the_library_is_browsed_searched_and_thinned(site, visit, library):
    page = visit(site)
    press(page, "Library")
    press(page, "Next")
    expect(page.locator(".pager")).to_contain_text("26 to 50 of 60")
    assert download(page, "RIS").count("ER  -") == 60
    page.get_by_label("Search the library").fill("harbour floods")
    page.get_by_label("To year").fill("last")
    press(page, "Search")
    expect(page.locator(".error")).to_contain_text("not a whole number")
    page.get_by_label("To year").fill("2024")
    press(page, "Search")
    expect(page.locator("#view .title")).to_have_text([SURGENET["title"]])
    press(page, SURGENET["title"])
    expect(page.locator(".abstract sup")).to_have_text("2")
    press(page, "Papers like this")
    expect(answered(page, 1).locator(".title").first).to_have_text(TIDECAST["title"])

    press(page, "Library")
    page.get_by_label(f"Choose {SURGENET['title']}").check()
    press(page, "Remove")
    expect(page.get_by_text("Removed 1 paper.")).to_be_visible()
    assert "surgenet" not in library.keys()  # noqa: SIM118


def test_a_topic_is_listed_and_asked_about(site, visit):
    page = visit(site)
    press(page, "Map")
    topic = page.locator(".topic", has_text="floods")
    topic.hover()
    expect(page.locator(".card")).to_contain_text("harbour floods")
    topic.press("Enter")
    page.get_by_role("button", name="List its").click()
    expect(page.locator("#view")).to_contain_text(TIDECAST["title"])
    press(page, "Map")
    topic.click()
    press(page, "Ask only these")
    expect(page.locator(".chip")).to_contain_text("chosen papers")
    ask(page, "Which papers study owls?")
    expect(answered(page, 1)).to_contain_text("None of the")


def test_a_sentence_is_checked_and_another_model_chosen(site, visit, ollama):
    ollama.models["big"] = {"remote_host": "https://cloud.invalid"}
    page = visit(site)
    press(page, "Check")
    for figure, verdict in [("18%", "supported"), ("81%", "not found")]:
        page.get_by_label("Your sentence").fill(f"TideCast cuts error by {figure}.")
        page.keyboard.press("Enter")
        expect(page.locator(".verdict .label")).to_have_text(verdict)
    press(page, "tiny")
    press(page, "big")
    expect(page.locator("#notices")).to_contain_text("big is a cloud model")
    ask(page, "What is TideCast?")
    answered(page, 1)
    assert ollama.bodies("/api/chat")[-1]["model"] == "big"


def test_the_keyboard_alone_asks_opens_a_citation_and_comes_back(site, visit):
    page = visit(site)
    expect(page.get_by_label("Question")).to_be_focused()
    page.keyboard.type("What is MossMeter?\n")
    expect(answered(page, 1)).to_contain_text("costs $5 and not $10")
    for _ in range(12):
        if not page.locator(".cite:focus").count():
            page.keyboard.press("Shift+Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Cited paper")).to_be_focused()
    page.keyboard.press("Escape")
    page.keyboard.press("/")
    expect(page.get_by_label("Question")).to_be_focused()


def test_the_second_to_ask_sees_evidence_and_a_place_until_the_first_tab_closes(site, visit, ollama):
    reply, ollama.reply = ollama.reply, [HANG]
    first, second = visit(site), visit(site)
    ask(first, "What is SurgeNet?")
    assert ollama.waiting.wait(30)
    ollama.reply = reply
    ask(second, "What is TideCast?")
    expect(second.get_by_text("number 1 in the queue")).to_be_visible()
    expect(second.locator(".evidence")).to_contain_text("We propose TideCast")
    first.close()
    expect(answered(second, 1)).to_contain_text("Harbour floods are forecast")


def test_the_page_says_while_papers_lack_vectors_and_finishes_a_dead_import(
    site, visit, library, jsonl, monkeypatch
):
    library.store([jsonl("Bees count to four.")])
    page = visit(site)
    expect(page.locator("#notices")).to_contain_text("keywords alone: 1 paper")
    monkeypatch.setattr("ui.workspace.RETRY_SECONDS", 0)
    expect(page.locator("#notices")).to_have_text("")
