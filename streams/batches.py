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

MOST_AT_ONCE = 64
# After a batch of a few, more are probably coming. On a quiet system, or with a backlog, nothing waits.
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
    ) -> None:
        self._together, self._alone = together, alone
        self._waiting: list[tuple[M, asyncio.Future[bool | None]]] = []
        self._running: asyncio.Task[None] | None = None
        self._alone_places = asyncio.Semaphore(_ALONE_AT_ONCE)

    async def handle(self, message: M) -> bool:
        answer: asyncio.Future[bool | None] = asyncio.get_running_loop().create_future()
        self._waiting.append((message, answer))
        if self._running is None or self._running.done():
            # A context of its own, or its log lines would name this message's file.
            self._running = asyncio.create_task(self._run(), context=Context())
        if (stored := await answer) is not None:
            return stored
        async with self._alone_places:
            return await self._alone(message)

    async def _run(self) -> None:
        while self._waiting:
            batch, self._waiting = self._waiting, []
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
            if 1 < len(batch) < MOST_AT_ONCE // 2:
                await asyncio.sleep(GATHERING_SECONDS)
