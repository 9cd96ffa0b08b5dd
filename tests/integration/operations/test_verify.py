"""`oborotka verify` passes a sound installation, and names each invariant that is broken on purpose."""

import asyncio
import json
from contextlib import asynccontextmanager
from types import SimpleNamespace
from uuid import UUID

import pytest

from cli.generator import generate, quarter, spoil, write
from domain.documents.agents import Agent
from domain.documents.jobs.results import compressed
from domain.documents.messages import RecognitionRequest, Topic
from domain.kernel.errors import Outage
from domain.operations.replay import remap_file
from domain.operations.rereading import recognize_again
from infra.postgres import inspection
from recognizer.recognize import recognize
from tests.integration.operations.driving import command, report
from tests.support.desk import open_desk


async def broken(desk, **options):
    return {(each.finding.code, str(each.file_id)) for each in await desk.violations(**options)}


async def confirm(desk, file_id):
    await desk.rest.json("POST", f"/documents/{(await desk.rest.document(file_id))['id']}/confirm")


@pytest.fixture(scope="module")
async def books(services):
    """A file in every state."""
    async with open_desk(services) as desk:
        alpha = await desk.rest.add_entity()
        await desk.rest.add_entity("Бета ООО")
        files = {
            "old": await desk.load(alpha, report("1.00")),
            "new": await desk.load(alpha, report("2.00")),
            "signed": await desk.load(alpha, report("3.00", "62")),
            "book": await desk.load(alpha, [report("4.00", "66"), report("5.00", "67")]),
            "deleted": await desk.load(alpha, report("6.00", "76")),
            "failed": await desk.load(alpha, "а;б\n1;2\n".encode(), "list.csv"),
            "doubtful": await desk.load(alpha, spoil(generate(seed=1, rows=20, period=quarter(2025, 3)))),
        }
        await confirm(desk, files["signed"])
        await desk.rest.json("DELETE", f"/files/{files['deleted']}", 204)
        await desk.deliver(await desk.event({"inn": "1"}, b"refused"))
        await desk.drain()
        files["queued"] = await desk.rest.upload(alpha, report("7.00", "58"))
        yield SimpleNamespace(desk=desk, files=files, alpha=alpha)


_TABLES = (
    *("upload_verdict", "s3_object", "stored_file", "recognition_job"),
    *("document", "osv_entry", "audit_log", "outbox"),
)


@asynccontextmanager
async def tampered(desk, statements):
    """Run SQL past the triggers and foreign keys, and put everything back afterwards."""

    async def run(script):
        await desk.sql(f"DO $$ BEGIN SET LOCAL session_replication_role = replica; {script}; END $$")

    await run(";".join(f"CREATE TABLE was_{table} AS TABLE {table}" for table in _TABLES) + f";{statements}")
    try:
        yield
    finally:
        undo = "DELETE FROM {0}; INSERT INTO {0} OVERRIDING SYSTEM VALUE TABLE was_{0}; DROP TABLE was_{0}"
        await run(";".join(map(undo.format, _TABLES)))


