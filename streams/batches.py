"""Handling the messages that are in work at one moment in one transaction.

Each message still ends by itself: it is settled only after its batch has committed, and if the batch fails, each
is handled alone. So one bad message fails no other.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from contextvars import Context
from typing import Generic

from streams.consume import M
from streams.turns import current_turn

MOST_AT_ONCE = 64
# After a batch of a few, or one that others waited for, more are probably coming.
# On a quiet system, or with a backlog, nothing waits.
GATHERING_SECONDS = 0.25
# Each of those takes a connection, and may wait for a lock.
_ALONE_AT_ONCE = 4
_logger = logging.getLogger(__name__)


class Batches(Generic[M]):
    """`together` answers for each message as `alone` would, or with None if it has left that one out."""

    def __init__(
        self,
        together: Callable[[Sequence[M]], Awaitable[Sequence[bool | None]]],
        alone: Callable[[M], Awaitable[bool]],
        most: int = MOST_AT_ONCE,
        largest: int = MOST_AT_ONCE,
    ) -> None:
        """`most` is how many messages the caller lets in at once, and `largest` how many one batch takes."""
        self._together, self._alone = together, alone
        self._largest, self._enough = largest, min(most, largest) // 2
        self._waiting: list[tuple[M, asyncio.Future[bool | None]]] = []
        self._running: asyncio.Task[None] | None = None
        self._alone_places = asyncio.Semaphore(_ALONE_AT_ONCE)
        self._aside_places = asyncio.Semaphore(most)

    async def handle(self, message: M) -> bool:
        if (stored := await self._answer(message)) is not None:
            return stored
        async with self._alone_places:
            return await self._alone(message)

    async def handle_aside(self, message: M) -> bool:
        """For an agent of few places: a message leaves its own while in a batch, and needs one to go alone."""
        turn = current_turn.get(None)
        async with self._aside_places:
            if turn:
                turn.leave_place()
            stored = await self._answer(message)
        if stored is not None:
            return stored
        if turn:
            await turn.take_place()
        return await self._alone(message)

    async def _answer(self, message: M) -> bool | None:
        answer: asyncio.Future[bool | None] = asyncio.get_running_loop().create_future()
        self._waiting.append((message, answer))
        if self._running is None or self._running.done():
            # A context of its own, or its log lines would name this message's file.
            self._running = asyncio.create_task(self._run(), context=Context())
        return await answer

    async def _run(self) -> None:
        while self._waiting:
            batch, self._waiting = self._waiting[: self._largest], self._waiting[self._largest :]
            answers: Sequence[bool | None] = [None] * len(batch)
            # As a task, so that a cancellation which escapes from a library is an answer like any error.
            (outcome,) = await asyncio.gather(
                self._together([message for message, _ in batch]), return_exceptions=True
            )
            if isinstance(outcome, BaseException):
                _logger.debug("a batch failed, so its messages go one by one: %r", outcome)
            else:
                answers = outcome
            for (_, future), answer in zip(batch, answers, strict=True):
                if not future.done():
                    future.set_result(answer)
            is_busy = len(batch) > 1 or bool(self._waiting)
            if is_busy and any(answers) and len(self._waiting) < self._enough and len(batch) < self._enough:
                await asyncio.sleep(GATHERING_SECONDS)
