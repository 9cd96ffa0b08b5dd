"""Time per row at ten times the rows in a file, the files in the database and the entities in the directory."""

from contextlib import AsyncExitStack

from benchmarks.checks import require_stored
from benchmarks.copies import copy_file
from benchmarks.figures import Series, heading, show_ratio, show_time
from benchmarks.stages import open_stages
from benchmarks.workload import company, sample

_ALLOWED = 1.3


async def run(bench):
    await _rows_in_a_file(bench)
    await _files_and_entities(bench)


async def _rows_in_a_file(bench):
    size = bench.size
    per_row = {sample(rows): (Series(), Series()) for rows in (size.medium_rows, size.large_rows)}
    async with open_stages(bench.services) as stages:
        (entity,) = await stages.add_entities(company(0))
        await stages.process(entity, sample(100, 0, 1))
        for _ in range(size.long_rounds):
            for given, (recognition, mapping) in per_row.items():
                with recognition.timing(per=given.rows):
                    job = await stages.recognized(entity, given)
                with mapping.timing(per=given.rows):
                    await stages.map(job)
                await require_stored(stages.sql, {job.stored_file_id: given})
                await stages.sql("TRUNCATE upload_verdict, osv_entry CASCADE")
    heading(f"{size.large_rows:,} rows in a file against {size.medium_rows:,}")
    for stage, medium, large in zip(("upload and recognition", "mapping"), *per_row.values(), strict=True):
        show_ratio(stage, large / medium, at_most=_ALLOWED)


async def _files_and_entities(bench):
    """Three installations take the same files in turn."""
    size = bench.size
    files, entities = size.stored_files, size.directory_entities
    times = {scale: Series() for scale in ((files, entities), (10 * files, entities), (files, 10 * entities))}
    async with AsyncExitStack() as opened:
        installations = []
        for file_count, entity_count in times:
            stages = await opened.enter_async_context(open_stages(bench.services))
            entity, *_ = await stages.add_entities(*map(company, range(entity_count)))
            await copy_file(stages.connection, await stages.process(entity, sample(100)), file_count - 1)
            installations.append((stages, entity))
        for ordinal in range(1, size.rounds * 6):
            given = sample(size.file_rows, 0, ordinal)
            for (stages, entity), series in zip(installations, times.values(), strict=True):
                with series.timing(collect=False):
                    file_id = await stages.process(entity, given)
                await require_stored(stages.sql, {file_id: given})
    base, more_files, more_entities = times.values()
    heading(f"All the stages of a file of {size.file_rows} rows")
    show_time(f"with {files:,} files stored and {entities:,} entities", base)
    show_ratio(f"with {10 * files:,} files, against that", more_files / base, at_most=_ALLOWED)
    show_ratio(f"with {10 * entities:,} entities, against that", more_entities / base, at_most=_ALLOWED)
