"""An import, against the bare embedder on the same chunks; and how faithful the index that it builds is."""

import random
import time
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from eval.bench.measure import Measure, timed
from index_store.chunks import split_chunks
from index_store.embedder import SentenceEmbedder
from index_store.hub import model_folder
from index_store.library import Library
from index_store.model_thread import in_model_thread
from index_store.progress import Progress

_QUERIES = 300
_TOP = 10


def measure_import(paths: Sequence[Path], folder: Path, progress: Progress) -> Iterator[Measure]:
    embedder = SentenceEmbedder()
    embedder.embed_query("")  # Loading the model counts on neither side.
    with Library(folder, embedder) as library:
        started = time.perf_counter()
        library.store(paths, progress)
        askable = time.perf_counter() - started
        library.index(progress)
        whole = time.perf_counter() - started

        papers = library.papers()
        chunks = [chunk.text for p in papers for chunk in split_chunks(p.title, p.abstract, embedder)]
        bare = _bare_seconds(embedder.name, chunks)
        yield Measure(
            "import",
            "An import, against the bare embedder",
            whole / bare,
            "times as long",
            f"{whole:.0f} s against {bare:.0f} s; {len(papers):,} papers in {len(chunks):,} chunks",
            at_most=1.15,
        )
        detail = f"{askable:.1f} s of {whole:.0f} s"
        yield Measure("askable", "Until it can be asked about", 100 * askable / whole, "%", detail, at_most=5)

        agreed = compared = 0
        for paper in random.Random(0).sample(papers, min(_QUERIES, len(papers))):
            vector = embedder.embed_query(paper.label)
            exact = set(islice(library.similarities(vector), _TOP))
            agreed += len(exact & library.vector_scores(vector, _TOP).keys())
            compared += len(exact)
        detail = f"{agreed:,} of {compared:,} papers, with titles as queries"
        yield Measure("recall", "Chroma's top 10 in exact search's", 100 * agreed / compared, "%", detail, 99)


@in_model_thread  # In another, it would be slowed by this one's helper threads.
def _bare_seconds(name: str, chunks: Sequence[str]) -> float:
    from sentence_transformers import SentenceTransformer

    from index_store.linear import speed_up

    model = SentenceTransformer(str(model_folder(name)), local_files_only=True)
    speed_up(model)  # As ours is, or that gain would hide what the rest of an import costs.
    return timed(model.encode, chunks, normalize_embeddings=True, show_progress_bar=True)
