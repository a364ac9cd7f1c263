import pytest

from index_store.errors import CitewellError


def test_turns_come_back_in_order_and_the_latest_chat_first(library):
    chats = library.chats()
    for chat, number in [("a", 1), ("b", 2), ("a", 3)]:
        chats.append(chat, f"Question\n{number} \ud800", {"n": number})
    assert [(chat.id, chat.title, chat.turns) for chat in chats.all()] == [
        ("a", "Question 1 \\ud800", 2),
        ("b", "Question 2 \\ud800", 1),
    ]
    assert chats.turns("a") == [{"n": 1}, {"n": 3}]


def test_a_deleted_chat_leaves_no_words_in_the_file(library):
    library.chats().append("a", "A private matter", {"question": "A private matter " * 900})
    library.chats().delete("a")
    assert b"private matter" not in (library.folder / "library.sqlite3").read_bytes()


def test_another_owner_can_neither_see_nor_change_a_chat(library):
    mine, theirs = library.chats("me"), library.chats("you")
    mine.append("a", "Mine", {})
    theirs.append("a", "Theirs", {})
    for attempt in (theirs.turns, theirs.delete, lambda chat: theirs.rename(chat, "Theirs")):
        with pytest.raises(CitewellError, match="no such chat"):
            attempt("a")
    assert (theirs.all(), [(chat.title, chat.turns) for chat in mine.all()]) == ([], [("Mine", 1)])
