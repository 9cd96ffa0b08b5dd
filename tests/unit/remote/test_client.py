from io import BytesIO

import httpx
import pytest

from cli.remote.client import Client
from domain.kernel.errors import Outage, Refused


def unavailable(code, seconds, status=503):
    return httpx.Response(
        status, json={"detail": {"code": code, "message": code}}, headers={"Retry-After": seconds}
    )


def client_of(*responses, requests=None):
    """The last response is repeated."""
    requests = [] if requests is None else requests

    def answer(request):
        requests.append(request)
        return responses[min(len(requests), len(responses)) - 1]

    return Client(httpx.Client(base_url="http://127.0.0.1", transport=httpx.MockTransport(answer)))


def test_a_busy_api_is_asked_again_when_it_says(pauses):
    client = client_of(
        unavailable("SERVER_BUSY", "40"),
        httpx.Response(429, headers={"Retry-After": "7"}),
        httpx.Response(201, json=1),
    )

    assert client.post("/closes") == 1
    assert pauses == [40, 7]


def test_an_api_that_stays_busy_is_given_up_after_five_minutes(pauses):
    with pytest.raises(Outage, match="SERVER_BUSY"):
        client_of(unavailable("SERVER_BUSY", "100")).get("/consolidation")

    assert pauses == [100, 100, 100]


def test_a_change_that_may_have_happened_is_repeated_under_its_own_key(pauses):
    requests = []
    client = client_of(
        unavailable("SERVICE_UNAVAILABLE", "5"), httpx.Response(201, json=1), requests=requests
    )

    assert [client.post("/users"), client.post("/users")] == [1, 1]

    first, repeat, other = (request.headers["Idempotency-Key"] for request in requests)
    assert first == repeat != other


def test_a_repeated_upload_sends_the_whole_file_again(pauses):
    requests, receipt = [], httpx.Response(200, json={"items": [{"name": "a.csv"}]})
    client = client_of(unavailable("SERVICE_UNAVAILABLE", "5"), receipt, requests=requests)

    client.drop("a.csv", BytesIO(b"the bytes"))

    assert (pauses, [b"\r\n\r\nthe bytes\r\n" in each.content for each in requests]) == ([5], [True, True])


def test_a_long_outage_is_waited_for_once_not_at_every_call(pauses):
    client = client_of(unavailable("SERVICE_UNAVAILABLE", "5"))

    for _ in range(3):
        with pytest.raises(Outage):
            client.get("/periods")

    assert pauses == [5, 5]


def test_a_proxys_page_is_never_taken_for_an_answer_or_a_file():
    with pytest.raises(Outage, match="not as Oborotka does"):
        client_of(httpx.Response(200, html="Sign in")).download("/export", BytesIO())
    with pytest.raises(Outage, match="not as Oborotka does"):
        client_of(httpx.Response(404, json={"error": "no route"})).get("/periods")
    with pytest.raises(Refused, match="proxy"):
        client_of(httpx.Response(413, html="Too large")).drop("a.csv", BytesIO())


def test_every_page_is_read():
    pages = [httpx.Response(200, json={"items": items, "total": 3}) for items in ([1, 2], [3])]

    assert client_of(*pages).whole("/reconciliation") == {"items": [1, 2, 3], "total": 3}
