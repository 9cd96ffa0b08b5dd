"""The one consume loop. Every message ends processed, dead-lettered, or unsettled and so delivered again."""

import asyncio
import logging
from collections.abc import AsyncIterable, Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeVar

from structlog.contextvars import bind_contextvars

from domain.model.agents import Agent
from domain.model.errors import Outage
from domain.model.messages import Envelope, FileMessage, Undecodable

M = TypeVar("M", bound=FileMessage)

# Above any count that a handler keeps for itself, so that its own verdict comes first.
ATTEMPTS = 5
MAX_MESSAGE_BYTES = 256 * 1024
FIRST_PAUSE_SECONDS = 0.1
LONGEST_PAUSE_SECONDS = 3.0

Bury = Callable[[Envelope, str, str], Awaitable[None]]
_logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Route(Generic[M]):
    """`handle` may be called again with the same message, at any time, and by two workers at once."""

    agent: Agent
    contract: type[M]
    handle: Callable[[M], Awaitable[object]]
    concurrency: int


@dataclass(frozen=True)
class Delivery:
    envelope: Envelope
    settle: Callable[[], None]


async def consume(deliveries: AsyncIterable[Delivery], route: Route[Any], bury: Bury) -> None:
    """Work on up to `route.concurrency` messages at once; those with one key keep their order."""
    slots = asyncio.Semaphore(route.concurrency)
    latest: dict[bytes | None, asyncio.Task[None]] = {}

    async def work(delivery: Delivery, predecessor: asyncio.Task[None] | None) -> None:
        if predecessor:
            await predecessor
        await _process(delivery.envelope, route, bury)
        delivery.settle()

    def finished(key: bytes | None, task: asyncio.Task[None]) -> None:
        slots.release()
        if latest.get(key) is task:
            del latest[key]

    async with asyncio.TaskGroup() as tasks:
        async for delivery in deliveries:
            await slots.acquire()
            key = delivery.envelope.key
            latest[key] = tasks.create_task(work(delivery, latest.get(key) if key else None))
            latest[key].add_done_callback(partial(finished, key))


async def _process(envelope: Envelope, route: Route[Any], bury: Bury) -> None:
    bind_contextvars(agent=route.agent.value, partition=envelope.partition, offset=envelope.offset)
    try:
        if len(envelope.value or b"") > MAX_MESSAGE_BYTES:
            raise Undecodable(
                f"over {MAX_MESSAGE_BYTES} bytes: a message points to S3 and carries no content"
            )
        message = route.contract.decode(envelope.value)
        bind_contextvars(file_id=str(message.file_id))
        await _persist(partial(route.handle, message), ATTEMPTS)
    except Exception as error:
        reason = str(error) if isinstance(error, Undecodable) else f"{type(error).__name__}: {error}"
        _logger.error("dead letter: %s", reason)
        await _persist(partial(bury, envelope, route.agent, reason), attempts=None)


async def _persist(action: Callable[[], Awaitable[object]], attempts: int | None) -> None:
    """Repeat until it succeeds. An outage spends no attempt; the last attempt's error is raised."""
    pause, failures = FIRST_PAUSE_SECONDS, 0
    while True:
        try:
            await action()
            return
        except Outage as outage:
            _logger.warning("waiting out an outage: %s", outage)
        except Exception:
            failures += 1
            _logger.exception("attempt %d failed", failures)
            if failures == attempts:
                raise
        except asyncio.CancelledError:
            # A library's inner cancellation can escape through it. Only our own ends the work.
            if (task := asyncio.current_task()) and task.cancelling():
                raise
            _logger.warning("a call was cancelled from within, and will be repeated")
        await asyncio.sleep(pause)
        pause = min(2 * pause, LONGEST_PAUSE_SECONDS)
