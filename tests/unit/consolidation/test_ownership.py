"""Holdings, goodwill and outside owners, on groups small enough to work out by hand."""

from datetime import date, timedelta
from decimal import Decimal

import pytest

from cli.generator import Line, quarter
from domain.consolidation.holding_edits import change_holding
from domain.consolidation.steps import read_consolidated
from domain.consolidation.structure import structure_of
from domain.kernel.access import SYSTEM
from domain.kernel.errors import Refused
from tests.support.accountant import item, unknown
from tests.support.holding import Q1, Q2, codes, entry, owed
from tests.support.owners import YEAR, Owners, sale_of_shares

LAST_DAY, FIRST_DAY = date(YEAR, 2, 28), date(YEAR, 3, 1)


@pytest.fixture
def two():
    group = Owners()
    return group, *group.entities


@pytest.fixture
def three():
    group = Owners(2)
    return group, *group.entities


async def test_outsiders_have_their_effective_share_less_the_shares_in_members(three):
    group, parent, trader, last = three
    group.books(parent, 1_000, shares=[(trader, 250)])
    group.books(trader, 100, 220, shares=[(last, 12)])
    group.books(last, 0, 50, owed("80.09", trader.name, -12), owed("80.09", "Иванов", -8))

    await group.own(parent, trader, 75, 250, net_assets=240)

    assert await group.figures("1105", "NCI", "1310", "1170") == [70, Decimal("115.5"), 1_000, 0]
    structure = structure_of(await read_consolidated(group.uow, Q1.end))
    shown = [(each.group_percent, each.goodwill, each.outside_owners) for each in structure.companies]
    assert shown == [(100, 0, 0), (75, 70, 77), (45, 0, Decimal("38.5"))]


async def test_of_a_subsidiarys_purchase_only_the_groups_part_is_goodwill(three):
    group, parent, trader, last = three
    group.books(parent, 1_000, shares=[(trader, 300)])
    group.books(trader, 400, shares=[(last, 100)])
    group.books(last, 100)
    await group.own(parent, trader, 75, 300, net_assets=400)
    await group.own(trader, last, 60, 100, date(2021, 1, 1), net_assets=100)

    assert await group.figures("1105", "NCI", "1370") == [30, 130, 0]


async def test_sister_companies_add_up(two):
    group, one, other = two
    group.books(one, 100, 5)
    group.books(other, 30, profit=7)

    assert await group.figures("1310", "1370", "NCI", "PROFIT_OWNERS") == [130, 12, 0, 7]


async def test_company_that_the_group_founded_keeps_the_groups_part_of_its_reserves(two):
    group, parent, company = two
    group.books(parent, 100, shares=[(company, 60)])
    group.books(
        company,
        0,
        0,
        owed("80.09", parent.name, -60),
        owed("80.09", "Иванов", -40),
        Line("82.01", opening=-10),
    )

    assert await group.figures("1310", "1360", "1370", "NCI") == [100, 6, 0, 44]


@pytest.mark.parametrize(
    ("cost", "nominal", "joined"), [(250, 75, None), (75, 75, date(2025, 5, 1)), (30, 30, None)]
)
async def test_any_other_share_blocks_with_a_proposal_until_it_is_entered(two, cost, nominal, joined):
    group, parent, company = two
    group.change(company, member_from=joined)
    group.books(parent, 1_000, shares=[(company, cost)])
    group.books(
        company,
        0,
        140,
        owed("80.09", parent.name, -nominal),
        owed("80.09", "Иванов", nominal - 100),
        profit=9,
    )

    statements = await group.statements()

    (finding,) = statements.findings
    proposal = finding.proposal
    assert (finding.code, proposal.percent, proposal.cost, proposal.date_from) == (
        "HOLDING_UNKNOWN",
        nominal,
        cost,
        joined,
    )
    assert {"1105", "1170", "NCI", "1600", "PROFIT_OWNERS"} <= unknown(statements)
    assert [statements.lines[code].amount for code in ("1250", "2400")] == [1_249 - cost, 9]
    assert not unknown(await group.statements(is_waived=lambda _: True))

    await group.own(parent, company, nominal, cost, net_assets=100)
    assert await group.figures("1105", "1170") == [cost - nominal, 0]


