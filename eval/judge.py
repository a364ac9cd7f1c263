"""The judge: does a passage entail a sentence? It shares no model and no rule with the engine's checker."""

import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol

from pydantic import BaseModel

from eval.digest import digest
from eval.jsonl import Journal
from eval.replies import Passage
from index_store.hub import model_folder
from index_store.model_thread import in_model_thread
from index_store.sentences import split_sentences

MODEL = "facebook/bart-large-mnli"
ENTAILED = 0.5  # More likely than neutral and contradicted together.
MAX_WINDOW = 3  # Sentences. Given a whole abstract, NLI models miss even what is copied from it.
# Says whose "we" and "our" a passage speaks of, and nothing else.
FRAME = 'In the paper "{label}", the authors write: {text}'
STEM_LETTERS = 5


class Entailer(Protocol):
    name: str

    def entailment(self, premise: str, sentence: str) -> float: ...


class NliModel:
    """Loaded for the first verdict that is not in the cache."""

    name = MODEL

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        folder = model_folder(self.name)
        from transformers import AutoModelForSequenceClassification, AutoTokenizer, logging

        from index_store.linear import speed_up

        logging.disable_progress_bar()
        model = AutoModelForSequenceClassification.from_pretrained(folder, local_files_only=True)
        speed_up(model)
        return AutoTokenizer.from_pretrained(folder, local_files_only=True), model.eval()

    @in_model_thread
    def entailment(self, premise: str, sentence: str) -> float:
        tokenizer, model = self._loaded
        import torch

        with torch.inference_mode():
            inputs = tokenizer(premise, sentence, truncation=True, max_length=1024, return_tensors="pt")
            return float(model(**inputs).logits[0].softmax(-1)[model.config.label2id["entailment"]])


class Verdict(BaseModel, frozen=True):
    key: str  # Of model, premise and sentence. The cache holds no text.
    entailment: float


class Judge:
    def __init__(self, model: Entailer, cache: Path) -> None:
        self.name = model.name
        self._model = model
        self._journal = Journal(cache, Verdict)
        self._known = {verdict.key: verdict.entailment for verdict in self._journal.read()}

    def entails(self, passages: Sequence[Passage], sentence: str) -> bool:
        return self.support(passages, sentence) >= ENTAILED

    def support(self, passages: Sequence[Passage], sentence: str) -> float:
        """The score of the first premise that entails the sentence, or else the best score."""
        passages = [passage for passage in passages if passage.text.strip()]
        if any(_copied(sentence, passage.text) for passage in passages):
            return 1.0
        ladders = [
            [FRAME.format(label=passage.label, text=text) for text in windows(passage.text, sentence)]
            for passage in passages
        ]
        premises = [premise for ladder in ladders for premise in ladder]
        if len(ladders) > 1:
            for size in range(MAX_WINDOW):
                premises.append(" ".join(ladder[min(size, len(ladder) - 1)] for ladder in ladders))
        best = 0.0
        for premise in premises:
            best = max(best, self._entailment(premise, sentence))
            if best >= ENTAILED:
                break
        return best

    def _entailment(self, premise: str, sentence: str) -> float:
        key = digest(self.name, premise, sentence)
        if key not in self._known:
            self._known[key] = round(self._model.entailment(premise, sentence), 5)
            self._journal.append(Verdict(key=key, entailment=self._known[key]))
        return self._known[key]


def windows(passage: str, sentence: str) -> list[str]:
    """The one, two and three sentences of a passage that cover most of a sentence's words.

    They need not be neighbours: our spans need not be, and the baseline's chunks get the same chance.
    """
    sentences = split_sentences(passage)
    stems = [_stems(text) for text in sentences]
    wanted = _stems(sentence)
    # A word that many sentences share says little about which one is meant.
    weight = {stem: 1 / max(1, sum(stem in held for held in stems)) for stem in wanted}
    chosen: list[int] = []
    found = []

    def merit(index: int) -> tuple[float, int, int]:
        # Where no words are gained, take the sentence before: it names what "it" and "this" stand for.
        gain = sum(weight[stem] for stem in sorted(wanted & stems[index]))
        return gain, -abs(index - min(chosen, default=0)), -index

    for _ in range(min(MAX_WINDOW, len(sentences))):
        best = max((index for index in range(len(sentences)) if index not in chosen), key=merit)
        chosen.append(best)
        wanted -= stems[best]
        found.append(" ".join(sentences[index] for index in sorted(chosen)))
    return found


def _stems(text: str) -> set[str]:
    return {word[:STEM_LETTERS] for word in re.findall(r"\w+(?:\.\d+)?", text.casefold())}


def _copied(sentence: str, passage: str) -> bool:
    # Whole sentences only: part of one may leave out its "not".
    return bool(sentence.strip()) and set(split_sentences(sentence)) <= set(split_sentences(passage))
