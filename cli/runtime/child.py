"""A child process with its own Postgres and S3, for work that needs another core or a cap on its memory."""

import asyncio
import logging
import os
import resource
import signal
import threading
from collections.abc import Awaitable, Callable
from contextlib import suppress
from multiprocessing import get_context, parent_process
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, TypeAlias, TypeVar
from uuid import UUID

from structlog.contextvars import bound_contextvars, get_contextvars

from cli.runtime.collector import spare_the_collector
from cli.runtime.stores import Stores
from domain.documents.jobs import crash_loop
from domain.kernel.errors import Outage, Refused
from domain.kernel.findings import Wording
from infra.logs import configure_logging
from infra.settings import Settings

T = TypeVar("T")
Work: TypeAlias = Callable[[Stores], Awaitable[T]]
"""It and its answer must be picklable."""

OUT_OF_MEMORY = Wording(
    "MEMORY_LIMIT",
    "Storing the file needs more than {limit} MB of memory. "
    "Export the report in parts, or raise OBOROTKA_MAPPER_MEMORY_MB and retry it.",
    "Для сохранения файла нужно больше {limit} МБ памяти. "
    "Выгрузите отчёт частями или увеличьте OBOROTKA_MAPPER_MEMORY_MB и повторите обработку.",
)

# Python keeps most of a peak's memory, so the child ends once work has stopped coming.
_IDLE_SECONDS = 30
_logger = logging.getLogger(__name__)


class ChildFailed(Exception):
    """The child died, or met an unexpected error, which it has logged. The work may be sound."""


class Child:
    """Does one piece of work at a time. The process starts when it is first needed."""

    def __init__(self, settings: Settings, memory_mb: int | None) -> None:
        self._settings, self._memory_mb = settings, memory_mb
        self._one_at_a_time = asyncio.Lock()
        self._running: tuple[BaseProcess, Connection] | None = None
        self._retirement: asyncio.TimerHandle | None = None

    async def run(self, work: Work[T]) -> T:
        """Raises Refused, Outage or ChildFailed. Cancelling the call kills the child, and its work rolls back."""
        async with self._one_at_a_time:
            try:
                answer = await self._ask(work)
            except BaseException:
                self.close()
                raise
            if isinstance(answer, MemoryError):
                self.close()
                raise Refused(OUT_OF_MEMORY(limit=self._memory_mb))
            self._retirement = asyncio.get_running_loop().call_later(_IDLE_SECONDS, self.close)
        if isinstance(answer, Exception):
            raise answer
        return answer

    def close(self) -> None:
        """Kill the process, if there is one. The next work starts another."""
        if self._retirement:
            self._retirement.cancel()
        if self._running:
            process, self._running = self._running[0], None
            process.kill()
            # Giving gigabytes back takes a moment.
            threading.Thread(target=process.join, daemon=True).start()

    async def _ask(self, work: Work[T]) -> T | Exception:
        if self._retirement:
            self._retirement.cancel()
        if self._running and not self._running[0].is_alive():
            self.close()
        process, pipe = self._running = self._running or self._spawn()
        try:
            # Sending waits too, if the work is large and the child is still starting.
            await asyncio.to_thread(pipe.send, (work, get_contextvars()))
            answer: T | Exception = await asyncio.to_thread(pipe.recv)
        except (EOFError, OSError):
            await asyncio.to_thread(process.join)
            # Native code that cannot allocate aborts instead of raising.
            if self._memory_mb and process.exitcode == -signal.SIGABRT:
                return MemoryError()
            raise ChildFailed(f"the child process ended with status {process.exitcode}") from None
        return answer

    def _spawn(self) -> tuple[BaseProcess, Connection]:
        context = get_context("spawn")
        ours, theirs = context.Pipe()
        arguments = self._settings, self._memory_mb, crash_loop.THIS_PROCESS, theirs
        process = context.Process(target=_serve, args=arguments, daemon=True)
        with theirs:
            process.start()
        return process, ours


def _serve(settings: Settings, memory_mb: int | None, parent_id: UUID, pipe: Connection) -> None:
    """The child. It ends with its parent, and never by a signal that their whole group was sent."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    configure_logging(settings)
    crash_loop.THIS_PROCESS = parent_id
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if memory_mb:
        with suppress(ValueError):  # The system's own hard limit is lower still.
            resource.setrlimit(resource.RLIMIT_DATA, (memory_mb * 2**20,) * 2)

    async def serve() -> None:
        async with Stores(settings) as stores:
            spare_the_collector()
            while True:
                work, log_context = await asyncio.to_thread(pipe.recv)
                with bound_contextvars(**log_context):
                    pipe.send(await _answer(stores, work))

    with suppress(EOFError, BrokenPipeError):
        asyncio.run(serve())


async def _answer(stores: Stores, work: Work[Any]) -> object:
    """Errors are made anew, because a driver's own may not survive pickling."""
    try:
        return await work(stores)
    except Refused as refusal:
        return Refused(refusal.finding)
    except Outage as outage:
        return Outage(str(outage))
    except MemoryError:
        pass  # Leaving the handler frees what the traceback holds.
    except Exception as error:
        _logger.exception("the child process met an error")
        return ChildFailed(f"{type(error).__name__}: {error}")
    return MemoryError()


def _end_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)
