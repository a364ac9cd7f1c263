"""The bundled sample: model-written summaries, in a library of their own."""

from collections.abc import Iterable
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from typing import NoReturn

from index_store.embedder import DEFAULT_EMBEDDER, Embedder
from index_store.errors import CitewellError
from index_store.library import Library
from index_store.locations import data_folder
from index_store.paper import Paper
from index_store.progress import Progress, no_progress

SAMPLE_FILE = Path(__file__).parent / "data" / "sample.jsonl"


class _Sample(Library):
    is_sample = True

    def store(self, paths: Iterable[Path], progress: Progress = no_progress) -> NoReturn:
        _refuse()

    def remove(self, ids: Iterable[str]) -> NoReturn:
        _refuse()

    def remove_source(self, path: Path) -> NoReturn:
        _refuse()

    def reindex(self, embedder: Embedder, progress: Progress = no_progress) -> NoReturn:
        _refuse()


def open_sample(embedder: Embedder | None = None, progress: Progress = no_progress) -> Library:
    """Built on first use. Each edition of the sample, with each embedder, has its own folder."""
    name = embedder.name if embedder else DEFAULT_EMBEDDER
    edition = sha256(SAMPLE_FILE.read_bytes() + name.encode()).hexdigest()[:12]
    sample = _Sample(data_folder() / "sample" / edition, embedder)
    try:
        if not sample.count() or sample.pending():
            Library.store(sample, [SAMPLE_FILE], progress)
            sample.index(progress)
    except BaseException:
        sample.close()
        raise
    return sample


def for_export(papers: Iterable[Paper], is_sample: bool) -> list[Paper]:
    """Beside a real title and authors, a summary would pass for the authors' own abstract."""
    return [replace(p, abstract=f"[Model-written summary] {p.abstract}") if is_sample else p for p in papers]


def _refuse() -> NoReturn:
    raise CitewellError("The sample cannot be changed. Leave out --sample to work on your own library.")
