"""A pair whose books are in two currencies is compared in the contract's, or else at the closing rate."""

from dataclasses import replace
from decimal import Decimal
from types import SimpleNamespace

import pytest
from msgspec import structs

from cli.generator.lines import Movement
from cli.generator.sound import Habits
from domain.directory.rates import Rate
from domain.reconciliation.comparison import Comparison
from domain.reconciliation.currencies import currency_code
from domain.reconciliation.entered import PairEntries
from domain.reconciliation.view import ReconciliationView
from tests.support.holding import Q1, Holding, balances, codes, entity_of, owed
from tests.unit.statements.test_other_charts import kazakh_group


@pytest.mark.parametrize("shows_currency", [True, False])
async def test_sound_exports_to_a_kazakh_member_match(shows_currency):
    group = kazakh_group(True)
    entities = {each: entity_of(group, each) for each in group.companies}
    holding = Holding(*entities.values())
    holding.uow.rates += [Rate(**each._asdict()) for each in group.rates]
    for quarter in group.quarters[:2]:
        for sheet in group.sheets(quarter.end, Habits(shows_currency=shows_currency)):
            holding.send_report(entities[sheet.company], sheet.report)

        (pair,) = [each for each in await holding.pairs(quarter) if each.a_books and each.a_balance]

        assert (pair.status, pair.warnings, pair.rate_difference) == ("MATCHED", [], 0)
        assert pair.b_balance == pair.b_books.balance * pair.b_books.rate


def two_sides(ours, theirs, closing="16"):
    holding = Holding()
    alpha, beta, _ = holding.entities
    holding.send_each(alpha, *ours)
    holding.send_each(beta, *theirs, currency="KZT")
    if closing:
        holding.uow.rates.append(Rate(currency="KZT", period_end=Q1.end, closing=closing, nominal=100))
    return holding


async def with_currency_rows(account, roubles, ours, tenge, theirs):
    """`ours` and `theirs` are each side's «Вал.» row, as its currency and amount."""
    mirror = "60.01" if account.startswith("62") else "62.01"
    holding = two_sides([owed(account, "Бета", roubles)], [owed(mirror, "Альфа", tenge)])
    members = await holding.members()
    a, b, _ = members.sides.values()
    for side, other, row in ((a, b, ours), (b, a, theirs)):
        if row:
            (line,) = side.quarter.toward(other.id).lines
            shown = structs.replace(line, currency=row[0], currency_balance=Decimal(row[1]))
            side.quarter.positions[other.id] = side.quarter.position_of([shown])
    entries = PairEntries(members.table, [], [])
    return ReconciliationView(members, members.sides, entries, Decimal(0)).pair(Comparison(a, b))


@pytest.mark.parametrize(
    ("books", "difference", "rate_difference", "warnings"),
    [
        # In roubles, which the Kazakh side carries at its own bank's rate.
        (("62.01", 1600, None, -10100, ("руб.", -1600)), 0, -16, []),
        (("62.01", 1600, None, -9000, ("RUB", -1440)), 160, 0, []),
        # In tenge, named or proved by the amount.
        (("62.21", 1700, ("KZT", 10000), -10000, None), 0, 100, ["NOT_REVALUED"]),
        (("62.21", 1700, (None, 10000), -10000, None), 0, 100, []),
        (("62.21", 1700, (None, 20), -10000, None), 100, 0, []),
        # An advance stays at the rate of its day.
        (("60.22", 1700, ("тенге", 10000), -10000, None), 0, 100, []),
        # In dollars, for which no rate is entered.
        (("62.21", 1600, ("USD", 20), -10100, ("USD", -20)), 0, -16, []),
        (("62.21", 1600, ("USD", 20), -10000, ("USD", -19)), 80, -80, []),
    ],
)
async def test_contracts_currency_decides_whatever_rates_the_two_have_used(
    books, difference, rate_difference, warnings
):
    pair = await with_currency_rows(*books)
    assert (pair.difference, pair.rate_difference) == (difference, rate_difference)
    assert codes(pair.warnings) == warnings