ROWS = "document_id IN (SELECT id FROM document WHERE stored_file_id = :file)"
DOCUMENT = "UPDATE document SET {} WHERE stored_file_id = :file"
FILE = "UPDATE stored_file SET {} WHERE id = :file"
AUDITED = "action = '{}' AND :file IN (object_id, related_object_id)"
UNAUDIT = f"DELETE FROM audit_log WHERE {AUDITED}"
_ID = "gen_random_uuid()"
_COLUMNS = "action, object_id, related_object_id, description, before_value, after_value, created_at"
AUDIT_AGAIN = (
    f"INSERT INTO audit_log (id, {_COLUMNS}) SELECT {_ID}, {_COLUMNS} FROM audit_log WHERE {AUDITED}"
)
LOST_SHEET = (
    "WITH lost AS (DELETE FROM document WHERE osv_account_code = '67' RETURNING id) "
    "DELETE FROM osv_entry WHERE document_id IN (TABLE lost)"
)
BREAKAGES = {
    "a kopeck": (
        "ROWS_DIFFER",
        "new",
        f"UPDATE osv_entry SET closing_credit = closing_credit + 0.01 WHERE {ROWS}",
    ),
    "a superseded row": ("ROWS_DIFFER", "old", f"UPDATE osv_entry SET name = 'x' WHERE {ROWS} AND is_leaf"),
    "a confirmed row": ("ROWS_DIFFER", "signed", f"UPDATE osv_entry SET turnover_debit = 0 WHERE {ROWS}"),
    "a lost row": ("ROWS_DIFFER", "new", f"DELETE FROM osv_entry WHERE {ROWS} AND is_leaf"),
    "a moved row": ("ROWS_DIFFER", "new", f"UPDATE osv_entry SET row_number = 999 WHERE {ROWS} AND is_leaf"),
    "a parent": ("ROWS_DIFFER", "new", f"UPDATE osv_entry SET parent_row_number = NULL WHERE {ROWS}"),
    "a leaf mark": ("ROWS_DIFFER", "new", f"UPDATE osv_entry SET is_leaf = true WHERE {ROWS}"),
    "a link": ("ROWS_DIFFER", "new", f"UPDATE osv_entry SET counterparty_id = NULL WHERE {ROWS}"),
    "a modified mark": ("ROWS_DIFFER", "new", f"UPDATE osv_entry SET is_modified = true WHERE {ROWS}"),
    "a period": ("DOCUMENT_DIFFERS", "new", DOCUMENT.format("period_end = '2026-03-30'")),
    "a confirmed period": ("DOCUMENT_DIFFERS", "signed", DOCUMENT.format("period_year = 2020")),
    "a total": ("DOCUMENT_DIFFERS", "new", DOCUMENT.format("root_closing_credit = 1")),
    "hidden checks": (
        "DOCUMENT_DIFFERS",
        "doubtful",
        DOCUMENT.format("checks = '[]', status = 'RECOGNIZED'"),
    ),
    "a lost sheet": ("FILE_NOT_WHOLE", "book", LOST_SHEET),
    "no sheets": ("FILE_NOT_WHOLE", "book", "DELETE FROM document WHERE stored_file_id = :file"),
    "rows before the status": ("FILE_NOT_WHOLE", "book", FILE.format("status = 'PROCESSING'")),
    "a lost job": ("FILE_NOT_WHOLE", "new", "DELETE FROM recognition_job WHERE stored_file_id = :file"),
    "a lost file": ("FILE_LOST", "failed", "DELETE FROM stored_file WHERE id = :file"),
    "a lost verdict": ("FILE_LOST", "failed", "DELETE FROM upload_verdict WHERE file_id = :file"),
    "no reason": ("ERROR_WITHOUT_REASON", "failed", FILE.format("error_message = NULL")),
    "a lost request": ("FILE_STUCK", "queued", "DELETE FROM outbox"),
    "a status behind its job": (
        "FILE_STUCK",
        "failed",
        FILE.format("status = 'PROCESSING', error_code = NULL"),
    ),
    "a file back from deletion": (
        "DELETED_FILE_EXISTS",
        "deleted",
        "UPDATE stored_file SET id = :file WHERE status = 'ERROR'",
    ),
    "a vacant slot": ("SLOT_NOT_ONE_CURRENT", "book", DOCUMENT.format("is_current = false")),
    "the older one current": (
        "VERSIONS_WRONG",
        "old",
        "UPDATE document SET is_current = false WHERE osv_account_code = '60' AND period_year = 2026;"
        + DOCUMENT.format("is_current = true"),
    ),
    "a version number": ("VERSIONS_WRONG", "new", FILE.format("version_no = 1")),
    "a hidden doubt": ("VERSIONS_WRONG", "doubtful", DOCUMENT.format("status = 'RECOGNIZED'")),
    "a confirmed digest": ("CONFIRMED_DOCUMENT_CHANGED", "signed", DOCUMENT.format("entries_digest = 'x'")),
    "an undone confirmation": (
        "CONFIRMED_DOCUMENT_CHANGED",
        "signed",
        DOCUMENT.format("status = 'RECOGNIZED', confirmed_at = NULL"),
    ),
    **{
        f"{action} {how}": ("AUDIT_NOT_ONCE", file, statement.format(action))
        for how, statement in {"missing": UNAUDIT, "twice": AUDIT_AGAIN}.items()
        for action, file in {
            "FILE_UPLOAD": "new",
            "FILE_REPLACE": "old",
            "FILE_DELETE": "deleted",
            "DOCUMENT_CONFIRM": "signed",
        }.items()
    },
}


async def test_a_sound_installation_passes_and_is_not_written_to(books, monkeypatch):
    monkeypatch.setattr(inspection, "FILES_A_PAGE", 3)
    installation = books.desk.installation
    without_topics = await command(installation, "verify", "--no-rows")
    assert "No violation. Not checked: deletions and withdrawals" in without_topics.stdout
    assert "; the closes against the log" in without_topics.stdout
    await command(installation, "migrate")
    before = await installation.tables(with_row_versions=True)
    result = await command(installation, "verify")
    assert result.exit_code == 0, result.output
    rows = len(before["osv_entry"])
    assert (
        result.stdout
        == f"Checked 7 file(s) (1 unfinished), 6 document(s), {rows} row(s). Every invariant holds.\n"
    )
    assert await installation.tables(with_row_versions=True) == before


