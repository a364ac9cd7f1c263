"""A library of papers in a folder. SQLite holds the truth; Chroma is an index of it."""

import json
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any, Self

from filelock import FileLock, Timeout

from index_store import merge
from index_store.chats import Chats
from index_store.chroma import open_index
from index_store.database import LISTED, Database, listed, save_setting, storable
from index_store.embedder import DEFAULT_EMBEDDER, Embedder, SentenceEmbedder, Vectors
from index_store.entries import combine, load_entries
from index_store.errors import CitewellError
from index_store.keywords import Keywords
from index_store.labels import label
from index_store.nearest import Nearest
from index_store.paper import Paper, Record, Skipped
from index_store.progress import Progress, no_progress
from index_store.report import AddReport
from index_store.vectors import count_pending, dimensions, embed_pending

__all__ = ["AddReport", "Library"]

_PAPERS = "SELECT id, abstract, title, authors, year, venue, url, doi FROM papers"
_PAPERS_A_READ = 1000
_LARGE_IMPORT = 0.1  # Of the library.


class Library:
    """Any number of threads and processes may use one library at once."""

    is_sample = False

    def __init__(self, folder: Path, embedder: Embedder | None = None) -> None:
        """Open or create it. Without an embedder: the one that made its vectors, else the default."""
        self.folder = Path(folder).absolute()
        self._database = Database(self.folder)
        self.keywords = Keywords(self._database)
        self._chroma = open_index(self._database)
        self._nearest = Nearest(self._database, self._chroma)
        self._pending = lru_cache(1)(lambda revision: count_pending(self._database, self.embedder.name))
        recorded = self._database.setting("embedder")
        self._embedder = embedder or SentenceEmbedder(recorded or DEFAULT_EMBEDDER)
        # Two models can share a vector size, so a mismatch could rank badly without ever failing.
        if recorded not in (None, self._embedder.name):
            self.close()
            raise CitewellError(
                f"The library {self.folder} was embedded with {recorded!r}, not {self._embedder.name!r}. "
                "Use the former, or change it with `citewell reindex`."
            )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._chroma.close()
        self._database.close()

    @property
    def embedder(self) -> Embedder:
        """The one that made the vectors, also after a reindex by another process."""
        recorded = self._database.setting("embedder")
        if recorded not in (None, self._embedder.name):
            self._embedder = SentenceEmbedder(recorded)
        return self._embedder

    @embedder.setter
    def embedder(self, embedder: Embedder) -> None:
        """For another way to run the same model. One of another name is passed over."""
        self._embedder = embedder

    def revision(self) -> int:
        """Goes up with every change, by any process."""
        return self._database.setting("revision")

    def edition(self) -> int:
        """Goes up with every change to the papers. Unlike the revision, it stays while they are embedded."""
        return self._database.setting("edition")

    def notes(self) -> list[str]:
        """What the user should know about the index."""
        return self._chroma.notes

    def chats(self, owner: str = "") -> Chats:
        return Chats(self._database, owner)

    def derived(self, name: str, compute: Callable[[], Any]) -> Any:
        """JSON data that is worked out once for each revision, and kept in the library."""
        revision = self.revision()
        query = "SELECT content FROM derived WHERE name = ? AND revision = ?"
        if kept := self._database.column(query, name, revision):
            return json.loads(kept[0])
        content = json.dumps(compute())
        # A library that cannot be written to still has the result.
        with suppress(CitewellError), self._database.writing(revises=False) as db:
            db.execute("INSERT OR REPLACE INTO derived VALUES (?, ?, ?)", (name, revision, content))
        return json.loads(content)

    def count(self) -> int:
        return self._database.paper_count()

    def pending(self) -> int:
        """How many papers still lack vectors. Keywords find them already."""
        return self._pending(self.revision())

    def papers(self, offset: int = 0, limit: int | None = None) -> list[Paper]:
        """In the order in which they were first added."""
        query = f"{_PAPERS} ORDER BY number LIMIT ? OFFSET ?"
        return [_paper(*row) for row in self._database.rows(query, -1 if limit is None else limit, offset)]

    def each_paper(self) -> Iterator[Paper]:
        """Like `papers`, with only a few in memory at a time."""
        ids = self.ids()
        for start in range(0, len(ids), _PAPERS_A_READ):
            yield from self.get(ids[start : start + _PAPERS_A_READ])

    def ids(self) -> list[str]:
        """In the order of `papers`."""
        return self._database.column("SELECT id FROM papers ORDER BY number")

    def listings(self) -> list[tuple[str, list[str], int | None, str | None]]:
        """Each paper's id, authors, year and venue: far quicker and smaller than `papers`."""
        rows = self._database.rows("SELECT id, authors, year, venue FROM papers ORDER BY number")
        return [(id, json.loads(authors), year, venue) for id, authors, year, venue in rows]

    def get(self, ids: Iterable[str]) -> list[Paper]:
        """In the order given; unknown ids are left out."""
        ids = list(ids)
        rows = self._database.rows(f"{_PAPERS} WHERE id IN {LISTED}", listed(ids))
        found = {row[0]: _paper(*row) for row in rows}
        return [found[id] for id in ids if id in found]

    def require(self, ids: Sequence[str]) -> list[Paper]:
        """Like `get`, but each paper comes once, and an unknown id is an error."""
        found = self.get(dict.fromkeys(ids))
        if unknown := set(ids) - {paper.id for paper in found}:
            raise _no_such_paper(min(unknown))
        return found

    def original(self, id: str) -> str:
        """The abstract as its file had it, before cleaning."""
        with self._database.reading() as db:
            entries = load_entries(db, storable(id))
        if not entries:
            raise _no_such_paper(id)
        return combine(entries).original

    def keys(self) -> dict[str, str]:
        """The paper for each id that a file gave a record. Where files reuse one, the latest counts."""
        return dict(
            self._database.rows("SELECT key, paper FROM records WHERE key IS NOT NULL ORDER BY rowid")
        )

    def add(self, paths: Iterable[Path], progress: Progress | None = None) -> AddReport:
        """Read files and folders, and return when all is indexed. After an interruption, call it again."""
        progress = progress or no_progress
        report = self.store(paths, progress)
        self.index(progress)
        return report

    def store(self, paths: Iterable[Path], progress: Progress = no_progress) -> AddReport:
        """The quick half of `add`. Keywords then find the papers."""
        from index_store.readers import read_path

        outcomes = Counter[merge.Outcome]()
        skipped: list[Skipped] = []
        for path in paths:
            for file, items in groupby(read_path(Path(path)), key=lambda pair: pair[0]):
                records = _records(file, (item for _, item in items), skipped, progress)
                outcomes += merge.merge_file(self._database, file, records, progress)
        if not outcomes:
            raise CitewellError(_nothing_read(skipped))
        return AddReport(outcomes["added"], outcomes["updated"], outcomes["unchanged"], tuple(skipped))

    def index(self, progress: Progress = no_progress) -> None:
        """The slow half of `add`: embed the papers that lack vectors."""
        with self._embedding_turn(progress):
            if self._database.setting("embedder") is None:
                with self._database.writing() as db:
                    save_setting(db, "embedder", self._embedder.name)
            is_large = self.pending() > self.count() * _LARGE_IMPORT
            embed_pending(self._database, self.embedder, progress)
            if is_large:
                with suppress(CitewellError):  # It only saves time, and needs disk space.
                    self.keywords.compact()
        self._chroma.sync(progress)

    def remove(self, ids: Iterable[str]) -> int:
        with self._database.writing() as db:
            return db.execute(f"DELETE FROM papers WHERE id IN {LISTED}", (listed(ids),)).rowcount

    def remove_source(self, path: Path) -> int:
        """Remove the papers that came from this file or folder and from nowhere else."""
        removed, changed = merge.remove_source(self._database, Path(path))
        if changed:  # A paper that stays may have lost its title, and needs its earlier vectors.
            with self._embedding_turn(no_progress):
                embed_pending(self._database, self.embedder, no_progress, among=changed)
        return removed

    def reindex(self, embedder: Embedder, progress: Progress = no_progress) -> None:
        """Change the embedder. The old vectors serve until the last new one is stored."""
        embedder.embed_query("")  # Even an empty library must not take on a model that does not load.
        with self._embedding_turn(progress):
            embed_pending(self._database, embedder, progress)
            with self._database.writing() as db:
                save_setting(db, "embedder", embedder.name)
                db.execute("DELETE FROM chunks WHERE embedder != ?", (embedder.name,))
                db.execute("DELETE FROM vectors WHERE hash NOT IN (SELECT hash FROM chunks)")
            self._embedder = embedder
        self._chroma.sync(progress)

    def vector_scores(
        self, vector: Vectors, limit: int, among: Collection[str] | None = None
    ) -> dict[str, float]:
        """The cosine of each paper's best chunk, highest first."""
        if limit <= 0:
            return {}
        self._require_fit(vector)
        return self._nearest.best(vector, limit, None if among is None else frozenset(among))

    def similarities(self, vector: Vectors, ids: Collection[str] | None = None) -> dict[str, float]:
        """The exact cosine of each paper's best chunk, highest first. Papers without vectors are left out."""
        self._require_fit(vector)
        index = self._nearest.exact(ids)
        return index.best(vector, len(index.papers))

    def paper_vectors(self, ids: Collection[str] | None = None) -> tuple[list[str], Vectors]:
        """The papers that have vectors, and for each a row with the mean of its chunks."""
        index = self._nearest.exact(ids)
        return index.papers, index.means() if index.papers else index.matrix

    def _require_fit(self, vector: Vectors) -> None:
        if dimensions(self._database) not in (0, len(vector)):
            raise CitewellError(f"The library's embedder has changed to {self.embedder.name!r}. Ask again.")

    @contextmanager
    def _embedding_turn(self, progress: Progress) -> Iterator[None]:
        """One embeds at a time: two would do the same work, each at half the speed."""
        lock = FileLock(self.folder / "embedding.lock")
        while not lock.is_locked:
            with self._database.explained():
                try:
                    lock.acquire(timeout=0.5)
                except Timeout:
                    progress("Waiting for another import", self.count() - self.pending(), self.count())
        try:
            yield
        finally:
            lock.release()


def _paper(id: str, abstract: str, title: str | None, authors: str, *details: Any) -> Paper:
    return Paper(id, label(title, abstract), abstract, title, tuple(json.loads(authors)), *details)


def _records(
    file: Path, items: Iterable[Record | Skipped], skipped: list[Skipped], progress: Progress
) -> Iterator[Record]:
    for done, item in enumerate(items, 1):
        if isinstance(item, Skipped):
            skipped.append(item)
        else:
            yield item
        if done % 500 == 0:
            progress(f"Reading {file.name}", done, 0)


def _no_such_paper(id: str) -> CitewellError:
    return CitewellError(f"No paper has the id {id!r}. `citewell papers` lists the ids.")


def _nothing_read(skipped: Sequence[Skipped]) -> str:
    if not skipped:
        return "No abstract could be read. Name a file of abstracts, or a folder that holds some."
    more = f" ({len(skipped) - 1:,} more skipped.)" if len(skipped) > 1 else ""
    return f"No abstract could be read from {skipped[0].file}: {skipped[0].reason}{more}"
