"""Versions, confirmation and deletion."""

from datetime import UTC, date, datetime, timedelta

import asyncpg
import pytest

from cli.generator import Period, from_lines, generate, quarter
from domain.model.messages import UploadEvent
from domain.model.recognition import RecognitionResult, RecognizedDocument
from tests.support.rest import codes

STRANGER = {"organization": "ООО Чужая"}


async def standing(desk, *file_ids):
    """Each file's status, version and which of its documents are current."""
    cards = [await desk.rest.card(file_id) for file_id in file_ids]
    return [(c["status"], c["version_no"], [d["is_current"] for d in c["documents"]]) for c in cards]


async def confirm(desk, file_id, status=200):
    return await desk.rest.json(
        "POST", f"/documents/{(await desk.rest.document(file_id))['id']}/confirm", status
    )


async def audit(desk, object_id, action):
    records = (await desk.rest.read("/audit", object_id=object_id))["items"]
    return [record for record in records if record["action"] == action]


async def test_confirmation_is_signed_dated_audited_and_happens_once(desk, alpha):
    file_id = await desk.load(alpha, generate())
    me = (await desk.rest.read("/me"))["id"]

    document = await confirm(desk, file_id)

    assert (document["status"], document["confirmed_by"], bool(document["confirmed_at"])) == (
        "CONFIRMED",
        me,
        True,
    )
    assert (await confirm(desk, file_id, 409))["detail"]["code"] == "DOCUMENT_ALREADY_CONFIRMED"
    assert [record["user_id"] for record in await audit(desk, document["id"], "DOCUMENT_CONFIRM")] == [me]


async def test_later_file_replaces_even_a_confirmed_one_and_the_audit_says_so(desk, alpha):
    old = await desk.load(alpha, generate(1))
    confirmed = await confirm(desk, old)

    new = await desk.load(alpha, generate(2))

    assert await standing(desk, old, new) == [("SUPERSEDED", 1, [False]), ("PROCESSED", 2, [True])]
    assert (await desk.rest.card(old))["superseded_by_file_id"] == new
    assert (await desk.rest.document(old))["status"] == "CONFIRMED"
    (record,) = await audit(desk, old, "FILE_REPLACE")
    assert await audit(desk, new, "FILE_REPLACE") == [record]
    before, after = record["before_value"], record["after_value"]
    assert (record["user_id"], before["id"], before["was_confirmed"], after["id"]) == (None, old, True, new)
    assert (before["documents"][0]["id"], after["uploaded_by"]) == (
        confirmed["id"],
        confirmed["confirmed_by"],
    )


async def test_list_hides_superseded_files_unless_asked(desk, alpha):
    old, new = [await desk.load(alpha, generate(seed)) for seed in (1, 2)]
    path = f"/legal-entities/{alpha['id']}/files"

    usual, full = (
        await desk.rest.read(path),
        await desk.rest.read(path, include_superseded=True, limit=1, offset=1),
    )

    assert ([card["id"] for card in usual["items"]], usual["total"]) == ([new], 1)
    assert ([card["id"] for card in full["items"]], full["total"]) == ([old], 2)


async def test_older_file_that_arrives_late_renumbers_and_relinks_the_chain(desk, alpha):
    start = datetime.now(UTC) - timedelta(hours=1)
    events = [
        await desk.event(alpha, generate(n), uploaded_at=start + timedelta(minutes=n)) for n in range(3)
    ]

    for position in (0, 2, 1):
        await desk.deliver(events[position])
        await desk.drain()

    ids = [str(event.file_id) for event in events]
    cards = [await desk.rest.card(file_id) for file_id in ids]
    assert [(c["version_no"], c["superseded_by_file_id"]) for c in cards] == [
        (1, ids[1]),
        (2, ids[2]),
        (3, None),
    ]


async def test_slot_is_the_quarter_or_else_the_exact_dates(desk, alpha):
    periods = [
        quarter(2026, 2),
        Period(date(2026, 6, 1), date(2026, 6, 30)),
        Period(date(2026, 5, 1), date(2026, 6, 30)),
        quarter(2025, 2),
        quarter(2026, 2, cumulative=True),
    ]
    files = [await desk.load(alpha, generate(seed, period=period)) for seed, period in enumerate(periods)]
    assert [current for _, _, (current,) in await standing(desk, *files)] == [False, True, True, True, True]


async def test_whole_chart_reports_share_a_slot(desk, alpha):
    files = [await desk.load(alpha, generate(seed, account=None)) for seed in (1, 2)]
    assert await standing(desk, *files) == [("SUPERSEDED", 1, [False]), ("PROCESSED", 2, [True])]


@pytest.mark.parametrize("doubtful", [generate(2, **STRANGER), from_lines([], account="60", layout="upp")])
async def test_mismatched_or_empty_document_waits_until_it_is_confirmed(desk, alpha, doubtful):
    sound, waiting = await desk.load(alpha, generate(1)), await desk.load(alpha, doubtful)

    assert await standing(desk, sound, waiting) == [("PROCESSED", 1, [True]), ("PROCESSED", 1, [False])]
    document = await desk.rest.document(waiting)
    assert document["status"] == "NEEDS_CHECK"
    assert "WAITING_FOR_CONFIRMATION" in codes(document["warnings"])

    assert "WAITING_FOR_CONFIRMATION" not in codes((await confirm(desk, waiting))["warnings"])
    assert await standing(desk, sound, waiting) == [("SUPERSEDED", 1, [False]), ("PROCESSED", 2, [True])]


