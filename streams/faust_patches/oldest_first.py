"""Behind a backlog aiokafka hands over all that it holds of one partition before it turns to the next.

A file could then wait for hundreds that were sent after it, and a company's books be composed anew for each file.
"""

import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from typing import Any, Generic

from streams.faust_patches.offsets import Partition

_STEP = 4


class OldestFirst(Generic[Partition]):
    """Reads on in whichever partition it has reached the earliest moment."""

    def __init__(self) -> None:
        self._reached: defaultdict[Partition, float] = defaultdict(float)

    async def fetch(
        self,
        take: Callable[[Collection[Partition], float, int], Awaitable[Mapping[Partition, Sequence[Any]]]],
        partitions: Collection[Partition],
        seconds: float,
        most: int,
    ) -> dict[Partition, list[Any]]:
        """`take` gives at most so many records of some partitions, or of any, within so many seconds."""
        fetched: defaultdict[Partition, list[Any]] = defaultdict(list)
        step = await take((), seconds, 1)
        left = set(partitions) if step else set()
        while True:
            for partition, records in step.items():
                fetched[partition] += records
                most -= len(records)
                # A producer whose clock is ahead must not put its partition last for ever.
                self._reached[partition] = min(records[-1].timestamp, time.time() * 1000)
            if not (most and left):
                return fetched
            earliest = min(left, key=self._reached.__getitem__)
            if not (step := await take((earliest,), 0, min(most, _STEP))):
                left.remove(earliest)
