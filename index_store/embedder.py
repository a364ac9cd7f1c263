"""Text becomes vectors."""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from index_store.errors import CitewellError
from index_store.hub import model_folder
from index_store.model_thread import in_model_thread

DEFAULT_EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"

Vectors = NDArray[np.float32]

# Longer inputs blur a vector and cost quadratic time, whatever a model allows.
_LONGEST_INPUT = 512
_BATCH = 16
_QUERIES_KEPT = 8  # The steps of one answer embed the same words again.


class Embedder(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def max_tokens(self) -> int:
        """How many tokens, as `count_tokens` counts them, `embed` reads of a text."""
        ...

    def count_tokens(self, texts: Sequence[str]) -> list[int]: ...

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One row of unit length for each text."""
        ...

    def embed_query(self, text: str) -> Vectors: ...


class SentenceEmbedder:
    """A sentence-transformers model, loaded on first use. Thread-safe."""

    def __init__(self, name: str = DEFAULT_EMBEDDER) -> None:
        self.name = name
        # The E5 family was trained with these prefixes, but its files do not declare them.
        is_e5 = re.search(r"\be5-(small|base|large)\b", name)
        self._query_prefix = "query: " if is_e5 else None
        self._text_prefix = "passage: " if is_e5 else None
        self._loaded: Any = None
        self._embed_query = lru_cache(_QUERIES_KEPT)(
            lambda text: self._encode("encode_query", [text], self._query_prefix)[0]
        )

    @cached_property
    def max_tokens(self) -> int:
        prefix = self._text_prefix or self._model.prompts.get("document") or ""
        overhead = len(in_model_thread(self._model.tokenizer)(prefix)["input_ids"])
        return min(self._model.max_seq_length, _LONGEST_INPUT) - overhead

    def count_tokens(self, texts: Sequence[str]) -> list[int]:
        if not texts:
            return []
        encoded = in_model_thread(self._model.tokenizer)(list(texts), add_special_tokens=False, verbose=False)
        return [len(ids) for ids in encoded["input_ids"]]

    def embed(self, texts: Sequence[str]) -> Vectors:
        if not texts:
            return np.empty((0, 0), np.float32)
        # Texts of like length share a batch, so that little work goes on padding.
        order = np.argsort(self.count_tokens(texts))
        batches = [
            [texts[i] for i in order[start : start + _BATCH]] for start in range(0, len(texts), _BATCH)
        ]
        rows = np.concatenate(
            [self._encode("encode_document", batch, self._text_prefix) for batch in batches]
        )
        return rows[np.argsort(order)]

    def embed_query(self, text: str) -> Vectors:
        return self._embed_query(text).copy()

    def _encode(self, method: str, texts: list[str], prefix: str | None) -> Vectors:
        encode = in_model_thread(getattr(self._model, method))
        rows = encode(texts, prompt=prefix, normalize_embeddings=True, show_progress_bar=False)
        return np.asarray(rows, np.float32)

    @property
    def _model(self) -> Any:
        if self._loaded is None:
            self._load(model_folder(self.name))  # A download must not hold up the model thread.
        return self._loaded

    @in_model_thread
    def _load(self, folder: Path) -> None:
        from sentence_transformers import SentenceTransformer
        from transformers.utils.logging import disable_progress_bar

        from index_store.linear import speed_up

        if self._loaded is not None:
            return
        disable_progress_bar()
        try:
            model = SentenceTransformer(str(folder), local_files_only=True)
        except Exception as error:  # Each file format has its own.
            raise CitewellError(
                f"Could not load the embedder {self.name!r} ({type(error).__name__}). "
                f"Choose a sentence-transformers model, or replace the damaged files in {folder}."
            ) from error
        speed_up(model)
        self._loaded = model
