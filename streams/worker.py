"""A worker: some agents and chores in one event loop, until it is told to stop or one of them dies."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence

from streams.app import AgentApp

_STOP_SECONDS = 8
_logger = logging.getLogger(__name__)


class Worker:
    def __init__(self, apps: Sequence[AgentApp], chores: Sequence[Callable[[], Awaitable[None]]]) -> None:
        self._apps = apps
        self._chores = chores

    @property
    def is_ready(self) -> bool:
        """Whether every agent has joined its group."""
        return all(app.is_consuming for app in self._apps)

    async def run(self, stop: asyncio.Event) -> bool:
        """Returns True if it was told to stop, False if a part died. Work in hand is left for redelivery."""
        parts = [
            asyncio.ensure_future(part) for part in (*map(_run_app, self._apps), *(c() for c in self._chores))
        ]
        stopping = asyncio.create_task(stop.wait())
        ended, _ = await asyncio.wait([stopping, *parts], return_when=asyncio.FIRST_COMPLETED)
        for part in ended - {stopping}:
            _logger.error(
                "a part of the worker died", exc_info=None if part.cancelled() else part.exception()
            )
        for part in (stopping, *parts):
            part.cancel()
        # Leaving the group hands the partitions over at once; with Kafka down it cannot, and need not.
        await asyncio.wait(
            [stopping, *parts, *(asyncio.create_task(app.stop()) for app in self._apps)],
            timeout=_STOP_SECONDS,
        )
        return stop.is_set()


async def _run_app(app: AgentApp) -> None:
    """Ends only if the app crashes: Faust itself would leave the process idling."""
    starting = asyncio.create_task(app.start())
    try:
        while not app.crashed and not app.should_stop:
            await asyncio.sleep(0.5)
            if starting.done():
                starting.result()
    finally:
        starting.cancel()
    raise RuntimeError(f"the Faust app {app.conf.id} has crashed") from app.crash_reason
