"""A name for a paper that has no title, from its own words."""

import re
from functools import lru_cache

from index_store.sentences import split_sentences

_OPENING_CHARACTERS = 60
_SEARCHED_CHARACTERS = 3000

_WORD = r"[^\W_][\w+^]{0,30}(?:[-.][\w+^]{1,30}){0,4}"
_CAPITALISED = rf"(?![a-z]+\b)(?=\S*[A-Z]){_WORD}"
_NAME = rf"{_CAPITALISED}(?: {_CAPITALISED}){{0,4}}"
_ABBREVIATION = rf"(?=[^\s()]*[A-Z][^\s()]*[A-Z]){_WORD}"
_INTRODUCES = re.compile(
    r"\b(?:[Ww]e|[Tt]his (?:paper|work|study|article))(?: \w+){0,2}? "
    r"(?:introduce|propose|present|develop|release|create|design|build|describe|formali[sz]e)s?"
    r"(?: the)?(?: (?:concept|notion|task) of)? [\"“]?"
)
_OWN_WORK = re.compile(r"\b(?:[Ww]e|[Oo]ur|[Tt]his (?:paper|work|study|article)|novel|is proposed)\b")
_CALLED = re.compile(
    r"\b(?:called|named|dubbed|termed|coined|calling it|(?:call|name|term|dub) it|we (?:call|name|term|dub))"
    rf"(?: as)?(?: the)? [\"“]?(?P<name>{_NAME})(?: \((?P<short>{_ABBREVIATION})\))?"
)
# What follows "we propose". After a preposition or "that" come other people's methods.
_OTHER_MATTER = r"(?:for|of|on|in|to|with|via|using|from|by|that|which|into|based|against|over|between)\b"
_OBJECTS = [
    re.compile(pattern)
    for pattern in (
        # POST (Privacy Of ...)
        rf"(?P<name>{_CAPITALISED})[\"”]?(?: \([^()]* [^()]*\)|[,:]| ?[—–])",
        # a ... layer (BNDL)
        rf"(?:(?!{_OTHER_MATTER}){_WORD} ){{1,9}}\((?P<name>{_ABBREVIATION})[),;]",
        # Search with Memory (SWM)
        rf"{_CAPITALISED} (?:{_WORD} ){{1,9}}\((?P<name>{_ABBREVIATION})[),;]",
        # Adjoint Matching, which ...
        rf"(?P<name>{_NAME})[\"”]?(?:[,:]|\.$| ?[—–]| (?:that|which|to|and) )",
        # bijection learning, a ...
        rf"(?!an? )(?P<name>{_WORD}(?: {_WORD}){{0,2}})[\"”]?, an? ",
        # a novel approach, PASS, ...
        rf"an? (?:{_WORD},? ){{1,6}}?{_WORD}, (?P<name>{_CAPITALISED}),",
        # a method, Fast Forgetting (FF)
        rf"an? (?:{_WORD} ){{1,6}}?{_WORD}, {_NAME} \((?P<name>{_CAPITALISED})\)",
    )
]
_PLURAL = re.compile(r"[A-Z]+s")  # "(LLMs)" is a kind of thing, not this paper's method.


def label(title: str | None, abstract: str) -> str:
    """The title, else the name of the method that the abstract introduces, else its opening."""
    return title or next(iter(introduced_names(abstract)), None) or _opening(abstract)


@lru_cache(maxsize=10_000)
def introduced_names(abstract: str) -> tuple[str, ...]:
    """What the abstract calls its own methods and data: at most one name a sentence, in order."""
    sentences = filter(_OWN_WORK.search, split_sentences(abstract[:_SEARCHED_CHARACTERS]))
    return tuple(dict.fromkeys(filter(None, map(_introduced_name, sentences))))


def _introduced_name(sentence: str) -> str | None:
    verbs = _INTRODUCES.finditer(sentence)
    objects = [pattern.match(sentence, verb.end()) for verb in verbs for pattern in _OBJECTS]
    for match in filter(None, [*objects, _CALLED.search(sentence)]):
        name = match.groupdict().get("short") or match["name"]
        if len(name) > 1 and not _PLURAL.fullmatch(name):
            return name
    return None


def _opening(abstract: str) -> str:
    if len(abstract) <= _OPENING_CHARACTERS:
        return abstract
    return abstract[: _OPENING_CHARACTERS + 1].rsplit(" ", 1)[0].rstrip(",;:.") + "…"
