"""Income and costs between members, on two companies whose every posting is written out here."""

from collections import defaultdict
from dataclasses import replace
from datetime import date
from decimal import Decimal
from functools import partial
from types import SimpleNamespace
from unittest.mock import AsyncMock
from uuid import uuid4

import pytest

from cli.generator import quarter
from cli.generator.journal import Books, Document, Posting, Side, invent_companies, trial_balance
from cli.generator.sound.chart import DIVIDENDS, INTEREST_PAID, INTEREST_RECEIVED
from cli.generator.turnovers import account_turnovers
from domain.consolidation.income import questions
from domain.consolidation.statements import read_group_statements
from domain.consolidation.steps import read_consolidated
from domain.directory.model import LegalEntity
from domain.directory.rates import Rate
from domain.kernel.cache import Cache
from domain.kernel.errors import Conflict, Refused
from domain.statements.sums import nothing_is_waived
from tests.support.accountant import unknown
from tests.support.holding import Q1, Q2, Holding, codes, entry

SELLER, BUYER = invent_companies(2)
LAST_YEAR = date(2025, 12, 31)
DEBTS = ("58", "60", "62", "66", "75", "76")
BY_COUNTERPARTY = (*DEBTS, "63", "73", "80", "91")
OF_INCOME = ("SALES", "INTEREST", "DIVIDENDS", "LEASE", "RESERVES", "VAT_ON_ADVANCES", "UNREALISED_PROFIT")


class Two:
    """Each has traded with an outsider, so that every line has something on it."""

    def __init__(self, abroad=None):
        self.currencies = {each: "KZT" if each == abroad else None for each in (SELLER, BUYER)}
        self.seller, self.buyer = (
            LegalEntity(uuid4(), each.name, each.inn, None, [], currency=currency or "RUB", chart="RU")
            for each, currency in self.currencies.items()
        )
        self.holding, self.postings = Holding(self.seller, self.buyer), defaultdict(list)
        if abroad:
            for day, closing in ((LAST_YEAR, 20), (Q1.end, 16)):
                self.holding.uow.rates.append(
                    Rate(currency="KZT", period_end=day, closing=closing, average=18, nominal=100)
                )
        for company in (SELLER, BUYER):
            self.post(company, "51 84.01 50000", "41.01 84.01 5000", day=LAST_YEAR)
            self.post(company, "51 90.01.1 12200", "90.03 68.02 2200", "90.02.1 41.01 3000")
            self.post(company, "26 51 2000", "44.01 51 1000", "19.04 51 10", "68.02 19.04 10")

    def post(self, company, *postings, day=date(2026, 2, 10), item="Прочие"):
        """Each is a debit, a credit and an amount. `@` after an account names the other company, `#` an outsider."""
        partner = BUYER if company == SELLER else SELLER

        def side(text):
            if text[-1] in "@#":
                return Side(text[:-1], partner.spelling if text[-1] == "@" else "Лютик ООО", "Договор 1")
            return Side(text, item=item if text[:2] in ("90", "91") else None)

        for each in postings:
            debit, credit, amount = each.split()
            amount = Decimal(amount).quantize(Decimal("0.01"))
            document = Document("Операция", "1", day)
            self.postings[company].append(
                Posting(day, document, "", side(debit), side(credit), amount, amount)
            )

    def sell(self, *debited, vat=0, **when):
        """`debited` are the buyer's accounts, each with its amount."""
        gross = sum(int(each.split()[1]) for each in debited) + vat
        self.post(SELLER, f"62.01@ 90.01.1 {gross}", f"90.03 68.02 {vat}", **when)
        self.post(BUYER, *(each.replace(" ", " 60.01@ ") for each in (*debited, f"19.03 {vat}")), **when)

    def send(self, *periods, turnovers=True, without=()):
        for company, entity in zip((SELLER, BUYER), self.holding.entities, strict=True):
            books = Books(company, [each for each in self.postings[company] if each.amount], {})
            send = partial(self.holding.send_report, entity, currency=self.currencies[company])
            for period in periods or [Q1]:
                send(trial_balance(books, period, organization=company.name))
                for account in {*books.accounts(period)} & {*BY_COUNTERPARTY} - {*without}:
                    report = account_turnovers if turnovers and account in DEBTS else trial_balance
                    send(report(books, period, account, organization=company.name))

    async def stock(self, amount, margin=25, day=Q1.end):
        await self.holding.enter(
            "stock", self.seller, self.buyer, period_end=day, amount=amount, margin=margin
        )

    async def findings(self, period=Q1):
        return (await read_consolidated(self.holding.uow, period.end)).journal.findings

    async def figures(self, *lines):
        assert await self.findings() == []
        statements = await self.holding.statements()
        return [statements.lines[code].figure for code in lines]

    async def eliminated(self, period=Q1):
        """What these entries add to each line that is no total."""
        lines = {}
        for entry_shown in await self.holding.entries(period):
            for code, amount in entry_shown.effects.items() if entry_shown.kind in OF_INCOME else ():
                if code[-2:] != "00" and code.isdigit():
                    lines[code] = lines.get(code, 0) + amount
        return {code: amount for code, amount in lines.items() if amount}


