"""Saved chats. A turn is JSON that holds its own copy of the papers that it cites."""

import json
import time
from dataclasses import dataclass
from typing import Any

from index_store.database import Database, storable
from index_store.errors import CitewellError

MAX_TITLE = 120


@dataclass(frozen=True)
class SavedChat:
    id: str
    title: str
    updated: float  # Seconds since 1970.
    turns: int


class Chats:
    """One owner's chats. To these methods, another's chat does not exist."""

    def __init__(self, database: Database, owner: str) -> None:
        self._database = database
        self._owner = owner

    def all(self) -> list[SavedChat]:
        """The latest first."""
        return self._select("1")

    def __contains__(self, chat: str) -> bool:
        return bool(self._select("id = ?", storable(chat)))

    def get(self, chat: str) -> SavedChat:
        for saved in self._select("id = ?", storable(chat)):
            return saved
        raise CitewellError("There is no such chat. It may have been deleted.")

    def turns(self, chat: str) -> list[dict[str, Any]]:
        query = "SELECT content FROM turns WHERE chat = ? ORDER BY number"
        return [json.loads(content) for content in self._database.column(query, self.get(chat).id)]

    def append(self, chat: str, title: str, turn: dict[str, Any]) -> None:
        """The first turn makes the chat, with this title."""
        with self._database.writing(revises=False) as db:
            saved = db.execute(
                "INSERT INTO chats VALUES (?, ?, ?, ?) "
                "ON CONFLICT DO UPDATE SET updated = excluded.updated WHERE owner = excluded.owner",
                (chat, self._owner, _title(title), time.time()),
            )
            if saved.rowcount:
                db.execute("INSERT INTO turns (chat, content) VALUES (?, ?)", (chat, json.dumps(turn)))

    def rename(self, chat: str, title: str) -> None:
        if not title.strip():
            raise CitewellError("The name is empty. Type one.")
        with self._database.writing(revises=False) as db:
            db.execute("UPDATE chats SET title = ? WHERE id = ?", (_title(title), self.get(chat).id))

    def delete(self, chat: str) -> None:
        with self._database.writing(revises=False) as db:
            db.execute("PRAGMA secure_delete = ON")
            db.execute("DELETE FROM chats WHERE id = ?", (self.get(chat).id,))

    def _select(self, condition: str, *values: str) -> list[SavedChat]:
        query = (
            "SELECT id, title, updated, (SELECT count(*) FROM turns WHERE chat = chats.id) FROM chats "
            f"WHERE owner = ? AND {condition} ORDER BY updated DESC"
        )
        return [SavedChat(*row) for row in self._database.rows(query, self._owner, *values)]


def _title(text: str) -> str:
    line = " ".join(storable(text).split())
    return line if len(line) <= MAX_TITLE else line[: MAX_TITLE - 1] + "…"
