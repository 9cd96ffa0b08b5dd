"""A small file, its status and its card beside a large file or a re-map, against the same on an idle system."""

import asyncio
import time
from collections import defaultdict
from itertools import cycle

from benchmarks.checks import require_stored
from benchmarks.deployment import deployed
from benchmarks.figures import Series, heading, show_ratio, show_time
from benchmarks.workload import company, sample

_LEFT_UPLOADED = "SELECT status <> 'UPLOADED' FROM stored_file WHERE id = $1"
_LINKED = """
    SELECT bool_and(EXISTS (SELECT FROM osv_entry WHERE document_id = d.id AND party_id IS NOT NULL))
    FROM document d WHERE stored_file_id = ANY($1::uuid[])
"""
_PAUSE_SECONDS = 0.05
_TARGETS = {"upload to PROCESSED": 5}


async def run(bench):
    size = bench.size
    # Of one company, so that they meet at its lock too.
    large = sample(size.large_rows)
    small = cycle([sample(size.small_rows, 0, ordinal) for ordinal in range(1, size.rounds * 4)])
    idle, busy, remapping = defaultdict(Series), defaultdict(Series), defaultdict(Series)
    async with deployed(bench.services) as deployment:
        await deployment.add_entities([company(0)])
        await _probe(deployment, next(small), defaultdict(Series))
        for _ in range(size.long_rounds):
            for _ in range(size.rounds * 2):
                await _probe(deployment, next(small), idle)
            (large_id,) = uploaded = await deployment.upload(large)
            await _probe(deployment, next(small), busy)
            while not await deployment.is_finished(large_id):
                await _probe(deployment, next(small), busy)
            await require_stored(deployment.sql, uploaded)
            await deployment.rest.json("DELETE", f"/files/{large_id}", 204)
        remapped = await _remap_everything(
            deployment, size, lambda: _probe(deployment, next(small), remapping)
        )
    _compare(f"A file of {size.small_rows} rows beside one of {size.large_rows:,}", idle, busy)
    _compare(f"The same beside a re-map of {remapped} files", idle, remapping)


async def _remap_everything(deployment, size, probe):
    """Every stored file names a company that then joins the directory. Returns how many there are."""
    owner, count = 1, min(size.entities, size.entities_for_workers) * size.files_each // 2
    await deployment.add_entities([company(owner)])
    stored = await deployment.upload_all([sample(size.file_rows, owner, ordinal)] for ordinal in range(count))
    await deployment.all_finished()
    await deployment.books_ready()
    await deployment.add_entities([company(owner + 1)])
    await probe()
    await deployment.until(_LINKED, list(stored), meanwhile=probe)
    await require_stored(deployment.sql, stored)
    return count


def _compare(title, idle, busy):
    heading(title)
    for what in idle:
        show_time(f"{what}: idle", idle[what])
        show_time(f"{what}: meanwhile", busy[what])
        show_ratio(f"{what}: against idle", busy[what] / idle[what].median)
        show_time(f"{what}: at the worst", worst := Series([max(busy[what])]))
        show_ratio(f"{what}: the worst against idle", worst / idle[what].median, at_most=_TARGETS.get(what))


async def _probe(deployment, given, times):
    """The file is deleted afterwards, so that it can be sent again."""
    start = time.perf_counter()
    (file_id,) = uploaded = await deployment.upload(given)
    await deployment.until(_LEFT_UPLOADED, file_id)
    times["upload to PROCESSING"].append(time.perf_counter() - start)
    await deployment.finished(file_id)
    times["upload to PROCESSED"].append(time.perf_counter() - start)
    with times["reading its card"].timing(collect=False):
        await deployment.rest.card(file_id)
    await require_stored(deployment.sql, uploaded)
    await deployment.rest.json("DELETE", f"/files/{file_id}", 204)
    await asyncio.sleep(_PAUSE_SECONDS)
