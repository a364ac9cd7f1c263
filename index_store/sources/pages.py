"""Fetching a long list page by page. Pages are kept on disk, so the same command resumes."""

import hashlib
import os
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from index_store.errors import CitewellError
from index_store.progress import Progress

_FRESH_SECONDS = 24 * 3600  # arXiv's results change once a day.


@dataclass(frozen=True)
class Fetched:
    paths: list[Path]  # The saved replies, to be added to a library.
    received: int
    expected: int | None
    shortfall: str | None  # Why fewer came than were expected, and what to do.


@dataclass(frozen=True)
class Page:
    content: bytes
    ids: list[str]
    total: int | None  # Of the whole list, if the page says.


def name_for(label: str, identity: str) -> str:
    """A file name that is readable, safe on every system, and the same for the same request."""
    digest = hashlib.sha256(identity.encode(errors="replace")).hexdigest()[:10]
    return f"{digest}-{re.sub(r'[^A-Za-z0-9.]+', '-', label)[-60:].strip('.-') or 'download'}"


@contextmanager
def saving_in(folder: Path) -> Iterator[None]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise CitewellError(
            f"Cannot save to {folder} ({error.strerror}). Check its space and rights."
        ) from error


def fetch_pages(
    folder: Path,
    limit: int | None,
    progress: Progress,
    *,
    service: str,
    request: Callable[[list[str], int | None], Page],
    parse: Callable[[bytes], Page],
) -> Fetched:
    """`request` gets the ids so far and the number still wanted, and returns the next page."""
    if limit is not None and limit < 1:
        raise CitewellError("The limit must be at least 1. Give a larger one, or none.")
    paths: list[Path] = []
    ids: list[str] = []
    expected, failure = None, None
    with saving_in(folder):
        _forget_if_stale(folder)
        while expected is None or len(ids) < expected:
            path = folder / f"{len(ids):06}"
            if not (page := _saved(path, parse)):
                try:
                    page = request(ids, None if limit is None else limit - len(ids))
                except CitewellError as error:
                    if not ids:
                        raise
                    failure = str(error)
                    break
            if expected is None and page.total is not None:
                expected = min(page.total, limit or page.total)
            if not set(page.ids).difference(ids):
                break
            _save(path, page.content)
            paths.append(path)
            ids += page.ids
            progress(f"Fetching from {service}", len(ids), expected or 0)
            if len(ids) == limit:
                break
    received = len(set(ids))
    if failure or received < (expected or 0):
        share = f"{received:,} of {expected:,}" if expected else f"{received:,}"
        failure = f"Only {share} papers arrived. {failure or f'{service} sent no more. Try again tomorrow.'}"
    return Fetched(paths, received, expected, failure)


def _saved(path: Path, parse: Callable[[bytes], Page]) -> Page | None:
    try:
        return parse(path.read_bytes())
    except (FileNotFoundError, ValueError):
        return None


def _save(path: Path, content: bytes) -> None:
    if path.exists() and path.read_bytes() == content:
        return  # Its date tells how old the list is.
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    draft.write_bytes(content)
    draft.replace(path)


def _forget_if_stale(folder: Path) -> None:
    """Old and new pages of a list that has changed would overlap, or leave gaps."""
    pages = list(folder.iterdir())
    if pages and max(page.stat().st_mtime for page in pages) < time.time() - _FRESH_SECONDS:
        for page in pages:
            page.unlink(missing_ok=True)
