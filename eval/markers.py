"""Read sentences, citations and refusals from the baseline's free text, generously."""

import re
from collections.abc import Sequence

from eval.replies import Passage, Sentence
from index_store.sentences import split_sentences

_NUMBERS = r"\d{1,3}(?:\s*(?:[-–,;&]|,?\s*and)\s*(?:sources?\s*)?\d{1,3})*"
_SOURCES = rf"sources?\s*\[?{_NUMBERS}\]?"
_MARKER = rf"\[(?:sources?\s*)?{_NUMBERS}\]|\((?:see\s+)?{_SOURCES}\)"
_HEADING = re.compile(rf"\W*({_SOURCES})\W{{0,2}}:\**", re.IGNORECASE)
_LABEL = re.compile(r"\s*(?:answer:|[-*•]\s|\d{1,2}[.)]\s)", re.IGNORECASE)
_LATE_MARKERS = re.compile(rf"([.!?][\"”]?)((?:\s*(?:{_MARKER}))+)\.?", re.IGNORECASE)
_CITATION = re.compile(
    rf"{_MARKER}"
    rf"|(?:,\s*)?\b(?:according to|based on|as \w+ in|in|from)\s+{_SOURCES},?"
    rf"|\b{_SOURCES}(?:\s+(?:also\s+)?(?:state|say|mention|note|report|show|indicate)s?(?:\s+that)?)?",
    re.IGNORECASE,
)
_TEXTS = r"(?:sources?|context|texts?|abstracts?|passages?|documents?)"
_TELL = r"(?:provide|mention|specif|state|say|contain|include|give|discuss|address|available|found|helpful)"
_REFUSAL = re.compile(
    rf"\b(?:none|neither) of the (?:\w+ )?{_TEXTS}"
    rf"|\b{_TEXTS}\b[^.]{{0,40}}(?:\bnot|n't) (?:\w+ly )?{_TELL}"
    rf"|\bnot (?:\w+ly )?{_TELL}\w* (?:in|by) (?:the|any|either)[^.]{{0,30}}\b{_TEXTS}"
    r"|\b(?:is|are) not (?:\w+ly )?(?:mentioned|specified|stated|provided)"
    r"|\b(?:no|not enough|insufficient) (?:\w+ )?(?:information|mention)\b"
    r"|\b(?:cannot|can't|unable to|not possible to) (?:be )?(?:answer|determine)"
    r"|\bI (?:do not|don't) (?:know|have)|^Empty Response$",
    re.IGNORECASE,
)


def read_reply(text: str, sources: Sequence[Passage]) -> tuple[list[Sentence], bool]:
    """The sentences that assert something, and whether the reply opens by declining."""
    sentences: list[tuple[str, list[int]]] = []
    declined = None
    heading: list[int] = []  # "Source 1:" covers the paragraph that it heads.
    used = False
    for line in text.split("\n"):
        if not line.strip() and used:
            heading = []
        if line.lstrip().lower().startswith("query:"):  # The model goes on to imitate the prompt's example.
            continue
        if label := _LABEL.match(line):
            line = line[label.end() :]
        if match := _HEADING.match(line):
            heading, used, line = _numbers(match.group(1)), False, line[match.end() :]
        for piece in split_sentences(_LATE_MARKERS.sub(r"\2\1", line)):
            cited = [n for citation in _CITATION.findall(piece) for n in _numbers(citation)]
            words = re.sub(r"\s+(?=[.,;!?](?:\s|$))", "", " ".join(_CITATION.sub(" ", piece).split()))
            if not any(character.isalnum() for character in words):
                if cited and sentences:  # Markers on a line of their own.
                    sentences[-1][1].extend(cited)
                continue
            used = True
            refuses = bool(_REFUSAL.search(piece))
            declined = refuses if declined is None else declined
            if not refuses:
                sentences.append((words, cited or list(heading)))
    return [
        Sentence(text=words, citations=[_source(n, sources) for n in dict.fromkeys(cited)])
        for words, cited in sentences
    ], declined is not False


def _numbers(citation: str) -> list[int]:
    numbers: list[int] = []
    for first, last in re.findall(r"(\d+)(?:\s*[-–]\s*(\d+))?", citation):
        numbers += range(int(first), max(int(first), int(last or first)) + 1)
    return numbers


def _source(number: int, sources: Sequence[Passage]) -> Passage:
    if 1 <= number <= len(sources):
        return sources[number - 1]
    return Passage(paper=None, label=f"Source {number}, which does not exist", text="")
