"""The SQLite file: transactions, settings, the format version, and its faults in plain words."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from threading import RLock
from typing import Any

from index_store.errors import CitewellError
from index_store.schema import MIGRATIONS

FILE_NAME = "library.sqlite3"
_PATIENCE_SECONDS = 120
_LARGE_CACHE = "PRAGMA cache_size = -64000"  # In kB.
_REMEDIES = {
    sqlite3.SQLITE_FULL: "Free some disk space, then run the same command again; nothing was lost.",
    sqlite3.SQLITE_IOERR: "Check the disk and its free space, then run the same command again.",
    sqlite3.SQLITE_BUSY: "Close the other program that is using it, then try again.",
    sqlite3.SQLITE_READONLY: "Make its folder writable, or choose another library.",
    sqlite3.SQLITE_CANTOPEN: "Check its folder's permissions and free space, or choose another library.",
    sqlite3.SQLITE_CORRUPT: "Restore it from a backup, or add your files to a new library.",
    sqlite3.SQLITE_NOTADB: "Restore it from a backup, or add your files to a new library.",
}


class Database:
    """Shared by threads and processes.

    It keeps SQLite's rollback journal: unlike a write-ahead log, that leaves one file to back up,
    which can be read on a full disk or a network drive. Transactions are short, so readers barely wait.
    """

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        self._lock = RLock()
        with self.explained():
            folder.mkdir(parents=True, exist_ok=True)
            self._reader = self._connect()
        try:
            self._migrate()
            self.rows(_LARGE_CACHE)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        with self._lock:
            self._reader.close()

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        with self._lock, self.explained():
            yield self._reader

    def rows(self, query: str, *values: Any) -> list[Any]:
        with self.reading() as db:
            return db.execute(query, values).fetchall()

    def column(self, query: str, *values: Any) -> list[Any]:
        return [row[0] for row in self.rows(query, *values)]

    def setting(self, name: str) -> Any:
        return next(iter(self.column("SELECT value FROM settings WHERE name = ?", name)), None)

    def paper_count(self) -> int:
        return self.column("SELECT count(*) FROM papers")[0]

    @contextmanager
    def writing(self, *, revises: bool = True) -> Iterator[sqlite3.Connection]:
        """One transaction: all of it or none. With `revises`, any change makes the revision go up."""
        with self.explained(), closing(self._connect()) as db:
            db.execute("PRAGMA foreign_keys = ON")
            db.execute("PRAGMA cache_spill = OFF")  # Spilling would shut readers out until the commit.
            db.execute(_LARGE_CACHE)
            db.execute("BEGIN IMMEDIATE")
            self._version(db)  # A newer Citewell may have upgraded the file since it was opened.
            yield db
            if revises and db.total_changes:
                db.execute("UPDATE settings SET value = value + 1 WHERE name = 'revision'")
            db.execute("COMMIT")

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Turn faults of the disk or the file into messages. Faults in our SQL stay as they are."""
        try:
            yield
        except sqlite3.Error as error:
            remedy = _REMEDIES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
            if remedy is None:
                raise
            raise CitewellError(f"Could not use the library {self.path}: {error}. {remedy}") from error
        except OSError as error:
            raise CitewellError(
                f"Could not use {self.path.parent} as a library: {error.strerror}. "
                "Choose a writable folder on a disk with free space."
            ) from error

    def _connect(self) -> sqlite3.Connection:
        return sqlite3.connect(self.path, _PATIENCE_SECONDS, isolation_level=None, check_same_thread=False)

    def _version(self, db: sqlite3.Connection) -> int:
        (version,) = db.execute("PRAGMA user_version").fetchone()
        if version > len(MIGRATIONS):
            raise CitewellError(
                f"The library {self.path.parent} was written by a newer Citewell (format {version}; "
                f"this one reads up to {len(MIGRATIONS)}). Upgrade Citewell to open it."
            )
        return version

    def _migrate(self) -> None:
        with self.explained():
            if self._version(self._reader) == len(MIGRATIONS):
                return
        with self.writing() as db:
            version = self._version(db)  # Another process may have been first.
            if version == 0 and db.execute("SELECT 1 FROM sqlite_master").fetchone():
                raise CitewellError(f"{self.path} is another program's database. Choose another folder.")
            for migration in MIGRATIONS[version:]:
                for statement in migration:
                    db.execute(statement)
            db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")


def save_setting(db: sqlite3.Connection, name: str, value: str | int) -> None:
    db.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", (name, value))


# `x IN {LISTED}` with `listed(values)` as its parameter takes any number of values.
LISTED = "(SELECT value FROM json_each(?))"


def listed(values: Iterable[str]) -> str:
    return json.dumps([storable(value) for value in values])


def storable(text: str) -> str:
    """Without the lone surrogates that file names and command lines can hold, and SQLite cannot."""
    return text.encode(errors="backslashreplace").decode()
