"""The index in the library's own folder.

Embedded Chroma takes no lock, and opening a folder that was cut off in mid-write can crash the process or
fill the disk. So one process owns the folder, and opens it only if its files are as they were sealed.
Everyone else, and the owner when Chroma fails, searches SQLite's vectors instead.
"""

import errno
import json
import logging
import shutil
from contextlib import suppress
from pathlib import Path
from zlib import crc32

from filelock import FileLock

from index_store.chroma.index import LARGEST_CALL, ChromaIndex
from index_store.database import Database
from index_store.progress import Progress
from index_store.vectors import dimensions, owners_by_hash

_SEAL = "seal.json"
_SPARE_BYTES = 20_000_000
_log = logging.getLogger(__name__)


class EmbeddedChroma(ChromaIndex):
    def __init__(self, database: Database) -> None:
        super().__init__(database)
        self._folder = database.path.parent / "chroma"
        self._owner = FileLock(self._folder.with_suffix(".lock"), thread_local=False)
        self._failed_at: int | None = None  # A revision of the library.

    def close(self) -> None:
        with self._threads:
            self._disconnect()
            self._owner.release(force=True)

    def _is_usable(self, revision: int) -> bool:
        with suppress(OSError):  # Held by another process, or the library is read-only.
            if not self._owner.is_locked:
                self._owner.acquire(blocking=False)
        return self._owner.is_locked and revision != self._failed_at

    def _give_up(self, revision: int, fault: str) -> None:
        _log.warning("The Chroma index cannot be built (%s). Searching works without it.", fault)
        self._failed_at = revision

    def _sync(self, revision: int, progress: Progress) -> None:
        if revision == self._synced_at and (self._folder / _SEAL).exists():
            return
        self._synced_at = None
        owners = owners_by_hash(self._database)
        wanted, held = set(owners), self._sealed_hashes()
        # Chroma frees nothing that it deletes, and a new embedder's vectors may have another size.
        if not held or len(held - wanted) > min(len(held) // 4, LARGEST_CALL):
            self._start_afresh()
            held = set()
        if wanted and (self._client is None or held != wanted):
            self._write(sorted(held - wanted), sorted(wanted - held), progress)
            seal = {"files": _checksums(self._folder), "hashes": list(wanted)}
            (self._folder / _SEAL).write_text(json.dumps(seal))
        self._owners, self._synced_at = owners, revision

    def _write(self, gone: list[str], new: list[str], progress: Progress) -> None:
        # The last free space is for SQLite, which matters more. Chroma stores each vector twice.
        needed = _SPARE_BYTES + len(new) * (dimensions(self._database) * 8 + 1000)
        if (gone or new) and shutil.disk_usage(self._folder.parent).free < needed:
            raise OSError(errno.ENOSPC, "the disk is nearly full")
        (self._folder / _SEAL).unlink(missing_ok=True)  # Even opening the folder writes to it.
        self._connect()
        self._change(gone, new, progress)

    def _connect(self) -> None:
        import chromadb

        if self._client is None:
            settings = chromadb.Settings(anonymized_telemetry=False, _env_file=None)
            self._client = chromadb.PersistentClient(self._folder, settings)
            self._open_collection("chunks")

    def _start_afresh(self) -> None:
        self._disconnect()
        shutil.rmtree(self._folder, ignore_errors=True)
        with suppress(OSError):
            self._folder.unlink()  # A file in the folder's place.

    def _sealed_hashes(self) -> set[str]:
        """What the folder holds; nothing if it is not exactly as a finished write left it."""
        with suppress(OSError, ValueError, KeyError, TypeError):
            seal = json.loads((self._folder / _SEAL).read_bytes())
            if seal["files"] == _checksums(self._folder):
                return set(seal["hashes"])
        return set()


def _checksums(folder: Path) -> dict[str, int]:
    files = [folder / "chroma.sqlite3", *folder.glob("*/*")]
    return {file.relative_to(folder).as_posix(): _checksum(file) for file in files}


def _checksum(file: Path) -> int:
    checksum = 0
    with file.open("rb") as stream:
        while block := stream.read(1 << 20):
            checksum = crc32(block, checksum)
    return checksum