@pytest.mark.parametrize("breakage", BREAKAGES)
async def test_each_broken_invariant_is_named_with_its_file(books, breakage):
    code, name, statements = BREAKAGES[breakage]
    file_id = books.files[name]
    async with tampered(books.desk, statements.replace(":file", f"'{file_id}'")):
        found = await broken(books.desk)
    assert (code, file_id) in found
    assert books.files["doubtful" if name != "doubtful" else "new"] not in {file for _, file in found}


@pytest.mark.parametrize(
    "breakage",
    [
        "a lost row",
        "a period",
        "a total",
        "a lost sheet",
        "a vacant slot",
        "the older one current",
        "a version number",
    ],
)
async def test_a_replay_mends_what_the_manual_says_it_does(books, breakage):
    code, name, statements = BREAKAGES[breakage]
    desk, file_id = books.desk, books.files[name]
    async with tampered(desk, statements.replace(":file", f"'{file_id}'")):
        await remap_file(desk.uow(), desk.objects, UUID(file_id), compare_rows=code == "ROWS_DIFFER")
        assert await broken(desk) == set()


async def test_two_current_documents_in_a_slot_are_named(desk, alpha):
    await desk.load(alpha, report("1.00"))
    await desk.load(alpha, report("2.00"))
    await desk.sql("DROP INDEX uq_document_current")
    await desk.sql("UPDATE document SET is_current = true")
    assert any("has 2 current" in each.finding.message for each in await desk.violations())


async def test_the_command_names_the_row_and_exits_1_until_a_replay_mends_it(services):
    async with open_desk(services) as desk:
        assert (await command(desk.installation, "migrate")).exit_code == 0
        alpha, other = await desk.rest.add_entity(), await desk.rest.add_entity("Гамма")
        file_id = await desk.load(alpha, report("2.00"))
        await desk.sql("UPDATE osv_entry SET turnover_debit = 2.01 WHERE is_leaf")

        async def verify(*options):
            return await command(desk.installation, "verify", *options)

        result = await verify()
        assert result.exit_code == 1
        assert f"ROWS_DIFFER file {file_id}" in result.stdout
        assert "«Договор 1»: 2.01 → 2.00" in result.stdout
        violation, summary = map(json.loads, (await verify("--json")).stdout.splitlines())
        assert (violation["code"], violation["file_id"], summary["violations"]) == ("ROWS_DIFFER", file_id, 1)
        assert (await verify("--entity", alpha["inn"])).exit_code == 1
        assert (await verify("--entity", other["inn"])).exit_code == 0
        assert "UNKNOWN_LEGAL_ENTITY" in (await verify("--entity", "1")).stderr
        assert (await verify("--no-rows")).exit_code == 0

        assert (await command(desk.installation, "replay", "--compare-rows")).exit_code == 0
        assert (await verify()).exit_code == 0


async def test_objects_that_are_gone_or_rewritten_are_named(desk, alpha):
    no_upload, no_result, rewritten = [
        await desk.load(alpha, report("1.00", code)) for code in ("60", "62", "76")
    ]
    for prefix in (f"uploads/{no_upload}/", f"results/{no_result}/", f"results/{rewritten}/"):
        (listed,) = [each async for each in desk.objects.under(prefix)]
        await desk.objects.delete(listed.key)
    another = recognize(write(report("9.00", "76")), "a.xlsx").to_json()
    await desk.objects.put(listed.key, await compressed(another))
    assert await broken(desk) >= {
        ("UPLOAD_MISSING", no_upload),
        ("RESULT_MISSING", no_result),
        ("ROWS_DIFFER", rewritten),
    }


async def test_links_that_lag_behind_the_directory_are_no_violation(desk, alpha):
    plain, confirmed = [await desk.load(alpha, report("1.00", account)) for account in ("60", "62")]
    await confirm(desk, confirmed)
    beta = await desk.rest.add_entity("Бета ООО")
    assert not await desk.sql("SELECT 1 FROM osv_entry WHERE counterparty_id IS NOT NULL")
    assert await broken(desk) == set()
    assert "2 document(s) do not follow the directory" in (await command(desk.installation, "verify")).stdout
    for file_id in (plain, confirmed):
        await remap_file(desk.uow(), desk.objects, UUID(file_id))
    assert len(await desk.sql("SELECT 1 FROM osv_entry WHERE counterparty_id = $1", UUID(beta["id"]))) == 2
    assert await broken(desk) == set()


