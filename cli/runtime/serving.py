"""The long-running processes: checks at the start, and a clean stop on a signal."""

import asyncio
import logging
import os
import signal
import socket
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import partial

import uvicorn
from starlette.applications import Starlette
from starlette.types import ASGIApp

from api.health import health_routes
from api.metrics import RequestMetrics, metrics_route
from cli.maintenance.status import status_of
from cli.runtime.collector import spare_the_collector
from cli.runtime.startup import check_api, check_worker
from cli.runtime.wiring import Wiring
from domain.kernel.errors import Outage
from infra.settings import BadSetting

_logger = logging.getLogger(__name__)


class _Server(uvicorn.Server):
    def __init__(self, app: ASGIApp, host: str, port: int) -> None:
        super().__init__(
            uvicorn.Config(
                app,
                host,
                port,
                log_config=None,
                access_log=False,
                lifespan="off",
                timeout_graceful_shutdown=5,
            )
        )

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """uvicorn would raise the signal again after stopping, before our own clean-up."""
        yield

    async def serve_until(self, stop: asyncio.Event, listener: socket.socket | None = None) -> None:
        watching = asyncio.create_task(stop.wait())
        watching.add_done_callback(lambda _: setattr(self, "should_exit", True))
        await self.serve([listener] if listener else None)


def _stop_signal() -> asyncio.Event:
    stop = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    return stop


async def serve_api(wiring: Wiring, host: str, port: int) -> None:
    # Here, and the agents in `serve_worker`, so that neither process holds the other's code.
    from api.app import create_app
    from api.cors import allowing_origins
    from api.heavy import HeavyLimits

    await check_api(wiring)
    settings, backend = wiring.settings, await wiring.backend()
    heavy = HeavyLimits(settings.heavy_concurrency, settings.heavy_wait_seconds)
    app = create_app(backend, heavy, settings.reserve_file)
    app.router.routes.append(metrics_route(partial(status_of, wiring)))
    app.add_middleware(RequestMetrics)
    stop = _stop_signal()
    # The server waits for its open responses, and an event stream never ends by itself.
    stopping = asyncio.create_task(stop.wait())
    stopping.add_done_callback(lambda _: backend.live.close())
    spare_the_collector()
    await _Server(allowing_origins(app, settings.allowed_origins), host, port).serve_until(stop)


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise BadSetting("worker_port", f"cannot listen there on OBOROTKA_WORKER_HOST: {error}") from None


async def serve_worker(wiring: Wiring, parts: Collection[str]) -> None:
    """Ends the process: with 0 after a signal, with 1 if an agent died."""
    from cli.runtime.worker import build_worker

    await check_worker(wiring, parts)
    host, port = wiring.settings.worker_host, wiring.settings.worker_port
    listener = _listen(host, port) if port else None
    stop = _stop_signal()
    worker = await build_worker(wiring, parts)
    spare_the_collector()

    async def agents_joined() -> None:
        if not worker.is_ready:
            raise Outage("an agent has not joined its group")

    async with asyncio.TaskGroup() as tasks:
        if port:
            probes = {"agents": agents_joined, "postgres": wiring.database.ping, "kafka": wiring.log.ping}
            app = Starlette(routes=[*health_routes(probes), metrics_route(partial(status_of, wiring))])
            tasks.create_task(_Server(app, host, port).serve_until(stop, listener))
        _logger.info("worker started: %s", ", ".join(parts))
        asked_to_stop = await worker.run(stop)
        stop.set()
    await wiring.resources.aclose()
    # Faust's consumer threads and a long mapping's thread can outlive the loop, and would hold up a normal exit.
    logging.shutdown()
    os._exit(0 if asked_to_stop else 1)