@pytest.fixture
def two():
    return Two()


async def test_a_sale_goes_without_vat_against_the_lines_that_the_buyer_debited(two):
    two.sell("41.01 600", "26 400", vat=220)
    two.send()
    await two.stock(0, day=LAST_YEAR)
    await two.stock(0)

    assert await two.eliminated() == {"2110": -1000, "2120": 600, "2220": 400}
    assert await two.findings() == []


async def test_no_rate_of_vat_is_assumed(two):
    two.sell("26 1000", vat=100)
    two.sell("44.01 500")
    two.send()

    assert await two.eliminated() == {"2110": -1500, "2210": 500, "2220": 1000}


async def test_vat_that_a_buyer_keeps_in_its_costs_is_not_taken_for_revenue(two):
    two.postings[BUYER] = [
        each for each in two.postings[BUYER] if "19.04" not in (each.debit[0], each.credit[0])
    ]
    two.post(SELLER, "62.01@ 90.01.1 1220", "90.03 68.02 220")
    two.post(BUYER, "26 60.01@ 1220")
    two.send()

    (finding,) = await two.findings()

    assert (finding.code, finding.estimate.administrative, finding.reports) == (
        "GROUP_SALES_UNKNOWN",
        1000,
        (),
    )


async def test_an_agents_sales_to_outsiders_stay_and_its_fee_goes(two):
    two.post(SELLER, "62.01@ 90.01.1 5000", "44.01 60.01@ 300")
    two.post(BUYER, "62.01# 76.09@ 5000", "62.01@ 90.01.1 300")
    two.send()

    assert await two.eliminated() == {"2110": -300, "2210": 300}
    assert await two.findings() == []


async def test_an_estimate_is_used_only_once_accepted_and_lapses_with_the_turnover(two):
    two.sell("26 1000", vat=220)
    two.send(turnovers=False)

    (finding,) = await two.findings()
    assert (finding.amount, finding.estimate.total) == (1220, 1000)
    assert [(each.legal_entity_id, each.account) for each in finding.reports] == [
        (two.seller.id, "62"),
        (two.buyer.id, "60"),
    ]
    lines = (await two.holding.statements()).lines
    assert (lines["2110"].amount, lines["2110"].provisional, lines["1250"].waits_for) == (None, 21000, [])

    await two.holding.accept_estimates()
    assert (await two.holding.statements()).lines["2110"].amount == 20000

    two.sell("26 100", vat=22)
    two.send(turnovers=False)
    (finding,) = await two.findings()
    assert "were for a turnover of 1,220.00" in finding.message
    assert await two.eliminated() == {}

    two.send()
    assert await two.eliminated() == {"2110": -1100, "2220": 1100}


async def test_past_so_many_pairs_the_largest_are_listed_and_one_finding_stands_for_the_rest(
    two, monkeypatch
):
    monkeypatch.setattr(questions, "LISTED", 1)
    two.sell("26 1000", vat=220)
    two.post(BUYER, "62.01@ 90.01.1 2440", "90.03 68.02 440")
    two.post(SELLER, "26 60.01@ 2000", "19.04 60.01@ 440")
    two.send(turnovers=False)

    largest, rest = await two.findings()

    assert (largest.amount, largest.estimate.seller_id) == (2440, two.buyer.id)
    assert (rest.code, rest.amount, rest.estimate) == ("GROUP_SALES_UNKNOWN", 1220, None)
    assert {(two.seller.id, "62"), (two.buyer.id, "60")} <= {
        (each.legal_entity_id, each.account) for each in rest.reports
    }
    statements = await two.holding.statements(is_waived=lambda finding: finding.estimate is not None)
    assert statements.lines["2110"].amount is None

    await two.holding.accept_estimates()
    assert await two.figures("2110") == [20_000]


