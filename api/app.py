"""The FastAPI application."""

from importlib.metadata import version

from fastapi import Depends, FastAPI
from fastapi.security import HTTPBearer

from api import console, errors
from api.backend import Backend
from api.guard import Guard
from api.health import health_router
from api.routes import documents, entities, events, exports, files, reports, uploads, users

_ROUTERS = (
    uploads.router,
    files.router,
    documents.router,
    entities.router,
    users.router,
    reports.router,
    exports.router,
    events.router,
)


def create_app(backend: Backend) -> FastAPI:
    app = FastAPI(
        title="Oborotka",
        version=version("oborotka"),
        # FastAPI's pages for these load scripts from outside, into the origin that holds the console's token.
        docs_url=None,
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.backend = backend
    app.add_middleware(Guard)
    errors.install(app)
    # The guard checks the token. This only declares the scheme in the OpenAPI document.
    bearer = Depends(HTTPBearer(auto_error=False))
    for router in _ROUTERS:
        app.include_router(router, dependencies=[bearer], responses=errors.DOCUMENTED)
    app.include_router(health_router(backend.probes))
    console.install(app)
    return app
