"""Signing a period over REST, on a group whose reports all come from one journal."""

import asyncio
import hashlib
import json
from decimal import Decimal
from io import BytesIO
from uuid import UUID
from zipfile import ZipFile

import openpyxl
import pytest

from cli.generator import Line, from_lines, quarter, write
from cli.generator.journal import invent_group
from cli.generator.report import spoil
from domain.closes import signing
from domain.documents.messages import CloseNotice
from domain.documents.object_keys import safe_name
from domain.operations.replay import remap_file
from infra.postgres.closes import PostgresCloses
from tests.support.rest import codes, eventually

GROUP = invent_group(1, 2, quarters=1, without=("lease", "dividends", "loans", "currency_loan"))
(QUARTER,) = GROUP.quarters
PERIOD = {"period_end": str(QUARTER.end)}
FORCED = {**PERIOD, "force": True, "reason": "Срок сдачи"}
WAITING_FOR_A_LOCK = (
    "SELECT 1 FROM pg_stat_activity WHERE wait_event = 'advisory' AND datname = current_database()"
)


def workbook(group, company):
    held = {account[:2] for account in group.books(company).accounts(QUARTER, sub_accounts=False)}
    accounts = sorted(held & {"58", "60", "62", "66", "67", "75", "76", "80"})
    return write([group.report(company, QUARTER, account) for account in (None, *accounts)])


@pytest.fixture
async def entities(desk):
    """The parent in Moscow and its subsidiary in Kazan."""
    branches = ("Москва", "Казань")
    return [
        await desk.rest.add_entity(c.name, c.inn, b) for c, b in zip(GROUP.companies, branches, strict=True)
    ]


async def load(desk, entities, group=GROUP):
    files = [await desk.load(e, workbook(group, c)) for e, c in zip(entities, GROUP.companies, strict=False)]
    await desk.rest.accept_estimates(QUARTER.end)
    return files


async def sign(desk, status=201, body=PERIOD):
    return await desk.rest.json("POST", "/closes", status, json=body)


async def steps(desk, **options):
    checklist = await desk.rest.json("GET", "/checklist", params=PERIOD, **options)
    return {
        step["step"]: (step["status"], *sorted(set(codes(step["blockers"])))) for step in checklist["steps"]
    }


async def consolidation(desk, **query):
    answer = await desk.rest.read("/consolidation", **PERIOD, **query)
    return {field: value for field, value in answer.items() if field != "basis"}


async def violations(desk):
    return [each.finding.code for each in await desk.violations()]


