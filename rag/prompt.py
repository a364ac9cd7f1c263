"""The prompt: a fixed prefix, which Ollama keeps cached, then the evidence and the question."""

from collections.abc import Sequence
from itertools import groupby

from rag.answer import Evidence
from rag.outline import outline
from rag.writer import CONTEXT_TOKENS, Message

REPLY_TOKENS = 120

PREFIX = (
    Message(
        "system",
        "Answer the question from the notes, in one short, complete sentence. "
        "Keep to the notes' own words, names and numbers. Add nothing.",
    ),
    Message(
        "user",
        "Notes on RiverNet:\nWe train on 12 basins. Our model cuts forecast error by 18% for floods and 7% for "
        "droughts, at half the cost.\nQuestion: how much better is it in dry spells",
    ),
    Message("assistant", "RiverNet cuts forecast error by 7% for droughts."),
    Message(
        "user",
        "Notes:\nWe find that short naps improve recall more than long ones, because they avoid deep sleep.\n"
        "Question: Why are long naps best for memory?",
    ),
    Message("assistant", "Short naps improve recall more than long ones, because they avoid deep sleep."),
)
# No tokenizer is at hand for an arbitrary model, but none makes more tokens than the text has bytes,
# and prose needs a quarter of that. Half leaves room for formulas and other scripts.
_BYTES_PER_TOKEN = 2
_TOKENS_PER_MESSAGE = 8


def messages(question: str, evidence: Sequence[Evidence]) -> list[Message]:
    """As much of the evidence, which comes best first, as fits the context. Empty if none does."""
    for count in range(len(evidence), 0, -1):
        request = f"{_notes(evidence[:count])}Question: {question}"
        # Text must not be able to end its turn by spelling a chat template's control token.
        prompt = [*PREFIX, Message("user", request.replace("<|", "< |"))]
        if _tokens(prompt) + REPLY_TOKENS <= CONTEXT_TOKENS:
            return prompt
    return []


def _notes(evidence: Sequence[Evidence]) -> str:
    papers = list(dict.fromkeys(sentence.paper for sentence in evidence))
    in_order = sorted(evidence, key=lambda sentence: (papers.index(sentence.paper), sentence.start))
    notes = ""
    for paper, group in groupby(in_order, key=lambda sentence: sentence.paper):
        names = outline(paper).names
        heading = f"Notes on {names[0]}" if names else "Notes"
        notes += f"{heading}:\n{' '.join(sentence.text for sentence in group)}\n"
    return notes


def _tokens(prompt: Sequence[Message]) -> int:
    return sum(len(m.content.encode()) // _BYTES_PER_TOKEN + _TOKENS_PER_MESSAGE for m in prompt)
