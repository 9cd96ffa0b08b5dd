"""Pages of the allowed origins can call the API and read its errors; others cannot."""

from types import SimpleNamespace

import httpx
import pytest
from pydantic import ValidationError

from api.app import create_app
from api.cors import allowing_origins
from infra.settings import Settings

OURS = "https://close.example.com"
ASKING = {"Access-Control-Request-Method": "PATCH", "Access-Control-Request-Headers": "authorization"}


@pytest.fixture(scope="module")
def app():
    # With no database behind it, a request that has a token ends in a 500.
    return create_app(SimpleNamespace(probes={}, uow=object))


async def call(app, setting, method, origin, **headers):
    wrapped = allowing_origins(app, Settings(cors_origins=setting).allowed_origins)
    transport = httpx.ASGITransport(wrapped, raise_app_exceptions=False)
    async with httpx.AsyncClient(transport=transport, base_url="http://127.0.0.1") as client:
        return await client.request(method, "/me", headers={"Origin": origin, **headers})


@pytest.mark.parametrize("setting", [OURS, "http://localhost:5173, HTTPS://Close.Example.com:443/"])
async def test_a_preflight_needs_no_token(app, setting):
    response = await call(app, setting, "OPTIONS", OURS, **ASKING)
    assert (response.status_code, response.headers["access-control-allow-origin"]) == (200, OURS)
    assert response.headers["access-control-allow-headers"] == "authorization"


@pytest.mark.parametrize(("token", "status"), [({}, 401), ({"Authorization": "Bearer x"}, 500)])
async def test_an_allowed_page_still_needs_a_token_and_can_read_any_error(app, token, status):
    response = await call(app, OURS, "GET", OURS, **token)
    assert (response.status_code, response.headers["access-control-allow-origin"]) == (status, OURS)
    assert "Retry-After" in response.headers["access-control-expose-headers"]


@pytest.mark.parametrize("setting", [None, "https://other.example.com"])
async def test_another_origin_is_not_let_in(app, setting):
    for response in (
        await call(app, setting, "OPTIONS", OURS, **ASKING),
        await call(app, setting, "GET", OURS),
    ):
        assert response.is_client_error and "access-control-allow-origin" not in response.headers


@pytest.mark.parametrize("setting", ["close.example.com", f"{OURS}/console", "https://*.example.com"])
def test_an_entry_that_no_browser_would_ever_send_is_refused(setting):
    with pytest.raises(ValidationError, match="https://HOST"):
        Settings(cors_origins=setting)
