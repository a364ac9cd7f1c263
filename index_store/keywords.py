"""Keyword search over titles and abstracts, with SQLite's FTS5."""

import sqlite3
import sys
import unicodedata
from bisect import bisect_right
from collections.abc import Collection, Sequence
from itertools import accumulate

from index_store.database import LISTED, Database, listed, storable

# In BM25, a word of the title counts as this many words of the abstract.
TITLE_WEIGHT = 2.0
_MATCHES_SCORED = 3000
_SPARE_HITS = 5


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


def candidates(
    database: Database, terms: Sequence[str], limit: int, among: Collection[str] | None
) -> set[str]:
    """Scoring takes time for each paper that matches, and the common words that match most count least."""
    if among is not None and len(among) <= _MATCHES_SCORED:
        return set(keyword_scores(database, terms, limit, among))
    query = "SELECT count(*) FROM (SELECT 1 FROM keywords WHERE keywords MATCH ? LIMIT ?)"
    matches = {term: database.column(query, _phrase(term), _MATCHES_SCORED + 1)[0] for term in terms}
    rarest = sorted(filter(matches.__getitem__, matches), key=matches.__getitem__)
    taken = bisect_right(list(accumulate(map(matches.__getitem__, rarest))), _MATCHES_SCORED)
    telling = rarest[:taken] if sum(matches[term] for term in rarest[:taken]) >= limit else rarest
    if among is None:
        return set(keyword_scores(database, telling, limit, None))
    ranked = keyword_scores(database, telling, limit * _SPARE_HITS, None)
    found = [paper for paper in ranked if paper in among][:limit]
    return set(found if len(found) > limit // 2 else keyword_scores(database, rarest, limit, among))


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
