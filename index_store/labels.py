"""A name for a paper that has no title, from its own words."""

import re

_OPENING_CHARACTERS = 60
_NAME = r"[^\W_][\w+²³]*(?:[-.][\w+²³]+)*"
_INTRODUCES = re.compile(
    r"\b(?:[Ww]e|[Tt]his (?:paper|work|study))(?: \w+){0,2}? "
    r"(?:introduce|propose|present|develop|release|create|design|build)s?\b"
)
_CALLED = re.compile(
    rf"\b(?:called|named|dubbed|termed|coined|we (?:call|name|term|dub)(?: it)?),? [\"“']?({_NAME})"
)
_ABBREVIATED = re.compile(rf"[^,;:.()]{{3,90}}\(({_NAME})\)")
_PROPER_NAME = re.compile(rf" (?:the )?[\"“']?({_NAME}(?: [A-Z][\w-]*){{0,4}})")


def label(title: str | None, abstract: str) -> str:
    return title or _opening(abstract)


def _opening(abstract: str) -> str:
    if len(abstract) <= _OPENING_CHARACTERS:
        return abstract
    return abstract[: _OPENING_CHARACTERS + 1].rsplit(" ", 1)[0].rstrip(",;:.") + "…"