async def test_stock_that_is_not_listed_leaves_its_lines_unknown_too(two, monkeypatch):
    monkeypatch.setattr(questions, "LISTED", 0)
    two.sell("41.01 1000")
    two.send()

    (finding,) = await two.findings()

    assert (finding.code, finding.estimate) == ("GROUP_STOCK_UNKNOWN", None)
    assert {"1210", "2120", "1370"} <= unknown(await two.holding.statements())


async def test_a_report_on_a_later_period_leaves_a_consolidation_as_it_is_kept(two):
    two.sell("26 1000")
    two.send()
    q3 = quarter(2026, 3)
    two.send(q3)
    kept = await read_consolidated(two.holding.uow, Q1.end)

    two.send(q3)
    assert await read_consolidated(two.holding.uow, Q1.end) is kept

    two.sell("26 70")
    two.send()
    assert await two.eliminated() == {"2110": -1070, "2220": 1070}


async def test_comparatives_are_not_worked_out_again_though_only_todays_books_fit_the_cache(two):
    two.sell("26 1000")
    two.send(Q1, Q2)
    uow, signatures = two.holding.uow, SimpleNamespace(waivers=AsyncMock(return_value=nothing_is_waived))
    await read_consolidated(uow, Q2.end)
    uow.cache = Cache(uow.cache.bytes_used + 400_000)
    first = await read_group_statements(uow, signatures, AsyncMock(return_value=None), Q2.end)
    uow.read.clear()

    assert await read_group_statements(uow, signatures, AsyncMock(return_value=None), Q2.end) == first
    await read_consolidated(uow, Q2.end)
    assert (first.lines["1600"].comparatives[0].amount, uow.read) == (110_000, {})


async def test_last_years_margin_in_stock_is_released_and_deferred_tax_follows_its_setting(two):
    two.sell("41.01 1000")
    two.send()
    await two.stock(400, day=LAST_YEAR)
    await two.stock(600)

    effects = {"2110": -1000, "2120": 950, "1210": -150}
    assert await two.eliminated() == effects | {"1180": 37.5, "2410": 12.5, "1370": -112.5}
    two.holding.uow.tax_percent = Decimal(20)
    assert await two.eliminated() == effects | {"1180": 30, "2410": 10, "1370": -120}


async def test_stock_is_estimated_from_the_share_of_purchases_at_the_sellers_margin(two):
    two.sell("41.01 1000")
    two.post(SELLER, "90.02.1 41.01 1400")
    two.post(BUYER, "41.01 51 3000")
    two.send()

    estimates = {each.estimate.period_end: each.estimate for each in await two.findings()}

    # The buyer opened with 5,000 and holds 6,000. The seller's revenue of 11,000 cost it 4,400.
    assert {day: (each.amount, each.margin) for day, each in estimates.items()} == {
        Q1.end: (1500, 60),
        LAST_YEAR: (1250, 60),
    }
    two.holding.uow.closes.add(LAST_YEAR)
    await two.stock(60000)
    (finding,) = await two.findings()
    assert "more than all its inventories" in finding.message
    assert "1210" not in await two.eliminated()


async def test_an_assets_margin_returns_with_its_depreciation_and_at_its_disposal(two):
    two.post(BUYER, "01.01 84.01 1200", day=LAST_YEAR)
    two.send()
    asset = {"name": "Станок", "bought_on": date(2025, 6, 15), "price": 1200, "margin": 50, "months": 60}

    await two.holding.enter("assets", two.seller, two.buyer, line="2220", **asset)
    assert await two.eliminated() == {"1150": -510, "2220": 30, "1180": 127.5, "2410": -7.5, "1370": -382.5}

    await two.holding.enter(
        "assets", two.seller, two.buyer, line="2220", disposed_on=date(2026, 2, 28), **asset
    )
    assert await two.eliminated() == {"2220": 20, "2350": 520, "2410": -135}


