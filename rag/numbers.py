"""Quantities in a text, by value, so that "80k", "80,000" and "eighty thousand" are the same."""

import re
from dataclasses import dataclass
from decimal import Decimal

_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
_SMALL += " sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_SPELLED = {word: n for n, word in enumerate(_SMALL.split())} | {
    word: 10 * n for n, word in enumerate(_TENS.split(), start=2)
}
_SCALES = {
    "hundred": 2,
    "k": 3,
    "thousand": 3,
    "m": 6,
    "million": 6,
    "b": 9,
    "billion": 9,
    "trillion": 12,
    "t": 12,
}
_QUANTITY = re.compile(
    rf"""(?<![\w^@.])(?:
        (?P<minus>(?<![\w%)])[-−])?
        (?P<digits>\d{{1,3}}(?:,\d{{3}})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)?|\.\d+)
        (?:\^[({{]?(?P<power>[-−]?\d+)[)}}]?)?
      | (?P<spelled>(?:{_TENS.replace(" ", "|")})(?:[- ](?:{"|".join(_SMALL.split()[1:10])}))?
          |{_SMALL.replace(" ", "|")})(?=\b|fold)
    )
    (?:(?P<letter>(?-i:[kKMBT]))\b|[ -](?P<scale>hundred|thousand|million|billion|trillion)\b)?
    (?:(?P<percent>\s?%|\sper\s?cent\b)|(?P<times>\s?×|x\b|[- ]?fold\b|\stimes\b))?""",
    re.VERBOSE | re.IGNORECASE,
)
# The 4 of "GPT-4" and the 19 of "COVID-19" belong to a name.
_IN_NAME = re.compile(r"[A-Z][\w.]*[-‑]$")
_RANGE = re.compile(r"\s*(?:[-–—]|to|and)\s*")
_MAX_DIGITS = 30


@dataclass(frozen=True)
class Quantity:
    value: Decimal
    power: str  # The 32 of 2^32.
    unit: str  # "%", "×" or "".
    start: int
    end: int

    def same_as(self, other: "Quantity") -> bool:
        """A missing unit agrees with any: "an ASR of 94" restates "94%"."""
        units_agree = self.unit == other.unit or not self.unit or not other.unit
        return (self.value, self.power) == (other.value, other.power) and units_agree


def quantities(text: str) -> list[Quantity]:
    matches = [match for match in _QUANTITY.finditer(text) if _is_quantity(text, match)]
    found = []
    for match, following in zip(matches, [*matches[1:], None], strict=False):
        unit = _unit(match)
        if not unit and following and _RANGE.fullmatch(text, match.end(), following.start()):
            unit = _unit(following)  # The 95 of "95-99%".
        power = (match["power"] or "").replace("−", "-")
        found.append(Quantity(_value(match), power, unit, match.start(), match.end()))
    return found


def _is_quantity(text: str, match: re.Match[str]) -> bool:
    if _IN_NAME.search(text, max(0, match.start() - 20), match.start()):
        return False
    # A bare "one" or "zero" is mostly a pronoun or part of a term, as in "zero-shot".
    return match.group().lower() not in ("one", "zero")


def _unit(match: re.Match[str]) -> str:
    return "%" if match["percent"] else "×" if match["times"] else ""


def _value(match: re.Match[str]) -> Decimal:
    if match["spelled"]:
        value = Decimal(sum(_SPELLED.get(word, 0) for word in re.split("[- ]", match["spelled"].casefold())))
    else:
        value = Decimal(match["digits"].replace(",", "")[:_MAX_DIGITS])
    scale = _SCALES.get((match["letter"] or match["scale"] or "").casefold(), 0)
    return (-value if match["minus"] else value).scaleb(scale)
