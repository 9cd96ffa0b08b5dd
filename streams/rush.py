"""In a rush of files, the parser's reports leave in bunches, and it reads no faster than its worker maps.

A bunch is one request to Kafka, one fetch by each agent and one transaction. A result that waits long for
the mapper falls out of the worker's memory, and has to be fetched from S3.
"""

import asyncio
import time
from collections import deque
from contextlib import suppress
from dataclasses import replace
from math import inf

from streams.consume import M, Route
from streams.turns import current_turn

# So many reports within so long are a rush.
RUSH_REPORTS, RUSH_SECONDS = 4, 0.3
BUNCH_REPORTS, LONGEST_GATHERING_SECONDS = 8, 0.5
# The mapper may be busy with large files, which a small one would overtake.
LONGEST_PAUSE_SECONDS = 0.5


class Bunches:
    def __init__(self) -> None:
        self._arrivals = deque([-inf] * RUSH_REPORTS, RUSH_REPORTS)
        self._leaving, self._waiting = asyncio.Event(), 0

    async def gather(self) -> None:
        """Returns when the caller's report is to be published. It waits only for files that are in work."""
        self._arrivals.append(now := time.monotonic())
        (turn := current_turn.get()).leave_place()
        if not turn.places.wanted:
            self._release(self._leaving)
            return
        if not self._waiting:
            if now - self._arrivals[0] >= RUSH_SECONDS:
                return
            asyncio.get_running_loop().call_later(LONGEST_GATHERING_SECONDS, self._release, self._leaving)
        leaving, self._waiting = self._leaving, self._waiting + 1
        if self._waiting == BUNCH_REPORTS:
            asyncio.get_running_loop().call_soon(self._release, leaving)
        await leaving.wait()

    def _release(self, leaving: asyncio.Event) -> None:
        if not leaving.is_set():
            leaving.set()
            self._leaving, self._waiting = asyncio.Event(), 0


class Backlog:
    """The messages that one agent has in work, which hold back another once there are `most`."""

    def __init__(self, most: int) -> None:
        self._most, self._in_work = most, 0
        self._has_room = asyncio.Event()
        self._has_room.set()

    def of(self, route: Route[M]) -> Route[M]:
        async def handle(message: M) -> object:
            self._count(1)
            try:
                return await route.handle(message)
            finally:
                self._count(-1)

        return replace(route, handle=handle)

    def minded_by(self, route: Route[M]) -> Route[M]:
        async def handle(message: M) -> object:
            if not self._has_room.is_set():
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._has_room.wait(), LONGEST_PAUSE_SECONDS)
            return await route.handle(message)

        return replace(route, handle=handle)

    def _count(self, change: int) -> None:
        self._in_work += change
        (self._has_room.set if self._in_work < self._most else self._has_room.clear)()
