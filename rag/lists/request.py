"""The subjects of a list question, without the words that only ask for a list."""

import re
from dataclasses import dataclass

from index_store.library import Library
from rag.words import STOP_WORDS, content_words, stem, words

_PAPERS = r"(?:papers?|abstracts|studies|articles|publications|works?|research|results|anything|everything)"
_OPENING = re.compile(
    r"^(?:(?:please|can you|could you|which|what|how many|are there|is there|do (?:we|i|you) have|any|list|show"
    r"|find|give|count|me|all|every|of|the|these|those|them|a list|number)\b\W*)*",
    re.IGNORECASE,
)
_NOUN = re.compile(rf"^((?:\S+ ){{0,6}}?){_PAPERS}\b(?!-)", re.IGNORECASE)
_ASIDE = re.compile(
    r"(?:,? and|[,:;]) (?:which|what|how|who|list|name|count them|show them)\b.*"
    r"|[?!].*|\.(?: (?-i:[A-Z]).*)?$|,? (?:please|pls|plz|thanks)\b"
    r"| \([^()]*\)|,? (?:for (?:example|instance)|such as|e\.g\.).*|, (?:either|whether) .*"
    r"|\b(?:in|from) (?:the|this|my|our) (?:library|collection)\b"
    r"|\b(?:should|must|can) (?:I|we) (?:read|know|cite|look at)\b"
    r"|\b(?:is|are) there\b|\bdo (?:we|i|you) have\b"
    r"|\b(?:has|have) been (?:done|published)\b|\bin total\b",
    re.IGNORECASE,
)
_BUT_NOT = re.compile(
    r"\b(?:(?:but|and|do|does|are|did) not|don['’]t|aren['’]t|not(?= about| on)|except|excluding|other than)\b",
    re.IGNORECASE,
)
_OR = re.compile(r",? (?:and/)?or |, (?:and )?| / |(?<=\w{3})/(?=\w{3})", re.IGNORECASE)
# "... that explain, exploit or mitigate X" is about X, whatever the verbs.
_VERB_LIST = re.compile(r"^ (?:that |which )?(?:[a-z]+, )*[a-z]+,? (?:or|and) (?:otherwise )?[a-z]+ (?=\S)")
_BROAD = 50  # Papers.
_PREPOSITION = re.compile(r" (?:for|of|in|on|to|with|against) .*", re.IGNORECASE)
# What any paper does with its subject. Left out only where they open a subject, and never as nouns ("evaluation").
_VERBS = """
address adopt analyse analyze apply build concern consider contain cover deal describe design develop discuss
employ evaluate examine exist explore extend focus improve include introduce investigate involve leverage look make
mention offer present propose provide relate rely report study suggest tackle take talk touch try use utilize
"""
_FILLERS = """
advantage analysing analyzing applies area based field form including involving kind kinds making new novel
proposing regarding relating studies subject topic using variant variants way ways
"""
_SCAFFOLDING = frozenset(
    [*(verb + ending for verb in _VERBS.split() for ending in ("", "s", "d", "ed", "ing")), *_FILLERS.split()]
)
# Nouns that fit any subject.
_VAGUE = "approach data method model problem system task technique algorithm based"
VAGUE = frozenset(map(stem, _VAGUE.split()))


@dataclass(frozen=True)
class Request:
    """Papers on any of the subjects and on none of the excluded ones. No subject stands for every paper."""

    subjects: tuple[str, ...]
    excluded: tuple[str, ...] = ()
    any_mention: bool = False  # "Which papers mention X?"


def read_request(text: str, library: Library) -> Request:
    text = _OPENING.sub("", _ASIDE.sub("", text).strip())
    wanted, *unwanted = _BUT_NOT.split(text, maxsplit=1)
    kind = ""
    if noun := _NOUN.match(wanted):  # "GFlowNet papers on molecules"
        kind, wanted = noun[1], wanted[noun.end() :]
        wanted = _VERB_LIST.sub("", wanted)
    kinds = _subjects(re.sub(r"\b(?:recent|other|different)\b", "", kind), library)
    subjects = _subjects(wanted, library)
    if kinds and not subjects and library.keywords.frequency(f"this {kind} paper"):
        kinds = [f"{kind}paper"]  # A kind of paper, such as a position paper.
    both = [f"{first} and {second}" for first in kinds for second in subjects]
    return Request(
        tuple(both or kinds or subjects),
        tuple(_subjects("".join(unwanted), library)),
        any_mention=bool(re.match(r"\W*(?:that |which )?mention", wanted, re.IGNORECASE)),
    )


def facets(subject: str) -> list[str]:
    """The parts of a subject that a paper may treat in different sentences."""
    parts = re.split(r" (?:and|for|in|on|with|using|via|through|against) ", subject, flags=re.IGNORECASE)
    return [part for part in parts if content_words(part)] or [subject]


def _subjects(text: str, library: Library) -> list[str]:
    pieces = [_bare(piece) for piece in _OR.split(text)]
    # "Apply it to a new problem" names nothing, but "data" alone may be what was asked for.
    named = [piece for piece in pieces if any(stem(word) not in VAGUE for word in content_words(piece))]
    named = named or [piece for piece in pieces if piece][:1]
    named = [_completed(piece, named[-1], library) for piece in named]
    return list(dict.fromkeys([*named[:1], *(_qualified(piece, named[0], library) for piece in named[1:])]))


def _bare(piece: str) -> str:
    tokens = piece.strip(" .,:;").split()
    while tokens and _is_scaffolding(tokens[0]):
        del tokens[0]
    if tokens[2:] and stem(tokens[0].lower()) in VAGUE and tokens[1] in ("for", "to", "of", "that"):
        return _bare(" ".join(tokens[2:]))  # "A method for X" is X.
    while tokens and tokens[-1].lower() in STOP_WORDS - {"use", "work"} and not tokens[-1].isupper():
        del tokens[-1]
    return " ".join(tokens).strip("\"'“”‘’")


def _is_scaffolding(token: str) -> bool:
    if token.isupper() and len(token) > 1:
        return False
    return not words(token) or token.lower() in STOP_WORDS or token.lower() in _SCAFFOLDING


def _qualified(piece: str, first: str, library: Library) -> str:
    """In "image editing or restoration", "restoration" shares the word before "editing".

    In "sorting with robots or neural networks", the second is too broad to be a subject of its own.
    """
    tail = _PREPOSITION.search(first)
    if tail and not _PREPOSITION.search(piece) and library.keywords.frequency(piece) > _BROAD:
        return f"{first[: tail.start()]} {tail.group().split()[0]} {piece}"
    phrase = " ".join([*first.split()[:-1], piece])
    return phrase if " " not in piece and library.keywords.frequency(phrase) else piece


def _completed(piece: str, last: str, library: Library) -> str:
    """In "image or video generation for games", "image" shares the words that follow "video"."""
    rest = last.partition(" ")[2]
    if " " in piece or piece == last or not rest:
        return piece
    phrase = f"{piece} {rest.split()[0]}"
    users = library.get(sorted(library.keywords.containing(phrase))[:20])
    if any(phrase.lower().removesuffix("s") in f"{paper.title} {paper.abstract}".lower() for paper in users):
        return f"{piece} {rest}"
    tail = _PREPOSITION.search(last)
    return piece + tail.group() if tail else piece
