"""Step 1: what a question asks for, from its wording alone."""

import re
from dataclasses import dataclass
from typing import Literal

from index_store.errors import CitewellError
from rag.words import content_words, names, words

MAX_CHARACTERS = 1000
_MAX_PARTS = 3

Intent = Literal["answer", "list", "compare", "overview", "similar"]

_ASKS = r"(?:what|which|who|whose|where|when|why|how)\b"
_PAPERS = r"(?:papers|abstracts|studies|articles|publications|works)"
_LIST = re.compile(
    rf"^(?:which|what|how many|are there(?: any)?|any|(?:list|show|find|give|count)(?: me)?(?: all)?(?: of)?(?: the)?)"
    rf" (?:(?!(?:do|does|did|is|are|was|were|these|those|two|both) )[\w-]+ ){{0,4}}{_PAPERS}\b"
    r"(?! (?:does|did|do(?! not\b| we\b| i\b| you\b))\b)"  # "How many papers did the survey read?"
    rf"|^(?:(?!(?:two|three|both|these|those|some) )[\w-]+ ){{0,2}}{_PAPERS}"
    r" (?:that|on|about|involving|using|by|from|since)\b"
    r"|^(?:(?:is there|do (?:we|i|you) have|list|show|find|give|me) )*(?:anything|everything) (?:on|about)\b"
    r"|^what (?:is there|do (?:we|i|you) have|has been (?:done|written|published)) (?:on|about)\b"
    r"|^(?:what|which|any|is there(?: any)?) (?:work|research|results) (?:is there|exists|has been done|on)\b",
    re.IGNORECASE,
)
_CLAUSE_START = re.compile(
    r"(?:^|[.!?:;,]\s+)(?:(?:please|so|and|now|ok|okay|(?:can|could) you|tell me|I (?:want|need)|I['’]d like"
    r"|I(?: am|['’]m) looking for|(?:a|the) list of)[, ]+)*",
    re.IGNORECASE,
)
_BARE_LIST = re.compile(
    rf"(?!{_ASKS}|compare|summar)(?:(?!(?:two|both|these|those|the) )[\w/,-]+ ){{1,7}}{_PAPERS}"
    r"(?:\W*$|\W+(?:please|pls|plz|thanks|list|name|count|show|how many|which|what)\b)",
    re.IGNORECASE,
)
_SPEAKER = re.compile(
    r"^(?:I|we|my|our)\b.*?\b(?:on|with|in|into|about|study|research|is|(?!work|writ|look)\w+ing) ",
    re.IGNORECASE,
)
_NO_SUBJECT = re.compile(
    rf"\b(?:it|this|that|them|(?:I|we) (?:read|know|cite|look at)"
    rf"|(?:this|that) (?:topic|area|subject)|{_PAPERS}(?: are there)?)\W*$",
    re.IGNORECASE,
)
_FIELD = rf"(?:the |these |my |recent |all )*(?:{_PAPERS}|work|research|literature|library)"
_ON = r"(?:on|in|about|for|with|regarding|around)"
_OVERVIEW = re.compile(
    r"^(?:(?:please|can you|could you|give me|write|tell me|an?|short|brief|quick) )*"
    rf"(?:what(?:['’]?s| is| are) (?:new|known|happening|going on|being done|the state of the art"
    r"|the (?:latest|news|(?:main|recent|latest|current|new)"
    rf" (?:work|trends|advances|developments|approaches|findings))) {_ON}"
    rf"|(?:overview|survey|review) (?:of|on)(?: {_FIELD} {_ON})?"
    rf"|(?:summari[sz]e|summary of|survey|review) {_FIELD} {_ON}"
    rf"|what (?:do|does) (?:{_FIELD} (?:say|find|show)|we know) {_ON}"
    rf"|(?:recent|latest|new) (?:advances|developments|trends|progress) {_ON}"
    rf"|what (?:new )?(?:approaches|methods|techniques) (?:are there|exist) (?:{_ON}|to|against)) (.+)",
    re.IGNORECASE,
)
_SIMILAR = re.compile(
    rf"^(?:(?:which|what|are there|any|list|show|find|give|me|some|other|more) )*"
    rf"(?:(?:(?:{_PAPERS}|work|anything|else) (?:that |is |are )*)?(?:like|(?:most )?similar to|closest to)"
    rf"|(?:similar|related) (?:{_PAPERS}|work)(?: to| for|(?=\W*$)))\b(.*)",
    re.IGNORECASE,
)
_COMPARE = re.compile(
    r"\b(?:compare|comparison|contrast|vs|versus|differs?|differences?|different from|each|both|two papers)\b",
    re.IGNORECASE,
)
_QUANTITY = re.compile(
    r"\bhow (?:many|much|often|long|big|large|small|far|close|fast|high|low|accurate)\b|\bby what\b"
    r"|\b(?:what|which)(?:'s| is| was| are| were)?(?: the)? (?:[\w@-]+ ){0,2}(?:percent(?:age)?|fraction|share"
    r"|proportion|rate|ratio|accuracy|scores?|speed-?up|sizes?|number|correlation|factor|value|cost|dose)\b",
    re.IGNORECASE,
)
_EXPLANATION = re.compile(
    r"\bwhy\b|\bexplain\b|\bhow (?:do|does|did|is|are|was|were|can|could|would|to)\b"
    r"|\bin what (?:way|sense)\b|\bwalk me through\b|\bdescribe\b|\bwhat do(?:es)? .* (?:do|change)\b",
    re.IGNORECASE,
)
_POINTS_BACK = re.compile(
    r"\b(?:it|its|they|them|their|this|these|those|the (?:authors|paper|study|method|approach|same))\b"
    r"|\b(?:is|was|does|did|of|for|with|about|do|on) that\b|^(?:and|so|but|what about|how about)\b",
    re.IGNORECASE,
)
_CLAUSE_END = re.compile(
    rf"(?<=[.?!])\s+|(?:[,:;]|\s[-–—]|,?\sand(?: in| by| on)?)\s+(?={_ASKS})", re.IGNORECASE
)
_OPENS_A_QUESTION = re.compile(rf"(?:\w+ )?{_ASKS}", re.IGNORECASE)


