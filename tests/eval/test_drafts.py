from itertools import islice
from threading import Event

import pytest

from eval.asking import watched
from eval.drafts import Drafts, DraftWriter
from eval.questions import Question
from eval.replies import Reply
from index_store.errors import CitewellError
from rag.writer import CutOff, Message, WriterError


@pytest.fixture
def read(tmp_path, writer):
    """One question in a fresh process, whose engine reads at most `pieces` of the reply."""

    def read(prompt="Why?", pieces=None, model="m", max_tokens=50):
        drafting = DraftWriter(model, lambda: writer, Drafts(tmp_path / "drafts.jsonl"))

        def attempt():
            text, notes = "", []
            stream = drafting.write([Message("user", prompt)], max_tokens, Event())
            try:
                for piece in islice(stream, pieces):
                    text += piece
            except WriterError as error:
                notes.append(str(error))
            stream.close()
            return Reply(system="citewell", key="k", question=prompt, text=text, notes=notes)

        return watched(attempt, drafting, "citewell", Question(id="q", question=prompt))

    return read


def test_the_same_model_and_prompt_replay(read, writer):
    writer.will_say("A", "B")
    first, second = read(), read()
    assert (first.text, first.replayed, first.seconds_first_token > 0) == ("AB", False, True)
    assert (second.text, second.replayed, second.seconds_first_token) == ("AB", True, None)
    assert len(writer.prompts) == 1
    assert not read("How?").replayed
    assert not read(model="other").replayed


def test_a_draft_closed_early_replays_until_more_is_wanted(read, writer):
    writer.will_say("A", "B", "C")
    writer.will_say("X", "Y", "Z")
    assert [read(pieces=2).text, read(pieces=2).text, read(pieces=1).text] == ["AB", "AB", "A"]
    longer = read()
    assert (longer.text, longer.replayed, longer.notes) == ("XYZ", False, [])
    assert (read().text, len(writer.prompts)) == ("XYZ", 2)


def test_a_cut_off_replays_as_one_under_the_same_limit(read, writer):
    writer.will_say("A", CutOff("The reply was cut off."))
    first, second = read(), read()
    assert (first.error, second.replayed) == (None, True)
    assert (first.text, first.notes) == (second.text, second.notes) == ("A", ["The reply was cut off."])
    assert not read(max_tokens=99).replayed


def test_a_fault_fails_the_question_and_is_not_kept(read, writer):
    writer.will_say("A", WriterError("Ollama failed."))
    writer.will_say("B")
    assert read().error == "Ollama failed."
    assert read().text == "B"


@pytest.mark.parametrize("content", ["My notes.\n", '{"question": "Why?"}\n'])
def test_another_kind_of_file_is_not_written_to(tmp_path, content):
    (tmp_path / "mine").write_text(content)
    with pytest.raises(CitewellError, match="line 1, is not a saved draft"):
        Drafts(tmp_path / "mine")
