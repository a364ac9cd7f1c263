"""A library of any size without hours of embedding: recombined sentences, and cheap vectors."""

import json
import random
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from zlib import crc32

import numpy as np

from index_store.embedder import SentenceEmbedder, Vectors
from index_store.paper import Record
from index_store.sentences import split_sentences

_DIMENSIONS = 384
_RANK = 48  # Real vectors fill few of their dimensions. Pure noise would be unlike them to search.
_BUCKETS = 1 << 15
_TOKENS_A_WORD = 1.4


class StandInEmbedder:
    """Sums a random vector for each word. A query also passes through the real model, to take as long."""

    name = "stand-in"
    max_tokens = 254

    def __init__(self) -> None:
        draw = np.random.default_rng(0).standard_normal
        self._words = draw((_BUCKETS, _RANK), np.float32)
        self._spread = draw((_RANK, _DIMENSIONS), np.float32)
        self._real = SentenceEmbedder()

    def count_tokens(self, texts: Sequence[str]) -> list[int]:
        return [round((text.count(" ") + 1) * _TOKENS_A_WORD) for text in texts]

    def embed(self, texts: Sequence[str]) -> Vectors:
        sums = [self._words[[*map(_bucket, {"", *text.lower().split()})]].sum(axis=0) for text in texts]
        rows = np.array(sums) @ self._spread
        return rows / np.linalg.norm(rows, axis=1, keepdims=True)

    def embed_query(self, text: str) -> Vectors:
        self._real.embed_query(text)
        return self.embed([text])[0]


@lru_cache(maxsize=200_000)
def _bucket(word: str) -> int:
    return crc32(word.encode()) % _BUCKETS


def write_recombined(records: Sequence[Record], size: int, file: Path) -> None:
    """The real papers, then made-up ones of the same lengths, each sentence from another of them."""
    rng = random.Random(0)
    sentences = [split_sentences(record.abstract) or [record.abstract] for record in records]
    titles = [(record.title or "").split() for record in records]
    with file.open("w", encoding="utf-8") as out:
        for number in range(size):
            like = records[number % len(records)]
            title, abstract = like.title, like.abstract
            if number >= len(records):
                length = len(sentences[number % len(records)])
                abstract = " ".join(rng.choice(rng.choice(sentences)) for _ in range(length))
                title = " ".join([*rng.choice(titles)[:4], *rng.choice(titles)[-4:], str(number)])
            details = {"authors": rng.choice(records).authors, "year": like.year, "venue": like.venue}
            out.write(json.dumps({"title": title, "abstract": abstract, **details}) + "\n")
