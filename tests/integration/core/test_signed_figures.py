"""What is signed stays what is shown: on every route of a period, for each reader, and in SQL."""

import io
import json
from decimal import Decimal
from urllib.parse import unquote

import openpyxl

from cli.demo.books import ALPHA, GAMMA
from cli.demo.group import card_files, demo_group
from cli.generator import Line, from_lines
from cli.generator.journal import report_pack
from tests.integration.reports.group import Q1, Q2
from tests.support.rest import codes

DAY = {"period_end": str(Q2.end)}
# These tell of the signature itself, so it changes them.
OF_THE_SIGNATURE = ("/checklist", "/waivers")
LEDGER = (
    "SELECT company_name, account_code, group_counterparty_id, closing_debit, closing_credit, is_member "
    "FROM reporting.ledger WHERE period_end = '2026-06-30' ORDER BY 1, 2, 3, 4, 5"
)


async def sign(desk, quarter=Q2):
    body = {"period_end": str(quarter.end), "force": True, "reason": "Срок сдачи"}
    return await desk.rest.json("POST", "/closes", 201, json=body)


async def reopen(desk, close):
    await desk.rest.json("POST", f"/closes/{close['id']}/reopen", json={"reason": "Исправление"})
    await desk.drain()


def chart(name, quarter, cash, opening=0):
    lines = [Line("51", opening=opening, debit=cash), Line("80.09", opening=-opening, credit=cash)]
    return from_lines(lines, account=None, period=quarter, organization=name)


def requests_of_a_period(app, a, b):
    """One for each route that takes `version`, and a pair's both ways round."""
    requests = []
    for path, methods in app.openapi()["paths"].items():
        takes = {each["name"] for each in methods.get("get", {}).get("parameters", [])}
        if {"period_end", "version"} <= takes and "document_id" not in takes and path not in OF_THE_SIGNATURE:
            query = {**DAY, "format": "csv"} if "format" in takes else DAY
            pairs = [{"entity_a_id": a, "entity_b_id": b}, {"entity_a_id": b, "entity_b_id": a}]
            for pair in pairs if "entity_a_id" in takes else [{}]:
                requests.append((path.format(id=a, code="1230"), query | pair))
    return requests


def without_the_signature(fields):
    return {name: value for name, value in fields.items() if name not in ("basis", "is_signed")}


def figures_in(response):
    """All of an answer but what it says of the signature."""
    if response.status_code != 200:
        return response.status_code
    kind = response.headers["content-type"]
    if "json" in kind:
        return json.loads(response.text, object_hook=without_the_signature)
    if "csv" in kind:
        return response.text
    return [*openpyxl.load_workbook(io.BytesIO(response.content)).worksheets[0].values]


