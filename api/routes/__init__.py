"""The REST routes. Each turns a request into one call of a use case."""

from importlib import import_module

from api.routes.router import Router

# In the order of the OpenAPI document.
_MODULES = (
    "uploads",
    "drops",
    "files",
    "documents",
    "entities",
    "charts",
    "rates",
    "users",
    "audit",
    "reports",
    "books",
    "chasing",
    "statements",
    "checklist",
    "closes",
    "reconciliation",
    "consolidation",
    "adjustments",
    "group_statements",
    "holdings",
    "pair_figures",
    "changes",
    "exports",
    "originals",
    "account_cards",
    "events",
)
ROUTERS: list[Router] = [import_module(f"{__name__}.{name}").router for name in _MODULES]