async def test_difference_at_the_closing_rate_is_in_roubles_and_a_new_rate_makes_its_explanation_lapse():
    holding = two_sides([owed("62.01", "Бета", 2000)], [owed("60.01", "Альфа", -10000)])
    assert balances(await holding.pair()) == ("DIFFERENT", 2000, -1600, 400)

    await holding.explain(*holding.entities[:2], 400, "GOODS_IN_TRANSIT")
    assert not (await holding.pair()).is_unresolved

    holding.uow.rates[0] = Rate(currency="KZT", period_end=Q1.end, closing="0.17")
    assert (await holding.pair()).unexplained == 300


async def test_rows_that_round_apart_raise_no_alarm():
    theirs = [owed("60.01", "Альфа", "-333.34", f"Договор {number}") for number in range(3)]
    pair = await two_sides([owed("62.01", "Бета", "160.00")], theirs).pair()
    assert (pair.status, pair.warnings) == ("MATCHED", [])


async def test_without_a_rate_nothing_is_compared_and_who_sees_one_side_gets_its_own_currency():
    lines = [owed("62.01", "Бета", 1600)], [owed("60.01", "Альфа", -10000)]
    unknown = await two_sides(*lines, closing=None).pair()
    assert (unknown.status, codes(unknown.warnings)) == ("UNKNOWN", ["OTHER_CURRENCY"])

    holding = two_sides(*lines)
    own = await holding.pair(sees=[holding.entities[1]])
    assert (own.b_balance, own.b_currency, own.a_books) == (-10000, "KZT", None)


async def test_what_the_two_rates_leave_of_a_debt_that_agrees_goes_to_the_translation_reserve():
    alpha, beta, _ = Holding().entities
    holding = Holding(alpha, beta := replace(beta, currency="KZT"))
    holding.uow.rates.append(Rate(currency="KZT", period_end=Q1.end, closing="0.16", average="0.16"))
    holding.send_chart(alpha, owed("62.01", "Бета", 1600))
    in_roubles = owed(
        "60.01", "Альфа", -10100, analytics={"Валюта": "RUB"}, others={"CUR": Movement(-1600, 0, 0)}
    )
    holding.send_chart(beta, in_roubles, fields=("Контрагенты", "Валюта"), indicators=("BU", "CUR"))

    statements = await holding.statements(Q1)

    assert (await holding.pair()).rate_difference == -16
    assert [statements.lines[code].figure for code in ("1230", "1520", "TRANSLATION_RESERVE")] == [0, 0, 16]
    assert "UNRECONCILED" not in codes(statements.findings)


async def test_goods_in_transit_between_two_companies_in_tenge_are_posted_in_roubles():
    parent, *others = Holding().entities
    seller, buyer = (replace(each, currency="KZT") for each in others)
    holding = Holding(parent, seller, buyer)
    holding.uow.rates.append(Rate(currency="KZT", period_end=Q1.end, closing="0.16", average="0.16"))
    holding.send_chart(parent, owed("62.01", "Лютик", 5))
    holding.send_chart(seller, owed("62.01", "Гамма", 3000))
    holding.send_chart(buyer, owed("60.01", "Бета", -2000))

    await holding.explain(seller, buyer, 1000, "GOODS_IN_TRANSIT")

    lines = (await holding.statements(Q1)).lines
    assert [lines[code].figure for code in ("1210", "1230", "1520")] == [160, 5, 0]


@pytest.mark.parametrize(
    ("printed", "code"),
    [("Гривна", "UAH"), ("долл. США", "USD"), ("840", "USD"), ("руб.", "RUB"), ("chf", "CHF")],
)
def test_a_rows_currency_is_known_by_any_name_that_the_directory_knows(printed, code):
    assert currency_code(SimpleNamespace(currency=printed)) == code
