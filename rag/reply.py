"""A model's streamed reply, as whole sentences with nothing in them but the sentence."""

import re
from collections.abc import Iterable, Iterator

from index_store.sentences import sentence_spans
from rag.words import third_person

_THINKING = re.compile(r"<(think|thinking)>.*?(?:</\1>|\Z)", re.DOTALL | re.IGNORECASE)
_NUMBERS = r"\d+(?:\s*(?:[-–,;&]|and)\s*\d+)*"
_SOURCE = rf"(?:sources?|notes?|refs?\.?|references?|passages?|documents?)\s*\[?{_NUMBERS}\]?"
_YEAR = r"(?:19|20)\d\d[a-z]?"
_PEOPLE = r"[A-Z][\w-]+(?: et al\.?| (?:and|&) [A-Z][\w-]+)"
# Only code attaches citations, so whatever looks like one is taken out before the check.
_REWRITES = [
    (re.compile(pattern, flags), replacement)
    for pattern, flags, replacement in [
        (r"\*\*|__|^\s*(?:[-*•#>]+|\d+[.)])\s+|^\s*answer:\s*", re.IGNORECASE, ""),
        (rf"\s*[(\[](?:see )?{_SOURCE}[)\]]", re.IGNORECASE, ""),
        (rf"(?:^|,?\s)(?:according to|as (?:stated|shown|noted) in|see) {_SOURCE},?", re.IGNORECASE, ""),
        (rf"\b{_SOURCE}:\s*", re.IGNORECASE, ""),
        (rf"^\s*{_SOURCE} \w+ that ", re.IGNORECASE, ""),
        (rf"\s*\((?:{_PEOPLE}|[A-Z][a-z]+,),? {_YEAR}\)", 0, ""),
        (rf"(?:{_PEOPLE}|[A-Z][a-z]+) \({_YEAR}\)", 0, "the authors"),
        (r"^\s*(?:according to|based on) the (?:notes?|text|passage),\s*", re.IGNORECASE, ""),
        # A yes or no speaks of the question, which no abstract can support.
        (r"^\s*(?:yes|no)[,.!:]\s*", re.IGNORECASE, ""),
        # These lean on a sentence of the abstract that the answer does not have.
        (
            r"^\s*(?:however|specifically|moreover|furthermore|to (?:this end|address this)),\s*",
            re.IGNORECASE,
            "",
        ),
        (r"(?<=\w['’]) (?=s\b)", 0, ""),
    ]
]
_MARKER = re.compile(rf"\s*(\[\^?{_NUMBERS}\])")
_MARKER_AFTER_STOP = re.compile(rf"([.!?])((?:\s*\[{_NUMBERS}\])+)")


def sentences(pieces: Iterable[str], evidence: str = "") -> Iterator[str]:
    """Yield each sentence once the next has begun or the reply has ended. If it breaks off, the fragment goes."""
    reply = ""
    sent = 0
    for piece in pieces:
        reply += piece
        complete = _split(reply)[:-1]
        yield from _tidied(complete[sent:], evidence)
        sent = max(sent, len(complete))
    yield from _tidied(_split(reply)[sent:], evidence)


def _split(reply: str) -> list[str]:
    text = _MARKER_AFTER_STOP.sub(r"\2\1", _THINKING.sub("", reply))
    return [text[start:end] for start, end in sentence_spans(text)]


def _tidied(raw_sentences: list[str], evidence: str) -> Iterator[str]:
    for text in raw_sentences:
        # An interval such as [0, 1] that the evidence holds is no marker.
        text = _MARKER.sub(lambda m: m.group() if "," in m[1] and m[1] in evidence else "", text)
        for pattern, replacement in _REWRITES:
            text = pattern.sub(replacement, text)
        text = " ".join(third_person(text).split())
        if any(character.isalnum() for character in text):
            yield text[0].upper() + text[1:] if text.split()[0].islower() else text