@pytest.mark.parametrize(("percent", "expected"), [("66.67", []), ("0.67", ["HOLDING_DOUBTED"])])
async def test_percentage_is_held_against_the_capital_in_the_owners_name(two, percent, expected):
    group, parent, company = two
    group.books(parent, 1_000, shares=[(company, 250)])
    group.books(company, 0, 0, owed("80.09", parent.name, -200), owed("80.09", "Иванов", -100))
    await group.own(parent, company, percent, 250, net_assets=300)

    assert codes(await group.blockers()) == expected


async def test_shares_under_no_name_block_until_holdings_explain_them(two):
    group, parent, company = two
    group.books(parent, 1_000, shares=[(company, 250)], fields=())
    group.books(company, 100, 140, fields=())
    assert [(each.code, each.account) for each in (await group.statements()).findings] == [
        ("REPORT_OWED", "58")
    ]

    await group.own(parent, company, 75, 250, net_assets=240)
    assert await group.figures("1105", "1170", "NCI") == [70, 0, 60]


async def test_purchase_in_the_year_waits_for_the_books_of_the_day_before_and_brings_only_later_profit(two):
    group, parent, company = two
    group.change(company, member_from=FIRST_DAY)
    group.books(parent, 1_000, shares=[(company, 200)], profit=5)
    group.books(company, 100, 60, profit=100)
    await group.own(parent, company, 80, 200, FIRST_DAY)

    statements = await group.statements()
    assert [(each.code, each.day) for each in statements.findings] == [("BOOKS_OF_DAY_OWED", LAST_DAY)]
    assert {"1105", "2110", "2400", "PROFIT_NCI"} <= unknown(statements)
    (wanted,) = statements.findings[0].reports
    assert (wanted.legal_entity_id, wanted.account, wanted.period_end) == (company.id, None, LAST_DAY)

    group.books(company, 100, 60, profit=40, to=LAST_DAY)
    assert await group.figures("1105", "2110", "PROFIT_NCI", "NCI", "1370") == [40, 65, 12, 52, 53]


async def test_company_founded_in_the_year_owes_no_earlier_books(two):
    group, parent, company = two
    group.change(company, member_from=FIRST_DAY)
    group.books(parent, 1_000, shares=[(company, 80)])
    group.books(company, 100, profit=10)
    await group.own(parent, company, 80, 80, FIRST_DAY, net_assets=100)

    assert await group.figures("1105", "2400", "NCI") == [0, 10, 22]


@pytest.mark.parametrize(("bought", "income"), [(Q1.start, 30), (date(YEAR - 1, 6, 1), 0)])
async def test_bargain_is_income_of_its_own_year_alone(two, bought, income):
    group, parent, company = two
    group.books(parent, 1_000, shares=[(company, 50)])
    group.books(company, 100)
    await group.own(parent, company, 80, 50, bought, net_assets=100)

    assert await group.figures("1105", "2340", "PROFIT_OWNERS", "1370") == [0, income, income, 30]


async def test_stake_held_before_control_counts_at_its_cost_on_the_day_of_control(two):
    group, parent, company = two
    group.books(parent, 1_000, shares=[(company, 170)])
    group.books(company, 100, 100)
    await group.own(parent, company, 20, 20, date(2018, 1, 1), net_assets=100)
    await group.own(parent, company, 60, 150, date(2020, 1, 1), net_assets=200)

    assert await group.figures("1105", "NCI", "1370") == [10, 40, 0]


