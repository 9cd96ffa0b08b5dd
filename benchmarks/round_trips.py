"""How often the API and the worker wait for Postgres in a close, counted by a relay in front of it."""

import asyncio
from contextlib import suppress

from benchmarks.checks import require_booked, require_stored
from benchmarks.deployment import deployed
from benchmarks.figures import heading, show
from benchmarks.workload import some_quarter_files

_ALLOWED = 15


class _Relay:
    """A round trip is a client speaking again after Postgres has."""

    def __init__(self, port):
        self._port, self.round_trips = port, 0

    async def serve(self, from_client, to_client):
        from_server, to_server = await asyncio.open_connection("127.0.0.1", self._port)
        clients_turn = True

        def asked():
            nonlocal clients_turn
            self.round_trips += clients_turn
            clients_turn = False

        def answered():
            nonlocal clients_turn
            clients_turn = True

        await asyncio.gather(
            _pass_on(from_client, to_server, asked), _pass_on(from_server, to_client, answered)
        )


async def _pass_on(reader, writer, note):
    with suppress(ConnectionError):
        while data := await reader.read(1 << 20):
            note()
            writer.write(data)
            await writer.drain()
    writer.close()


async def run(bench):
    relay = _Relay(bench.services.postgres.port)
    warming, *requests = some_quarter_files(bench.size)
    server = await asyncio.start_server(relay.serve, "127.0.0.1")
    async with (
        server,
        deployed(bench.services, database_port=server.sockets[0].getsockname()[1]) as deployment,
    ):

        async def load(requests):
            uploaded = await deployment.upload_all(requests)
            await deployment.all_finished()
            await deployment.books_ready()
            return uploaded

        await deployment.add_entities(files[0].owner for files in (warming, *requests))
        first = await load([warming])
        before = relay.round_trips
        counted = await load(requests)
        for_a_file = (relay.round_trips - before) / len(counted)
        await require_stored(deployment.sql, counted)
        await require_booked(deployment.sql, first | counted)
    heading(f"{len(counted)} files, from the upload until the books are ready")
    show(
        "round trips for a file, BEGIN and COMMIT included",
        f"{for_a_file:.1f}",
        f"at most {_ALLOWED}",
        for_a_file <= _ALLOWED,
    )
