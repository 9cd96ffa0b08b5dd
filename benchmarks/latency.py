"""One small file on an idle system, from the upload to PROCESSED, beside its stages called directly."""

import asyncio
from random import Random

from benchmarks.checks import require_stored
from benchmarks.deployment import deployed
from benchmarks.figures import Series, heading, show, show_time
from benchmarks.stages import open_stages
from benchmarks.workload import company, sample

_WARMING = 3
# Long enough for the last file's outcome to pass, and uneven, so that a polling interval would show.
_PAUSE_SECONDS = (0.03, 0.1)


async def run(bench):
    size, random = bench.size, Random(0)
    ours, direct = Series(), Series()
    async with deployed(bench.services) as deployment, open_stages(bench.services) as stages:
        await deployment.add_entities([company(0)])
        (entity,) = await stages.add_entities(company(0))
        for ordinal in range(_WARMING + size.uploads):
            given = sample(size.small_rows, 0, ordinal)
            with direct.timing(collect=False):
                file_id = await stages.process(entity, given)
            await require_stored(stages.sql, {file_id: given})
            await asyncio.sleep(random.uniform(*_PAUSE_SECONDS))
            with ours.timing(collect=False):
                file_id = await deployment.process(given)
            await require_stored(deployment.sql, {file_id: given})
            await asyncio.sleep(_PAUSE_SECONDS[0])
        unpaused = await _one_after_another(deployment, size)
    ours, direct = Series(ours[_WARMING:]), Series(direct[_WARMING:])
    heading(f"A file of {size.small_rows} rows")
    show_time("over HTTP and Kafka", ours)
    show_time("its stages called directly", direct)
    added, slow = ours - direct, ours.percentile(99)
    show("the difference", added.spread(" ms", 1000), "at most 150 ms", added.median <= 0.15)
    show("the 99th percentile", f"{slow * 1000:,.0f} ms", "under 1 s", slow < 1)
    show_time("each sent the moment the last is PROCESSED", unpaused)
    show("their 99th percentile", f"{unpaused.percentile(99) * 1000:,.0f} ms")


async def _one_after_another(deployment, size):
    """As a script sends them. Quick as they come, none should wait for a batch."""
    await deployment.add_entities([company(1)])
    times, uploaded = Series(), {}
    for given in [sample(size.small_rows, 1, ordinal) for ordinal in range(size.uploads)]:
        with times.timing(collect=False):
            uploaded[await deployment.process(given)] = given
    await require_stored(deployment.sql, uploaded)
    return times
