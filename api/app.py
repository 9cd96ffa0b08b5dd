"""The FastAPI application."""

from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI

from api import console, errors
from api.backend import Backend
from api.guard import Guard
from api.health import health_routes
from api.heavy import HeavyLimits, HeavyWork
from api.idempotency import Idempotency
from api.openapi import DescribedApp
from api.request_ids import RequestIds
from api.routes import ROUTERS


def create_app(
    backend: Backend, heavy: HeavyLimits | None = None, reserve_file: Path | None = None
) -> FastAPI:
    app = DescribedApp(
        title="Oborotka",
        version=version("oborotka"),
        # FastAPI's pages for these load scripts from outside, into the origin that holds the console's token.
        docs_url=None,
        redoc_url=None,
    )
    app.state.backend = backend
    app.add_middleware(HeavyWork, limits=heavy or HeavyLimits())
    app.add_middleware(Idempotency)
    app.add_middleware(Guard, reserve_file=reserve_file)
    app.add_middleware(RequestIds)
    errors.install(app)
    # `include_router` would build each route a second time, in the first request.
    app.router.routes += [route for router in ROUTERS for route in router.routes]
    app.router.routes += health_routes(backend.probes)
    console.install(app)
    return app
