"""Result JSON to committed rows, beside `insert().values()` and a raw COPY into a table with foreign keys."""

from io import BytesIO

from sqlalchemy import MetaData

from benchmarks.checks import require_stored
from benchmarks.copies import copy_heads
from benchmarks.figures import Series, heading, require_equal, show_rate, show_ratio
from benchmarks.plain_script import insert_values
from benchmarks.stages import open_stages
from benchmarks.workload import company, sample
from domain.documents.osv.entry import Entry
from infra.postgres.schema import osv_entry

_FIELDS = [name for name in Entry._fields if name in osv_entry.c]
_READY_ROWS = f"SELECT $2::uuid AS document_id, {', '.join(_FIELDS)} FROM osv_entry WHERE document_id = $1"
# The references write into the table as the first release had it, whose keys Postgres checks row by row.
_KEYED = osv_entry.to_metadata(MetaData(), name="keyed_entry")
_CREATE_KEYED = """
    CREATE TABLE keyed_entry (
        LIKE osv_entry INCLUDING ALL,
        FOREIGN KEY (document_id) REFERENCES document ON DELETE CASCADE,
        FOREIGN KEY (account_id) REFERENCES account,
        FOREIGN KEY (counterparty_id) REFERENCES legal_entity
    )
"""
_COUNT = "SELECT count(*) FROM keyed_entry WHERE document_id = ANY($1)"
_COLUMNS = ("document_id", *_FIELDS)
_COPY_FORMATS = ("text", "binary")


async def run(bench):
    size = bench.size
    async with open_stages(bench.services) as stages:
        await stages.sql(_CREATE_KEYED)
        entities = await stages.add_entities(*map(company, range(size.entities)))
        await _compare(stages, entities[0], size, size.document_rows, range(size.rounds * 3))
        # One file of this size takes long to invent, so the rounds share it and delete it in between.
        await _compare(stages, entities[0], size, size.large_rows, [0] * size.long_rounds)


async def _compare(stages, entity, size, rows, ordinals):
    times = {way: Series() for way in ("ours", "insert", *_COPY_FORMATS)}
    # The first round only warms connections and caches, for every way alike.
    for ordinal in (None, *ordinals):
        given = sample(100) if ordinal is None else sample(rows, 0, ordinal)
        # Only when the file would be a duplicate: after it, Postgres plans each of our statements anew.
        if not ordinal:
            await stages.sql("TRUNCATE upload_verdict, osv_entry CASCADE")
        await _round(stages, entity, given, size.inserted_rows, times)
    ours, insert, *copies = (Series(series[1:]) for series in times.values())
    copy = min(copies, key=lambda series: series.median)
    heading(f"A document of {rows:,} rows")
    show_rate("ours", 1 / ours)
    show_rate("insert().values() of ready rows", 1 / insert)
    show_rate("COPY of ready bytes, in its faster format", 1 / copy)
    show_ratio("ours against insert().values()", insert / ours, at_least=12)
    show_ratio("ours against COPY", copy / ours, at_least=0.7)


async def _round(stages, entity, given, inserted_rows, times):
    """Adds each way's time per row."""
    job = await stages.recognized(entity, given)
    result = await stages.fetched(job)
    with times["ours"].timing(per=given.rows):
        await stages.map(job, result)
    await require_stored(stages.sql, {job.stored_file_id: given})

    connection = stages.connection
    source = await connection.fetchval(
        "SELECT id FROM document WHERE stored_file_id = $1", job.stored_file_id
    )
    inserted, *copied = await copy_heads(connection, job.stored_file_id, 3)
    for form, target in zip(_COPY_FORMATS, copied, strict=True):
        ready = BytesIO()
        await connection.copy_from_query(_READY_ROWS, source, target, output=ready, format=form)
        with times[form].timing(per=given.rows):
            await connection.copy_to_table(
                _KEYED.name, source=ready.getbuffer(), columns=_COLUMNS, format=form
            )
    rows = [dict(row) for row in await stages.sql(_READY_ROWS, source, inserted)][:inserted_rows]
    with times["insert"].timing(per=len(rows)):
        await insert_values(stages.wiring.database.engine, _KEYED, rows)
    stored = await connection.fetchval(_COUNT, [inserted, *copied])
    require_equal("the references' rows", stored, 2 * given.rows + len(rows))
