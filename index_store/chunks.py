"""Cut an abstract between sentences into pieces that an embedder reads whole."""

from bisect import bisect_left
from dataclasses import dataclass

from index_store.embedder import Embedder
from index_store.sentences import sentence_spans

_Piece = tuple[int, int, int]  # Start, end, tokens.


@dataclass(frozen=True)
class Chunk:
    start: int  # Offsets into the abstract.
    end: int
    text: str  # What is embedded: the title, then that part of the abstract.


def split_chunks(title: str | None, abstract: str, embedder: Embedder) -> list[Chunk]:
    """As few chunks as fit, of about equal size, without overlap."""
    room = embedder.max_tokens
    heading = ""
    if title:
        _, end, tokens = _fitting(title, [(0, len(title))], room // 2, embedder)[0]
        heading = title[:end] + " "
        room -= tokens
    pieces = _fitting(abstract, sentence_spans(abstract) or [(0, len(abstract))], room, embedder)
    fewest = len(_pack(pieces, room))
    smallest_room = bisect_left(range(room), True, key=lambda size: len(_pack(pieces, size)) <= fewest)
    smallest_room = max(smallest_room, *(tokens for _, _, tokens in pieces))
    return [
        Chunk(start, end, heading + abstract[start:end]) for start, end, _ in _pack(pieces, smallest_room)
    ]


def _fitting(text: str, spans: list[tuple[int, int]], room: int, embedder: Embedder) -> list[_Piece]:
    """The spans with their sizes. One that is too long by itself is halved, between words if it has any."""
    pieces = []
    sizes = embedder.count_tokens([text[start:end] for start, end in spans])
    for (start, end), tokens in zip(spans, sizes, strict=True):
        if tokens <= room or end - start < 2:
            pieces.append((start, end, tokens))
            continue
        middle = (start + end) // 2
        space = text.rfind(" ", (start + middle) // 2 + 1, middle)
        halves = [(start, space), (space + 1, end)] if space > 0 else [(start, middle), (middle, end)]
        pieces += _fitting(text, halves, room, embedder)
    return pieces


def _pack(pieces: list[_Piece], room: int) -> list[_Piece]:
    packed = pieces[:1]
    for start, end, tokens in pieces[1:]:
        first, _, held = packed[-1]
        if held + tokens <= room:
            packed[-1] = (first, end, held + tokens)
        else:
            packed.append((start, end, tokens))
    return packed
