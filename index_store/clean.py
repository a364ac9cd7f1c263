"""Turn an abstract's LaTeX, Markdown and HTML into one readable line, losing no number, sign or word."""

import html
import re
import unicodedata
from collections import Counter

from index_store.clean_latex import latex_to_text, script

_MAX_PASSES = 6  # Markup nests: "&lt;i&gt;" is a tag only after one pass.

_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u2060\ufeff\ud800-\udfff\ufffe\uffff]"
)
COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")  # In text saved from a terminal.
_LIGATURES = re.compile("[ﬀ-ﬆ]")
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z]\w{1,30});")

# Only tags that publishers use: "<EOS>" and "a<b and c>d" are text.
_ATTRIBUTES = r"""(?:\s+[\w:-]+=(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]+))*\s*/?>"""
_INLINE_TAG = re.compile(
    r"</?(?:(?:jats:)?(?:i|b|u|em|strong|italic|bold|underline|sc|scp|span|font|tt|a|ext-link|inline-formula"
    rf"|tex-math|tex|monospace)|mml:\w+){_ATTRIBUTES}",
    re.IGNORECASE,
)
_BLOCK_TAG = re.compile(rf"</?(?:jats:[\w-]+|p|br|div|h[1-6]|ul|ol|li|sec){_ATTRIBUTES}", re.IGNORECASE)
_SCRIPT_TAG = re.compile(r"<((?:jats:)?(?:sup|sub|inf))>([^<]{0,200})</\1>", re.IGNORECASE)

_MARKDOWN = [
    (re.compile(r"(?<![\d*^])\*\*(\*?[^\s*](?:[^*]|\*(?!\*)){0,400}?(?<!\s)\*?)\*\*"), r"\1"),
    (re.compile(r"(?<![\w*^)\]/])\*(?![\s*,.;:)=/])([^*]{1,400})(?<![\s^(])\*(?![*\d])"), r"\1"),
    (re.compile(r"""(?<![^\s(\[“"—–-])(__?)(?=[^\s_])([^_]{1,400})(?<!\s)\1(?![\w(])"""), r"\2"),
    (re.compile(r"``([^`]{1,400}?)(?:''|\"|”|’’|``)"), r"“\1”"),
    (re.compile(r"(?<![\w`])`([^`'’]{1,200})(?<!\s)`(?!`)"), r"\1"),
    (re.compile(r"(?<![\w`])`([^`'’]{1,200})['’](?!\w)"), r"‘\1’"),
    (re.compile(r"<(https?://[^\s<>]{1,500})>"), r"\1"),
]
_LINK = re.compile(r"\[([^\[\]]{1,300})\]\((https?://[^\s()]{1,500})\)")
# The first alternative passes over web addresses. A tilde before a figure may mean "about", so it stays.
_TYPOGRAPHY = re.compile(
    r"(?P<address>https?://\S+)|(?P<em>(?<!-)---(?![->]))|(?P<en>(?<=[\w%)])--(?=\w)|(?<= )--(?= ))"
    r"|(?P<tie>(?<=[^\W\d])~(?=[^\W\d]{2}|[(\[])|(?<=[^\W\d]\.)~)"
)

_BROKEN_WORD = re.compile(r"(?<![\w-])(?P<left>[\w-]{0,60}[^\W\d_])- (?P<right>[a-z]+)(?P<more>-?)")
_AFTER_OPEN_HYPHEN = re.compile(r"and|or|nor|to|vs|versus|but|as|than|rather|through|of|in|not|with|und|oder")
_COMPOUND_HEAD = re.compile(
    r"self|non|cross|dual|multi|intra|semi|well|high|low|long|short|large|small|real|fine|open|zero|few"
    r"|one|two|three|four|five|first|second|third|single|double|half|state|anti"
)
_COMPOUND_TAIL = re.compile(
    r"based|like|free|aware|specific|driven|level|scale|related|dependent|induced|mediated|associated"
    r"|positive|negative|deficient|agnostic|tuning|tuned|trained|shot|term|cells?|treated|derived"
    r"|alpha|beta|gamma"
)
_WORD_ENDING = re.compile(r"ing|ed|ly|(?:[a-z]{0,4}za|[a-z]{0,2})(?:tions?|sions?|ments?|ities|ity|ness)")


