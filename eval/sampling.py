"""Seeded samples that keep the mix of kinds."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Protocol, TypeVar

from eval.digest import digest


class Item(Protocol):
    @property
    def id(self) -> str: ...

    @property
    def kind(self) -> str: ...


T = TypeVar("T", bound=Item)


def by_kind(items: Sequence[T]) -> dict[str, list[T]]:
    groups = defaultdict(list)
    for item in items:
        groups[item.kind].append(item)
    return dict(sorted(groups.items()))


def sample(items: Sequence[T], limit: int | None, seed: int) -> list[T]:
    """One of each kind, then each kind in proportion. A larger sample begins with the smaller one."""
    placed = []
    for kind, group in by_kind(items).items():
        for rank, item in enumerate(sorted(group, key=lambda item: digest(seed, item.id))):
            placed.append(((rank / len(group), -len(group), kind), item))
    return [item for _, item in sorted(placed, key=lambda pair: pair[0])][:limit]
