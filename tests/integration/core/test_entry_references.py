"""What the triggers on `osv_entry` promise in place of foreign keys."""

import asyncio

import asyncpg
import pytest

from cli.generator import generate

COUNT = "SELECT count(*) FROM osv_entry"
ADD_A_ROW = """
    INSERT INTO osv_entry (document_id, account_id, row_number, level, row_type, is_leaf, data_type)
    SELECT {}, {}, 999999, 0, 'ANALYTICS', true, 'BU' FROM document
"""
UNUSED_ACCOUNT = "(SELECT id FROM account WHERE code = '01')"


@pytest.fixture
async def connections(desk, alpha):
    await desk.load(alpha, generate())
    opened = [await asyncpg.connect(desk.installation.env["OBOROTKA_DATABASE_URL"]) for _ in range(2)]
    yield opened
    for connection in opened:
        await connection.close()


async def test_no_statement_leaves_an_entry_pointing_at_nothing(connections):
    connection = connections[0]
    for statement in (
        ADD_A_ROW.format("gen_random_uuid()", "NULL::uuid"),
        ADD_A_ROW.format("id", "gen_random_uuid()"),
        "UPDATE osv_entry SET document_id = gen_random_uuid() WHERE level = 0",
        "UPDATE osv_entry SET account_id = gen_random_uuid() WHERE level = 0",
        "UPDATE document SET id = gen_random_uuid()",
        "UPDATE account SET id = gen_random_uuid() WHERE id IN (SELECT account_id FROM osv_entry)",
        "DELETE FROM account WHERE id IN (SELECT account_id FROM osv_entry)",
        "TRUNCATE account",
    ):
        with pytest.raises(asyncpg.ForeignKeyViolationError, match="entr"):
            await connection.execute(statement)
    with pytest.raises(asyncpg.FeatureNotSupportedError):
        async with connection.transaction(isolation="repeatable_read"):
            await connection.execute("DELETE FROM document")
    assert await connection.fetchval(COUNT) > 0
    await connection.execute("TRUNCATE document CASCADE")
    assert await connection.fetchval(COUNT) == 0


async def test_a_deletion_waits_for_entries_that_are_being_written_and_then_sees_them(connections):
    writer, deleter = connections

    async def delete_during_a_write(statement):
        async with writer.transaction():
            await writer.execute(ADD_A_ROW.format("id", UNUSED_ACCOUNT))
            deletion = asyncio.create_task(deleter.execute(statement))
            while not await writer.fetchval("SELECT pg_blocking_pids($1)", deleter.get_server_pid()):
                assert not deletion.done()
        await deletion

    with pytest.raises(asyncpg.ForeignKeyViolationError):
        await delete_during_a_write(f"DELETE FROM account WHERE id = {UNUSED_ACCOUNT}")
    await writer.execute("DELETE FROM osv_entry")
    await delete_during_a_write("DELETE FROM document")
    assert await writer.fetchval(COUNT) == 0
