"""How a question states a filter."""

import re
from collections.abc import Iterable

from index_store.errors import CitewellError
from index_store.library import Library
from rag.catalogue import YEAR, catalogue, name_parts
from rag.filters import Filter
from rag.words import STOP_WORDS, is_coined, words

_PAPERS = r"(?:papers?|abstracts?|studies|articles?|publications?|works?)"
_VERB = r"(?:(?:(?:that|which) )?(?:(?:are|were|was) )?(?:published|presented|accepted|appeared|written|authored) )"
_LEAD = rf"(?P<only>(?:only|just) )?(?P<verb>{_VERB})?"
_OR = r"(?:,? (?:or|and|vs\.?|versus) |, | ?/ ?)"
_YEARS = re.compile(
    rf"\b{_LEAD}(?:(?P<cue>since|after|before|until|up to|between|from|in) )?(?P<first>{YEAR})"
    rf"(?:(?: to | and | or | ?[-–] ?)(?P<last>{YEAR})|(?P<onwards> onwards?| (?:or|and) later))?(?![\w%-]|[.,]\d)",
    re.IGNORECASE,
)
_BY = re.compile(rf"\b{_LEAD}(?:by|from) ", re.IGNORECASE)
_MORE_NAMES = re.compile(_OR)
_NAME = re.compile(r"[^\W\d_][\w'’-]*\.?(?: [^\W\d_][\w'’-]*\.?){0,3}")
_ET_AL = re.compile(r"(?: et al\b\.?| and colleagues)?")
_AFTER_PAPERS = re.compile(rf"\b{_PAPERS}\s*$", re.IGNORECASE)
_BEFORE_PAPERS = re.compile(rf" {_PAPERS}\b| only\W*$", re.IGNORECASE)
_ASKS_AGAIN = re.compile(r"(?:(?:what|how) about |and |now )*", re.IGNORECASE)
# "Since 2024" is a filter and "since 1900" a part of the subject, if the library starts in 2025.
_YEARS_AROUND = 5
_NEGATES = re.compile(
    r"(?:\bnot|n['’]t|\bnon|\bexcept|\bexclud\w+|\bother than|\boutside)(?: of| for)?[ -]*$", re.IGNORECASE
)
_ONE_SPAN = "A filter holds one span of years for all its venues. Ask about each year in turn."


def parse_filter(text: str, library: Library) -> tuple[Filter, str]:
    """The filter that a question states, and the question without those words."""
    found, rest = Filter(), text
    for take in (_take_venues, _take_years, _take_authors):
        stated, rest = take(rest, library)
        found = found.updated(stated)
    if not found:
        return found, text
    rest = re.sub(r"\(\W*\)|\bonly\W*$|^\W*only\b", "", rest, flags=re.IGNORECASE)
    return found, re.sub(r"[\s,;]+(?=[?.!,]|$)", "", " ".join(rest.split())).lstrip(",;:.?! ")


def _take_venues(text: str, library: Library) -> tuple[Filter, str]:
    known = catalogue(library).venue_names
    here = sorted((name for name in known if name in text.lower()), key=len, reverse=True)
    if not here:
        return Filter(), text
    venue = rf"(?<![\w-])({'|'.join(map(re.escape, here))})(?: ?({YEAR}))?(?![\w-])"
    pattern = rf"\b{_LEAD}(?P<cue>(?:at|in|from|to) )?(?P<venues>{venue}(?:{_OR}{venue})*)"
    for match in re.finditer(pattern, text, re.IGNORECASE):
        named = re.findall(venue, match["venues"], re.IGNORECASE)
        names = [known.get(name.lower(), name) for name, _ in named]
        years = [int(year) for _, year in named if year]
        # A journal may be called "Nature" or "Machine Learning": only its capitals tell it from a subject.
        spelt = all(is_coined(name) or name == typed for name, (typed, _) in zip(names, named, strict=True))
        cued = (match["cue"] or "to ").lower() != "to " or _is_anchored(match)
        if match["verb"] or (spelt and cued):
            if len(set(years)) > 1 and (len(set(names)) > 1 or max(years) - min(years) >= len(set(years))):
                raise CitewellError(_ONE_SPAN)
            span = (min(years), max(years)) if years else (None, None)
            return Filter(tuple(dict.fromkeys(names)), span), _without(text, match.start(), match.end())
    return Filter(), text


def _take_years(text: str, library: Library) -> tuple[Filter, str]:
    known = catalogue(library).years
    for match in _YEARS.finditer(text):
        cue, year = (match["cue"] or "").lower(), int(match["first"])
        open_ended = {
            "since": (year, None),
            "after": (year + 1, None),
            "before": (None, year - 1),
            "until": (None, year),
            "up to": (None, year),
        }.get("since" if match["onwards"] else cue)
        first, last = sorted([year, int(match["last"] or year)])
        reach = _YEARS_AROUND if open_ended else 0
        near = any(first - reach <= other <= last + reach for other in known)
        counts_things = _opens_with_a_content_word(text[match.end() :])  # "from 2000 samples"
        if _is_anchored(match) or (cue and near and not counts_things):
            if last - first > 1 and cue != "between" and re.search(r"\d (?:or|and) \d", match.group()):
                raise CitewellError(_ONE_SPAN)
            return Filter(years=open_ended or (first, last)), _without(text, match.start(), match.end())
    return Filter(), text


def _take_authors(text: str, library: Library) -> tuple[Filter, str]:
    for match in _BY.finditer(text):
        names, start, end = [], match.end(), match.end()
        while name := _author_at(text[start:], library, _is_anchored(match)):
            names.append(name)
            end = start + len(name)
            if not (more := _MORE_NAMES.match(text, end)):
                break
            start = more.end()
        if names:
            et_al = _ET_AL.match(text, end)
            return Filter(authors=tuple(names)), _without(text, match.start(), et_al.end() if et_al else end)
    return Filter(), text


def _author_at(text: str, library: Library, anchored: bool) -> str | None:
    """The longest name of one of the library's authors with which the text opens."""
    match = _NAME.match(text)
    for name in _openings(match.group().split() if match else []):
        parts = name_parts(name)
        if STOP_WORDS.issuperset(parts) and name.islower():
            continue
        # A name that the abstracts use ("by Adam", "by chance") is an author only in "papers by Adam".
        if catalogue(library).by_author(name) and (
            anchored or (not library.keywords.frequency(name) and not (name.islower() and len(parts) == 1))
        ):
            return name
    return None


def _openings(tokens: list[str]) -> Iterable[str]:
    return (" ".join(tokens[:length]).rstrip(".") for length in range(len(tokens), 0, -1))


def _is_anchored(match: re.Match[str]) -> bool:
    """Whether the words around a match say that it is about papers."""
    before, after = match.string[: match.start()], match.string[match.end() :]
    ends_there = not _opens_with_a_content_word(after) or match.re is not _YEARS
    return bool(
        match["verb"]
        or (match["only"] and ends_there)
        or _AFTER_PAPERS.search(before)
        or _BEFORE_PAPERS.match(after)
        or (_ASKS_AGAIN.fullmatch(before) and not words(after))
    )


def _opens_with_a_content_word(text: str) -> bool:
    following = re.match(r" (\w+)", text)
    return bool(following and following[1].lower() not in STOP_WORDS)


def _without(text: str, start: int, end: int) -> str:
    if _NEGATES.search(text[:start]):
        raise CitewellError("A filter cannot leave papers out. Name the venues, years or authors to keep.")
    return f"{text[:start].rstrip()} {text[end:].lstrip()}"
