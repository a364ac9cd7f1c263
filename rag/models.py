"""The three small models that rank, read and check sentences. Each loads on first use."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from index_store.hub import model_folder
from index_store.model_thread import in_model_thread

MODELS = {
    "ranker": "cross-encoder/ms-marco-MiniLM-L6-v2",
    "reader": "deepset/tinyroberta-squad2",
    "checker": "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
}
_MAX_TOKENS = 512
_MAX_ANSWER_TOKENS = 40
_ANSWERS_KEPT = 20
_PAIRS_A_BATCH = 6


@dataclass(frozen=True)
class Inference:
    """How likely a premise makes a sentence true, and how likely false."""

    entailment: float
    contradiction: float


@dataclass(frozen=True)
class Extract:
    """Words of a text that may answer a question."""

    start: int
    end: int
    margin: float  # Log-odds against "the text has no answer".


class Models:
    """Safe to share between threads."""

    def __init__(self) -> None:
        self._loaded: dict[str, Any] = {}

    def load(self, *jobs: str) -> None:
        for job in jobs:
            self._model(job)

    def rank(self, question: str, passages: Sequence[str]) -> list[float]:
        """Relevance logits: about -11 for an unrelated passage, above 0 for one that answers."""
        return _rank(self._model("ranker"), question, passages)

    def infer(self, premise: str, sentence: str) -> Inference:
        return _infer(self._model("checker"), premise, sentence)

    def read(self, question: str, text: str) -> list[Extract]:
        """The likeliest answers within a text, best first. A long text is read in overlapping windows."""
        tokenizer, model = self._model("reader")
        return _read(tokenizer, model, question, text)

    def _model(self, job: str) -> Any:
        if job not in self._loaded:
            self._load(job, model_folder(MODELS[job]))  # A download must not hold up the model thread.
        return self._loaded[job]

    @in_model_thread
    def _load(self, job: str, folder: Path) -> None:
        from rag.loading import load

        if job not in self._loaded:
            self._loaded[job] = load(job, str(folder), _MAX_TOKENS)


@in_model_thread
def _rank(model: Any, question: str, passages: Sequence[str]) -> list[float]:
    pairs = [(question, passage) for passage in passages]
    return [
        float(logit) for logit in model.predict(pairs, batch_size=_PAIRS_A_BATCH, show_progress_bar=False)
    ]


@in_model_thread
def _infer(model: Any, premise: str, sentence: str) -> Inference:
    (shares,) = model.predict([(premise, sentence)], apply_softmax=True, show_progress_bar=False)
    labels = model.model.config.label2id
    return Inference(float(shares[labels["entailment"]]), float(shares[labels["contradiction"]]))


@in_model_thread
def _read(tokenizer: Any, model: Any, question: str, text: str) -> list[Extract]:
    import torch

    windows = tokenizer(
        tokenizer.decode(tokenizer.encode(question, add_special_tokens=False)[: _MAX_TOKENS // 4]),
        text,
        truncation="only_second",
        stride=2 * _MAX_ANSWER_TOKENS,
        return_overflowing_tokens=True,
    )
    extracts = []
    for window in windows.encodings:
        with torch.inference_mode():
            output = model(torch.tensor([window.ids], device=model.device))
        starts, ends = output.start_logits[0].cpu().numpy(), output.end_logits[0].cpu().numpy()
        extracts += _best_extracts(starts, ends, window)
    return sorted(extracts, key=lambda extract: -extract.margin)[:_ANSWERS_KEPT]


def _best_extracts(starts: np.ndarray, ends: np.ndarray, window: Any) -> list[Extract]:
    in_text = np.array([sequence == 1 for sequence in window.sequence_ids])
    allowed = np.tril(np.triu(np.outer(in_text, in_text)), _MAX_ANSWER_TOKENS)
    # The first token stands for "no answer".
    margins = np.where(allowed, starts[:, None] + ends[None, :] - starts[0] - ends[0], -np.inf)
    best = np.argpartition(-margins, _ANSWERS_KEPT, axis=None)[:_ANSWERS_KEPT]
    return [
        Extract(window.offsets[first][0], window.offsets[last][1], float(margins[first, last]))
        for first, last in zip(*np.unravel_index(best, margins.shape), strict=True)
        if allowed[first, last]
    ]