async def test_waiting_document_takes_a_slot_that_was_emptied(desk, alpha):
    sound, waiting = await desk.load(alpha, generate(1)), await desk.load(alpha, generate(2, **STRANGER))
    await desk.rest.json("DELETE", f"/files/{sound}", 204)

    document = await desk.rest.document(waiting)
    assert (document["is_current"], codes(document["warnings"])) == (True, ["COUNTERPARTY_MISMATCH"])


async def test_document_without_a_period_has_no_slot_and_needs_a_check(desk, alpha):
    report = generate()
    header = report.header.model_copy(
        update=dict.fromkeys(["period_start", "period_end", "period_year", "period_quarter"])
    )
    request = await desk.request(alpha, report)

    result = RecognitionResult(documents=[RecognizedDocument(header=header, rows=report.rows)])
    await desk.deliver(await desk.answer(request, result))

    document = await desk.rest.document(request.file_id)
    assert (document["status"], codes(document["warnings"])) == ("NEEDS_CHECK", ["PERIOD_UNKNOWN"])
    assert await standing(desk, request.file_id) == [("PROCESSED", 1, [False])]


async def test_replacing_one_sheet_leaves_the_others_current(desk, alpha):
    book = await desk.load(
        alpha, [generate(1, account="60", sheet_name="60"), generate(2, account="62", sheet_name="62")]
    )
    sixty = await desk.load(alpha, generate(3, account="60"))
    assert await standing(desk, book, sixty) == [("PROCESSED", 1, [False, True]), ("PROCESSED", 2, [True])]

    last = await desk.load(alpha, generate(4, account="62"))
    card = await desk.rest.card(book)
    assert (card["status"], card["superseded_by_file_id"]) == ("SUPERSEDED", last)


@pytest.mark.parametrize("current", [True, False])
async def test_database_refuses_a_slot_without_exactly_one_current_document(desk, alpha, current):
    for seed in (1, 2):
        await desk.load(alpha, generate(seed))
    with pytest.raises(asyncpg.IntegrityConstraintViolationError):
        await desk.sql("UPDATE document SET is_current = $1", current)


async def test_file_with_a_confirmed_document_or_one_that_replaced_another_is_not_deleted(desk, alpha):
    old, new = [await desk.load(alpha, generate(seed)) for seed in (1, 2)]
    await confirm(desk, old)

    refusals = [
        (await desk.rest.json("DELETE", f"/files/{each}", 409))["detail"]["code"] for each in (old, new)
    ]

    assert refusals == ["FILE_HAS_CONFIRMED_DOCUMENTS", "FILE_SUPERSEDES_OTHERS"]


async def test_deletion_removes_the_rows_keeps_the_object_and_audits_the_state_before(desk, alpha):
    file_id = await desk.load(alpha, generate())
    document = await desk.rest.document(file_id)

    await desk.rest.json("DELETE", f"/files/{file_id}", 204)

    tables = await desk.installation.tables()
    assert [tables[name] for name in ("stored_file", "recognition_job", "document", "osv_entry")] == [[]] * 4
    (kept,) = await desk.sql("SELECT key, expires_at FROM s3_object")
    assert kept["expires_at"] > datetime.now(UTC)
    assert await desk.objects.labels(kept["key"]) is not None
    (record,) = await audit(desk, file_id, "FILE_DELETE")
    assert (record["before_value"]["status"], record["before_value"]["documents"][0]["id"]) == (
        "PROCESSED",
        document["id"],
    )
    await desk.rest.json("DELETE", f"/files/{file_id}", 404)


async def test_no_message_brings_a_deleted_file_back_but_a_new_upload_works(desk, alpha):
    file_id = await desk.load(alpha, generate())
    await desk.rest.json("DELETE", f"/files/{file_id}", 204)

    history = desk.history()
    assert any(isinstance(message, UploadEvent) for message in history)
    await desk.deliver(*history)
    await desk.drain()

    assert await desk.sql("SELECT 1 FROM stored_file") == []
    assert await standing(desk, await desk.load(alpha, generate())) == [("PROCESSED", 1, [True])]


async def test_filtered_report_waits_behind_a_wider_one(desk, alpha):
    partial = {"filter": 'Контрагенты Равно "Бета ООО"'}
    files = [
        await desk.load(alpha, generate(seed, **form))
        for seed, form in enumerate([partial, {}, partial, partial])
    ]

    warnings = [codes((await desk.rest.document(file_id))["warnings"]) for file_id in files]

    assert warnings == [[], [], ["WAITING_FOR_CONFIRMATION"], ["WAITING_FOR_CONFIRMATION"]]


async def test_deleting_a_superseded_file_renumbers_as_if_it_had_never_come(desk, alpha):
    old, new = [await desk.load(alpha, generate(seed)) for seed in (1, 2)]
    await desk.rest.json("DELETE", f"/files/{old}", 204)
    assert await standing(desk, new) == [("PROCESSED", 1, [True])]


async def test_confirmed_suspect_takes_its_slot_back_from_a_later_suspect(desk, alpha):
    old, new = [await desk.load(alpha, generate(seed, **STRANGER)) for seed in (1, 2)]
    await confirm(desk, old)
    assert await standing(desk, old, new) == [("PROCESSED", 1, [True]), ("PROCESSED", 1, [False])]
