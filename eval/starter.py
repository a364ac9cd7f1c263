"""Draft a question set from a library, for its owner to correct and extend."""

import json
import re
from pathlib import Path
from threading import Event
from typing import Any

from eval.digest import digest
from eval.references import PaperFinder
from index_store.errors import CitewellError
from index_store.library import Library
from index_store.paper import Paper
from index_store.progress import Progress
from index_store.sentences import split_sentences
from rag.writer import Message, Writer, WriterError

MAX_TOKENS = 60
MAX_SENTENCE = 600  # Characters.
TRIES_PER_QUESTION = 3
# A quantity, and not part of a name ("GPT-4", "3D"), a year, or a list's "(1)".
_NUMBER = re.compile(r"(?<![\w.,(@^/-])(?!(?:19|20)\d\d\b)\d+(?:[.,]\d+)*(?![\w)-]|[.,]\d)")
_REQUEST = "Paper: {}\nSentence: {}\nAnswer: {}"
_PROMPT = (
    Message(
        "system",
        "Write one short question that the sentence answers with the given answer. "
        "Name the paper's method or subject. Do not put the answer in the question.",
    ),
    Message("user", _REQUEST.format("Naps and memory", "A short nap improved word recall by 21%.", "21")),
    Message("assistant", "By how much did a short nap improve word recall?"),
    Message(
        "user", _REQUEST.format("Fern: fast routing", "Our router finds paths by annealing.", "annealing")
    ),
    Message("assistant", "What technique does Fern use to find paths?"),
)


def draft_questions(
    library: Library, writer: Writer, path: Path, count: int, seed: int, progress: Progress
) -> int:
    """Write up to `count` questions, each as it comes, and return how many."""
    finder = PaperFinder(library)
    papers = sorted(library.papers(), key=lambda paper: digest(seed, paper.id))
    written = 0
    for paper in papers[: count * TRIES_PER_QUESTION]:
        progress("Drafting questions", written, count)
        if item := _draft(paper, library, writer):
            written += 1
            row = {"id": f"draft-{written:03}", **item, "gold": [_reference(paper, finder)], "also_ok": []}
            with path.open("a", encoding="utf-8") as file:
                file.write(json.dumps(row, ensure_ascii=False) + "\n")
        if written == count:
            break
    progress("Drafting questions", written, count)
    if not written:
        raise CitewellError(f"{writer.name} wrote no usable question. Choose a larger model with --model.")
    return written


def _draft(paper: Paper, library: Library, writer: Writer) -> dict[str, Any] | None:
    target = _fact(paper, library)
    if target is None:
        return None
    sentence, fact = target
    request = Message("user", _REQUEST.format(paper.label, sentence, fact))
    reply = ""
    try:
        for piece in writer.write([*_PROMPT, request], MAX_TOKENS, Event()):
            reply += piece
    except WriterError:
        if not reply:
            raise
    asked = re.search(r"\w[^\n?]{10,}\?", reply.rpartition("</think>")[2])
    if asked is None or fact.casefold() in asked.group().casefold():
        return None
    question = asked.group().removeprefix("Question: ")
    if not _long_words(question) & _long_words(paper.label):  # It could be asked of any paper.
        question = f"In “{paper.label}”: {question}"
    return {
        "kind": "fact",
        "question": question,
        "facts": [[fact]],
        "origin": "model-written",
        "model": writer.name,
        "evidence": sentence,
    }


def _fact(paper: Paper, library: Library) -> tuple[str, str] | None:
    """A sentence and a word of it to ask for. Code picks both, so the fact is the abstract's own."""
    sentences = [s for s in split_sentences(paper.abstract) if len(s) <= MAX_SENTENCE]
    for sentence in reversed(sentences):  # Results come last.
        for number in _NUMBER.findall(sentence):
            if len(number) > 1 and number not in paper.label:
                return sentence, number
    middle = sentences[len(sentences) // 2] if sentences else ""
    words = sorted(_long_words(middle) - _long_words(paper.label))
    if not words:
        return None
    return middle, min(words, key=lambda word: (library.keywords.frequency(word), -len(word)))


def _long_words(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]{4,}", text.casefold())) - {"what", "with", "from", "that", "does"}


def _reference(paper: Paper, finder: PaperFinder) -> str:
    """The most readable name that means this paper alone."""
    for reference in filter(None, (paper.title, paper.abstract[:60])):
        try:
            if finder.find(reference).id == paper.id:
                return reference
        except ValueError:
            continue
    return paper.id