@dataclass(frozen=True)
class Question:
    text: str
    kind: Intent  # "compare" holds only if two papers turn up.
    parts: tuple[str, ...]  # The clauses that ask something, without those that describe the paper.
    terms: tuple[str, ...]
    names: tuple[str, ...]
    wants_number: bool
    wants_explanation: bool
    points_back: bool  # It has a word such as "it" that may stand for an earlier subject.
    topic: str  # What an overview is of, what similar papers are to be like, or the request for a list.


def understand(question: str) -> Question:
    text = require_text(question, "question")
    kind, topic = _intent(text)
    return Question(
        text,
        kind=kind,
        topic=topic.strip(" ?.!"),
        parts=_parts(text),
        terms=tuple(dict.fromkeys(content_words(text))),
        names=() if _is_shouted(text) else tuple(names(text)),
        wants_number=bool(_QUANTITY.search(text)),
        wants_explanation=bool(_EXPLANATION.search(text)),
        points_back=bool(_POINTS_BACK.search(text)),
    )


def require_text(raw: str, what: str) -> str:
    """One line of valid Unicode, neither empty nor over-long."""
    printable = "".join(c if c.isprintable() else " " for c in raw)
    text = " ".join(printable.split())
    if not words(text):
        raise CitewellError(f"The {what} is empty. Type it in words.")
    if len(text) > MAX_CHARACTERS:
        raise CitewellError(
            f"The {what} has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}. Shorten it."
        )
    return text


def _intent(text: str) -> tuple[Intent, str]:
    if match := _SIMILAR.match(text):
        return "similar", match[1]
    if match := _OVERVIEW.match(text):
        return "overview", match[1]
    if request := _list_request(text):
        return "list", request
    return "compare" if _COMPARE.search(text) else "answer", ""


def _list_request(text: str) -> str | None:
    """The clause that asks for a list, with what follows it. Where it has no subject, what came before stands in."""
    for opening in _CLAUSE_START.finditer(text):
        before, clause = text[: opening.start()], text[opening.end() :]
        if _LIST.match(clause):
            subject = _SPEAKER.sub("", before).strip(" .,:;")
            return f"papers on {subject}" if content_words(subject) and _NO_SUBJECT.search(clause) else clause
    return text if _BARE_LIST.match(text) else None


def _parts(text: str) -> tuple[str, ...]:
    clauses = _CLAUSE_END.split(text)
    asking = [clause for clause in clauses if _OPENS_A_QUESTION.match(clause) and len(words(clause)) > 2]
    # "When ..., how large ...?" opens with a condition, not a question.
    asking = [clause for clause in asking if not clause.lower().startswith("when ")] or asking
    return tuple(asking[:_MAX_PARTS]) or (text,)


def _is_shouted(text: str) -> bool:
    """In capitals or title case, spelling no longer marks names."""
    tokens = text.split()
    return len(tokens) > 3 and all(not token[0].islower() for token in tokens)
