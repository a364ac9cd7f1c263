"""Keyword search over titles and abstracts, with SQLite's FTS5."""

import sqlite3
import unicodedata
from collections.abc import Collection, Sequence

from index_store.database import LISTED, Database, listed, storable

# In BM25, a word of the title counts as this many words of the abstract.
TITLE_WEIGHT = 2.0

_MATCHES = "FROM keywords JOIN papers ON papers.number = keywords.rowid WHERE keywords MATCH ?"


def index_keywords(db: sqlite3.Connection, number: int, title: str | None, abstract: str) -> None:
    db.execute(
        "INSERT OR REPLACE INTO keywords (rowid, title, abstract) VALUES (?, ?, ?)",
        (number, _plain(title or ""), _plain(abstract)),
    )


def keyword_scores(
    database: Database, terms: Sequence[str], limit: int, among: Collection[str] | None
) -> dict[str, float]:
    if not terms or limit <= 0:
        return {}
    query = " OR ".join(_phrase(term) for term in dict.fromkeys(terms))
    within, ids = ("", []) if among is None else (f"AND +id IN {LISTED}", [listed(among)])
    score = f"-bm25(keywords, {TITLE_WEIGHT}, 1.0)"
    return dict(
        database.rows(
            f"SELECT id, {score} {_MATCHES} {within} ORDER BY 2 DESC, id LIMIT ?", query, *ids, limit
        )
    )


def containing(database: Database, phrase: str) -> set[str]:
    return set(database.column(f"SELECT id {_MATCHES}", _phrase(phrase)))


def _plain(text: str) -> str:
    """Compatibility forms spelt out, so that "X2GNN" finds "X²GNN" and "fi" finds "ﬁ"."""
    # Spelt out, a trade mark sign would become part of the name before it.
    return unicodedata.normalize("NFKC", text.replace("™", " ").replace("\0", " "))


def _phrase(text: str) -> str:
    """Quoted, so that nothing in it is read as query syntax."""
    return '"' + _plain(storable(text)).replace('"', '""') + '"'