def clean_text(raw: str) -> str:
    """One line of plain Unicode. Cleaning the result again changes nothing."""
    text = one_line(raw)
    for _ in range(_MAX_PASSES):
        before = text
        text = one_line(_mend_words(_strip_markdown(latex_to_text(_strip_html(text)))))
        if text == before:
            break
    return text


def one_line(text: str) -> str:
    if not (text.isascii() and text.isprintable()):
        text = COLOUR_CODE.sub("", text)
        text = _LIGATURES.sub(lambda found: unicodedata.normalize("NFKC", found[0]), _INVISIBLE.sub("", text))
        text = unicodedata.normalize("NFC", text)
    return " ".join(text.split())


def _strip_html(text: str) -> str:
    if "<" in text:
        text = _BLOCK_TAG.sub(" ", _SCRIPT_TAG.sub(_script_tag, _INLINE_TAG.sub("", text)))
    return _ENTITY.sub(lambda found: html.unescape(found[0]), text)


def _script_tag(tag: re.Match[str]) -> str:
    if tag[1].lower().endswith("sup"):
        return tag[2] if tag[2] in ("st", "nd", "rd", "th") else script("^", tag[2])
    # People search for CO2 and IC50, so figures join the letter before them.
    joins = tag[2].isdigit() and tag.string[tag.start() - 1].isalpha()
    return tag[2] if joins else script("_", tag[2])


def _strip_markdown(text: str) -> str:
    if "](" in text:
        text = _LINK.sub(lambda link: link[2] if link[1] in link[2] else f"{link[1]} ({link[2]})", text)
    if any(sign in text for sign in "*_`<"):
        for pattern, plain in _MARKDOWN:
            text = pattern.sub(plain, text)
    if "--" in text or "~" in text:
        signs = {"em": "—", "en": "–", "tie": " "}
        text = _TYPOGRAPHY.sub(lambda found: signs.get(found.lastgroup or "", found[0]), text)
    return text


def _mend_words(text: str) -> str:
    """Rejoin what a line end split: "net- works", "self- attention", but not "pre- and post-"."""
    if "- " not in text:
        return text
    words = Counter(re.findall(r"[\w-]+", text.lower()))

    def mend(found: re.Match[str]) -> str:
        left, right, more = found["left"], found["right"], found["more"]
        joined, compound = f"{left}{right}{more}", f"{left}-{right}{more}"
        if joined.lower() in words:
            return joined
        if compound.lower() in words or (more and "-" in left):
            return compound
        if _AFTER_OPEN_HYPHEN.fullmatch(right):
            return found[0]
        if not re.search(r"(?:[aeiouy][a-z]*+|-[a-z]+|^[a-z])$", left, re.IGNORECASE) or left[-1].isupper():
            # After a symbol the hyphen may be a sign: "ER- tumours", "5q- syndrome".
            return compound if _COMPOUND_TAIL.fullmatch(right) and not right.startswith("cell") else found[0]
        if _WORD_ENDING.fullmatch(right):
            return joined
        known = _COMPOUND_HEAD.fullmatch(left.lower()) or _COMPOUND_TAIL.fullmatch(right)
        # There is no dictionary here: halves that are long, or that recur in the text, count as words.
        shorter = min(len(left), len(right))
        recurs = len(left) > 3 and words[left.lower()] > 0
        whole_words = shorter > 5 or (shorter > 2 and (recurs or len(right) > 8))
        return compound if known or whole_words or "-" in left or len(left) == 1 else joined

    return _BROKEN_WORD.sub(mend, text)