async def test_every_route_of_a_signed_period_gives_what_it_gave_at_the_signature(desk):
    rest = desk.rest
    entities = {each: await rest.add_entity(each.name, each.inn, each.name) for each in (ALPHA, GAMMA)}
    for company, entity in entities.items():
        await desk.load(entity, report_pack(demo_group().books(company), Q2))
    for file in card_files():
        await desk.load(entities[file.company], file.versions[-1], file.name)
    alpha, gamma = entities[ALPHA]["id"], entities[GAMMA]["id"]
    readers = {"the group's": None, "one side's": await rest.add_user("viewer", [ALPHA.name])}
    requests = requests_of_a_period(desk.app, alpha, gamma)

    async def answers(paths="", **asked):
        given = {}
        for reader, headers in readers.items():
            for number, (path, query) in enumerate(requests):
                if paths in path:
                    response = await rest.get(path, params=query | asked, headers=headers)
                    given[reader, path, number] = figures_in(response)
        return given

    def differing(now):
        return [key for key in before if now[key] != before[key]]

    before, ledger = await answers(), await desk.sql(LEDGER)
    assert [key for key, given in before.items() if key[0] == "the group's" and isinstance(given, int)] == []
    close = await sign(desk)
    # Force waives the statements' findings, which makes their provisional lines final.
    before |= await answers("/statements")
    await rest.json(
        "PATCH", f"/legal-entities/{gamma}", json={"name": "ООО «Омега»", "member_to": "2026-05-01"}
    )
    await rest.json("PATCH", "/reconciliation/settings", json={"tolerance": "900000"})
    await desk.load(entities[ALPHA], chart(ALPHA.name, Q2, 7))

    assert (differing(await answers()), await desk.sql(LEDGER)) == ([], ledger)
    today = (await rest.read("/reconciliation", **DAY, live=True))["basis"]
    assert codes(today["notes"]) == ["LIVE_FIGURES", "NOT_AS_SIGNED", "HAS_OPEN_POINTS"]
    assert [each["after"] for each in today["differences"]["pairs"]] == [None]
    own = await rest.json("GET", "/completeness", params={**DAY, "live": True}, headers=readers["one side's"])
    assert own["basis"]["differences"] == {"books": [], "pairs": [], "consolidation": []}
    exported = await rest.get("/reconciliation/export", params={**DAY, "format": "csv-ru"})
    assert "версия 1, с открытыми вопросами" in unquote(exported.headers["content-disposition"])
    assert "подписана с открытыми вопросами" in exported.text.splitlines()[-1]

    await reopen(desk, close)

    assert differing(await answers(version=1)) == []
    assert (await rest.read("/reconciliation", **DAY)) == {"items": [], "total": 0, "basis": None}
    checklist = await rest.read("/checklist", **DAY, version=1)
    assert {each["id"] for each in checklist["waivers"]} == {each["id"] for each in close["waivers"]}
    assert codes(checklist["basis"]["notes"]) == ["AS_SIGNED", "HAS_OPEN_POINTS", "CLOSE_REOPENED"]
    refusal = await rest.json("GET", "/checklist", 404, params={**DAY, "version": 2})
    assert refusal["detail"]["code"] == "NO_SUCH_VERSION"


async def test_file_of_an_unsigned_earlier_period_names_the_later_close_that_it_makes_stale(desk):
    rest, entity = desk.rest, await desk.rest.add_entity()
    first = await desk.load(entity, chart(entity["name"], Q1, 100))
    signed = await desk.load(entity, chart(entity["name"], Q2, 10, opening=100))
    close = await sign(desk, Q2)

    async def later_closes(file_id):
        return [each["id"] for each in (await rest.card(file_id))["documents"][0]["later_closes"]]

    assert (await later_closes(first), await later_closes(signed)) == ([close["id"]], [])

    correction = await desk.load(entity, chart(entity["name"], Q1, 150))

    assert (await later_closes(first), await later_closes(correction)) == ([], [close["id"]])
    (reason,) = (await rest.read(f"/closes/{close['id']}"))["stale_because"]
    assert (reason["code"], reason["legal_entity_id"]) == ("EARLIER_BOOKS_CHANGED", entity["id"])


async def test_change_of_an_earlier_period_is_foretold_makes_the_later_close_stale_and_can_be_undone(desk):
    rest, entity = desk.rest, await desk.rest.add_entity()
    await desk.load(entity, chart(entity["name"], Q1, 100))
    await desk.load(entity, chart(entity["name"], Q2, 10, opening=100))
    first, second = await sign(desk, Q1), await sign(desk, Q2)

    corrected = await rest.document(await desk.load(entity, chart(entity["name"], Q1, 150)))
    preview = await rest.read(f"/closes/{first['id']}/reopening")

    assert [each["id"] for each in corrected["later_closes"]] == [second["id"]]
    assert preview["documents_let_in"] == [corrected["id"]]
    assert [(each["id"], each["is_stale"]) for each in preview["later_closes"]] == [(second["id"], True)]
    assert [(each["status"], each["is_stale"]) for each in (await rest.read("/closes"))["items"]] == [
        ("SIGNED", False)
    ] * 2

    await reopen(desk, first)

    books = await rest.read(f"/legal-entities/{entity['id']}/trial-balance", **DAY)
    assert (books["basis"]["is_stale"], Decimal(books["items"][0]["closing_debit"])) == (True, 110)
    signing = (await rest.read("/checklist", **DAY))["steps"][-1]
    assert (signing["status"], codes(signing["remarks"])) == ("ATTENTION", ["EARLIER_BOOKS_CHANGED"])

    await rest.json("POST", f"/documents/{corrected['id']}/withdraw", json={"reason": "Ошибка"})
    await desk.drain()

    assert not (await rest.read(f"/closes/{second['id']}"))["is_stale"]