async def test_what_is_capitalised_blocks_until_its_asset_is_entered(two):
    two.sell("08.04.2 900", vat=198)
    two.send()

    (finding,) = await two.findings()

    assert (finding.code, finding.amount, finding.estimate.price) == ("GROUP_ASSET_UNKNOWN", 900, 900)
    await two.holding.accept_estimates()
    assert (await two.findings(), (await two.eliminated())["2110"]) == ([], -900)


@pytest.mark.parametrize(("owed_on", "turnovers"), [("66.04@", False), ("76.09@", True)])
async def test_interest_goes_against_interest(two, owed_on, turnovers):
    two.post(SELLER, "58.03@ 51 1000", "76.09@ 91.01 30", item=INTEREST_RECEIVED)
    two.post(BUYER, "51 66.03@ 1000", f"91.02 {owed_on} 30", item=INTEREST_PAID)
    two.send(turnovers=turnovers)

    assert await two.eliminated() == {"2320": -30, "2330": 30}
    assert await two.findings() == []


async def test_a_dividend_goes_when_it_is_declared_net_of_the_tax_withheld(two):
    two.post(SELLER, "76.03@ 91.01 870", item=DIVIDENDS)
    two.post(BUYER, "84.01 75.02@ 1000", "75.02@ 68.04 130")
    two.send(turnovers=False)

    assert await two.eliminated() == {"2310": -870}
    assert await two.findings() == []


# Abroad the outsiders' revenue is 1,800 and the overheads are 360, at the average of 0.18. Deals are at 0.19 or 0.17.
@pytest.mark.parametrize(("roubles", "gain", "loss"), [(190, 0, -10), (170, 10, 0)])
async def test_a_foreign_members_sale_goes_in_full_from_both_and_the_rates_leave_an_exchange_difference(
    roubles, gain, loss
):
    two = Two(abroad=SELLER)
    two.post(SELLER, "62.01@ 90.01.1 1000", "51 62.01@ 1000")
    two.post(BUYER, f"26 60.21@ {roubles}", f"60.21@ 52 {roubles}")
    two.send()

    assert await two.figures("2110", "2220", "2340", "2350") == [11_800, -2_360, gain, loss]


async def test_a_foreign_members_purchase_goes_in_full_from_each_line_that_it_debited():
    two = Two(abroad=BUYER)
    two.post(SELLER, "62.21@ 90.01.1 190", "52 62.21@ 190")
    two.post(BUYER, "26 60.01@ 700", "44.01 60.01@ 300", "60.01@ 51 1000")
    two.send()

    assert await two.figures("2110", "2210", "2220", "2340", "2350") == [11_800, -1_180, -2_360, 10, 0]


async def test_sales_that_differ_by_more_than_rates_can_block_though_the_debt_agrees():
    two = Two(abroad=SELLER)
    two.post(SELLER, "62.01@ 90.01.1 1000", "62.01@ 51 10000")
    two.post(BUYER, "26 60.21@ 100", "52 60.21@ 1660")
    two.send()

    assert [(each.code, each.amount) for each in await two.findings()] == [("INCOME_NOT_ELIMINATED", 80)]


@pytest.mark.parametrize("turnovers", [False, True])
@pytest.mark.parametrize(("roubles", "gain", "loss"), [(190, 10, 0), (170, 0, -10)])
async def test_interest_across_currencies_goes_in_full_and_the_banks_stays(turnovers, roubles, gain, loss):
    two = Two(abroad=BUYER)
    two.post(
        SELLER, f"76.09@ 91.01 {roubles}", f"52 76.09@ {roubles}", "51 91.01 500", item=INTEREST_RECEIVED
    )
    two.post(BUYER, "91.02 66.04@ 1000", "66.04@ 51 1000", item=INTEREST_PAID)
    two.send(turnovers=turnovers)

    assert await two.figures("2320", "2330", "2340", "2350") == [500, 0, gain, loss]


@pytest.mark.parametrize(("withheld", "roubles"), [(0, 190), (0, 170), (150, "161.50")])
async def test_a_dividend_from_abroad_goes_at_the_receivers_own_rate(withheld, roubles):
    two = Two(abroad=BUYER)
    two.post(SELLER, f"76.03@ 91.01 {roubles}", f"52 76.03@ {roubles}", item=DIVIDENDS)
    two.post(BUYER, "84.01 75.02@ 1000", f"75.02@ 68.04 {withheld}", f"75.02@ 51 {1000 - withheld}")
    two.send(turnovers=False)

    assert await two.figures("2310", "2340", "2400") == [0, 0, 4_000 + 720]


