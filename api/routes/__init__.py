"""The REST routes. Each turns a request into one call of a use case."""

from api.routes import documents, entities, events, exports, files, reports, uploads, users

ROUTERS = (
    uploads.router,
    files.router,
    documents.router,
    entities.router,
    users.router,
    reports.router,
    exports.router,
    events.router,
)
