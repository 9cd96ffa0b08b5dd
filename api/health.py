"""Liveness and readiness, for the API and the workers alike. A worker loads no FastAPI."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping

from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route

from domain.kernel.errors import Outage

Probes = Mapping[str, Callable[[], Awaitable[object]]]

_PROBE_SECONDS = 5


def health_routes(probes: Probes) -> list[Route]:
    """Ready while every probe returns."""

    async def healthz(_request: Request) -> JSONResponse:
        return JSONResponse({"status": "ok"})

    async def readyz(_request: Request) -> JSONResponse:
        states = dict(zip(probes, await asyncio.gather(*map(_state, probes.values())), strict=True))
        ready = all(state == "ok" for state in states.values())
        return JSONResponse(
            {"status": "ok" if ready else "unavailable", "checks": states}, 200 if ready else 503
        )

    return [Route("/healthz", healthz), Route("/readyz", readyz)]


async def _state(probe: Callable[[], Awaitable[object]]) -> str:
    try:
        await asyncio.wait_for(probe(), _PROBE_SECONDS)
    except (Outage, TimeoutError):
        return "unavailable"
    return "ok"
