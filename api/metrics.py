"""Prometheus metrics, for the API and the workers alike. They hold counts, and nobody's data."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime

from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, REGISTRY, Counter, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from domain.operations.status import Status

# Well inside Prometheus's default timeout of 10 s, so that an outage shows as data and not as a failed scrape.
PATIENCE_SECONDS = 5
# The route needs no token, so however often it is asked, the services are asked this often at most.
FRESH_SECONDS = 2

STAGE_SECONDS = Histogram(
    "oborotka_stage_seconds",
    "An agent's work on one file, without the wait in its queue.",
    ["stage"],
    buckets=(0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120, 300, 900, 3600),
)
STAGE_FAILURES = Counter(
    "oborotka_stage_failures", "Attempts that failed, by an outage or by an error.", ["stage", "kind"]
)
REQUEST_SECONDS = Histogram(
    "oborotka_http_request_seconds", "From a request to the start of its answer.", ["operation", "status"]
)


@dataclass(frozen=True)
class _Installation(Collector):
    """What a service could not tell is left out: a zero would read as good news."""

    status: Status

    def collect(self) -> Iterator[Metric]:
        services, census, agents = self.status.services, self.status.census, self.status.agents
        up = {name: int(problem is None) for name, problem in services.items()}
        yield _by("service", "oborotka_service_up", "Whether it answered this process.", up)
        lag = {agent.value: progress.lag for agent, progress in agents.items()}
        yield _by("agent", "oborotka_consumer_lag", "Messages that the agent's group has not finished.", lag)
        members = {agent.value: progress.members for agent, progress in agents.items()}
        yield _by("agent", "oborotka_consumer_members", "Running copies of the agent.", members)
        now = datetime.now(UTC)
        stalled = {
            agent.value: max(1, (now - progress.stall.since).total_seconds()) if progress.stall else 0
            for agent, progress in agents.items()
        }
        meaning = "How long a message of the agent has kept failing; 0 if none does."
        yield _by("agent", "oborotka_agent_stalled_seconds", meaning, stalled)
        if census is None:
            return
        files = {status.value: count for status, count in census.files.items()}
        yield _by("status", "oborotka_files", "Stored files.", files)
        yield GaugeMetricFamily(
            "oborotka_oldest_unfinished_file_seconds",
            "Since it was accepted or last retried; 0 without one.",
            census.oldest_unfinished_seconds,
        )
        yield GaugeMetricFamily(
            "oborotka_outbox_messages", "Messages waiting to leave for Kafka.", census.outbox_messages
        )
        yield GaugeMetricFamily(
            "oborotka_outbox_oldest_seconds", "How long the oldest has waited.", census.outbox_oldest_seconds
        )
        yield GaugeMetricFamily("oborotka_dead_letters", "Unresolved dead letters.", census.dead_letters)


def _by(label: str, name: str, meaning: str, values: Mapping[str, float]) -> Metric:
    family = GaugeMetricFamily(name, meaning, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family


def metrics_route(take_status: Callable[[float], Awaitable[Status]]) -> Route:
    """`take_status` returns within the seconds that it is given."""
    asking = asyncio.Lock()
    gauges, stale_at = b"", 0.0

    async def metrics(_request: Request) -> Response:
        nonlocal gauges, stale_at
        async with asking:
            if time.monotonic() >= stale_at:
                gauges = generate_latest(_Installation(await take_status(PATIENCE_SECONDS)))
                stale_at = time.monotonic() + FRESH_SECONDS
        return Response(gauges + generate_latest(REGISTRY), media_type=CONTENT_TYPE_PLAIN_0_0_4)

    return Route("/metrics", metrics)


class RequestMetrics:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started, answered = time.monotonic(), False

        def observe(status: int) -> None:
            # The route's name and never the path, of which there is no end.
            operation = getattr(scope.get("route"), "name", "none")
            REQUEST_SECONDS.labels(operation, status).observe(time.monotonic() - started)

        async def send_observed(message: Message) -> None:
            nonlocal answered
            if message["type"] == "http.response.start":
                answered = True
                observe(message["status"])
            await send(message)

        try:
            await self._app(scope, receive, send_observed)
        except Exception:
            # Starlette answers these outside every middleware.
            if not answered:
                observe(500)
            raise