async def test_close_from_the_first_missing_report_to_its_second_version_and_the_pack(desk, entities):
    parent, subsidiary = GROUP.companies
    mistaken = GROUP.plant("not_booked", seller=parent, buyer=subsidiary, period_end=QUARTER.end)
    (planted,) = mistaken.planted
    assert (await steps(desk))["collect"] == ("BLOCKED", "REPORT_MISSING")
    assert "DONE" not in {status for status, *_ in (await steps(desk)).values()}

    files = await load(desk, entities, mistaken)
    refusal = (await sign(desk, 409))["detail"]
    assert (refusal["code"], codes(refusal["blockers"])) == ("CLOSE_BLOCKED", ["PAIR_UNRESOLVED"])
    assert (await steps(desk))["reconcile"] == ("BLOCKED", "PAIR_UNRESOLVED")

    pair = {"entity_a_id": entities[0]["id"], "entity_b_id": entities[1]["id"]}
    explanation = {**PERIOD, **pair, "amount": str(planted.difference), "reason": "=Счёт в пути"}
    explained = await desk.rest.json("POST", "/reconciliation/explanations", 201, json=explanation)
    # An explanation says why the two differ. The debt that it leaves in the group's balance is the signer's to accept.
    left = (await sign(desk, 409))["detail"]["blockers"]
    for each in left:
        await desk.rest.json(
            "POST", "/waivers", 201, json={**PERIOD, "blocker_id": each["id"], "reason": "В апреле"}
        )
    assert (codes(left), (await steps(desk))["sign"]) == (["EXPLANATION_LEAVES_DEBT"], ("READY",))
    live = await consolidation(desk)
    first = await sign(desk)
    signed = await desk.rest.get(f"/closes/{first['id']}/consolidation")
    assert (first["version"], first["forced"], signed.json()) == (1, False, live)
    assert (await sign(desk, 409))["detail"]["code"] == "PERIOD_CLOSED"
    await desk.rest.json("DELETE", f"/reconciliation/explanations/{explained['id']}", 409)

    late = await desk.load(entities[0], workbook(GROUP, parent))
    await desk.rest.json(
        "POST",
        f"/legal-entities/{entities[0]['id']}/links",
        201,
        json={"name": subsidiary.spelling, "counterparty_id": None},
    )
    await desk.deliver(*desk.history())
    await desk.drain()
    for each in files:
        await remap_file(desk.uow(), desk.objects, UUID(each))
    assert (await consolidation(desk, live=True), await violations(desk)) == (live, [])
    held = (await desk.rest.read("/documents", held_for=PERIOD["period_end"]))["items"]
    assert {each["stored_file_id"] for each in held} == {late}
    assert all(each["is_waiting"] and each["would_replace_document_id"] for each in held)
    assert "62" in {change["account"] for each in held for change in each["would_change"]}
    assert (await steps(desk))["sign"] == ("ATTENTION",)

    (link,) = (await desk.rest.read("/names"))["items"]
    await desk.rest.json("DELETE", f"/legal-entities/{entities[0]['id']}/links/{link['link_id']}")
    await desk.rest.json("POST", f"/closes/{first['id']}/reopen", json={"reason": "Счёт отозван"})
    await desk.drain()
    await desk.rest.accept_estimates(QUARTER.end)
    second = await sign(desk)

    assert (await desk.rest.get(f"/closes/{first['id']}/consolidation")).content == signed.content
    assert [each["status"] for each in (await desk.rest.read("/closes", **PERIOD))["items"]] == [
        "SIGNED",
        "REOPENED",
    ]
    changes = await desk.rest.read(f"/closes/{second['id']}/changes")
    assert [{d["stored_file_id"] for d in changes[f"documents_{how}"]} for how in ("added", "removed")] == [
        {late},
        {files[0]},
    ]
    assert [(p["before"]["resolution"], p["after"]["status"]) for p in changes["pairs"]] == [
        ("EXPLAINED", "MATCHED")
    ]
    (books,) = changes["books"]
    (receivables,) = [each for each in books["accounts"] if each["account"] == "62"]
    owed = [
        Decimal(receivables[side]["closing_debit"]) - Decimal(receivables[side]["closing_credit"])
        for side in ("before", "after")
    ]
    assert owed == [group.books(parent).balance(QUARTER.end, "62") for group in (mistaken, GROUP)]
    assert (await desk.rest.json("DELETE", f"/files/{files[0]}", 409))["detail"]["code"] == "PERIOD_CLOSED"
    await desk.drain()
    notices = [(each.event, each.version) for each in desk.history() if isinstance(each, CloseNotice)]
    assert (notices, await violations(desk)) == ([("SIGNED", 1), ("REOPENED", 1), ("SIGNED", 2)], [])

    pack = ZipFile(BytesIO((await desk.rest.get(f"/closes/{first['id']}/pack")).content))
    sums = dict(line.split("  ", 1) for line in pack.read("SHA256SUMS").decode().splitlines())
    originals = [workbook(mistaken, company) for company in GROUP.companies]
    assert {digest: pack.read(path) for digest, path in sums.items()} == {
        hashlib.sha256(each).hexdigest(): each for each in originals
    }
    assert pack.read("data/consolidation.json") == signed.content
    sheets = {
        name: openpyxl.load_workbook(BytesIO(pack.read(name))).active
        for name in pack.namelist()
        if name.endswith(".xlsx")
    }
    assert {
        f"books/{safe_name(parent.name)} {parent.inn}.xlsx",
        "reconciliation.xlsx",
        "consolidation.xlsx",
        "audit.xlsx",
    } <= set(sheets)
    assert [(cell.value, cell.data_type) for cell in sheets["explanations.xlsx"][2][4:6]] == [
        ("=Счёт в пути", "s"),
        ("admin@localhost", "s"),
    ]
    rights = [row[5:8] for row in sheets["access.xlsx"].iter_rows(values_only=True)]
    assert ("Право подписи", "—", "да") in rights
    deeds = {(each["action"], each["user_email"]) for each in json.loads(pack.read("data/audit.json"))}
    assert {
        (action, "admin@localhost") for action in ("FILE_UPLOAD", "EXPLANATION_ADD", "CLOSE_SIGN")
    } <= deeds


