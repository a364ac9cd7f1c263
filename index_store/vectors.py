"""The vectors in SQLite: making the missing ones, and exact search."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from index_store.chunks import split_chunks
from index_store.database import LISTED, Database, listed
from index_store.embedder import Embedder, Vectors
from index_store.progress import Progress

_PAPERS_A_COMMIT = 64
_ROWS_A_READ = 2000
_FLOAT = "<f4"
_PENDING = "FROM papers WHERE NOT EXISTS (SELECT 1 FROM chunks WHERE paper = papers.id AND embedder = ?)"
# During a reindex, the table also holds the next embedder's chunks.
_IN_USE = "embedder = (SELECT value FROM settings WHERE name = 'embedder')"


def count_pending(database: Database, embedder: str) -> int:
    return database.column(f"SELECT count(*) {_PENDING}", embedder)[0]


def embed_pending(
    database: Database, embedder: Embedder, progress: Progress, among: Collection[str] | None = None
) -> None:
    """Give papers their chunks and vectors. Each batch is committed, so an interruption costs one."""
    within, ids = ("", []) if among is None else (f"AND id IN {LISTED}", [listed(among)])
    query = f"SELECT id {_PENDING} {within} ORDER BY length(abstract) DESC"
    while pending := database.column(query, embedder.name, *ids):
        for start in range(0, len(pending), _PAPERS_A_COMMIT):
            progress("Embedding", start, len(pending))
            _embed_papers(database, embedder, pending[start : start + _PAPERS_A_COMMIT])
        progress("Embedding", len(pending), len(pending))


def _embed_papers(database: Database, embedder: Embedder, ids: Sequence[str]) -> None:
    papers = database.rows(f"SELECT id, title, abstract FROM papers WHERE id IN {LISTED}", listed(ids))
    chunks = {paper: split_chunks(paper[1], paper[2], embedder) for paper in papers}
    texts = {_hash(embedder, chunk.text): chunk.text for parts in chunks.values() for chunk in parts}
    for known in database.column(f"SELECT hash FROM vectors WHERE hash IN {LISTED}", listed(texts)):
        del texts[known]
    rows = embedder.embed(list(texts.values())) if texts else np.empty(0)
    with database.writing() as db:
        blobs = (row.astype(_FLOAT).tobytes() for row in rows)
        db.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", zip(texts, blobs, strict=True))
        for paper, parts in chunks.items():
            # Another process may have edited or removed the paper meanwhile.
            if db.execute(
                "SELECT 1 FROM papers WHERE id = ? AND title IS ? AND abstract = ?", paper
            ).fetchone():
                db.executemany(
                    "INSERT OR IGNORE INTO chunks VALUES (?, ?, ?, ?, ?)",
                    [
                        (paper[0], embedder.name, part.start, part.end, _hash(embedder, part.text))
                        for part in parts
                    ],
                )


def _hash(embedder: Embedder, text: str) -> str:
    return blake2b(f"{embedder.name}\0{text}".encode(), digest_size=12).hexdigest()


def dimensions(database: Database) -> int:
    """The size of the vectors in use; 0 if there are none."""
    query = f"SELECT length(vector) / 4 FROM chunks JOIN vectors USING (hash) WHERE {_IN_USE} LIMIT 1"
    return sum(database.column(query))


def owners_by_hash(database: Database) -> dict[str, tuple[str, ...]]:
    """For each vector in use, the papers that have a chunk with it."""
    owners: dict[str, tuple[str, ...]] = {}
    for hash, paper in database.rows(f"SELECT hash, paper FROM chunks WHERE {_IN_USE}"):
        owners[hash] = (*owners.get(hash, ()), paper)
    return owners


def read_vectors(database: Database, hashes: Sequence[str], most: int) -> Iterator[tuple[list[str], Vectors]]:
    """In batches of at most `most`, and small enough to keep no writer waiting."""
    size = min(most, _ROWS_A_READ)
    for start in range(0, len(hashes), size):
        wanted = listed(hashes[start : start + size])
        if rows := database.rows(f"SELECT hash, vector FROM vectors WHERE hash IN {LISTED}", wanted):
            yield [hash for hash, _ in rows], _matrix(b"".join(blob for _, blob in rows), len(rows))


def _matrix(blobs: bytes | bytearray, rows: int) -> Vectors:
    return np.frombuffer(blobs, _FLOAT).reshape(rows, -1 if rows else 0)


@dataclass(frozen=True)
class ExactIndex:
    """Chunks' vectors in memory, each paper's side by side."""

    papers: list[str]
    first_rows: NDArray[np.intp]
    matrix: Vectors

    @classmethod
    def load(cls, database: Database, ids: Collection[str] | None = None) -> "ExactIndex":
        within, values = ("", []) if ids is None else (f"AND paper IN {LISTED}", [listed(ids)])
        query = f"SELECT paper, vector FROM chunks JOIN vectors USING (hash) WHERE {_IN_USE} {within}"
        first_rows: dict[str, int] = {}
        blobs, rows = bytearray(), 0  # Gathered as they come, so that the vectors are never held twice.
        with database.reading() as db:
            for rows, (paper, blob) in enumerate(db.execute(f"{query} ORDER BY paper", values), 1):
                first_rows.setdefault(paper, rows - 1)
                blobs += blob
        return cls(list(first_rows), np.fromiter(first_rows.values(), np.intp), _matrix(blobs, rows))

    def best(self, vector: Vectors, limit: int, among: Collection[str] | None = None) -> dict[str, float]:
        """The cosine of each paper's best chunk, highest first."""
        if not self.papers:
            return {}
        # Not `@`, whose threads would go on spinning while the next model needs the cores.
        scores = np.maximum.reduceat(np.einsum("ij,j", self.matrix, vector), self.first_rows)
        ranked = ((self.papers[row], float(scores[row])) for row in np.argsort(-scores, kind="stable"))
        return dict(islice((pair for pair in ranked if among is None or pair[0] in among), limit))

    def means(self) -> Vectors:
        """One vector of unit length for each paper."""
        sums = np.add.reduceat(self.matrix, self.first_rows)
        sums /= np.sqrt(np.einsum("ij,ij->i", sums, sums))[:, None]  # With no second copy.
        return sums
