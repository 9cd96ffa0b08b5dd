"""Which offset of each partition is safe to commit."""

from collections.abc import Hashable
from typing import Generic, TypeVar

Partition = TypeVar("Partition", bound=Hashable)


class OffsetLedger(Generic[Partition]):
    """A message is owed from the moment it is fetched until it is settled, and no commit passes one that is owed.

    Whatever becomes of a message in between (a cleared queue, a cancelled task), the worst outcome is
    that it is delivered again.
    """

    def __init__(self) -> None:
        self._owed: dict[Partition, set[int]] = {}
        self._read_to: dict[Partition, int] = {}
        self._committed: dict[Partition, int] = {}

    @property
    def owed(self) -> int:
        return sum(map(len, self._owed.values()))

    def fetched(self, partition: Partition, offset: int) -> None:
        self._owed.setdefault(partition, set()).add(offset)
        self.read_to(partition, offset + 1)

    def read_to(self, partition: Partition, position: int) -> None:
        """Every message below `position` has been passed to `fetched`."""
        self._read_to[partition] = position

    def settled(self, partition: Partition, offset: int) -> None:
        self._owed.get(partition, set()).discard(offset)

    def uncommitted(self) -> dict[Partition, int]:
        safe = {p: min(self._owed.get(p) or [position]) for p, position in self._read_to.items()}
        return {
            partition: offset
            for partition, offset in safe.items()
            if offset != self._committed.get(partition)
        }

    def committed(self, offsets: dict[Partition, int]) -> None:
        self._committed.update(offsets)
