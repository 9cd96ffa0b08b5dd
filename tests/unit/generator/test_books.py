"""The generator's truth obeys the sums that real reports obey."""

from collections import defaultdict
from datetime import date
from decimal import Decimal

import pytest
from stdnum.ru import inn

from cli.generator import (
    Amounts,
    Line,
    Period,
    amounts_of,
    from_lines,
    generate,
    invent_inn,
    next_period,
    quarter,
    spoil,
)
from cli.generator.lines import add_up
from cli.generator.periods import spell

FORMS = [
    {},
    {"indicators": ("BU", "NU", "PR", "VR", "QTY", "CUR"), "account": "76", "expanded_total": True},
    {"layout": "bgu"},
    {"layout": "upp", "account": "41", "indicators": ("BU", "QTY")},
    {"layout": "v77", "period_rows": True},
    {"account": "76", "fields": ("Подразделение", "Контрагенты"), "netted": False},
    {"thousands": True, "sub_accounts": False, "fields": ("Договоры", "Контрагенты")},
]


def net(amounts):
    return amounts.opening, amounts.turnover_debit, amounts.turnover_credit, amounts.closing


@pytest.mark.parametrize("options", FORMS)
@pytest.mark.parametrize("seed", range(3))
def test_rows_parents_and_totals_add_up(seed, options):
    report = generate(seed, 150, **options)
    money = report.form.data_types[0]
    by_number = {row.row_number: row for row in report.rows}
    children = defaultdict(list)
    for row in report.entries:
        opening, debit, credit, closing = net(amounts_of(row))
        assert opening + debit - credit == closing
        if row.data_type == money and row.parent_row_number:
            children[row.parent_row_number].append(row)
    for number, below in children.items():
        parent, summed = net(amounts_of(by_number[number])), net(add_up(map(amounts_of, below)))
        if below[0].row_type == "PERIOD":
            summed = (amounts_of(below[0]).opening, *summed[1:3], amounts_of(below[-1]).closing)
        assert parent == summed
    for data_type in report.form.data_types:
        assert net(report.leaf_totals(data_type)) == net(report.total(data_type))


@pytest.mark.parametrize("options", FORMS)
def test_the_size_is_about_as_asked(options):
    assert 800 < len(generate(1, 1000, **options).rows) < 1200


def test_a_whole_chart_balances_without_its_off_balance_accounts():
    report = generate(2, account=None, off_balance=True)
    for one in (report, next_period(report)):
        assert one.total()[::2] == one.total()[1::2]
        assert [row.name for row in one.rows[-3:]] == ["Итого", "001", "МЦ.04"]


def test_the_oddities_of_real_books_occur():
    report = generate(1, 600, layout="bgu")
    names = [row.name for row in report.rows if row.level == 3 and row.data_type == "SUM"]
    assert len(set(names)) < len(names)
    assert "<...>" in {row.name for row in report.rows}
    assert len(report.leaves("QTY")) < len(report.leaves())
    assert any(amount < 0 for row in report.rows for amount in amounts_of(row))


def test_revenue_analytics_have_turnovers_only():
    report = generate(1, account="90.01")
    assert report.leaf_totals() == Amounts(0, 0, *report.total()[2:4], 0, 0)
    assert report.total().closing


@pytest.mark.parametrize(("netted", "opening"), [(True, (0, 70)), (False, (30, 100))])
def test_given_lines_get_their_sums(netted, opening):
    lines = [Line("60.01", "Бета", "Д1", "-100", debit="40.50"), Line("60.01", "Бета", "Д2", 30, credit=5)]
    rows = from_lines(lines, netted=netted).rows
    assert [(row.level, row.name) for row in rows] == [
        *((0, "60"), (1, "60.01"), (2, "Бета"), (3, "Д1"), (3, "Д2"), (0, "Итого"))
    ]
    assert amounts_of(rows[2])[:4] == (*opening, Decimal("40.50"), 5)
    assert amounts_of(rows[2]).closing == Decimal("-34.50")


def test_named_counterparties_are_in_even_the_shortest_report():
    report = generate(
        1, 1, counterparties=["Бета", ("Гамма", invent_inn(3)), "Дельта"], counterparty_inn="name"
    )
    parties = {row.counterparty_name: row.counterparty_inn for row in report.rows if row.counterparty_name}
    assert parties == {"Бета": None, "Гамма": invent_inn(3), "Дельта": None}


def test_the_next_period_opens_where_this_one_closed():
    first = generate(1, 80, period=quarter(2025, 4))
    second = next_period(first)
    assert second.form.period == quarter(2026, 1)
    assert [amounts_of(row)[:2] for row in second.rows] == [amounts_of(row)[4:] for row in first.rows]
    assert second.total()[2:4] != first.total()[2:4]


def test_a_cumulative_report_opens_as_the_first_quarter_did():
    first = generate(1, 80)
    half = next_period(first, cumulative=True)
    assert (half.header.period_quarter, half.header.is_cumulative) == (2, True)
    assert half.total()[:2] == first.total()[:2]


def test_spoiling_changes_one_amount_of_a_copy():
    report = generate(1)
    spoiled = spoil(report, 5)
    ((was, now),) = [(a, b) for a, b in zip(generate(1).rows, spoiled.rows, strict=True) if a != b]
    assert sum(amounts_of(now)) - sum(amounts_of(was)) == 1000
    assert getattr(now, spoiled.spoiled.field) == spoiled.spoiled.now
    assert report == generate(1)


def test_invented_inns_are_valid_and_distinct():
    numbers = [invent_inn(seed, person=person) for seed in range(300) for person in (False, True)]
    assert all(map(inn.is_valid, numbers))
    assert len(set(numbers)) == 600


@pytest.mark.parametrize(
    ("period", "spelling", "text"),
    [
        (quarter(2022, 2), "words", "2 квартал 2022 г."),
        (quarter(2025, 2, cumulative=True), "words", "1 полугодие 2025 г."),
        (quarter(2025, 4, cumulative=True), "words", "2025 г."),
        (quarter(2025, 3), "months", "Июль 2025 г. - Сентябрь 2025 г."),
        (quarter(2023, 4), "mixed_dates", "01.10.23 - 31.12.2023"),
        (Period(date(2026, 7, 5), date(2026, 7, 5)), "words", "5 июля 2026 г."),
        (Period(date(2024, 12, 29), date(2025, 8, 29)), "months", "29.12.2024 - 29.08.2025"),
    ],
)
def test_periods_are_spelled_as_1c_spells_them(period, spelling, text):
    assert spell(period, spelling) == text
