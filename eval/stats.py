"""Estimates with their counts and 95% intervals. With nothing to count, the value is None, never 0."""

import math
import statistics
from collections.abc import Iterable, Sequence
from typing import Any, Literal, TypedDict

import numpy as np

Z = 1.959964
RESAMPLES = 2000


class Figure(TypedDict):
    value: float | None
    low: float | None
    high: float | None
    count: int | None  # Of a share: how many of the total.
    total: int
    unit: Literal["share", "score", "number"]  # A score lies between 0 and 1, and counts nothing.


def share(outcomes: Iterable[bool | None]) -> Figure:
    """The share of true outcomes, with Wilson's interval. None is not counted."""
    counted = [outcome for outcome in outcomes if outcome is not None]
    count, n = sum(counted), len(counted)
    if not n:
        return Figure(value=None, low=None, high=None, count=0, total=0, unit="share")
    centre = (count + Z**2 / 2) / (n + Z**2)
    reach = Z * math.sqrt(count * (n - count) / n + Z**2 / 4) / (n + Z**2)
    low, high = round(abs(centre - reach), 4), round(centre + reach, 4)
    return Figure(value=count / n, low=low, high=high, count=count, total=n, unit="share")


def median(values: Iterable[float | None]) -> Figure:
    """The median, between the order statistics that hold it 95 times in 100. Under six values, none do."""
    ordered = sorted(round(value, 2) for value in values if value is not None)
    n = len(ordered)
    outside, ways = 0, 1
    while 40 * ways <= 2**n:
        outside += 1
        ways += math.comb(n, outside)
    low, high = (ordered[outside - 1], ordered[-outside]) if outside else (None, None)
    value = round(statistics.median(ordered), 2) if n else None
    return Figure(value=value, low=low, high=high, count=None, total=n, unit="number")


def mean(values: Sequence[float]) -> Figure:
    """The mean of scores, with a bootstrap interval."""
    rng = np.random.default_rng(0)
    scores = np.array(values)
    means = [rng.choice(scores, len(scores)).mean() for _ in range(RESAMPLES)]
    return _score(float(scores.mean()), means, len(scores))


def auroc(true: Sequence[float], false: Sequence[float]) -> Figure:
    """The chance that a true item outscores a false one, with a bootstrap interval."""
    if not true or not false:
        return Figure(value=None, low=None, high=None, count=None, total=0, unit="score")

    def area(high: Any, low: Any) -> float:
        low = np.sort(low)
        beaten = np.searchsorted(low, high, "left") + np.searchsorted(low, high, "right")  # Ties count half.
        return float(beaten.mean() / 2 / len(low))

    rng = np.random.default_rng(0)
    areas = [area(rng.choice(true, len(true)), rng.choice(false, len(false))) for _ in range(RESAMPLES)]
    return _score(area(true, false), areas, len(true) + len(false))


def _score(value: float, resampled: Sequence[float], total: int) -> Figure:
    low, high = (round(float(bound), 4) for bound in np.percentile(resampled, [2.5, 97.5]))
    return Figure(value=value, low=low, high=high, count=None, total=total, unit="score")


def block(figures: dict[str, Figure]) -> dict[str, Any]:
    """Each value under its own name, and its counts and interval under `figures`."""
    return {**{name: figure["value"] for name, figure in figures.items()}, "figures": figures}
