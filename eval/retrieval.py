"""Retrieval on a folder in BEIR's format (Thakur et al. 2021), scored by ir-measures."""

import statistics
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import ir_measures
from pydantic import BaseModel, Field

from eval.jsonl import read_checked, read_lines, require_no_faults
from eval.names import RETRIEVAL_FIGURES
from eval.questions import Id
from eval.stats import block, mean
from index_store.errors import CitewellError
from index_store.progress import Progress

if TYPE_CHECKING:
    from rag.engine import Engine

Method = Literal["keywords", "vectors", "full"]
METHODS: tuple[Method, ...] = ("keywords", "vectors", "full")
DEPTH = 10  # What `citewell search` returns.


@dataclass(frozen=True)
class Query:
    id: str
    text: str
    relevance: dict[str, int]
    kind: str = "query"


class _Entry(BaseModel):
    id: Id = Field(alias="_id")
    text: str


def _entries(path: Path) -> dict[str, str]:
    return {entry.id: entry.text for entry in read_checked(path, lambda row, _: _Entry.model_validate(row))}


def read_queries(folder: Path, split: str) -> list[Query]:
    texts = _entries(folder / "queries.jsonl")
    path = folder / "qrels" / f"{split}.tsv"
    if not path.is_file():
        splits = ", ".join(sorted(file.stem for file in path.parent.glob("*.tsv"))) or "it has none"
        raise CitewellError(f"{path} does not exist. Give --split one of the folder's splits: {splits}.")
    relevance: dict[str, dict[str, int]] = defaultdict(dict)
    faults = []
    for position, (number, line) in enumerate(read_lines(path)):
        try:
            query, document, grade = line.strip().split("\t")
            relevance[query][document] = int(grade)
        except ValueError:
            if position:  # The first line is a heading.
                faults.append(f"line {number}: not a query id, a document id and a whole number")
        else:
            if query not in texts:
                faults.append(f"line {number}: queries.jsonl has no query {query!r}")
    require_no_faults(path, faults, "Correct the file; its columns are separated by tabs.")
    if not relevance:
        raise CitewellError(f"{path} holds no judgments. Choose another --split.")
    return [Query(query, texts[query], grades) for query, grades in relevance.items()]


def measure_retrieval(
    engine: "Engine", corpus: Path, queries: Sequence[Query], progress: Progress
) -> dict[str, Any]:
    documents = _entries(corpus).keys()
    keys = defaultdict(list)  # The library merges duplicates, so a paper can be several documents.
    for key, paper in sorted(engine.library.keys().items()):
        if key in documents:
            keys[paper].append(key)
    missing = len(documents) - sum(map(len, keys.values()))
    if missing > len(documents) / 2:
        raise CitewellError(
            f"The library lacks {missing} of the {len(documents)} documents in {corpus}. "
            "Add that file to it, or leave out --library."
        )
    engine.search(queries[0].text[:100].strip() or "load the models")
    return {
        "queries": len(queries),
        "documents": len(documents),
        "missing_documents": missing,
        "other_papers": engine.library.count() - len(keys),
        "embedder": engine.library.embedder.name,
        **{method: _measure(engine, method, queries, keys, progress) for method in METHODS},
    }


def _measure(
    engine: "Engine", method: Method, queries: Sequence[Query], keys: dict[str, list[str]], progress: Progress
) -> dict[str, Any]:
    own = {key for found in keys.values() for key in found}
    run, seconds, refused = {}, [], 0
    for number, query in enumerate(queries, 1):
        start = time.perf_counter()
        try:
            # As in BEIR, a query that is itself in the corpus may not find itself.
            papers = engine.search(query.text, k=DEPTH + (query.id in own), method=method)
        except CitewellError:  # An empty or over-long query scores zero.
            papers, refused = [], refused + 1
        seconds.append(time.perf_counter() - start)
        ranked = [key for p in papers for key in keys.get(p.id, [f"other:{p.id}"]) if key != query.id]
        run[query.id] = {key: float(len(ranked) - rank) for rank, key in enumerate(ranked)}
        progress(f"Searching ({method})", number, len(queries))
    qrels = {query.id: query.relevance for query in queries}
    measures = [ir_measures.parse_measure(name) for name in RETRIEVAL_FIGURES]
    scores = {(str(m.measure), m.query_id): m.value for m in ir_measures.iter_calc(measures, qrels, run)}
    figures = {name: mean([scores.get((name, q.id), 0.0) for q in queries]) for name in RETRIEVAL_FIGURES}
    return {**block(figures), "median_seconds": round(statistics.median(seconds), 3), "refused": refused}
