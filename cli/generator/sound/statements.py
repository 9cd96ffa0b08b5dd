"""The true balance sheet and P&L, summed from the postings as they were entered.

No closing entry and no trial balance is read: a cost goes to its line on the day on which it is incurred.

The conventions:

- A loan due a year from the date, or sooner, is short. A reserve on 59 goes with its loan, and a lender's interest
  on 76 is in 1230.
- In a company's own P&L, the sale of an asset or a share is gross in 2340 and 2350, VAT included. The group's gain on
  a company is one net figure in 2340, or in 2350 if it is a loss. A bargain is in 2340.
- Deferred tax is 25% of the unrealised margin on stock and on fixed assets, in 1180 and 2410. A lease or a reserve
  between members has none.
- `TRANSLATION_RESERVE` is the owners' part, and the outsiders' part is in `NCI`. A further share changes 1370.
- Events whose figures the reports and inputs would not settle are left out: VAT or a margin on goods in transit,
  goodwill lower in a chain, a lessee or a maker of reserves with outside owners, and foreign stock held over a
  quarter's end. No amount needs rounding.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from cli.generator.journal import Company, Posting, Side
from cli.generator.lines import ZERO
from cli.generator.periods import month
from cli.generator.sound.inputs import DueDate, Rate
from cli.generator.sound.one_company import ALLOTTED, INSIDE_RESULT
from cli.generator.sound.rates import average_rate, closing_rate
from cli.generator.sound.statement_lines import balance_line, result_line

_ASSETS = {
    "1100": ("1105", "1110", "1150", "1160", "1170", "1180"),
    "1200": ("1210", "1220", "1230", "1240", "1250", "1260"),
}
_CAPITAL = ("1310", "1320", "1340", "1350", "1360", "1370")
_SOURCES = {
    "1300": (*_CAPITAL, "TRANSLATION_RESERVE", "NCI"),
    "1400": ("1410", "1420", "1450"),
    "1500": ("1510", "1520", "1530", "1540"),
}
_PROFITS = {
    "2100": ("2110", "2120"),
    "2200": ("2210", "2220"),
    "2300": ("2310", "2320", "2330", "2340", "2350"),
    "2400": ("2410", "2460"),
}
_GROUPS_OWN = ("1105", "TRANSLATION_RESERVE", "NCI")
_CLOSED_MONTHLY = ("20", "25", "26", "44")


class Statements(NamedTuple):
    """Amounts by line code, with every line and total. Costs are negative, and the P&L is the year to date."""

    balance_sheet: dict[str, Decimal]
    profit_and_loss: dict[str, Decimal]


def company_statements(postings: Iterable[Posting], on: date, due_dates: Iterable[DueDate]) -> Statements:
    """In the company's own currency. What no line takes is on `UNALLOCATED`, debit less credit."""
    sums = _Sums(on)
    sums.add(postings, due_dates)
    balance_sheet, profit_and_loss = sums.statements()
    for line in _GROUPS_OWN:
        del balance_sheet[line]
    if unallocated := sum(sums.unallocated.values(), ZERO):
        balance_sheet["UNALLOCATED"] = unallocated
    return Statements(balance_sheet, profit_and_loss)


def group_statements(
    sites: Mapping[Company, Iterable[Posting]], on: date, due_dates: Sequence[DueDate], rates: Sequence[Rate]
) -> Statements:
    """Of the single company, in roubles, at a quarter's end."""
    sums = _Sums(on)
    for site, postings in sites.items():
        own_dates = [each for each in due_dates if each.company == site]
        sums.add(postings, own_dates, site if site.currency != "RUB" else None, rates)
    if any(sums.unallocated.values()):
        raise ValueError(f"the sites of the single company do not add up: {dict(sums.unallocated)}")
    balance_sheet, profit_and_loss = sums.statements()
    profit_and_loss["PROFIT_NCI"] = ZERO - sums.results["PROFIT_NCI"]
    profit_and_loss["PROFIT_OWNERS"] = profit_and_loss["2400"] - profit_and_loss["PROFIT_NCI"]
    return Statements(_in_kopecks(balance_sheet), _in_kopecks(profit_and_loss))


class _Sums:
    def __init__(self, on: date) -> None:
        self._on = on
        #: By line, debit less credit.
        self._balances: dict[str, Decimal] = defaultdict(lambda: ZERO)
        #: By line, credit less debit.
        self.results: dict[str, Decimal] = defaultdict(lambda: ZERO)
        #: By account, debit less credit.
        self.unallocated: dict[str, Decimal] = defaultdict(lambda: ZERO)

    def add(
        self,
        postings: Iterable[Posting],
        due_dates: Iterable[DueDate],
        foreign: Company | None = None,
        rates: Sequence[Rate] = (),
    ) -> None:
        """One company's postings. A `foreign` one's capital and results keep the rates of their own days."""
        on = self._on
        closing = closing_rate(rates, foreign, on) if foreign else Decimal(1)
        held: dict[Side, Decimal] = defaultdict(lambda: ZERO)
        for posting in postings:
            if posting.date > on:
                continue
            then = average_rate(rates, foreign, posting.date) if foreign else Decimal(1)
            for side, amount in ((posting.debit, posting.amount), (posting.credit, -posting.amount)):
                line = result_line(side)
                if line and not self._waits_for_closing(side, posting.date):
                    self._balances["1370"] += amount * then
                    self.results[line] -= amount * then if posting.date.year == on.year else 0
                elif side in (ALLOTTED, INSIDE_RESULT):
                    self.unallocated[side.account] += amount * then
                else:
                    held[Side(*side[:3])] += amount
                    continue
                self._balances["TRANSLATION_RESERVE"] += amount * (closing - then)

        dues: dict[tuple[str | None, str | None], date] = {
            (each.counterparty, each.contract): each.due for each in due_dates
        }
        for side, balance in held.items():
            if line := balance_line(side, balance, on, dues):
                self._balances[line] += balance * closing
            else:
                self.unallocated[side.account] += balance * closing

    def statements(self) -> Statements:
        balance_sheet: dict[str, Decimal] = {}
        for total, sections, sign in (("1600", _ASSETS, 1), ("1700", _SOURCES, -1)):
            for section, lines in sections.items():
                balance_sheet |= {line: ZERO + sign * self._balances[line] for line in lines}
                balance_sheet[section] = sum((balance_sheet[line] for line in lines), ZERO)
            balance_sheet[total] = sum((balance_sheet[section] for section in sections), ZERO)
        profit_and_loss: dict[str, Decimal] = {}
        profit = ZERO
        for total, lines in _PROFITS.items():
            profit_and_loss |= {line: self.results[line] for line in lines}
            profit += sum(self.results[line] for line in lines)
            profit_and_loss[total] = profit
        return Statements(balance_sheet, profit_and_loss)

    def _waits_for_closing(self, side: Side, day: date) -> bool:
        return side.account.partition(".")[0] in _CLOSED_MONTHLY and month(day.year, day.month).end > self._on


def _in_kopecks(lines: dict[str, Decimal]) -> dict[str, Decimal]:
    for line, amount in lines.items():
        if amount != amount.quantize(ZERO):
            raise ValueError(f"{line} is {amount}: the invented amounts must leave nothing to round")
    return {line: amount.quantize(ZERO) for line, amount in lines.items()}
