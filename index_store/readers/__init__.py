"""Files in, records out. A format is told by its content, never by the file's name."""

import os
import zlib
from collections.abc import Iterator
from pathlib import Path

from index_store.errors import CitewellError
from index_store.paper import Record, Skipped
from index_store.readers import limits
from index_store.readers.fields import to_record
from index_store.readers.formats import entries
from index_store.readers.opening import EXPORT_INSTEAD, open_bytes

__all__ = ["read_path"]

_NO_ABSTRACTS = (
    "The file has no abstracts. Export it again with the Abstract field included; "
    'in PubMed, choose Save, then the format "PubMed".'
)


def read_path(path: Path) -> Iterator[tuple[Path, Record | Skipped]]:
    """Every record of a file, or of a folder's files in sorted order, and whatever had to be left out."""
    for file in _files(path):
        try:
            for item in _read_file(file):
                yield file, item
        except CitewellError as error:
            yield file, Skipped(str(file), "file", str(error))
        except FileNotFoundError:
            yield file, Skipped(str(file), "file", "There is no such file or folder. Check the path.")
        except (OSError, EOFError, zlib.error) as error:
            cause = getattr(error, "strerror", None) or "it is damaged or cut off"
            yield (
                file,
                Skipped(str(file), "file", f"The file cannot be read ({cause}). Check it, or get it again."),
            )


def _files(path: Path) -> list[Path]:
    """Hidden files and Office's lock files are passed over. An empty folder stands for itself."""
    files: list[Path] = []
    unreadable: list[OSError] = []
    for folder, folders, names in os.walk(path, onerror=unreadable.append):
        folders[:] = [name for name in folders if not name.startswith((".", "__MACOSX"))]
        files += [Path(folder, name) for name in names if not name.startswith((".", "~$"))]
    return sorted(files + [Path(error.filename) for error in unreadable]) or [path]


def _read_file(path: Path) -> Iterator[Record | Skipped]:
    if path.is_dir() and os.access(path, os.R_OK):
        raise CitewellError("The folder is empty. Put files of abstracts in it, or name another.")
    if path.exists() and not (path.is_file() or path.is_dir()):
        raise CitewellError("This is a pipe or a device, not a file. Save the abstracts to a file first.")
    # Records without an abstract wait here until it is known whether the whole file lacks them.
    waiting: list[str] = []
    has_abstracts, count = False, 0
    with open_bytes(path) as file:
        for count, entry in enumerate(entries(file), 1):
            if count > limits.MAX_RECORDS:
                raise limits.too_many_records()
            try:
                record, fault = (None, entry.fault) if entry.fault else (to_record(entry), None)
            except CitewellError as error:
                record, fault = None, str(error)
            if fault:
                yield Skipped(str(path), entry.where, fault)
            elif not record:
                waiting.append(entry.where)
            has_abstracts = has_abstracts or bool(record)
            if has_abstracts:
                yield from (Skipped(str(path), where, "The record has no abstract.") for where in waiting)
                waiting.clear()
            if record:
                yield record
    yield from (Skipped(str(path), where, _NO_ABSTRACTS) for where in waiting)
    if not count:
        raise CitewellError(f"The file holds no records. {EXPORT_INSTEAD}")
