"""--min and --max: bounds on figures, for CI."""

import math
import re
from dataclasses import dataclass
from typing import Any, Literal

from eval.names import AGREEMENT_FIGURES, ANSWER_FIGURES, RETRIEVAL_FIGURES
from index_store.errors import CitewellError

_KIND = r"(by_kind\.[^.]+\.)?"
_PATHS: dict[str, tuple[str, list[str], str]] = {
    "answers": (rf"(baseline\.(citewell|stock)\.)?{_KIND}", [*ANSWER_FIGURES], "by_kind.fact.correct"),
    "retrieval": (r"retrieval\.(keywords|vectors|full)\.", [*RETRIEVAL_FIGURES], "retrieval.full.nDCG@10"),
} | {
    name: (rf"{name}\.(checker|judge)\.{_KIND}", [*AGREEMENT_FIGURES, "accepted"], f"{name}.checker.auroc")
    for name in ("claims", "scifact")
}


@dataclass(frozen=True)
class Threshold:
    path: str  # Keys of the JSON, joined by dots.
    side: Literal["min", "max"]
    bound: float

    @classmethod
    def parse(cls, text: str, side: Literal["min", "max"], section: str) -> "Threshold":
        path, _, number = (part.strip() for part in text.rpartition("="))
        try:
            bound = float(number)
        except ValueError:
            bound = math.nan
        if not path or not math.isfinite(bound):
            raise CitewellError(f"--{side} {text!r} is not NAME=NUMBER. Write it like --{side} correct=0.8.")
        prefix, names, example = _PATHS[section]
        if not re.fullmatch(rf"{prefix}({'|'.join(names)})", path):
            raise CitewellError(
                f"This run has no figure {path!r}. Write one like {example}, ending in: {', '.join(names)}."
            )
        if "median_" not in path and not 0 <= bound <= 1:
            raise CitewellError(f"--{side} {text!r} is out of range. Give a share from 0 to 1, such as 0.85.")
        return cls(path, side, bound)

    def check(self, summary: dict[str, Any]) -> dict[str, Any]:
        """A figure that was not measured meets no bound."""
        value: Any = summary
        for key in self.path.split("."):
            value = value.get(key) if isinstance(value, dict) else None
        value = value if isinstance(value, int | float) else None
        met = value is not None and (value >= self.bound if self.side == "min" else value <= self.bound)
        return {"name": self.path, self.side: self.bound, "value": value, "met": met}


def describe(result: dict[str, Any]) -> str:
    found = "was not measured" if result["value"] is None else f"is {result['value']:.4g}"
    side = "min" if "min" in result else "max"
    return f"{result['name']} {found} ({side} {result[side]:g})"
