"""Account cards from real files to Postgres and back over REST, on the demo's two companies that differ."""

import csv
import io
from decimal import Decimal
from uuid import UUID
from zipfile import ZipFile

import openpyxl
import pytest

from cli.demo.books import ALPHA, GAMMA
from cli.demo.group import UNBOOKED_INVOICE, card_files, demo_group
from cli.generator.cards import account_card
from cli.generator.journal import report_pack
from domain.operations.replay import remap_file
from infra.postgres.migrate import migrate
from tests.support.desk import open_desk
from tests.support.holding import Q2
from tests.support.rest import codes

DAY = {"period_end": str(Q2.end)}
SELLER, BUYER = ALPHA, GAMMA
SALES = account_card(demo_group().books(SELLER), Q2, "62", counterparty=BUYER)


@pytest.fixture(scope="module")
async def desk(services):
    """Both have sent their trial balances, and then their cards. `before` has what was answered in between."""
    async with open_desk(services) as desk:
        rest = desk.rest
        desk.entities = {
            each: await rest.add_entity(each.name, each.inn, each.name) for each in (ALPHA, GAMMA)
        }
        desk.pair = {
            **DAY,
            "entity_a_id": desk.entities[ALPHA]["id"],
            "entity_b_id": desk.entities[GAMMA]["id"],
        }
        for company, entity in desk.entities.items():
            await desk.load(entity, report_pack(demo_group().books(company), Q2))
        desk.before = await figures(desk), await rest.read("/reconciliation/postings", **desk.pair)
        desk.cards = []
        for file in card_files():
            file_id = await desk.load(desk.entities[file.company], file.versions[-1], file.name)
            desk.cards += (await rest.card(file_id))["documents"]
        desk.sales = next(each for each in desk.cards if each["osv_account_code"] == "62")
        yield desk


async def figures(desk):
    books = f"/legal-entities/{desk.entities[ALPHA]['id']}/trial-balance"
    return [
        await desk.rest.read(books, period_start=str(Q2.start), **DAY),
        *[await desk.rest.read(path, **DAY) for path in ("/completeness", "/reconciliation")],
        [each["combined"] for each in (await desk.rest.read("/consolidation", **DAY))["items"]],
        await desk.rest.read("/periods"),
    ]


async def test_no_card_enters_a_balance_or_the_completeness_grid(desk):
    assert await figures(desk) == desk.before[0]
    assert {(each["document_type"], each["status"], each["cross_check"]) for each in desk.cards} == {
        ("accountCard", "RECOGNIZED", "MATCH")
    }
    path = f"/documents/{desk.sales['id']}"
    assert await desk.rest.read(f"{path}/entries") == {"items": [], "total": 0}
    for tail in ("export", "changes"):
        assert (await desk.rest.get(f"{path}/{tail}")).status_code == 404


async def test_postings_are_paged_and_exported_as_printed(desk):
    path, truth = f"/documents/{desk.sales['id']}/postings", SALES.document()
    first = await desk.rest.read(path, limit=2)
    rest = await desk.rest.read(path, after_row=first["items"][-1]["row_number"])
    assert first["total"] == len(truth.postings)
    assert [
        (
            each["row_number"],
            each["document"],
            Decimal(each["debit"]),
            each["credit_analytics"],
            each["counterparty_id"],
        )
        for each in first["items"] + rest["items"]
    ] == [
        (p.row_number, p.document, p.debit, p.credit_analytics, desk.pair["entity_b_id"])
        for p in truth.postings
    ]

    export = await desk.rest.get(f"{path}/export", params={"format": "csv"})
    *lines, total = csv.DictReader(io.StringIO(export.content.decode("utf-8-sig")))
    assert sum(Decimal(line["Дебет"]) for line in lines) == Decimal(total["Дебет"]) == truth.turnover_debit


async def test_the_demos_difference_is_traced_to_its_invoice(desk):
    asked = {(each["legal_entity_id"], each["account"]) for each in desk.before[1]["needed_cards"]}
    assert asked and asked <= {(each["legal_entity_id"], each["osv_account_code"]) for each in desk.cards}

    answer = await desk.rest.read("/reconciliation/postings", unmatched=True, **desk.pair)
    (item,) = answer["items"]
    assert (item["status"], item["is_certain"], answer["is_complete"]) == ("ONLY_A", True, True)
    assert item["a_amount"] == answer["difference"] == str(UNBOOKED_INVOICE)
    assert demo_group().planted[0].document.number in item["a_postings"][0]["document"]

    act = await desk.rest.get("/reconciliation/postings/export", params=desk.pair)
    lines = openpyxl.load_workbook(io.BytesIO(act.content)).active.values
    assert [line[8] for line in lines if line[9] == "Только у А"] == [UNBOOKED_INVOICE]
    sales = (await desk.rest.read("/consolidation/sales", **DAY))["items"]
    assert answer["a_sales"] in [
        each["amount"] for each in sales if each["seller_id"] == answer["entity_a_id"]
    ]


