"""Words as the engine compares them: stems of content words, and names."""

import re
import unicodedata
from functools import lru_cache

import Stemmer

_WORD = re.compile(r"[^\W_]+")
# Keeps "GPT-4o", "Llama-3.1", "X^2GNN" and "Lastde++" whole.
_COMPOUND = re.compile(r"[^\W_]+(?:(?:[-–‑^@]|(?<=\d)\.(?=\d))[^\W_]+)*\+*")
_FUNCTION_WORDS = """
a about above across actually after again against all along already also am among an and another any anyone
are aren as at be because been before being below between both but by can cannot could did didn do does
doesn doing don done down during each either else even ever every exactly few for from further get gets
getting got had has have having he her here him his how however i if in into is isn it its itself just let
like many may me might more most much must my neither no nor not now of off on once one ones only onto or
other our out over own per please quite rather really roughly s same she should since so some someone
something still such t tell than that the their them then there thereby these they this those though through
thus to too toward towards under until up upon us versus very via vs was wasn we were what whatever when
where whereas whether which while who whom whose why will with within without would yet you your
"""
# Words for talking about any paper, which say nothing of which paper or what in it.
_PAPER_WORDS = """
abstract abstracts according article articles author authors compare describe explain kind kinds mention
paper papers people researchers said say says sort summarise summarize use used uses using work works
"""
STOP_WORDS = frozenset((_FUNCTION_WORDS + _PAPER_WORDS).split())
_BRITISH = re.compile(r"(?<=\w{3})(?:is(?=ation|e[sdr]?$|ing$)|our(?=s?$|al$))")
# The stemmer keeps "defend" from "defense" and "defence", and "expand" from "expansion".
_VERB_OF_A_NOUN = re.compile(r"(?:(?<=\w\wfe)n[dc]|(?<=\w\wpa)nd|(?<=\w\whe)nd)$")


def words(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFKC", text).lower())


def content_words(text: str) -> list[str]:
    return [word for word in words(text) if word not in STOP_WORDS]


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    american = _BRITISH.sub(lambda ending: "iz" if ending.group() == "is" else "or", word)
    # A stemmer must not be shared between threads; making one is cheap.
    return _VERB_OF_A_NOUN.sub("ns", Stemmer.Stemmer("english", 0).stemWord(american))


def spellings(word: str) -> set[str]:
    """Words to look up, so that the keyword index, which has its own stemmer, finds all with this one's stem."""
    root = stem(word)
    related = [root[:-1] + ending for ending in ("d", "se", "ce", "sion")] if root.endswith("ns") else []
    return {word, root, *(other for other in related if stem(other) == root)}


def stems(text: str) -> set[str]:
    return {stem(word) for word in content_words(text)}


def compounds(text: str) -> list[re.Match[str]]:
    return list(_COMPOUND.finditer(text))


def is_coined(word: str) -> bool:
    """Whether spelling alone marks a word as a name: "GOAT", "ViaSHAP", "Llama3"."""
    parts = _WORD.findall(word)
    return word[0].isalpha() and any(
        any(c.isupper() for c in part[1:]) or (part[0].isalpha() and any(c.isdigit() for c in part))
        for part in parts
    )


def names(text: str) -> list[str]:
    """Coined words, and capitalised words that do not open a sentence."""
    found = []
    for match in compounds(text):
        word = match.group()
        before = text[max(0, match.start() - 6) : match.start()].rstrip(" \"'“‘(")
        opens = not before or before[-1] in ".!?:"
        if is_coined(word) or (word[0].isupper() and not opens and word.lower() not in STOP_WORDS):
            found.append(word)
    return list(dict.fromkeys(found))


def bare_name(name: str) -> str:
    """ "GPT-4" from "non-GPT-4" and "GPT-4-based"."""
    return re.sub(r"^(?:[a-z]+-)+|(?:-[a-z]+)+$", "", name)


def third_person(text: str) -> str:
    """Abstracts say "we" where answers say "the authors", and a model takes them for different people."""
    return re.sub(r"\b[Oo]ur\b", "the authors'", re.sub(r"\b[Ww]e\b", "the authors", text))


def mentions(text: str, name: str) -> bool:
    """Whether a text holds a name, whatever its case, hyphens, spaces or plural."""
    singular = name[:-1] if name.endswith("s") and len(name) > 2 else name
    pieces = re.findall(r"[^\W\d_]+|\d+", unicodedata.normalize("NFKC", singular))
    text = unicodedata.normalize("NFKC", text)
    if not pieces or pieces[0].casefold() not in text.casefold():
        return False  # As it mostly is, and with no pattern to compile.
    pattern = r"(?<![^\W_])" + r"[\W_]{0,2}".join(map(re.escape, pieces)) + r"(?:e?s)?(?![^\W\d_])"
    return bool(re.search(pattern + r"(?!\d)" * pieces[-1].isdigit(), text, re.IGNORECASE))
