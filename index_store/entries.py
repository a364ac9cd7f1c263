"""What one file said about one paper, and the paper that several such entries add up to."""

import json
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass, replace
from hashlib import blake2b
from typing import Any

from index_store.keywords import index_keywords
from index_store.paper import Record

_DETAILS = ("title", "authors", "year", "venue", "url", "doi", "arxiv_id")


@dataclass(frozen=True)
class StoredRecord:
    source: str
    digest: bytes  # Of the record, without its place in the file.
    record: Record
    rank: int = 0

    @classmethod
    def of(cls, source: str, record: Record) -> "StoredRecord":
        fields = _to_json(record)
        return cls(
            source, blake2b(fields.encode(), digest_size=16).digest(), _from_json(fields, record.where)
        )


def load_entries(db: sqlite3.Connection, paper: str) -> list[StoredRecord]:
    rows = db.execute(
        "SELECT source, digest, fields, rank FROM records WHERE paper = ? ORDER BY rowid", (paper,)
    )
    return [StoredRecord(source, digest, _from_json(fields), rank) for source, digest, fields, rank in rows]


def insert_entry(db: sqlite3.Connection, paper: str, entry: StoredRecord) -> None:
    db.execute(
        "INSERT INTO records (source, digest, paper, key, rank, fields) VALUES (?, ?, ?, ?, ?, ?)",
        (entry.source, entry.digest, paper, entry.record.key, entry.rank, _to_json(entry.record)),
    )


def combine(entries: Sequence[StoredRecord]) -> Record:
    """Each field from the highest-ranking entry that has it. A cut-off abstract yields to a whole one."""
    records = [entry.record for entry in sorted(entries, key=lambda entry: -entry.rank)]
    whole = min(records, key=lambda record: record.abstract.endswith(("…", "...")))
    details: dict[str, Any] = {
        name: value for record in reversed(records) for name in _DETAILS if (value := getattr(record, name))
    }
    return replace(whole, **details)


def save_paper(db: sqlite3.Connection, paper: str, record: Record) -> bool:
    """Write the paper and its keywords; say whether anything changed."""
    authors = json.dumps(record.authors, ensure_ascii=False)
    new = (record.title, record.abstract, authors, record.year, record.venue, record.url, record.doi)
    columns = "title, abstract, authors, year, venue, url, doi"
    old = db.execute(f"SELECT {columns} FROM papers WHERE id = ?", (paper,)).fetchone()
    if old == new:
        return False
    if old is None:
        db.execute(f"INSERT INTO papers ({columns}, id) VALUES (?, ?, ?, ?, ?, ?, ?, ?)", (*new, paper))
    else:
        db.execute(f"UPDATE papers SET ({columns}) = (?, ?, ?, ?, ?, ?, ?) WHERE id = ?", (*new, paper))
    if old is None or old[:2] != new[:2]:
        (number,) = db.execute("SELECT number FROM papers WHERE id = ?", (paper,)).fetchone()
        index_keywords(db, number, record.title, record.abstract)
        db.execute("DELETE FROM chunks WHERE paper = ?", (paper,))
    return True


def _to_json(record: Record) -> str:
    fields = {name: value for name, value in vars(record).items() if value and name != "where"}
    if record.original == record.abstract:
        fields.pop("original", None)
    return json.dumps(fields, ensure_ascii=False, sort_keys=True).encode(errors="replace").decode()


def _from_json(text: str, where: str = "") -> Record:
    fields = json.loads(text)
    fields.setdefault("original", fields.setdefault("abstract", ""))
    return Record(**{**fields, "authors": tuple(fields.get("authors", ())), "where": where})
