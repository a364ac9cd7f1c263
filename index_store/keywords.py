"""Keyword search over titles and abstracts, with SQLite's FTS5."""

import sqlite3
import sys
import unicodedata
from bisect import bisect_right
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from itertools import accumulate

from index_store.database import LISTED, Database, listed, storable

# In BM25, a word of the title counts as this many words of the abstract.
TITLE_WEIGHT = 2.0
_MATCHES_SCORED = 8000
_SMALL_SET = 3000  # Papers, all of which are scored.
_SPARE_HITS = 5
_FREQUENCIES_KEPT = 10_000


def index_keywords(db: sqlite3.Connection, number: int, title: str | None, abstract: str) -> None:
    db.execute(
        "INSERT OR REPLACE INTO keywords (rowid, title, abstract) VALUES (?, ?, ?)",
        (number, _plain(title or ""), _plain(abstract)),
    )


class Keywords:
    """A term is a word or a phrase. It matches in any inflection, and is never read as query syntax."""

    def __init__(self, database: Database) -> None:
        self._database = database
        query = "SELECT count(*) FROM keywords WHERE keywords MATCH ?"
        self._frequency = lru_cache(_FREQUENCIES_KEPT)(
            lambda edition, term: database.column(query, _phrase(term))[0]
        )

    def frequency(self, term: str) -> int:
        """How many papers hold the term."""
        return self._frequency(self._database.setting("edition"), term)

    def containing(self, term: str) -> set[str]:
        matches = "SELECT rowid FROM keywords WHERE keywords MATCH ?"
        return set(self._database.column(f"SELECT id FROM papers WHERE number IN ({matches})", _phrase(term)))

    def spelling(self, term: str, limit: int = sys.maxsize) -> set[str]:
        """Like `containing`, but only papers that have these very characters."""
        query = (
            "SELECT id FROM keywords CROSS JOIN papers ON number = keywords.rowid WHERE keywords MATCH ?1 "
            "AND (instr(papers.title, ?2) OR instr(papers.abstract, ?2)) LIMIT ?3"
        )
        return set(self._database.column(query, _phrase(term), storable(term), limit))

    def scores(
        self, terms: Sequence[str], limit: int, among: Collection[str] | None = None
    ) -> dict[str, float]:
        """BM25 of the papers that hold any of the terms, highest first."""
        return self._ranked(_any_of(terms), limit, among) if terms and limit > 0 else {}

    def best(
        self,
        terms: Sequence[str],
        limit: int,
        among: Collection[str] | None = None,
        also: Collection[str] = (),
    ) -> dict[str, float]:
        """About what `scores` gives, in a time that barely grows with the library; and the scores of `also`."""
        # FTS5 gives no weight to a term that half the papers hold, yet it takes the longest over those.
        slow = max(self._database.paper_count() / 2, _MATCHES_SCORED)
        terms = [term for term in terms if 0 < self.frequency(term) <= slow] or terms
        if among is not None and len(among) <= _SMALL_SET:
            ranked = enumerate(self.scores(terms, len(among), among).items())
            return {paper: score for place, (paper, score) in ranked if place < limit or paper in also}
        wanted = {*also, *self._candidates(terms, limit, among)}
        return self.scores(terms, len(wanted), wanted)

    def compact(self) -> None:
        """A large import leaves the index in many pieces, and a search has to read each."""
        with self._database.writing(revises=False) as db:
            db.execute("INSERT INTO keywords (keywords) VALUES ('optimize')")

    def _candidates(self, terms: Sequence[str], limit: int, among: Collection[str] | None) -> Iterable[str]:
        """Scoring takes time for each paper that matches, and the common words that match most count least."""
        counts = {term: self.frequency(term) for term in terms}
        rarest = sorted((term for term in counts if counts[term]), key=counts.__getitem__)
        if not rarest:
            return ()
        matches = list(accumulate(counts[term] for term in rarest))
        taken = bisect_right(matches, _MATCHES_SCORED)
        rare, common = rarest[:taken], rarest[taken:]
        if rare and matches[taken - 1] >= limit:
            query = _any_of(rare)
        elif len(common) < 2:
            query = _any_of(rarest)
        else:  # One common word says too little, so a paper needs the least common one and another.
            both = f"({_phrase(common[0])} AND ({_any_of(common[1:])}))"
            query = f"{_any_of(rare)} OR {both}" if rare else both
        hits = self._ranked(query, limit if among is None else limit * _SPARE_HITS, None)
        found = [paper for paper in hits if among is None or paper in among][:limit]
        is_complete = among is None and query == _any_of(rarest)
        return found if is_complete or len(found) > limit // 2 else self.scores(rarest, limit, among)

    def _ranked(self, query: str, limit: int, among: Collection[str] | None) -> dict[str, float]:
        # The plus keeps SQLite from running the whole search once for each listed paper.
        within = "" if among is None else f"AND +rowid IN (SELECT number FROM papers WHERE id IN {LISTED})"
        ids = [] if among is None else [listed(among)]
        best = (
            f"SELECT rowid AS number, -bm25(keywords, {TITLE_WEIGHT}, 1.0) AS score FROM keywords "
            f"WHERE keywords MATCH ? {within} ORDER BY score DESC, number LIMIT ?"
        )
        named = f"SELECT id, score FROM ({best}) JOIN papers USING (number) ORDER BY score DESC, number"
        return dict(self._database.rows(named, query, *ids, min(limit, sys.maxsize)))


def _plain(text: str) -> str:
    """Compatibility forms spelt out, so that "X2GNN" finds "X²GNN" and "fi" finds "ﬁ"."""
    # Spelt out, a trade mark sign would become part of the name before it.
    return unicodedata.normalize("NFKC", text.replace("™", " ").replace("\0", " "))


def _any_of(terms: Sequence[str]) -> str:
    return " OR ".join(map(_phrase, dict.fromkeys(terms)))


def _phrase(text: str) -> str:
    return '"' + _plain(storable(text)).replace('"', '""') + '"'
