"""Which routes take turns, read from the routers."""

from api.heavy import HEAVY
from api.routes import ROUTERS

HEAVY_PATHS = {
    route.path
    for router in ROUTERS
    for route in router.routes
    if "GET" in route.methods and HEAVY in route.dependencies
}
PATHS = {route.path for router in ROUTERS for route in router.routes}


def test_reports_and_every_export_take_turns():
    reports = {"/completeness", "/continuity", "/documents/{id}/changes"}
    assert reports | {path for path in PATHS if path.endswith(("/export", "/pack"))} <= HEAVY_PATHS


def test_cards_and_events_never_wait():
    prompt = {"/me", "/periods", "/files/{id}", "/documents/{id}", "/files/{id}/original", "/events"}
    assert prompt <= PATHS - HEAVY_PATHS
