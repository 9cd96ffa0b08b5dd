"""The REST routes. Each turns a request into one call of a use case."""

from api.routes import (
    account_cards,
    books,
    changes,
    closes,
    consolidation,
    documents,
    drops,
    entities,
    events,
    exports,
    files,
    originals,
    reconciliation,
    reports,
    uploads,
    users,
)

ROUTERS = (
    uploads.router,
    drops.router,
    files.router,
    documents.router,
    entities.router,
    users.router,
    reports.router,
    books.router,
    closes.router,
    reconciliation.router,
    consolidation.router,
    changes.router,
    exports.router,
    originals.router,
    account_cards.router,
    events.router,
)
