"""The page in Chromium, over a real library and a scripted engine."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from index_store.errors import CitewellError
from index_store.library import Library
from rag.answer import Withheld
from rag.ollama import WriterState
from tests.ui.stand_ins import FINS, NAPS, answer_from, ask, sentence

pytestmark = pytest.mark.browser

RECALL, FADING, REGROWTH = sentence(NAPS, 1), sentence(NAPS, 2), sentence(FINS, 1)
EVIDENCE_ONLY = answer_from(RECALL, claims=(), papers=(), done=False)
DROP = """files => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of Object.entries(files)) dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def test_evidence_comes_first_then_each_sentence_and_old_markers_still_open(own_papers, url, visit, engine):
    page = visit(url)
    page.get_by_role("button", name="What is new in Naps?").click()
    assert engine.next_call().question == "What is new in Naps?"
    engine.send(EVIDENCE_ONLY)
    expect(page.get_by_role("button", name=RECALL.text)).to_be_visible()
    expect(page.locator(".claim")).to_have_count(0)
    expect(page.get_by_label("Question")).to_have_value("")

    withheld = (Withheld("Naps improved recall by 93%.", "the abstract lacks 93%"),)
    engine.send(answer_from(RECALL, withheld=withheld, done=False))
    expect(page.locator(".claim")).to_have_text([f"{RECALL.text} [1]"])
    expect(page.get_by_text("lacks 93%")).to_be_hidden()
    page.get_by_text("1 sentence withheld").click()
    page.get_by_label("Question").fill("Typed while waiting")

    first = answer_from(RECALL, REGROWTH, withheld=withheld)
    engine.send(first)
    expect(page.locator(".claim")).to_have_count(2)
    expect(page.get_by_text("lacks 93%")).to_be_visible()
    expect(page.get_by_label("Question")).to_have_value("Typed while waiting")

    engine.send(answer_from(FADING))
    ask(page, "For how long?")
    assert engine.next_call().history == [first]
    page.locator(".turn").nth(1).locator(".cite").click()
    expect(page.locator("mark")).to_have_text(FADING.text)

    older = page.get_by_role("button", name="[2]")
    for _ in range(2):  # The same citation opens again after it was closed.
        older.press("Enter")
        expect(page.locator("mark")).to_have_text(REGROWTH.text)
        expect(page.get_by_label("Cited paper")).to_be_focused()
        assert page.locator(".paper").bounding_box()["x"] > older.bounding_box()["x"]
        page.keyboard.press("Escape")
        expect(page.locator(".paper")).to_have_count(0)
        expect(older).to_be_focused()


def test_stop_new_chat_and_a_closed_tab_each_free_the_writer(own_papers, url, visit, engine):
    page = visit(url)
    ask(page, "First?")
    call = engine.next_call()
    page.get_by_role("button", name="Stop").click()
    expect(page.get_by_text("Stopped.")).to_be_visible()
    assert call.stop.is_set()

    ask(page, "Second?")
    call = engine.next_call()
    page.get_by_role("button", name="New chat").click()
    assert call.stop.wait(30)
    expect(page.locator(".welcome")).to_be_visible()

    ask(page, "Third?")
    call = engine.next_call()
    expect(page.locator(".asked")).to_have_text(["Third?"])
    page.close()
    assert call.stop.wait(30)


def test_each_tab_has_its_own_chat_and_bad_questions_get_one_line(own_papers, url, visit, engine):
    one, other = visit(url), visit(url)
    engine.send(answer_from(RECALL))
    ask(one, "Mine?")
    expect(one.locator(".claim")).to_have_count(1)
    engine.next_call()

    ask(other, "  ")
    expect(other.get_by_text("The question is empty.")).to_be_visible()
    engine.send(CitewellError("The question is too long. Shorten it."))
    ask(other, "Long?")
    expect(other.locator(".error")).to_have_text("The question is too long. Shorten it.")
    expect(other.get_by_label("Question")).to_have_value("Long?")
    assert engine.next_call().history == []

    engine.send(answer_from(REGROWTH))
    ask(other, "Short?")
    expect(other.locator(".asked")).to_have_text(["Short?"])
    expect(one.locator(".asked")).to_have_text(["Mine?"])


def test_markup_stays_text_and_fits_a_phone(own_papers, url, visit, engine):
    markup = (
        '"><img src=/x onerror=document.title=1><script>document.title=1</script> ![a](/x) a*b*c '
        "$5 and $10 `${document.title=1}` {{value}} @children &amp; " + "W" * 80
    )
    paper = replace(NAPS, id=markup, label=markup, abstract=markup, authors=(markup,), venue=markup)
    withheld = (Withheld(markup, markup),)
    engine.send(answer_from(sentence(paper, 0), lead=markup, withheld=withheld, notes=(markup,)))
    page = visit(url, width=390)
    ask(page, markup)
    page.locator(".cite").click()

    expect(page.locator("mark")).to_be_in_viewport()
    expect(page.locator(".cite")).to_be_in_viewport()
    for place in [".asked", ".lead", ".claim", ".note", ".title", ".withheld s", ".reason", "mark"]:
        expect(page.locator(place)).to_contain_text(markup)
    expect(page.locator("#desk :is(img, script, em)")).to_have_count(0)
    expect(page).to_have_title("Citewell")
    for box in ["html", "#shell", "#scroller", ".sheet"]:
        assert page.locator(box).evaluate("box => box.scrollWidth <= box.clientWidth"), box


def test_dropped_files_take_the_samples_place(url, visit, engine, library):
    page = visit(url)
    expect(page.locator(".size")).to_have_text("Sample: 57 summaries")
    expect(page.locator("#notices")).to_contain_text("model-written summaries")
    engine.send(answer_from(RECALL))
    ask(page, "From the sample?")
    expect(page.locator(".claim")).to_have_count(1)
    assert engine.next_call().library.is_sample

    page.evaluate(DROP, {"empty.txt": ""})
    expect(page.locator(".message .error")).to_contain_text("from empty.txt")
    page.evaluate(
        DROP, {"a&b.jsonl": '{"abstract": "Naps help."}\n{"abstract": \n{"abstract": "Fins grow."}'}
    )
    expect(page.locator(".message")).to_contain_text("Added 2 papers.")
    expect(page.locator(".skipped li b")).to_have_text(["a&b.jsonl, line 2:"])
    expect(page.locator(".size")).to_have_text("2 papers")
    expect(page.locator("#notices")).not_to_contain_text("sample")
    assert [paper.abstract for paper in library.papers()] == ["Naps help.", "Fins grow."]

    page.locator(".cite").click()
    expect(page.locator(".paper")).to_contain_text("A model-written summary")
    ask(page, "And now?")
    call = engine.next_call()
    assert (call.library, call.history) == (library, [])


def test_the_page_is_up_before_the_models_and_follows_changes(
    own_papers, url, visit, engine, managed_writer, library, embedder, jsonl
):
    engine.loaded.clear()
    managed_writer.state = WriterState(False, "tiny", "Downloading tiny: 40%.")
    page = visit(url)
    expect(page.get_by_text("Loading the models")).to_be_visible()
    expect(page.locator("#notices")).to_contain_text("Downloading tiny: 40%.")

    engine.loaded.set()
    managed_writer.state = WriterState(True, "tiny", "")
    with Library(library.folder, embedder) as elsewhere:
        elsewhere.add([jsonl({"title": "Bees", "abstract": "Bees count to four."})])
    expect(page.locator(".facts li")).to_have_text(["3 papers", "tiny"])
    expect(page.locator("#notices")).to_have_text("")
    expect(page.locator(".example").last).to_have_text("What is new in Bees?")
