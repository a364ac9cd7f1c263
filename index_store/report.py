"""What became of the records of an import."""

from collections import defaultdict
from dataclasses import asdict, dataclass
from typing import Any

from index_store.paper import Skipped


@dataclass(frozen=True)
class AddReport:
    """Each record counts once. One that was merged into a known paper is `updated` or `unchanged`."""

    added: int = 0
    updated: int = 0
    unchanged: int = 0
    skipped: tuple[Skipped, ...] = ()

    def skips_in_brief(self) -> list[tuple[str, str]]:
        """(place, reason), once for all the records of a file that share a reason."""
        places: dict[tuple[str, str], list[str]] = defaultdict(list)
        for entry in self.skipped:
            places[entry.file, entry.reason].append(entry.where)
        return [(_place(file, *where), reason) for (file, reason), where in places.items()]

    def to_json(self) -> dict[str, Any]:
        return {**vars(self), "skipped": [asdict(entry) for entry in self.skipped]}


def _place(file: str, first: str, *others: str) -> str:
    where = "" if first in ("", "file") else f", {first}"
    return file + where + (f" and {len(others):,} more" if others else "")