@pytest.mark.parametrize("last_day", [LAST_DAY, Q1.end])
@pytest.mark.parametrize("booked", [sale_of_shares(400, 250), [item("91.01", "Продажа доли", credit=150)]])
async def test_gain_on_a_sale_is_the_groups_and_the_leavers_profit_stays(two, last_day, booked):
    group, parent, company = two
    group.change(company, member_to=last_day)
    group.books(parent, 1_000, 0, *booked)
    group.books(company, 100, 180, profit=40, to=last_day)
    await group.own(parent, company, 75, 250, net_assets=240, date_to=last_day, proceeds=400)

    figures = await group.figures(
        "2110", "2340", "2350", "PROFIT_NCI", "PROFIT_OWNERS", "1105", "NCI", "1600"
    )

    assert figures == [40, 400 - 320 - 70 + 80, 0, 10, 120, 0, 0, 1_150]


@pytest.mark.parametrize("last_day", [LAST_DAY, Q1.end])
@pytest.mark.parametrize("last_period", [None, date(YEAR - 1, 12, 31)])
async def test_goodwill_that_was_written_off_is_no_cost_again_when_its_company_is_sold(
    two, last_day, last_period
):
    group, parent, company = two
    group.change(company, member_to=last_day)
    group.books(parent, 1_000, 0, *sale_of_shares(400, 250))
    group.books(company, 100, 180, profit=40, to=last_day)
    await group.own(parent, company, 75, 250, net_assets=240, date_to=last_day, proceeds=400)
    impairment = entry("91.02", 30, of=company), entry("GOODWILL", -30, of=company)
    await group.adjust(*impairment, kind="STANDING", period=quarter(YEAR - 1, 4), last_period_end=last_period)

    figures = await group.figures("2340", "2350", "PROFIT_NCI", "1105", "1370")
    assert figures == [400 - 320 - (70 - 30) + 80, 0, 10, 0, 150]

    next_year = date(YEAR + 1, 3, 31)
    group.books(parent, 1_000, 150, to=next_year)
    assert await group.figures("2400", "1105", "1370", to=next_year) == [0, 0, 150]


async def test_impairment_in_the_year_of_the_sale_stays_a_cost_and_raises_the_gain(two):
    group, parent, company = two
    await group.adjust(entry("91.02", 30), entry("GOODWILL", -30, of=company), kind="STANDING")
    group.change(company, member_to=Q1.end)
    group.books(parent, 1_000, 0, *sale_of_shares(400, 250), to=Q2.end)
    group.books(company, 100, 180, profit=40)
    await group.own(parent, company, 75, 250, net_assets=240, date_to=Q1.end, proceeds=400)

    assert await group.figures("2340", "2350", "1105", "1370", to=Q2.end) == [120, -30, 0, 150]


async def test_adjustment_of_a_company_that_is_sold_on_the_day_blocks(two):
    group, parent, company = two
    group.change(company, member_to=Q1.end)
    group.books(parent, 1_000, 0, *sale_of_shares(400, 250))
    group.books(company, 100, 180)
    await group.own(parent, company, 75, 250, net_assets=240, date_to=Q1.end, proceeds=400)
    await group.adjust(entry("91.02", 30), entry("96", -30, of=company))

    assert codes(await group.blockers()) == ["ADJUSTMENT_OF_NON_MEMBER"]


async def topped_up(group, bought, stock):
    """From 60% to 90% of a company that earns 100 a month. The parent holds `stock` from it, at a margin of half."""
    parent, company = group.entities
    group.uow.tax_percent = Decimal(0)
    await group.own(parent, company, 60, 60, net_assets=100)
    await group.own(parent, company, 30, 90, bought)
    for day in (*stock, bought - timedelta(days=1)):
        group.books(company, 100, profit=100 * day.month, to=day)
    for day, amount in stock.items():
        shares = [(company, 60 if day < bought else 150)]
        group.books(parent, 1_000, 0, Line("41.01", opening=500), shares=shares, to=day)
        await group.enter("stock", company, parent, period_end=day, amount=amount, margin=50)


