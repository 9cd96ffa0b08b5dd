"""Resident memory above idle while one large file goes from the upload into the books.

A result over 4 MiB is mapped, and its books are composed, in a child that the worker starts for that.
"""

from collections import defaultdict
from functools import partial

from benchmarks.checks import require_stored
from benchmarks.deployment import deployed
from benchmarks.figures import Series, heading, show
from benchmarks.usage import resident_mb, sampling
from benchmarks.workload import company, sample

_ALLOWED_MB = 400


def _by_part(deployment):
    worker = resident_mb(deployment.worker_pids, children=False)
    parts = {
        "the API": resident_mb([deployment.system.api.pid], children=False),
        "the worker": worker,
        "its children: recognisers and the large mapper": resident_mb(deployment.worker_pids) - worker,
    }
    return {**parts, "all at one moment": sum(parts.values())}


async def run(bench):
    size = bench.size
    large, idle, above = sample(size.large_rows), defaultdict(Series), defaultdict(Series)
    # New processes for every round: those that have had a large file keep some of its memory.
    for _ in range(size.closes):
        async with deployed(bench.services) as deployment:
            await deployment.add_entities([company(0)])
            await deployment.process(sample(size.small_rows, 0, 1))
            before = _by_part(deployment)
            async with sampling(partial(_by_part, deployment)) as during:
                file_id = await deployment.process(large, pause=0.05)
                await deployment.books_ready()
            await require_stored(deployment.sql, {file_id: large})
        for part, resident in before.items():
            idle[part].append(resident)
            above[part].append(max(moment[part] for moment in during) - resident)
    heading(f"A file of {size.large_rows:,} rows")
    for part, peak in above.items():
        figure = f"{peak.spread(' MB')} above {idle[part].median:,.0f} MB"
        show(part, figure, f"under {_ALLOWED_MB} MB", peak.median < _ALLOWED_MB)
