"""Keyword search over titles and abstracts, with SQLite's FTS5."""

import sqlite3
import sys
import unicodedata
from collections.abc import Collection, Sequence

from index_store.database import LISTED, Database, listed, storable

# In BM25, a word of the title counts as this many words of the abstract.
TITLE_WEIGHT = 2.0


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
    # The plus keeps SQLite from running the whole search once for each listed paper.
    within = "" if among is None else f"AND +rowid IN (SELECT number FROM papers WHERE id IN {LISTED})"
    ids = [] if among is None else [listed(among)]
    best = (
        f"SELECT rowid AS number, -bm25(keywords, {TITLE_WEIGHT}, 1.0) AS score FROM keywords "
        f"WHERE keywords MATCH ? {within} ORDER BY score DESC, number LIMIT ?"
    )
    named = f"SELECT id, score FROM ({best}) JOIN papers USING (number) ORDER BY score DESC, number"
    return dict(database.rows(named, query, *ids, min(limit, sys.maxsize)))


def containing(database: Database, phrase: str) -> set[str]:
    matches = "SELECT rowid FROM keywords WHERE keywords MATCH ?"
    return set(database.column(f"SELECT id FROM papers WHERE number IN ({matches})", _phrase(phrase)))


def _plain(text: str) -> str:
    """Compatibility forms spelt out, so that "X2GNN" finds "X²GNN" and "fi" finds "ﬁ"."""
    # Spelt out, a trade mark sign would become part of the name before it.
    return unicodedata.normalize("NFKC", text.replace("™", " ").replace("\0", " "))


def _phrase(text: str) -> str:
    """Quoted, so that nothing in it is read as query syntax."""
    return '"' + _plain(storable(text)).replace('"', '""') + '"'
