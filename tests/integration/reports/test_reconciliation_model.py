"""Random books, printed as random overlapping reports, reconcile as plain sums over the books say."""

from collections import Counter
from dataclasses import replace
from datetime import date
from decimal import Decimal
from itertools import combinations
from random import Random

import pytest

from cli.generator import Line, Movement, Period
from tests.integration.reports.group import Q1

MIRRORS = {
    "58.03": "66.03",
    "66.03": "58.03",
    "60.01": "62.01",
    "62.01": "60.01",
    "60.02": "62.02",
    "62.02": "60.02",
    "76.02": "76.02",
}
NO_DEBTS = ("76.АВ", "76.ВА", "76.07.1")
ROOTS = sorted({account[:2] for account in (*MIRRORS, *NO_DEBTS)})
MARCH = Period(date(2026, 3, 1), date(2026, 3, 31))
GROUPINGS = [("Контрагенты",), ("Контрагенты", "Договоры"), ("Договоры", "Контрагенты")]


def invent_books(rng, companies):
    """Each company's lines. Every company has a stranger on every account, so no report is empty."""

    def line(account, name, closing):
        opening = Decimal(rng.randint(-99999, 99999)) / 100
        moved = max(closing - opening, 0), max(opening - closing, 0)
        tax = {"NU": Movement(rng.randint(1, 999))}
        return Line(account, name, f"Договор {rng.randint(1, 2)}", opening, *moved, others=tax)

    books = {own: [line(account, "ООО Чужая", 1) for account in (*MIRRORS, *NO_DEBTS)] for own in companies}
    for one, other in combinations(companies, 2):
        for account in rng.choices(list(MIRRORS), k=rng.randint(1, 5)):
            closing = Decimal(rng.randint(-99999, 99999)) / 100
            slip = Decimal("0.01") if rng.random() < 0.15 else 0
            ours = line(account, other.name, closing)
            mirrored = {"opening": slip - ours.opening, "debit": ours.credit, "credit": ours.debit}
            books[one].append(ours)
            books[other].append(replace(ours, account=MIRRORS[account], counterparty=one.name, **mirrored))
        books[one].append(line(rng.choice(NO_DEBTS), other.name, 18))
    for lines in books.values():
        opening, debit, credit = (
            sum(getattr(each, name) for each in lines) for name in ("opening", "debit", "credit")
        )
        lines.append(Line("51", opening=-opening, debit=credit, credit=debit))
    return books


def print_reports(rng, company, lines):
    """Every account by counterparty at least once, and then some of the same money again."""

    def report(account, **form):
        usual = {
            "fields": rng.choice(GROUPINGS),
            "indicators": rng.choice([("BU",), ("BU", "NU")]),
            # Without their sub-accounts, 58 and 76 cannot be split into classes.
            "sub_accounts": account in (None, "58", "76") or rng.random() < 0.7,
        }
        own = [line for line in lines if line.account.startswith(account or "")]
        return company.report(*own, account=account, **{**usual, **form})

    if rng.random() < 0.3:
        needed = [report(None)]
    else:
        needed = [*map(report, ROOTS), report(None, fields=(), sub_accounts=rng.random() < 0.5)]
    again = [report(account) for account in rng.sample([*MIRRORS, "76.АВ"], 3)]
    again += [report(account, period=MARCH) for account in rng.sample([None, *ROOTS], 2)]
    return rng.sample(needed + again, len(needed + again))


@pytest.mark.parametrize("seed", range(4))
async def test_reconciliation_equals_plain_sums_over_the_books(group, seed):
    rng = Random(seed)
    companies = [group.alpha, group.beta, group.gamma]
    books = invent_books(rng, companies)
    for company in companies:
        reports = print_reports(rng, company, books[company])
        # A workbook holds one sheet for each account.
        for period in rng.sample([Q1, MARCH], 2):
            sheets = [report for report in reports if report.form.period == period]
            for part in filter(None, (sheets[::2], sheets[1::2])):
                await group.desk.load(company.entity, part)
    balance = Counter()
    for company, lines in books.items():
        for line in lines:
            if line.account in MIRRORS:
                balance[company.name, line.counterparty] += line.opening + line.debit - line.credit

    pairs = (await group.ask("/reconciliation"))["items"]

    expected = []
    for one, other in combinations(companies, 2):
        a, b = balance[one.name, other.name], balance[other.name, one.name]
        status = "DIFFERENT" if a + b else "MATCHED"
        expected.append([one.id, other.id, f"{a:.2f}", f"{b:.2f}", f"{a + b:.2f}", status, []])
    fields = ("entity_a_id", "entity_b_id", "a_balance", "b_balance", "difference", "status", "warnings")
    assert [[pair[field] for field in fields] for pair in pairs] == expected
    rows = (await group.pair_rows())["items"]
    assert sum(Decimal(row["balance"]) for row in rows) == Decimal(expected[0][4])
