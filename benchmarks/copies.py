"""Filling a database from the inside: copies of a stored file, each in a slot of its own."""

from uuid import uuid4

from infra.postgres.schema import document, osv_entry, recognition_job, stored_file, upload_verdict

# The ids of copy number n, for which $2 is a seed.
_FILE, _JOB, _DOCUMENT = (f"md5($2 || '{kind}' || n)::uuid" for kind in ("file", "job", "document"))
_ENTITY = "(SELECT ids[1 + n % cardinality(ids)] FROM (SELECT array_agg(id) AS ids FROM legal_entity) AS own)"
_SERIES = "series || $2 || n"


def _copying(table, source, **changed):
    columns = ", ".join(f'"{name}"' for name in table.c.keys())  # noqa: SIM118
    values = ", ".join(changed.get(name, f'"{name}"') for name in table.c.keys())  # noqa: SIM118
    return f"""
        WITH original AS MATERIALIZED (SELECT * FROM {table.name} WHERE {source})
        INSERT INTO {table.name} ({columns})
        SELECT copied.* FROM generate_series(1, $3) n, LATERAL (SELECT {values} FROM original OFFSET 0) copied
    """


_HEADS = (
    _copying(upload_verdict, "file_id = $1", file_id=_FILE, legal_entity_id=_ENTITY),
    _copying(
        stored_file,
        "id = $1",
        id=_FILE,
        legal_entity_id=_ENTITY,
        current_recognition_job_id=_JOB,
        sha256="encode(sha256(($2 || n)::bytea), 'hex')",
    ),
    _copying(recognition_job, "stored_file_id = $1", id=_JOB, stored_file_id=_FILE),
    _copying(
        document,
        "stored_file_id = $1",
        id=_DOCUMENT,
        stored_file_id=_FILE,
        legal_entity_id=_ENTITY,
        recognition_job_id=_JOB,
        series=_SERIES,
        slot=f"{_SERIES} || '/copy'",
    ),
)
_ENTRIES = _copying(
    osv_entry, "document_id = (SELECT id FROM document WHERE stored_file_id = $1)", document_id=_DOCUMENT
)


async def copy_heads(connection, file_id, copies):
    """Without entries, and spread over all the entities. Returns the ids of the new documents."""
    return await _copy(connection, _HEADS, file_id, copies)


async def copy_file(connection, file_id, copies):
    """With its entries. Leaves the database as it would be some time after such a load."""
    async with connection.transaction():
        # Only the filling, which nobody times, goes without the triggers of the foreign keys.
        await connection.execute("SET LOCAL session_replication_role = replica")
        documents = await _copy(connection, (*_HEADS, _ENTRIES), file_id, copies)
    await connection.execute("VACUUM ANALYZE")
    await connection.execute("CHECKPOINT")
    return documents


async def _copy(connection, statements, file_id, copies):
    seed = uuid4().hex
    for statement in statements:
        await connection.execute(statement, file_id, seed, copies)
    ids = f"SELECT {_DOCUMENT} FROM generate_series(1, $1) n"
    return [row[0] for row in await connection.fetch(ids, copies, seed)]