async def test_forced_close_keeps_its_list_from_one_branch_and_verify_finds_an_edit(desk, entities):
    await load(desk, entities[:1])
    await sign(desk, 422, {**PERIOD, "force": True})
    blockers = (await sign(desk, 409))["detail"]["blockers"]

    answers = await asyncio.gather(*(desk.rest.post("/closes", json=FORCED) for _ in range(2)))

    assert sorted(each.status_code for each in answers) == [201, 409]
    (close,) = (await desk.rest.read("/closes"))["items"]
    assert (close["forced"], close["reason"]) == (True, FORCED["reason"])
    assert [each["message"] for each in close["blockers"]] == [each["message"] for each in blockers]

    moscow = await desk.rest.add_user("editor", ["Москва"])
    auditor = await desk.rest.add_user("viewer", all_branches=True)
    card = await desk.rest.json("GET", f"/closes/{close['id']}", headers=moscow)
    assert card == {**close, "reason": None, "blockers": [], "waivers": [], "remarks": []}
    own = await steps(desk, headers=moscow)
    assert (own["collect"], own["consolidate"]) == (("DONE",), ("HIDDEN",))
    for part in ("consolidation", "reconciliation", "documents", "pack"):
        path = f"/closes/{close['id']}/{part}"
        assert [(await desk.rest.get(path, headers=each)).status_code for each in (moscow, auditor)] == [
            403,
            200,
        ]

    await desk.sql("UPDATE close_part SET content = content || ' ' WHERE name = 'consolidation'")
    await desk.sql("UPDATE document SET signed_for = '{}' WHERE osv_account_code IS NULL")
    assert await violations(desk) == ["CLOSE_CHANGED", "SIGNED_DOCUMENT_CHANGED"]
    await desk.objects.delete((await desk.sql("SELECT key FROM s3_object"))[0]["key"])
    assert (await desk.rest.json("GET", f"/closes/{close['id']}/pack", 409))["detail"][
        "code"
    ] == "UPLOAD_MISSING"


async def test_upload_that_races_a_sign_off_is_wholly_out(desk, entities, monkeypatch):
    await load(desk, entities[:1])
    result = await desk.recognized(await desk.request(entities[1], workbook(GROUP, GROUP.companies[1])))
    add, racing = PostgresCloses.add, []

    async def add_while_the_file_is_mapped(*arguments):
        racing.append(asyncio.create_task(desk.deliver(result)))
        await eventually(lambda: desk.sql(WAITING_FOR_A_LOCK))
        await add(*arguments)

    monkeypatch.setattr(PostgresCloses, "add", add_while_the_file_is_mapped)
    close = await sign(desk, body=FORCED)
    await asyncio.gather(*racing)

    assert "FILE_IN_WORK" in codes(close["blockers"])
    assert {each["held_for"] for each in (await desk.rest.card(result.file_id))["documents"]} == {
        PERIOD["period_end"]
    }
    signed = await desk.rest.read(f"/closes/{close['id']}/consolidation")
    assert signed == await consolidation(desk, live=True)


async def test_file_need_not_wait_while_a_close_is_recorded_and_is_then_wholly_in(
    desk, entities, monkeypatch
):
    await load(desk, entities[:1])
    waiting = [await desk.recognized(await desk.request(entities[1], workbook(GROUP, GROUP.companies[1])))]
    record_period = signing.record_period

    async def record_while_the_file_is_mapped(*arguments):
        record = await record_period(*arguments)
        if waiting:
            await asyncio.wait_for(desk.deliver(waiting.pop()), 25)
        return record

    monkeypatch.setattr(signing, "record_period", record_while_the_file_is_mapped)
    close = await sign(desk, body=FORCED)

    signed = await desk.rest.read(f"/closes/{close['id']}/consolidation")
    assert [each["is_included"] for each in signed["companies"]] == [True, True]
    assert signed == await consolidation(desk, live=True)
    assert all(each["signed_for"] for each in (await desk.rest.read("/documents"))["items"])


async def test_pack_has_the_originals_of_a_company_that_left_in_the_quarter(desk, entities):
    await load(desk, entities)
    await desk.rest.json("PATCH", f"/legal-entities/{entities[1]['id']}", json={"member_to": "2026-03-15"})
    await desk.drain()
    close = await sign(desk, body=FORCED)

    pack = ZipFile(BytesIO((await desk.rest.get(f"/closes/{close['id']}/pack")).content))

    owners = {path.split("/")[1] for path in pack.namelist() if path.startswith("originals/")}
    assert (owners, await violations(desk)) == ({each.inn for each in GROUP.companies}, [])


async def test_report_that_does_not_add_up_is_one_blocker_before_and_after_it_is_confirmed(desk, entities):
    await load(desk, entities)
    found = {}
    for account, field in (("60", "closing_credit"), ("60", "turnover_debit"), (None, "closing_credit")):
        report = spoil(GROUP.report(GROUP.companies[0], QUARTER, account), field=field)
        path = f"/documents/{(await desk.rest.document(await desk.load(entities[0], write(report))))['id']}"
        before = (await sign(desk, 409))["detail"]["blockers"]
        await desk.rest.json("POST", f"{path}/confirm")
        found[account, field] = codes(before), codes((await sign(desk, 409))["detail"]["blockers"])
        for undoing in ("reopen", "withdraw"):
            await desk.rest.json("POST", f"{path}/{undoing}", json={"reason": "Не сходится"})
        await desk.drain()

    assert found == {
        ("60", "closing_credit"): (["DOCUMENT_NEEDS_CHECK"], ["CHILDREN_SUM"]),
        ("60", "turnover_debit"): (["DOCUMENT_NEEDS_CHECK"], ["CHILDREN_SUM"]),
        (None, "closing_credit"): (["DOCUMENT_NEEDS_CHECK"], ["ROW_EQUATION"]),
    }