async def test_a_withdrawn_card_is_asked_for_again(desk):
    async def needed_after(step):
        await desk.rest.json("POST", f"/documents/{desk.sales['id']}/{step}", json={"reason": "Проверка"})
        await desk.drain()
        answer = await desk.rest.read("/reconciliation/postings", **desk.pair)
        return [each["account"] for each in answer["needed_cards"]]

    assert await needed_after("withdraw") == ["62"]
    await desk.rest.json("GET", "/reconciliation/postings/export", 409, params=desk.pair)
    assert await needed_after("restore") == []


async def test_one_branch_sees_its_own_cards_and_nothing_of_the_other_side(desk):
    async def status(path, user, **query):
        return (await desk.rest.get(path, params=query, headers=user)).status_code

    seller, buyer = [await desk.rest.add_user("viewer", [each.name]) for each in (ALPHA, GAMMA)]
    for tail in ("postings", "postings/export"):
        assert [await status(f"/documents/{desk.sales['id']}/{tail}", user) for user in (seller, buyer)] == [
            200,
            404,
        ]
        assert await status(f"/reconciliation/{tail}", seller, **desk.pair) == 404
    assert await status("/consolidation/sales", seller, **DAY) == 403


async def test_verify_names_an_edited_posting_and_a_replay_mends_it(desk):
    async def violations():
        return [each.finding for each in await desk.violations()]

    assert await violations() == []
    await desk.sql(f"UPDATE card_posting SET debit = debit + 1 WHERE debit = {UNBOOKED_INVOICE}")
    (finding,) = await violations()
    assert finding.code == "ROWS_DIFFER" and demo_group().planted[0].document.number in finding.message
    await remap_file(desk.uow(), desk.objects, UUID(desk.sales["stored_file_id"]), compare_rows=True)
    assert await violations() == []


async def test_an_alias_links_the_stored_postings(desk):
    spelt = account_card(demo_group().books(SELLER), Q2, "51", spellings={BUYER.spelling: "ГТ (склад)"})
    document = await desk.rest.document(await desk.load(desk.entities[ALPHA], spelt))

    async def linked():
        postings = (await desk.rest.read(f"/documents/{document['id']}/postings"))["items"]
        return {each["credit_counterparty_id"] for each in postings} - {None}

    assert await linked() == set()
    await desk.rest.post(f"/legal-entities/{desk.pair['entity_b_id']}/aliases", json={"alias": "ГТ (склад)"})
    await desk.drain()
    assert await linked() == {desk.pair["entity_b_id"]}


async def test_signed_cards_go_into_the_pack_and_are_not_replaced(desk):
    close = await desk.rest.json("POST", "/closes", 201, json={**DAY, "force": True, "reason": "Срок"})
    pack = ZipFile(io.BytesIO((await desk.rest.get(f"/closes/{close['id']}/pack")).content))
    assert sum("Карточки счетов" in name for name in pack.namelist()) == 2
    again = account_card(demo_group().books(SELLER), Q2, "62", counterparty=BUYER, times=False)
    waiting = await desk.rest.document(await desk.load(desk.entities[ALPHA], again))
    assert (waiting["is_current"], codes(waiting["warnings"])) == (False, ["PERIOD_CLOSED"])


async def test_a_downgrade_fails_the_files_of_cards_so_that_they_can_be_retried(services):
    async with open_desk(services) as desk:
        file_id = await desk.load(await desk.rest.add_entity(ALPHA.name, ALPHA.inn), SALES)
        await migrate(desk.wiring.database, "0006", down=True)
        await migrate(desk.wiring.database)
        assert (await desk.rest.card(file_id))["job"]["error_code"] == "NO_OSV_DOCUMENT"
        await desk.rest.post(f"/files/{file_id}/retry")
        await desk.drain()
        assert (await desk.rest.document(file_id))["entry_count"] == len(SALES.items)
