"""Every company uploads its files over HTTP, beside one plain script."""

import time
from dataclasses import dataclass
from statistics import harmonic_mean

from benchmarks import plain_script
from benchmarks.checks import require_booked, require_stored
from benchmarks.deployment import deployed
from benchmarks.figures import Series, heading, require_equal, show, show_rate, show_ratio, show_time
from benchmarks.stages import open_stages
from benchmarks.usage import cpu_by_part, resident_mb, sampling
from benchmarks.workload import quarter_files

_FILES_WEIGHED = 20


@dataclass(frozen=True)
class Close:
    files: int
    rows: int
    seconds: float
    cpu_seconds: dict[str, float]
    worker_mb: Series
    bytes_a_row: dict[str, float]


async def close_quarter(bench, requests, **deployment_options):
    """On a new installation, from the first upload until the books are ready."""
    async with deployed(bench.services, **deployment_options) as deployment:
        await deployment.add_entities(files[0].owner for files in requests)
        cpu_before = cpu_by_part(bench.services, deployment.system)
        async with sampling(lambda: resident_mb(deployment.worker_pids, children=False), 0.25) as worker_mb:
            start = time.perf_counter()
            uploaded = await deployment.upload_all(requests)
            await deployment.all_finished()
            await deployment.books_ready()
            seconds = time.perf_counter() - start
        cpu = cpu_by_part(bench.services, deployment.system)
        await require_stored(deployment.sql, uploaded)
        await require_booked(deployment.sql, uploaded)
        bytes_a_row = await _bytes_a_row(deployment, uploaded)
    rows = sum(sample.rows for sample in uploaded.values())
    used = {part: cpu[part] - cpu_before[part] for part in cpu}
    return Close(len(uploaded), rows, seconds, used, worker_mb, bytes_a_row)


async def _bytes_a_row(deployment, uploaded):
    tables = "SELECT sum(pg_total_relation_size(relid))::bigint FROM pg_stat_user_tables"
    stored = await deployment.connection.fetchval(tables)
    sizes = {"Postgres, tables and indexes": stored / sum(sample.rows for sample in uploaded.values())}
    objects, some = await deployment.system.wiring.objects(), list(uploaded)[:_FILES_WEIGHED]
    for folder in ("uploads", "results"):
        found = [each.size for file_id in some async for each in objects.under(f"{folder}/{file_id}/")]
        sizes[f"S3, {folder}"] = sum(found) / sum(uploaded[file_id].rows for file_id in some)
    return sizes


async def run(bench):
    size = bench.size
    requests = quarter_files(size)
    files = [sample for samples in requests for sample in samples]
    closes, script = [], Series()
    for number in range(size.closes):
        # On both sides of the close, which lasts long enough for a machine's speed to drift.
        some = files[number * size.script_files :][: size.script_files]
        before = await _script_rate(bench, some)
        closes.append(await close_quarter(bench, requests))
        script.append(harmonic_mean([before, await _script_rate(bench, some)]))
    ours = Series(close.rows / close.seconds for close in closes)
    heading(f"{size.entities} entities × {size.files_each} files, {closes[0].rows:,} rows")
    show_time("ours, until the books are ready", Series(close.seconds for close in closes))
    show_rate("ours", ours)
    show_rate(f"the plain script, on {size.script_files} of the files", script)
    show_ratio("ours against the script", ours / script, at_least=4.5)
    show_cpu(closes)
    heading("Disk")
    for place, size_a_row in closes[0].bytes_a_row.items():
        show(place, f"{size_a_row:,.0f} bytes a row")
    heading("The worker's memory")
    third, last = (Series(_peak_of_tenth(close.worker_mb, tenth) for close in closes) for tenth in (2, 9))
    show("in the third tenth of the run", third.spread(" MB"))
    show("in the last tenth", last.spread(" MB"))
    show_ratio("the last against the third", last / third, at_most=1.05)


def show_cpu(closes):
    for part in closes[0].cpu_seconds:
        per_file = Series(close.cpu_seconds[part] / close.files for close in closes)
        show(f"processor time for a file: {part}", per_file.spread(" ms", 1000))
    show("cores busy", Series(sum(close.cpu_seconds.values()) / close.seconds for close in closes).spread())


def _peak_of_tenth(series, tenth):
    return max(series[len(series) * tenth // 10 : len(series) * (tenth + 1) // 10 + 1])


async def _script_rate(bench, samples):
    table, seconds = plain_script.plain_entry, Series()
    async with open_stages(bench.services) as stages:
        engine = stages.wiring.database.engine
        async with engine.begin() as connection:
            await connection.run_sync(table.create)
        with seconds.timing():
            await plain_script.load(engine, table, samples)
        rows = await stages.connection.fetchval(f"SELECT count(*) FROM {table.name}")
    require_equal("the script's rows", rows, sum(sample.rows for sample in samples))
    return rows / seconds[0]
