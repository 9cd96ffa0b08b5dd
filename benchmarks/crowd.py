"""What many or greedy clients cost the API, each beside the same work without them."""

import asyncio
import io
import os
from contextlib import AsyncExitStack
from zipfile import ZipFile

import httpx

from benchmarks.deployment import deployed
from benchmarks.figures import Series, heading, require_equal, show, show_ratio, show_time
from benchmarks.usage import MB, cpu_seconds, resident_mb
from benchmarks.workload import company, sample
from domain.books.sources import StoredRow
from tests.support.rest import eventually

_UPLOADS = 5
_AT_ONCE = 20
_ROWS = f"SELECT {', '.join(StoredRow.__struct_fields__)} FROM osv_entry WHERE document_id = $1 ORDER BY row_number"


async def run(bench):
    size = bench.size
    async with deployed(bench.services) as deployment:
        await deployment.add_entities(map(company, range(size.entities)))
        rest, limits = deployment.rest, httpx.Limits(max_connections=None)
        options = {"base_url": rest.base_url, "headers": rest.headers, "timeout": 600, "trust_env": False}
        async with httpx.AsyncClient(limits=limits, **options) as crowd:
            await _listeners(deployment, crowd, size)
            await _stalled_downloads(deployment, crowd, size)
            files = [await deployment.process(sample(size.large_rows, 2, number)) for number in (0, 5)]
            documents = [await rest.document(file_id) for file_id in files]
            await _changes(deployment, *documents)
            await _exports(deployment, crowd, documents[0])


async def _listeners(deployment, crowd, size):
    async def cpu_of_uploads(first, streams):
        before = cpu_seconds(deployment.system.api.pid)
        for number in range(first, first + _UPLOADS):
            file_id = await deployment.process(sample(size.small_rows, 0, number), pause=0.05)
            for lines in streams:
                while file_id not in await anext(lines):
                    pass
        return Series([max(cpu_seconds(deployment.system.api.pid) - before, 0.01)])

    await cpu_of_uploads(0, [])
    alone = await cpu_of_uploads(_UPLOADS, [])
    async with AsyncExitStack() as listening:
        streams = []
        for _ in range(size.uploads):
            streams.append(
                (await listening.enter_async_context(crowd.stream("GET", "/events"))).aiter_lines()
            )
            require_equal("the first event", await anext(streams[-1]), "event: resync")
        watched = await cpu_of_uploads(2 * _UPLOADS, streams)
    heading(f"The API's processor time for {_UPLOADS} uploads, with {size.entities} companies")
    show_time("with no listener", alone)
    show_ratio(f"with {size.uploads} listeners against none", watched / alone)


async def _stalled_downloads(deployment, crowd, size):
    given = sample(size.small_rows, 1)
    padded = io.BytesIO(given.content)
    with ZipFile(padded, "a") as archive:
        archive.writestr("padding.bin", os.urandom(400 * size.large_rows))
    content, pids = padded.getvalue(), [deployment.system.api.pid]
    path = f"/files/{await deployment.process(given._replace(content=content))}/original"
    before = resident_mb(pids)
    async with AsyncExitStack() as stalled:
        downloads = [await stalled.enter_async_context(crowd.stream("GET", path)) for _ in range(_AT_ONCE)]
        await asyncio.sleep(1)
        grown = resident_mb(pids) - before
        require_equal("a resumed download", await downloads[0].aread() == content, True)
    heading(f"{_AT_ONCE} stalled downloads of {len(content) / MB:.0f} MB")
    show("the API's memory grew by", f"{grown:.0f} MB")


async def _changes(deployment, before, after):
    path, first, later = f"/documents/{after['id']}/changes", Series(), Series()
    with (reading := Series()).timing():
        for document in (before, after):
            rows = await deployment.sql(_ROWS, document["id"])
            require_equal("rows read", len(rows), document["entry_count"])
    with first.timing():
        total = (await deployment.rest.read(path, against=before["id"], limit=1))["total"]
    with later.timing():
        last = await deployment.rest.read(path, against=before["id"], limit=1, offset=total - 1)
    require_equal("the last page", len(last["items"]), 1)
    heading(f"{total:,} changes between two documents of {after['entry_count']:,} rows")
    show_time("the first page", first)
    show_ratio("against reading both versions' rows through asyncpg", first / reading, at_most=3)
    show_ratio("the first page against a later one", first / later)


async def _exports(deployment, crowd, document):
    async def probe(seconds):
        with seconds.timing(collect=False):
            require_equal("/readyz", (await deployment.rest.get("/readyz")).status_code, 200)

    async def probed_to_the_end():
        await probe(busy)
        return exports.done()

    idle, busy = Series(), Series()
    for _ in range(10):
        await probe(idle)
    path = f"/documents/{document['id']}/export"
    exports = asyncio.gather(*(crowd.get(path) for _ in range(_AT_ONCE)))
    await eventually(probed_to_the_end, 900)
    refused = [response for response in await exports if response.status_code != 200]
    require_equal(
        "refusals with no Retry-After", [each for each in refused if "retry-after" not in each.headers], []
    )
    heading(
        f"{_AT_ONCE} exports of {document['entry_count']:,} rows at once; {len(refused)} were told to retry"
    )
    show_time("/readyz when idle", idle)
    show_time("/readyz meanwhile", busy)
    show_time("the slowest of those", Series([max(busy)]))