async def test_eliminations_count_at_the_share_of_their_own_time(two):
    group, *_ = two
    await topped_up(group, Q2.start, {Q1.end: 200, Q2.end: 40})

    # 40% of 300 less 100 unearned, and 10% of 300 and the 80 earned since.
    assert await group.figures("PROFIT_NCI", to=Q1.end) == [80]
    assert await group.figures("2400", "PROFIT_NCI", "NCI", to=Q2.end) == [580, 80 + 38, 68]

    await group.enter("stock", *reversed(group.entities), period_end=Q1.end, amount=100, margin=50)
    assert await group.figures("PROFIT_NCI", to=Q2.end) == [100 + 33]


async def test_consolidation_that_is_in_doubt_itself_splits_no_eliminations(two):
    group, *_ = two
    await topped_up(group, Q2.start, {Q1.end: 9_000, Q2.end: 40})

    assert codes(await group.blockers()) == ["GROUP_STOCK_UNKNOWN"]
    assert [(each.code, each.amount) for each in await group.blockers(Q2.end)] == [
        ("PROFIT_SPLIT_UNKNOWN", 6)
    ]


async def test_share_that_changes_in_a_quarter_without_eliminations_needs_no_more_reports(two):
    group, *_ = two
    await topped_up(group, date(YEAR, 5, 1), {Q1.end: 200, Q2.end: 200})

    assert await group.figures("PROFIT_NCI", to=Q2.end) == [120 + 20]


async def test_eliminations_of_the_quarter_in_which_a_share_changed_go_by_days_once_that_is_accepted(two):
    group, *_ = two
    await topped_up(group, date(YEAR, 5, 1), {Q1.end: 200, Q2.end: 18})

    statements = await group.statements(Q2)

    # The 91 earned in 91 days are 30 at 40%, and 61 at 10%.
    assert [(each.code, each.amount) for each in statements.findings] == [
        ("PROFIT_SPLIT_UNKNOWN", Decimal("27.3"))
    ]
    assert unknown(statements) == {"PROFIT_NCI", "PROFIT_OWNERS"}
    assert statements.lines["PROFIT_NCI"].provisional == 132 + Decimal("26.1")


async def test_subsidiary_of_a_sold_company_goes_with_it(three):
    group, parent, trader, last = three
    for each in (trader, last):
        group.change(each, member_to=LAST_DAY)
    group.books(parent, 1_000, 0, *sale_of_shares(500, 300))
    group.books(trader, 400, shares=[(last, 100)], to=LAST_DAY)
    group.books(last, 100, profit=200, to=LAST_DAY)
    await group.own(parent, trader, 75, 300, net_assets=400, date_to=LAST_DAY, proceeds=500)
    await group.own(trader, last, 60, 100, date(2021, 1, 1), net_assets=100)

    # All that the owners have made of the two is the parent's own gain.
    assert await group.figures("2340", "2350", "PROFIT_NCI", "PROFIT_OWNERS") == [200, -90, 110, 200]


async def test_outsiders_of_the_seller_share_in_its_gain(three):
    group, parent, trader, last = three
    group.change(last, member_to=LAST_DAY)
    group.books(parent, 1_000, shares=[(trader, 300)])
    group.books(trader, 400, 0, *sale_of_shares(260, 60))
    group.books(last, 100, profit=100, to=LAST_DAY)
    await group.own(parent, trader, 75, 300, net_assets=400)
    await group.own(trader, last, 60, 60, date(2021, 1, 1), net_assets=100, date_to=LAST_DAY, proceeds=260)

    assert await group.figures("2340", "PROFIT_OWNERS", "NCI", "1370") == [140, 150, 150, 150]


