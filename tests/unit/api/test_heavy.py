"""Heavy requests take turns, and nobody can hold them all."""

import asyncio
from types import SimpleNamespace

import pytest
from fastapi import FastAPI
from fastapi.responses import StreamingResponse

from api import errors
from api.heavy import HEAVY, HeavyLimits, HeavyWork


class Server:
    """A report works until the test finishes it. Requests go in as ASGI, so that a client can stall or leave."""

    def __init__(self, **limits):
        self.working, self.started, self.requests = {}, [], []
        self.app = app = FastAPI()
        app.add_middleware(HeavyWork, limits=HeavyLimits(**limits))
        errors.install(app)

        @app.get("/report/{name}", dependencies=[HEAVY])
        async def report(name: str):
            await self.work(name)

        @app.get("/export/{name}", dependencies=[HEAVY])
        async def export(name: str):
            async def chunks():
                for number in (1, 2):
                    await self.work(f"{name}{number}")
                    yield b"rows"

            return StreamingResponse(chunks())

        @app.get("/card")
        async def card():
            return {}

    async def work(self, name):
        self.started.append(name)
        self.working[name] = asyncio.get_running_loop().create_future()
        try:
            await self.working[name]
        finally:
            del self.working[name]

    async def ask(self, user, path, *, reads=True):
        client = SimpleNamespace(status=None, headers={}, reading=asyncio.Event(), gone=asyncio.Event())
        if reads:
            client.reading.set()

        async def receive():
            await client.gone.wait()
            return {"type": "http.disconnect"}

        async def send(message):
            if message["type"] == "http.response.start":
                client.status, client.headers = message["status"], dict(message["headers"])
            else:
                await client.reading.wait()

        scope = {"type": "http", "method": "GET", "path": path, "query_string": b"", "headers": []}
        scope["state"] = {"user": SimpleNamespace(id=user)}
        client.task = asyncio.create_task(self.app(scope, receive, send))
        self.requests.append(client.task)
        await settle()
        return client

    async def finish(self, name):
        self.working[name].set_result(None)
        await settle()


async def settle():
    for _ in range(50):
        await asyncio.sleep(0)


@pytest.fixture
async def server():
    servers = []
    yield lambda **limits: servers.append(Server(**limits)) or servers[-1]
    requests = [request for each in servers for request in each.requests]
    for request in requests:
        request.cancel()
    await asyncio.gather(*requests, return_exceptions=True)


async def test_only_so_many_work_at_once_and_cards_do_not_wait(server):
    api = server(concurrency=2)
    for name in "abcd":
        await api.ask(name, f"/report/{name}")

    assert list(api.working) == ["a", "b"]
    assert (await api.ask("a", "/card")).status == 200
    await api.finish("b")
    assert list(api.working) == ["a", "c"]


async def test_a_greedy_user_leaves_a_turn_for_others_and_does_not_fill_the_queue(server):
    api = server(concurrency=2)
    for number in range(20):
        await api.ask("greedy", f"/report/g{number}")
    await api.ask("anna", "/report/anna")
    await api.ask("boris", "/report/boris")
    assert list(api.working) == ["g0", "anna"]

    await api.finish("g0")

    assert list(api.working) == ["anna", "boris"]


async def test_a_request_that_waited_too_long_is_told_when_to_come_back(server):
    api = server(concurrency=1, wait_seconds=0)
    await api.ask("anna", "/report/first")
    late = await api.ask("boris", "/report/late")
    await late.task

    assert (late.status, late.headers[b"retry-after"]) == (503, b"5")
    await api.finish("first")
    await api.ask("boris", "/report/again")
    assert api.started == ["first", "again"]


async def test_a_stalled_download_holds_no_turn_but_counts_against_its_user(server):
    api = server(concurrency=1, open_per_user=1)
    stalled = await api.ask("anna", "/export/x", reads=False)
    await api.finish("x1")

    assert (await api.ask("anna", "/report/more")).status == 503
    await api.ask("boris", "/report/other")
    stalled.reading.set()
    await settle()
    assert list(api.working) == ["other"]
    await api.finish("other")
    assert list(api.working) == ["x2"]


async def test_no_turn_is_lost_to_a_failure_or_to_a_client_that_left(server):
    api = server(concurrency=1, open_per_user=4)
    await api.ask("anna", "/report/fails")
    left_waiting = await api.ask("anna", "/report/unwanted")
    left_downloading = await api.ask("anna", "/export/x")
    await api.ask("anna", "/report/last")
    left_waiting.gone.set()

    api.working["fails"].set_exception(ZeroDivisionError())
    await settle()
    left_downloading.gone.set()
    await settle()

    assert (api.started, list(api.working)) == (["fails", "x1", "last"], ["last"])
