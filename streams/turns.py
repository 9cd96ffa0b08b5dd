"""An agent works on a few messages at once. A message that is only waiting gives its place to the next."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from domain.documents.agents import Stall
from streams.failures import Attempts, Evidence

# Messages whose pauses run at the same time. It keeps a long outage to a few attempts a second.
_PAUSING_AT_ONCE = 16
_FINISHING_AT_ONCE = 16
_LONGEST_GATHERING_SECONDS = 1.0


class Places:
    """What the messages of one agent share."""

    def __init__(self, concurrency: int) -> None:
        self.working = asyncio.Semaphore(concurrency)
        self.pausing = asyncio.Semaphore(_PAUSING_AT_ONCE)
        self.evidence = Evidence()
        self.finishing: list[asyncio.Event] = []


class MessageTurn:
    """One message's use of the places."""

    def __init__(self, places: Places, report: Callable[[Stall], None]) -> None:
        self.places, self.report = places, report
        self.attempts: Attempts | None = None
        self._has_place = False

    async def take_place(self) -> None:
        if not self._has_place:
            await self.places.working.acquire()
            self._has_place = True

    def leave_place(self) -> None:
        if self._has_place:
            self.places.working.release()
            self._has_place = False

    async def finish_together(self) -> None:
        self.leave_place()
        finishing, go_on = self.places.finishing, asyncio.Event()
        finishing.append(go_on)
        if self.places.working.locked() and len(finishing) < _FINISHING_AT_ONCE:
            with suppress(TimeoutError):
                await asyncio.wait_for(go_on.wait(), _LONGEST_GATHERING_SECONDS)
        if not go_on.is_set():
            for each in finishing:
                each.set()
            finishing.clear()

    def may_blame(self) -> bool:
        return self.attempts is None or self.attempts.may_blame()

    async def pause(self, seconds: float) -> None:
        """Wait before the next attempt, without a place."""
        self.leave_place()
        if self.attempts is None or self.attempts.singled_out:
            await asyncio.sleep(seconds)
        else:
            async with self.places.pausing:
                # Once the trouble is over, those that queued here go on at once.
                await asyncio.sleep(0 if self.attempts.others_went_through else seconds)
        await self.take_place()
