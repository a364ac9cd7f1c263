"""The layout of plain text and Markdown: what is a heading, a labelled field or a paragraph."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import IO

from index_store.readers import limits
from index_store.readers.opening import lines

_RULE = re.compile(r"([-=*_~])(?: ?\1){2,}|```\w*")
_HEADING = re.compile(r"#{1,6} +(.+)|\*\*((?:[^*]|\*(?!\*))+[^.*:])\*\*$")
_ITEM = re.compile(r"(?:[-*•]|\d{1,4}[.)]|\[\d{1,4}\])\s+")
_LABEL = re.compile(
    r"(?:[-*] |#+ |\d{1,4}[.)] )?[*_]{0,2}(title|author(?:s|\(s\))?|abstract|year|date|published|venue"
    r"|journal|conference|url|link|doi|arxiv|keywords|tags)[*_]{0,2}(?: ?:(?:[*_]{1,2}(?= |$))?\s*|$)",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"""[.!?。][)\]}"”'’*_]*$""")
_LINE_END_HYPHEN = re.compile(r"\b(\w+)-\n(\w+)")
_SYLLABLES = ("ing", "tion", "tions", "ment", "ments", "ity", "ly", "ed", "sion", "tive", "ance", "ence")


@dataclass
class Block:
    line: int
    kind: str  # "heading" (marked as one), "line" (may be a title), "paragraph", or a label such as "year".
    text: str  # With its line breaks.

    def touches(self, following: "Block") -> bool:
        return following.line == self.line + self.text.count("\n") + 1


def blocks(text: IO[str]) -> list[Block]:
    found: list[Block] = []
    for start, run in _runs(text):
        found += _classify(start, run)
        if len(found) > limits.MAX_RECORDS:
            raise limits.too_many_records()
    return _rejoined(found)


def _rejoined(found: list[Block]) -> list[Block]:
    """Where blank lines part most paragraphs, a mere line break does not start another paper."""
    pairs = [(a, b) for a, b in pairwise(found) if a.kind == b.kind == "paragraph"]
    touching = {b.line for a, b in pairs if a.touches(b)}
    if len(touching) >= len(pairs) * 0.6:
        return found
    joined: list[Block] = []
    for block in found:
        if block.line in touching and len(joined[-1].text) <= limits.MAX_FIELD_CHARS:
            joined[-1].text += "\n" + block.text
        else:
            joined.append(block)
    return joined


def _runs(text: IO[str]) -> Iterator[tuple[int, list[str]]]:
    """Lines that belong together: blank lines, rules, headings, labels and list items part them."""
    run: list[str] = []
    start, size, quoted = 0, 0, False
    for number, raw in lines(text):
        line = re.sub(r"^>(?: +|$)", "", raw.strip()) if not run or quoted else raw.strip()
        quoted = raw.startswith(">") and (not run or quoted)
        is_rule = bool(_RULE.fullmatch(line[:200]))
        if is_rule and len(run) == 1 and line[0] in "=-" and _is_short(run[0]) and not _LABEL.match(run[0]):
            run[0] = f"# {run[0]}"
        if run and (not line or is_rule or _starts_anew(run, line)):
            yield start, run
            run = []
        if line and not is_rule:
            if not run:
                start, size = number, 0
            run.append(line)
            size += len(line) + 20
            if size > limits.MAX_RECORD_CHARS:
                raise limits.record_too_large(f"line {start}")
    if run:
        yield start, run