async def test_reserves_are_owed_by_counterparty_and_those_against_a_member_go(two):
    two.sell("26 1000")
    two.post(SELLER, "91.02 63@ 400", "91.02 63# 70")
    two.send(without=["63"])
    (finding,) = await two.findings()
    assert (finding.code, finding.amount, finding.reports[0].account) == ("GROUP_RESERVES_UNKNOWN", 470, "63")

    two.send()

    assert await two.eliminated() == {"2110": -1000, "2220": 1000, "1230": 400, "2350": 400, "1370": 400}


async def test_a_balance_that_nothing_eliminates_blocks_until_it_is_adjusted(two):
    two.post(SELLER, "58.04@ 51 500")
    two.post(BUYER, "51 76.08@ 500")
    two.send()

    assert [(each.code, each.account, each.amount) for each in await two.findings()] == [
        ("BALANCE_NOT_ELIMINATED", "58.04", 500),
        ("BALANCE_NOT_ELIMINATED", "76.08", 500),
    ]
    await two.holding.adjust(
        entry("76.08", 500, of=two.buyer, toward=two.seller),
        entry("58.04", -500, of=two.seller, toward=two.buyer),
    )
    assert await two.findings() == []


@pytest.mark.parametrize("debited", ["97.21", "84.01"])
async def test_income_that_is_no_cost_of_the_other_blocks_with_its_amount(two, debited):
    two.sell("26 1000", f"{debited} 300")
    two.send()

    assert [(each.code, each.amount) for each in await two.findings()] == [("INCOME_NOT_ELIMINATED", 300)]
    assert await two.eliminated() == {"2110": -1000, "2220": 1000}


async def test_an_invoice_that_an_adjustment_books_for_the_buyer_is_eliminated_too(two):
    two.post(SELLER, "62.01@ 90.01.1 700")
    two.send()
    assert (codes(await two.findings()), await two.eliminated()) == (["UNRECONCILED"], {})

    await two.holding.adjust(
        entry("90.08", 700, of=two.buyer), entry("60.01", -700, of=two.buyer, toward=two.seller)
    )

    assert (await two.findings(), await two.eliminated()) == ([], {"2110": -700, "2220": 700})


async def test_revenue_that_is_eliminated_by_hand_as_well_blocks(two):
    two.sell("26 1000")
    two.send()

    await two.holding.adjust(entry("90.01", 1000), entry("90.08", -1000))

    assert [(each.code, each.amount) for each in await two.findings()] == [("ADJUSTMENT_MAY_REPEAT", 1000)]


async def test_a_second_quarter_alone_does_not_pass_for_the_year(two):
    two.sell("26 1000")
    two.post(SELLER, "51 62.01@ 1000")
    two.post(BUYER, "60.01@ 51 1000")
    two.send(Q2)
    assert codes(await two.findings(Q2)) == ["GROUP_TURNOVERS_UNKNOWN"] * 2

    two.send(quarter(2026, 2, cumulative=True))

    assert (await two.findings(Q2), await two.eliminated(Q2)) == ([], {"2110": -1000, "2220": 1000})


async def test_sales_before_a_company_joined_stay(two):
    two.sell("26 1000")
    two.sell("26 70", vat=14, day=date(2026, 5, 5))
    two.holding = Holding(two.seller, replace(two.buyer, member_from=Q2.start))
    two.send(Q1, Q2)

    assert await two.eliminated(Q2) == {"2110": -70, "2220": 70}


@pytest.mark.parametrize(
    ("figures", "code"),
    [
        ({"turnover": 1220, "stock": 10000}, "FIGURES_INVALID"),
        ({"turnover": 1220, "stock": 100, "other_income": 200}, "FIGURES_INVALID"),
        ({"turnover": 1220, "period_end": date(2026, 3, 30)}, "INVALID_PERIOD"),
        ({"turnover": 1220, "period_end": LAST_YEAR}, "PERIOD_CLOSED"),
    ],
)
async def test_figures_that_cannot_be_right_are_refused(two, figures, code):
    two.holding.uow.closes.add(LAST_YEAR)
    with pytest.raises((Refused, Conflict)) as refusal:
        await two.holding.enter("sales", two.seller, two.buyer, **{"period_end": Q1.end, **figures})
    assert refusal.value.finding.code == code
