"""Stand-ins for the models, so that everything else can be real."""

import re
from collections import deque
from zlib import crc32

import numpy as np

from index_store.sentences import sentence_spans
from rag.models import Extract, Inference
from rag.words import stems


class ToyEmbedder:
    """A hashed bag of words. `embedded` lists every text that it was given, queries apart."""

    def __init__(self, name="toy", dimensions=256, max_tokens=254):
        self.name = name
        self.dimensions = dimensions
        self.max_tokens = max_tokens
        self.embedded = []

    def count_tokens(self, texts):
        return [len(text.split()) for text in texts]

    def embed(self, texts):
        self.embedded += texts
        return np.array([self.embed_query(text) for text in texts], np.float32).reshape(-1, self.dimensions)

    def embed_query(self, text):
        vector = np.zeros(self.dimensions, np.float32)
        for word in set(re.findall(r"\w+", text.lower())) or {""}:
            vector[crc32(f"{word} {self.name}".encode()) % self.dimensions] += 1
        return vector / np.linalg.norm(vector)


class ToyModels:
    """A ranker, a reader and a checker that only compare words."""

    def load(self, *jobs):
        pass

    def rank(self, question, passages):
        return [3.0 * len(stems(question) & stems(passage)) - 8 for passage in passages]

    def read(self, question, text):
        spans = [(3.0 * len(stems(question) & stems(text[a:b])) - 5, a, b) for a, b in sentence_spans(text)]
        return [Extract(start, end, margin) for margin, start, end in sorted(spans, reverse=True)]

    def infer(self, premise, sentence):
        return Inference(float(stems(sentence) <= stems(premise)), 0.0)


class ScriptedWriter:
    """A Writer that gives queued replies, then empty ones. `prompts` holds the messages of each call."""

    name = "scripted"

    def __init__(self):
        self.prompts = []
        self._replies = deque()

    def will_say(self, *pieces):
        """Queue one reply. A piece that is an exception is raised in its turn."""
        self._replies.append(pieces)

    def write(self, messages, max_tokens, stop):
        self.prompts.append(list(messages))
        for piece in self._replies.popleft() if self._replies else ():
            if stop.is_set():
                return
            if isinstance(piece, BaseException):
                raise piece
            yield piece