async def test_sale_that_keeps_control_is_no_profit_and_leaves_goodwill(two):
    group, parent, company = two
    group.books(parent, 1_000, 0, *sale_of_shares(70, 30), shares=[(company, 120)])
    group.books(company, 100, profit=50, to=LAST_DAY)
    group.books(company, 100, profit=150)
    await group.own(parent, company, 80, 120, net_assets=100)
    await group.own(parent, company, 20, 30, date_to=LAST_DAY, proceeds=70)

    assert await group.figures("1105", "2400", "PROFIT_NCI", "NCI", "1370") == [50, 150, 20, 50, 170]


async def test_leaver_in_which_the_group_had_a_share_blocks_until_its_sale_is_entered(two):
    group, parent, company = two
    group.change(company, member_to=LAST_DAY)
    group.books(
        parent, 1_000, 0, Line("58.01.1", company.name, opening=100, credit=100), *sale_of_shares(400, 100)
    )
    group.books(company, 100, to=LAST_DAY)

    (finding,) = await group.blockers()

    assert (finding.code, finding.proposal.date_to) == ("HOLDING_UNKNOWN", LAST_DAY)


@pytest.mark.parametrize(
    ("terms", "membership", "code"),
    [
        ({"cost": 200}, {}, "HOLDING_COST_DIFFERS"),
        ({"date_to": date(2024, 1, 1), "proceeds": 1}, {}, "HOLDING_DATES"),
        ({}, {"member_to": LAST_DAY}, "HOLDING_DATES"),
        ({"date_to": LAST_DAY, "proceeds": 400}, {"member_to": LAST_DAY}, "SALE_NOT_IN_BOOKS"),
        ({"date_from": Q2.start}, {}, "HOLDING_UNKNOWN"),
    ],
)
async def test_holding_that_contradicts_the_books_or_the_membership_blocks(two, terms, membership, code):
    group, parent, company = two
    group.change(company, **membership)
    group.books(parent, 1_000, shares=[(company, 250)])
    for day in (LAST_DAY, Q1.end):
        group.books(company, 100, to=day)
    await group.own(parent, company, **{"percent": 75, "cost": 250, "net_assets": 240, **terms})

    assert code in codes(await group.blockers())
    assert {"1105", "2340"} & unknown(await group.statements())


@pytest.mark.parametrize(
    ("terms", "code"),
    [
        ({"percent": 30}, "HOLDING_EXCEEDS"),
        ({"date_to": date(2019, 1, 1), "proceeds": 0}, "INVALID_PERIOD"),
        ({"date_to": Q1.end}, "HOLDING_INCOMPLETE"),
        ({"rate": Decimal("0.2")}, "RATE_NOT_NEEDED"),
        ({"net_assets": 100}, "HOLDINGS_DISAGREE"),
    ],
)
async def test_impossible_holding_is_refused(two, terms, code):
    group, parent, company = two
    await group.own(parent, company, 75, 250, net_assets=240)

    with pytest.raises(Refused) as refusal:
        await group.own(parent, company, **{"percent": 5, "cost": 1, **terms})

    assert (refusal.value.finding.code, len(group.uow.holdings)) == (code, 1)


async def test_no_company_may_own_itself_even_by_an_edit(three):
    group, parent, trader, last = three
    await group.own(parent, trader, 75, 1)
    holding = await group.own(trader, last, 60, 1)

    with pytest.raises(Refused, match="in itself"):
        await change_holding(group.uow, SYSTEM, holding.id, {"company_id": parent.id}, None)


async def test_dormant_company_leaves_no_line_in_doubt_and_a_silent_one_leaves_all(two):
    group, one, other = two
    group.books(one, 100)
    statements = await group.statements()
    assert (unknown(statements), statements.lines["1600"].provisional) == (statements.lines.keys(), 100)

    group.mark_empty(other, None)
    assert await group.figures("1600") == [100]


async def test_line_on_goodwill_names_its_company(two):
    group, parent, _ = two
    group.books(parent, 100)

    with pytest.raises(Refused, match="must name the company"):
        await group.adjust(entry("84", 5), entry("Гудвил", -5))
