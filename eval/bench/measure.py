"""One line of a benchmark's result."""

import resource
import sys
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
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


def peak_gigabytes() -> float:
    """The most memory that this process has held."""
    if sys.platform == "darwin":
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e9
    # Linux's getrusage would include the peak of the process that started this one.
    kilobytes = Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]
    return int(kilobytes) * 1024 / 1e9


def timed(action: Callable[..., object], *arguments: Any, **options: Any) -> float:
    started = time.perf_counter()
    action(*arguments, **options)
    return time.perf_counter() - started