async def confirm_all(desk):
    ids = [each["id"] for each in (await desk.rest.read("/documents"))["items"]]
    await desk.rest.json("POST", "/documents/confirm", json={"document_ids": ids})


async def test_debt_is_eliminated_though_its_documents_were_confirmed_before_its_company_was_named(desk):
    parent, subsidiary = GROUP.companies
    entities = [await desk.rest.add_entity(c.name, c.inn) for c in GROUP.companies]
    link = await desk.rest.json(
        "POST",
        f"/legal-entities/{entities[0]['id']}/links",
        201,
        json={"name": subsidiary.spelling, "counterparty_id": None},
    )
    await load(desk, entities)
    await confirm_all(desk)
    assert (await desk.rest.read("/reconciliation/summary", **PERIOD))["counts"]["MATCHED"] == 0

    await desk.rest.json("DELETE", f"/legal-entities/{entities[0]['id']}/links/{link['id']}")
    await desk.drain()
    await desk.rest.accept_estimates(QUARTER.end)

    await sign(desk)
    removed = (await desk.rest.read("/consolidation/eliminations", **PERIOD, account="62"))["items"]
    own = [each for each in removed if each["legal_entity_id"] == entities[0]["id"]]
    owed = sum(Decimal(each["credit"]) - Decimal(each["debit"]) for each in own)
    assert owed == GROUP.books(parent).balance(QUARTER.end, "62", subsidiary) != 0
    assert {each["status"] for each in (await desk.rest.read("/documents"))["items"]} == {"CONFIRMED"}
    assert await violations(desk) == []


async def test_period_is_not_signed_with_links_that_a_queued_re_mapping_is_about_to_change(desk, entities):
    await load(desk, entities)
    await confirm_all(desk)
    outsider = next(
        side.counterparty
        for side in GROUP.books(GROUP.companies[0]).leaves(QUARTER)
        if side.account.startswith("60") and side.counterparty != GROUP.companies[1].spelling
    )
    await desk.rest.add_entity(outsider, member_from="2027-01-01")

    assert set(codes((await sign(desk, 409))["detail"]["blockers"])) == {"LINKS_OUTDATED"}
    await desk.drain()
    await sign(desk)


async def test_period_is_not_signed_with_a_report_that_only_the_old_rules_let_in(desk, entities, monkeypatch):
    parent = GROUP.companies[0]
    with monkeypatch.context() as before_the_upgrade:
        before_the_upgrade.setattr("domain.documents.mapping.CURRENT_RULES", 2)
        await load(desk, entities)
        assert (await steps(desk))["sign"] == ("READY",)
        branch = from_lines(
            [Line("51", opening=7), Line("80.09", opening=-7)],
            account=None,
            period=QUARTER,
            organization=parent.name,
        )
        replacing = await desk.rest.document(await desk.load(entities[0], branch))

    blockers = (await sign(desk, 409))["detail"]["blockers"]

    assert replacing["counts"]
    assert [each["document_id"] for each in blockers if each["code"] == "RULES_OUTDATED"] == [replacing["id"]]


async def test_report_that_counts_for_no_period_blocks_the_close_it_was_sent_for(desk, entities):
    await load(desk, entities)
    parent = GROUP.companies[0]
    earlier = write(GROUP.report(parent, quarter(QUARTER.end.year - 1, 4), "62"))
    undated = write(GROUP.report(parent, QUARTER, "60"), "csv").replace("1 квартал 2026".encode(), b"")
    misdated = await desk.load(entities[0], earlier, data=PERIOD)
    strays = [
        await desk.rest.document(each)
        for each in (misdated, await desk.load(entities[0], undated, "ОСВ.csv"))
    ]
    assert [codes(each["warnings"]) for each in strays] == [["PERIOD_MISMATCH"], ["PERIOD_UNKNOWN"]]

    blockers = (await sign(desk, 409))["detail"]["blockers"]

    assert {(each["code"], each["document_id"]) for each in blockers} == {
        ("DOCUMENT_NEEDS_CHECK", each["id"]) for each in strays
    }
    for each in strays:
        await desk.rest.json("POST", f"/documents/{each['id']}/withdraw", json={"reason": "Не тот файл"})
    assert (await sign(desk))["blockers"] == []
