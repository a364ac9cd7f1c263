"""Reading, search and memory in a library ten times the size."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from itertools import islice, product
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from typing import Any

from eval.bench.measure import Measure, peak_gigabytes, timed
from eval.bench.stand_ins import StandInEmbedder, write_recombined
from index_store.errors import CitewellError
from index_store.library import Library
from index_store.paper import Record
from index_store.progress import Progress
from index_store.readers import read_path
from rag.catalogue import venues
from rag.filters import Filter
from rag.words import content_words

FACTOR = 10
_TOP = 10


def measure_scale(
    paths: Sequence[Path], questions: Sequence[str], folder: Path, progress: Progress
) -> Iterator[Measure]:
    records = [item for path in paths for _, item in read_path(path) if isinstance(item, Record)]
    if not records:
        raise CitewellError("No abstract could be read. Name files of abstracts.")
    folder.mkdir(parents=True, exist_ok=True)
    sizes = (len(records), FACTOR * len(records))
    files = [folder / f"{size}.jsonl" for size in sizes]
    for size, file in zip(sizes, files, strict=True):
        write_recombined(records, size, file)
        with Library(file.with_suffix(""), StandInEmbedder()) as library:
            if library.pending() or not library.count():
                library.add([file], progress)
    between = f"{sizes[1]:,} papers against {sizes[0]:,}"

    (few, few_peak), (many, many_peak) = (_in_new_process(_read, file) for file in files)
    detail = f"{many:.1f} s and {many_peak * 1000:.0f} MB against {few:.1f} s and {few_peak * 1000:.0f} MB"
    yield Measure("reading", f"Reading {between}", many / few, "times as long", detail)

    venue, _ = Counter(record.venue for record in records).most_common(1)[0]
    filters = {"search": Filter(), "filtered_search": Filter(venues=(venue,) if venue else ())}
    filters["narrow_search"] = Filter(authors=next((r.authors[:1] for r in records if r.authors), ()))
    for name, within in filters.items():
        if name != "search" and not within:
            continue
        small, large = _search_times(files, questions, within, progress)
        what = f"Search, {between}" + (f" ({within.describe()})" if within else "")
        detail = (
            f"{median(large) * 1000:.0f} ms against {median(small) * 1000:.0f} ms; medians of {len(questions)} "
            f"questions, of which the first took {large[0] * 1000:.0f} and {small[0] * 1000:.0f}; stand-in vectors"
        )
        yield Measure(name, what, median(large) / median(small), "times as long", detail, at_most=2)
    yield _short_cuts(files[1].with_suffix(""), questions, filters["filtered_search"])

    _, peak = _in_new_process(_use, files[1].with_suffix(""), questions)
    detail = (
        "peak, with every model and Gradio loaded, after the questions and the topic map; stand-in vectors"
    )
    yield Measure("memory", f"Memory at {sizes[1]:,} papers, without Ollama", peak, "GB", detail, at_most=3)


def _search_times(
    files: Sequence[Path], questions: Sequence[str], within: Filter, progress: Progress
) -> list[list[float]]:
    """For each library, each question's. Each is opened anew with its own embedder, so no question is in a cache."""
    from rag.engine import Engine

    with ExitStack() as stack:
        libraries = [stack.enter_context(Library(file.with_suffix(""), StandInEmbedder())) for file in files]
        times: dict[Engine, list[float]] = {Engine(library): [] for library in libraries}
        for engine in times:  # As the chat does at its start.
            engine.search("warm")
            venues(engine.library)
        for done, question in enumerate(questions):
            progress(f"Timing search {within.describe()}".strip(), done, len(questions))
            # They take turns, also at going first, so that whatever else the machine does slows both.
            for engine in reversed(times) if done % 2 else times:
                times[engine].append(timed(engine.search, question, within=within))
    return list(times.values())


def _short_cuts(folder: Path, questions: Sequence[str], within: Filter) -> Measure:
    """What a large library's search misses by scoring only some of its papers."""
    from rag.retriever import POOL

    agreed, compared = Counter[str](), Counter[str]()
    with Library(folder, StandInEmbedder()) as library:
        for question, among in product(questions, {None, within.ids(library) if within else None}):
            terms, vector = content_words(question), library.embedder.embed_query(question)
            nearest = (paper for paper in library.similarities(vector) if among is None or paper in among)
            results = {
                "keywords": (
                    library.keywords.scores(terms, _TOP, among),
                    library.keywords.best(terms, POOL, among),
                ),
                "vectors": (islice(nearest, _TOP), library.vector_scores(vector, POOL, among)),
            }
            for way, (exact, found) in results.items():
                best = set(exact)
                agreed[way] += len(best & found.keys())
                compared[way] += len(best)
    detail = ", ".join(f"{agreed[way]:,} of {compared[way]:,} by {way}" for way in compared)
    what = "The exact top 10 among the large library's candidates"
    share = 100 * agreed.total() / compared.total()
    return Measure("candidates", what, share, "%", f"{detail}; with and without the venue filter")


def _read(file: Path) -> None:
    for _ in read_path(file):
        pass


def _use(folder: Path, questions: Sequence[str]) -> None:
    import gradio  # noqa: F401

    from rag.engine import Engine
    from rag.topics import topics

    with Library(folder, StandInEmbedder()) as library:
        engine = Engine(library)
        engine.warm()
        for question in questions:
            for claim in engine.ask(question).claims[:1]:
                engine.check(f"It is shown that {claim.text[:500]}", claim.citations[0].paper)
        topics(library)


def _in_new_process(work: Callable[..., None], *arguments: Any) -> tuple[float, float]:
    """Its seconds, and its peak memory in GB."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(_with_peak, work, *arguments).result()


def _with_peak(work: Callable[..., None], *arguments: Any) -> tuple[float, float]:
    return timed(work, *arguments), peak_gigabytes()
