"""Sentence boundaries as offsets, for chunks, citations and a model's streamed reply alike."""

import re

_END = re.compile(r"""[.!?]+["'”’)\]]*(?=\s)|[。！？]|(?<=\S)(?=[^\S\n]*\n)""")
_NEXT_WORD = re.compile(r"\s*(\S{1,40})")
_ABBREVIATION = re.compile(
    r"(?:\b(?:e\.g|i\.e|cf|vs|viz|resp|approx|ca|incl|w\.r\.t|a\.k\.a|i\.i\.d|u\.s|u\.k"
    r"|figs?|eqs?|refs?|vol|dr|prof|mr|mrs|st)\.)$",
    re.IGNORECASE,
)
# These end a sentence only when a capitalised word follows.
_MAY_END = re.compile(r"\b(?:al|etc|no|No|spp?|Inc|Ltd)\.$")
# "(1.)", "2)." and "findings: 1." number the items of a list.
_ITEM_NUMBER = re.compile(r"(?:\(\d{1,2}\.\)|(?:^|[.:;]\s)\d{1,2}\)?\.)$")
_LOOK_BACK = 12


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """Start and end of each sentence. Together they hold all of the text but the space between them."""
    spans = []
    start = 0
    for end in [*(m.end() for m in _END.finditer(text) if _ends_sentence(text, m)), len(text)]:
        piece = text[start:end]
        if piece.strip():
            spans.append((end - len(piece.lstrip()), start + len(piece.rstrip())))
        start = end
    return spans


def split_sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def _ends_sentence(text: str, mark: re.Match[str]) -> bool:
    following = _NEXT_WORD.match(text, mark.end())
    if following is None or not mark.group().startswith((".", "!", "?")):
        return True
    word = following.group(1)
    reach = max(0, mark.end() - _LOOK_BACK)
    if _ABBREVIATION.search(text, reach, mark.end()) or _ITEM_NUMBER.search(text, reach, mark.end()):
        return False
    if _MAY_END.search(text, reach, mark.end()):
        return word[0].isupper()
    # A name such as "mRNA" or "p53" can open a sentence; an ordinary lower-case word cannot.
    return not (word[0].islower() and word.islower() and not any(c.isdigit() for c in word))
