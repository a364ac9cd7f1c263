"""File each record under its paper: a new one, or the one that the library already has."""

import os
import sqlite3
from collections import Counter
from collections.abc import Iterable, Set
from dataclasses import replace
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import Literal

from index_store.database import Database, storable
from index_store.entries import StoredRecord, combine, insert_entry, load_entries, save_paper
from index_store.identity import Profile, is_edit, same_paper, similarity
from index_store.paper import Record
from index_store.progress import Progress

Outcome = Literal["added", "updated", "unchanged"]

_RECORDS_A_COMMIT = 2000
# A mark that more papers share says nothing. Ignoring it keeps the work for each record constant.
_COMMON_MARK = 6
_ID_LENGTH = 10


def merge_file(
    database: Database, path: Path, records: Iterable[Record], progress: Progress
) -> Counter[Outcome]:
    source = _source(path)
    entries = [StoredRecord.of(source, record) for record in records]
    in_file = {entry.digest for entry in entries}
    known = set(database.column("SELECT digest FROM records WHERE source = ?", source))
    fresh = [entry for entry in entries if entry.digest not in known]
    outcomes: Counter[Outcome] = Counter()
    outcomes["unchanged"] = len(entries) - len(fresh)
    for start in range(0, len(fresh), _RECORDS_A_COMMIT):
        # Prepared outside the transaction, which gives other writers their turn.
        profiles = [(entry, Profile(entry.record)) for entry in fresh[start : start + _RECORDS_A_COMMIT]]
        batch = [(entry, profile, profile.marks(source)) for entry, profile in profiles]
        with database.writing() as db:
            outcomes.update(_merge(db, *prepared, in_file) for prepared in batch)
        progress(f"Adding {path.name}", start + len(batch), len(fresh))
    return outcomes


def remove_source(database: Database, path: Path) -> tuple[int, list[str]]:
    """Forget what a file, or a folder's files, said.

    Returns the number of papers removed, and those that another file holds in another form.
    """
    source = _source(path)
    within = "source = :file OR substr(source, 1, length(:folder)) = :folder"
    names = {"file": source, "folder": source.rstrip(os.sep) + os.sep}
    removed, changed = 0, []
    with database.writing() as db:
        papers = db.execute(f"SELECT DISTINCT paper FROM records WHERE {within}", names).fetchall()
        db.execute(f"DELETE FROM records WHERE {within}", names)
        for (paper,) in papers:
            entries = load_entries(db, paper)
            if not entries:
                removed += db.execute("DELETE FROM papers WHERE id = ?", (paper,)).rowcount
            elif save_paper(db, paper, combine(entries)):
                changed.append(paper)
    return removed, changed


def _source(path: Path) -> str:
    return storable(os.path.realpath(path))


def _merge(
    db: sqlite3.Connection, entry: StoredRecord, profile: Profile, marks: list[int], in_file: Set[bytes]
) -> Outcome:
    twin = db.execute(
        "SELECT paper, rank, source FROM records WHERE digest = ? ORDER BY source = ? DESC LIMIT 1",
        (entry.digest, entry.source),
    ).fetchone()
    if twin and twin[2] == entry.source:
        return "unchanged"
    match = twin[0] if twin else _best_match(db, entry.source, profile, marks, in_file)
    paper = match or _new_id(db, profile)
    held = load_entries(db, paper)
    outdated = [old for old in held if old.source == entry.source and old.digest not in in_file]
    ranks = [old.rank for old in held] or [0]
    if outdated or (entry.record.title and not twin):
        rank = max(ranks) + 1
    elif twin:  # A copy of a file is no news.
        rank = twin[1]
    else:  # A bare abstract only fills gaps.
        rank = min(ranks) - 1
    entry = replace(entry, rank=rank)
    changed = save_paper(db, paper, combine([*(old for old in held if old not in outdated), entry]))
    db.executemany(
        "DELETE FROM records WHERE digest = ? AND source = ?", [(old.digest, old.source) for old in outdated]
    )
    insert_entry(db, paper, entry)
    db.executemany("INSERT OR IGNORE INTO marks VALUES (?, ?)", [(mark, paper) for mark in marks])
    return "added" if not match else "updated" if changed else "unchanged"


def _best_match(
    db: sqlite3.Connection, source: str, new: Profile, marks: list[int], in_file: Set[bytes]
) -> str | None:
    candidates: set[str] = set()
    for mark in marks:
        rows = db.execute(
            "SELECT paper FROM marks WHERE mark = ? LIMIT ?", (mark, _COMMON_MARK + 1)
        ).fetchall()
        if len(rows) <= _COMMON_MARK:
            candidates.update(paper for (paper,) in rows)
    matches = []
    for paper in candidates:
        entries = load_entries(db, paper)
        whole = Profile(combine(entries))
        own = [entry for entry in entries if entry.source == source]
        still_listed = any(entry.digest in in_file for entry in own)
        edited = any(entry.digest not in in_file and is_edit(Profile(entry.record), new) for entry in own)
        if edited or same_paper(whole, new, in_one_file=still_listed):
            matches.append((edited, whole.title == new.title, similarity(whole, new), paper))
    return max(matches)[-1] if matches else None


def _new_id(db: sqlite3.Connection, profile: Profile) -> str:
    """From the abstract, so that a paper gets the same id in every library."""
    ids = (sha256(f"{profile.text}\0{salt}".encode()).hexdigest()[:_ID_LENGTH] for salt in _salts(profile))
    return next(id for id in ids if not db.execute("SELECT 1 FROM papers WHERE id = ?", (id,)).fetchone())


def _salts(profile: Profile) -> Iterable[str]:
    """Different papers can have one abstract, such as "Not available"."""
    yield ""
    yield from (f"{profile.record} {attempt}" for attempt in count())
