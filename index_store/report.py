"""What became of the records of an import."""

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

    def to_json(self) -> dict[str, Any]:
        return {**vars(self), "skipped": [asdict(entry) for entry in self.skipped]}