def _starts_anew(run: list[str], line: str) -> bool:
    before = run[-1]
    opening = _LABEL.match(run[0])
    # In wrapped prose, "title:" or "# of" can land at the start of a line by chance.
    may_break = len(run) == 1 or bool(opening) or bool(_SENTENCE_END.search(before[-9:]))
    if label := _LABEL.match(line):
        return not label[1].islower() or (":" in label[0] and bool(opening))
    if opening and opening[1].lower() != "abstract" and opening.end() < len(run[0]):
        return not (len(before) > 55 and len(line) < 110 and not _SENTENCE_END.search(line) and len(run) < 3)
    if len(run) == 1 and _HEADING.match(before) and (before[0] == "#" or not line[0].islower()):
        return True
    if line[0] == "#" and _HEADING.match(line):
        return may_break and not line.lstrip("# ")[:1].islower()
    if _ITEM.match(run[0]) and _ITEM.match(line):
        return may_break
    # Whole abstracts, one to a line, with or without a title between them.
    return (
        len(before) > 250
        and bool(_SENTENCE_END.search(before[-9:]))
        and not line[0].islower()
        and (len(line) > 250 or _is_short(line))
    )


def _classify(start: int, run: list[str]) -> Iterator[Block]:
    if label := _LABEL.match(run[0]):
        yield Block(start, label[1].lower(), "\n".join(run)[label.end() :].strip())
        return
    if item := _ITEM.match(run[0]):
        run = [run[0][item.end() :], *run[1:]]
    if len(run) == 1 and (heading := _HEADING.match(run[0])):
        text = (heading[1] or heading[2]).rstrip("# ") if run[0].endswith(" #") else heading[1] or heading[2]
        yield Block(start, "heading", text[item.end() :] if (item := _ITEM.match(text)) else text)
        return
    for _ in range(3):  # A heading, a title and its authors may all sit on top of the abstract.
        if not (count := _title_lines(run)):
            break
        yield Block(start, "line", "\n".join(run[:count]))
        start, run = start + count, run[count:]
    text = "\n".join(run)
    yield Block(start, "line" if _is_short(text) else "paragraph", text)


def _is_short(text: str) -> bool:
    """Whether this could be a title: brief, and not a finished sentence."""
    return len(text) < 250 and not re.search(r"""[.。][)"”'’*]*$|[a-z]{3}\.\s.*\.\s""", text)


def _title_lines(run: list[str]) -> int:
    """How many lines at the top end before wrapping would have ended them, and so are a title."""
    width = max((len(line) for line in run if " " in line), default=0)
    for count in range(1, min(len(run), 4)):
        last, following = run[count - 1], run[count]
        ends_early = len(last) + 1 + len(following.split()[0]) < 0.85 * width
        words = re.findall(r"[^\W\d][\w-]{3,}", last)
        in_title_case = len(words) > 4 and all(not word.islower() for word in words)
        starts_sentence = not following[0].islower() and not (in_title_case and following.istitle())
        if (ends_early or in_title_case) and starts_sentence and last[-1] not in ",:;-":
            return count if _is_short(" ".join(run[:count])) else 0
    return 0


class Unwrapper:
    """Joins wrapped lines. Whether a final hyphen belongs to the word is judged from the whole file."""

    def __init__(self, texts: list[str]) -> None:
        breaks = [pair for text in texts if "-\n" in text for pair in _LINE_END_HYPHEN.findall(text.lower())]
        self.words = Counter(word for text in texts if breaks for word in re.findall(r"[\w-]+", text.lower()))
        # Editors wrap at hyphens that are there; typesetters add their own.
        split_words = sum(left + right in self.words or right in _SYLLABLES for left, right in breaks)
        self.is_typeset = split_words > len(breaks) / 4

    def __call__(self, text: str) -> str:
        text = re.sub(r"(?<=\S--)\n|(?<=\w)\n(?=--+\w)", "", text)
        return _LINE_END_HYPHEN.sub(self._join, text).replace("\n", " ")

    def _join(self, found: re.Match[str]) -> str:
        left, right = found[1].lower(), found[2].lower()
        if right in ("and", "or") and not found.string.startswith("-", found.end()):
            return found[0]
        if f"{left}-{right}" not in self.words and found[2].islower():
            if left + right in self.words or left in ("un", "con", "com", "dis"):
                return found[1] + found[2]
            if self.is_typeset:
                return found[0]  # Cleaning mends it.
        return f"{found[1]}-{found[2]}"
