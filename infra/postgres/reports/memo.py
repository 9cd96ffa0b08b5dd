"""Sums that were computed before."""

from collections import OrderedDict
from collections.abc import Awaitable, Callable, Hashable, Mapping, Sequence
from typing import Any, TypeVar

from domain.reports.books import Source

T = TypeVar("T")
Rows = Sequence[Any]


def content(source: Source) -> Hashable:
    """Stands for the document's rows: with any change to them it changes, so nothing kept can go stale."""
    return source.id, source.entries_digest, source.account


class Memo:
    """Keeps at most `capacity` rows, and forgets the least recently used first."""

    def __init__(self, capacity: int = 200_000) -> None:
        self._room = capacity
        self._kept: OrderedDict[Hashable, Rows] = OrderedDict()

    async def recall(
        self, wanted: Mapping[Hashable, T], compute: Callable[[list[T]], Awaitable[Sequence[Rows]]]
    ) -> list[Rows]:
        """The rows of each wanted thing, in order. `compute` gives those of the things that are not kept."""
        known = {key: self._kept[key] for key in wanted if key in self._kept}
        if missing := [key for key in wanted if key not in known]:
            known.update(zip(missing, await compute([wanted[key] for key in missing]), strict=True))
        for key, rows in known.items():
            if key not in self._kept:
                self._room -= len(rows) + 1
            self._kept[key] = rows
            self._kept.move_to_end(key)
        while self._room < 0:
            self._room += len(self._kept.popitem(last=False)[1]) + 1
        return [known[key] for key in wanted]
