"""Sums that were computed before."""

from collections.abc import Awaitable, Callable, Hashable, Mapping, Sequence
from typing import Any, TypeVar

from cachetools import LRUCache

from domain.reports.books import Source

T = TypeVar("T")
Rows = Sequence[Any]


def content(source: Source) -> Hashable:
    """Stands for the document's rows: with any change to them it changes, so nothing kept can go stale."""
    return source.id, source.entries_digest, source.account


class Memo:
    """Keeps at most `capacity` rows, and forgets the least recently used first."""

    def __init__(self, capacity: int = 200_000) -> None:
        self._kept: LRUCache[Hashable, Rows] = LRUCache(capacity, getsizeof=lambda rows: len(rows) + 1)

    async def recall(
        self, wanted: Mapping[Hashable, T], compute: Callable[[list[T]], Awaitable[Sequence[Rows]]]
    ) -> list[Rows]:
        """The rows of each wanted thing, in order. `compute` gives those of the things that are not kept."""
        known = {key: self._kept[key] for key in wanted if key in self._kept}
        if missing := [key for key in wanted if key not in known]:
            known.update(zip(missing, await compute([wanted[key] for key in missing]), strict=True))
        self._kept.update({key: known[key] for key in missing if len(known[key]) < self._kept.maxsize})
        return [known[key] for key in wanted]
