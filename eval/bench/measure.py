"""One line of a benchmark's result."""

import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any


@dataclass(frozen=True)
class Measure:
    name: str
    what: str
    value: float
    unit: str
    detail: str  # The measurements that the value comes from.
    at_least: float | None = None
    at_most: float | None = None

    @property
    def met(self) -> bool:
        too_low = self.at_least is not None and self.value < self.at_least
        return not too_low and (self.at_most is None or self.value <= self.at_most)

    def to_json(self) -> dict[str, Any]:
        return {**asdict(self), "met": self.met}


def timed(action: Callable[..., object], *arguments: Any, **options: Any) -> float:
    started = time.perf_counter()
    action(*arguments, **options)
    return time.perf_counter() - started
