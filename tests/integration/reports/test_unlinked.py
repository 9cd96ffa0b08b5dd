"""Counterparties that are linked to no company, and the aliases that link them."""

from cli.generator import Line
from tests.integration.reports.group import owed, unreadable


async def unlinked(group, **options):
    page = await group.ask("/unlinked-counterparties", **options)
    return [(item["name"], item["balance"], item["turnover"], item["entity_count"]) for item in page["items"]]


async def test_unlinked_counterparties_come_largest_first_each_counted_once(group):
    suppliers = (
        owed("60.01", "Ромашка", -100, "Договор 1"),
        owed("60.01", "Ромашка", 30, "Договор 2"),
        owed("60.01", "Лютик", -135, "Договор 3"),
        Line("60.01", "Закрытая", "Договор 4", debit=900, credit=900),
        owed("60.01", "Бета", -5000, "Договор 5"),
        owed("60.01", None, -6000),
    )
    await group.alpha.sends(owed("60.01", "Заменённая", -1))
    await group.alpha.sends(*suppliers, account="60.01")
    counted = await group.alpha.sends(*suppliers, indicators=("BU", "NU"))
    await group.beta.sends(owed("62.01", "Ромашка", 10), owed("76.АВ", "Ромашка", 2))

    assert await unlinked(group) == [
        ("Ромашка", "140.00", "140.00", 2),
        ("Лютик", "135.00", "135.00", 1),
        ("Закрытая", "0.00", "1800.00", 1),
    ]
    (largest, *_) = (await group.ask("/unlinked-counterparties"))["items"]
    assert [(line["account"], line["balance"]) for line in largest["lines"]] == [
        ("60.01", "130.00"),
        ("62.01", "10.00"),
    ]
    assert (await unlinked(group, user=await group.moscow_viewer()))[1] == ("Ромашка", "130.00", "130.00", 1)
    (second,) = (await group.rest.read("/unlinked-counterparties", offset=1, limit=1))["items"]
    names = {entry["row_number"]: entry["name"] for entry in await group.rest.entries(counted["id"])}
    assert (second["document_id"], names[second["row_number"]]) == (counted["id"], "Лютик")
    assert await group.ask("/unlinked-counterparties", offset=9) == {"items": [], "total": 3, "basis": None}


async def test_installation_without_documents_has_no_unlinked_counterparties(group):
    assert await group.rest.read("/unlinked-counterparties") == {"items": [], "total": 0, "basis": None}


async def test_unreadable_amount_of_an_unlinked_counterparty_is_flagged(group):
    report = group.alpha.report(owed("60.01", "Лютик", -1), owed("60.01", "Ромашка", -9))
    await group.alpha.sends_recognized(unreadable(report, "Ромашка", "closing_credit"))

    page = await group.ask("/unlinked-counterparties")

    assert [(item["name"], item["has_unreadable_amounts"]) for item in page["items"]] == [
        ("Лютик", False),
        ("Ромашка", True),
    ]


async def test_alias_moves_a_counterparty_into_the_reconciliation_by_itself(group):
    await group.alpha.sends(owed("62.01", "ТД Бета-Торг", 5, "Договор 1"))
    await group.beta.sends(owed("60.01", "Альфа", -5))
    assert await unlinked(group) == [("ТД Бета-Торг", "5.00", "5.00", 1)]
    assert (await group.pair())["status"] == "DIFFERENT"

    added = await group.rest.post(f"/legal-entities/{group.beta.id}/aliases", json={"alias": "тд бета торг"})
    outcomes = await group.desk.drain()

    assert (added.is_success, [outcome.event for outcome in outcomes]) == (True, ["REMAPPED"])
    assert (await unlinked(group), (await group.pair())["status"]) == ([], "MATCHED")