async def test_documents_are_held_to_the_recognition_that_they_came_from(desk, alpha):
    async def read_again_as(file_id, content, respell=(b"", b"")):
        await desk.take()
        await recognize_again(desk.uow(), UUID(file_id), desk.objects.bucket)
        (request,) = await desk.take(RecognitionRequest)
        result = recognize(write(content), "a.xlsx").to_json()
        await desk.deliver(await desk.answer(request, result.replace(*respell)))
        assert await broken(desk) == set()

    file_id = await desk.load(alpha, report("1.00"))
    await read_again_as(file_id, report("2.00"), (b'"0.00"', b'"-0.00"'))
    await read_again_as(file_id, report("2.00", period=quarter(2026, 2)), (b'"2.00"', b'"2.0"'))
    await confirm(desk, file_id)
    await read_again_as(file_id, report("3.00"))
    assert (await desk.rest.document(file_id))["period_quarter"] == 2


async def test_a_file_in_a_manned_queue_is_in_work_and_one_that_nobody_will_move_is_stuck(
    desk, alpha, monkeypatch
):
    monkeypatch.setattr("domain.operations.verification._CATCH_UP_SECONDS", 0)

    async def why():
        assert await broken(desk, stuck_after=10**6) == set()
        return "".join(each.finding.message for each in await desk.violations(stuck_after=0))

    await desk.rest.upload(alpha, report("1.00"))
    assert "has not left the outbox" in await why()
    (request,) = await desk.take(RecognitionRequest)
    assert "recognizer agent has read past it" in await why()
    desk.log.committed[Agent.RECOGNIZER] = 0
    assert await why() == ""
    desk.log.members[Agent.RECOGNIZER] = 0
    assert "no recognizer agent is running" in await why()
    with monkeypatch.context() as kafka_lost:
        kafka_lost.setattr(desk.log, "history", [])
        assert "neither in the outbox nor in Kafka" in await why()

    result = await desk.recognized(request)
    desk.log.committed = {Agent.STATUS: 0, Agent.MAPPER: 0}
    assert await why() == ""
    await desk.status(result)
    assert await why() == ""
    await desk.sql("UPDATE recognition_job SET heard_at = now() - interval '25 hours'")
    assert "mapper agent is not getting through" in await why()
    desk.log.committed = {}
    assert "mapper agent has read past it" in await why()

    async def down(_agent):
        raise Outage("Kafka")

    monkeypatch.setattr(desk.log, "progress", down)
    assert "Kafka does not answer" in await why()
    await desk.mapper(result)
    assert await why() == ""


async def test_live_traffic_never_looks_broken(desk, alpha):
    async def traffic():
        for number in range(1, 4):
            file_id = await desk.load(alpha, report(f"{number}.00"))
            await recognize_again(desk.uow(), UUID(file_id), desk.objects.bucket)
            await desk.drain()
            await confirm(desk, file_id)
            passing = await desk.load(alpha, report(f"{number}.00", "62"))
            await desk.rest.json("DELETE", f"/files/{passing}", 204)

    running, rounds = asyncio.create_task(traffic()), 0
    while not running.done():
        assert await broken(desk) == set()
        rounds += 1
    await running
    assert rounds > 2


async def test_deletions_and_withdrawals_that_a_restore_has_undone_are_named_until_repeated(
    desk, alpha, services
):
    events = [await desk.event(alpha, report("1.00", account)) for account in ("60", "62", "66", "76")]
    await desk.deliver(*events)
    await desk.drain()
    deleted, withdrawn, kept, taken_back = (event.file_id for event in events)

    async def decide(at, verb, file_id):
        document = await at.rest.document(file_id)
        await at.rest.json("POST", f"/documents/{document['id']}/{verb}", json={"reason": "Ошибка"})

    await desk.rest.json("DELETE", f"/files/{deleted}", 204)
    for file_id in (withdrawn, kept, taken_back):
        await decide(desk, "withdraw", file_id)
    await decide(desk, "restore", taken_back)
    await desk.drain()
    assert await broken(desk) == set()

    async with open_desk(services) as restored:
        await restored.rest.add_entity(alpha["name"], alpha["inn"])
        async for envelope in desk.log.read(Topic.OUTCOMES):
            await restored.log.publish(envelope)
        await restored.deliver(*events)
        await restored.drain()
        assert await broken(restored) == {("DECISION_LOST", str(each)) for each in (deleted, withdrawn, kept)}

        # The original may have been purged since. Deleting the file again settles that too.
        await restored.objects.delete(
            (await restored.sql("SELECT object_key FROM stored_file WHERE id = $1", deleted))[0][0]
        )
        await restored.rest.json("DELETE", f"/files/{deleted}", 204)
        await decide(restored, "withdraw", withdrawn)
        await confirm(restored, kept)
        assert await broken(restored) == set()
