"""Server-sent events over HTTP, from outcomes that went through Kafka."""

import asyncio
import json
from contextlib import asynccontextmanager

from cli.generator import Line, from_lines
from cli.stack.ports import free_port
from cli.stack.system import ProductProcess


@asynccontextmanager
async def events_of(system, url="", user=None):
    async def events(response):
        async for line in (lines := response.aiter_lines()):
            if line.startswith("event: "):
                yield line.removeprefix("event: "), json.loads((await anext(lines)).removeprefix("data: "))

    async with asyncio.timeout(120), system.rest.stream("GET", f"{url}/events", headers=user) as response:
        assert response.headers["content-type"].startswith("text/event-stream")
        stream = events(response)
        assert await anext(stream) == ("resync", {})
        yield stream


async def test_viewer_watches_an_upload_and_then_an_alias_link_it_through_the_log(system):
    rest = system.rest
    own = await rest.add_entity("Эфир-Север", branch="Эфир")
    other = await rest.add_entity("Эфир-Юг")
    viewer = await rest.add_user("viewer", ["Эфир"])
    report = from_lines([Line("62.01", "ТД Южный эфир", debit=5)], organization=own["name"])

    async with events_of(system, user=viewer) as events:
        await rest.finished(await rest.upload(other, report))
        file_id = await rest.upload(own, report)
        mapped = await anext(events)
        await rest.post(f"/legal-entities/{other['id']}/aliases", json={"alias": "ТД Южный эфир"})
        remapped = await anext(events)

    about = {"file_id": file_id, "legal_entity_id": own["id"], "status": "PROCESSED"}
    for (kind, data), event in ((mapped, "MAPPED"), (remapped, "REMAPPED")):
        assert (kind, data) == ("outcome", {**about, "event": event, "occurred_at": data["occurred_at"]})
    pairs = await rest.json("GET", "/reconciliation?period_end=2026-03-31", headers=viewer)
    assert [(pair["a_balance"], pair["entity_b_id"]) for pair in pairs["items"]] == [("5.00", other["id"])]


async def test_stopping_api_ends_its_streams_instead_of_waiting_for_them(system):
    port, viewer = free_port(), await system.rest.add_user("viewer")
    arguments = ["api", "--port", str(port)]
    api = ProductProcess("watched-api", system.logs, port, arguments, system.installation.process_env())
    try:
        await system.start(api)
        async with events_of(system, api.url, viewer) as events:
            await asyncio.to_thread(api.stop)

            assert [event async for event in events] == []
        assert "graceful shutdown exceeded" not in api.output()
    finally:
        api.kill()
