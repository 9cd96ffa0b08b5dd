"""What a company's postings with a partner mean, by the account on their other side."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from enum import StrEnum
from functools import lru_cache
from typing import TypeVar

from msgspec import Struct

from domain.consolidation.income.dealings import Dealings, Turnover, is_on
from domain.consolidation.income.figures import CostLine
from domain.directory.classes import ClassTable, SettlementClass, is_in_currency, may_be_interest_payable
from domain.kernel.accounts import root_of
from domain.kernel.amounts import ZERO
from domain.statements.units import Unit

Key = TypeVar("Key")

REVENUE, OTHER_INCOME, OTHER_COSTS = "90.01", "91.01", "91.02"
ACCOUNT_OF_LINE = {
    CostLine.COST_OF_SALES: "90.02",
    CostLine.SELLING: "90.07",
    CostLine.ADMINISTRATIVE: "90.08",
    CostLine.OTHER: OTHER_COSTS,
}
SALES_AND_COSTS = (REVENUE, OTHER_INCOME, *ACCOUNT_OF_LINE.values())


class Debited(StrEnum):
    """What a buyer has debited. Each is a field of `SalesFigures`."""

    STOCK = "stock"
    COST_OF_SALES = "cost_of_sales"
    SELLING = "selling"
    ADMINISTRATIVE = "administrative"
    OTHER_COSTS = "other_costs"
    CAPITALISED = "capitalised"


LINE_OF = {
    Debited.STOCK: CostLine.COST_OF_SALES,
    Debited.COST_OF_SALES: CostLine.COST_OF_SALES,
    Debited.SELLING: CostLine.SELLING,
    Debited.ADMINISTRATIVE: CostLine.ADMINISTRATIVE,
    Debited.OTHER_COSTS: CostLine.OTHER,
}
_DEBITED = {
    Debited.STOCK: ("10", "11", "15", "16", "21", "41", "43", "45"),
    Debited.COST_OF_SALES: ("20", "23", "25", "28", "29", "90.02"),
    Debited.SELLING: ("44", "90.07"),
    Debited.ADMINISTRATIVE: ("26", "90.08"),
    Debited.OTHER_COSTS: ("91",),
    Debited.CAPITALISED: ("01", "03", "04", "07", "08"),
}
_SETTLEMENTS = ("58", "60", "62", "66", "67", "71", "73", "75", "76", "79")
# Money, taxes withheld, reserves, capital and opening balances: no income, no cost and no asset that has a margin.
_NEUTRAL = ("00", "000", "50", "51", "52", "55", "57", "59", "63", "68", "80", "81", "82", "83", "84")
_TRADE, _LOANS = ("60", "62"), ("66", "67")
_ADVANCES = ("60.02", "60.22", "60.32", "62.02", "62.22", "62.32")
_NEVER_SOLD_ON = ("76.02", "76.05", "76.22", "76.25", "76.32", "76.35", "76.07", "76.27", "76.37")
_NEVER_BOUGHT_ON = ("76.03", "76.06", "76.26", "76.36", "76.07", "76.27", "76.37")


class Posted(Struct, gc=False):
    """One company's side of its dealings with one partner."""

    dealings: Dealings
    # Its closing balances with the partner.
    balances: Sequence[Unit]
    # Nothing of it is on any account but 60 and 62.
    is_only_trade: bool = True
    # As a seller, with VAT.
    revenue: Decimal = ZERO
    other_income: Decimal = ZERO
    # As a buyer, without VAT.
    bought: dict[Debited, Decimal] = {}
    vat: Decimal = ZERO
    # As a borrower and as a subsidiary.
    interest: Decimal = ZERO
    dividends: Decimal = ZERO
    # Credit less debit, by a corresponding account for which there is no rule, such as 97.
    elsewhere: dict[str, Decimal] = {}
    # Credit less debit against others' debts, as an agent credits its principal with what customers owe.
    passed_on: Decimal = ZERO
    # The turnovers without corresponding accounts that may be sales, and purchases.
    may_have_sold: Decimal = ZERO
    may_have_bought: Decimal = ZERO

    def held(self, *accounts: str) -> list[Unit]:
        return [unit for unit in self.balances if is_on(unit.account, accounts)]


@lru_cache(4096)
def debited_on(account: str) -> Debited | None:
    return next((kind for kind, accounts in _DEBITED.items() if is_on(account, accounts)), None)


def add_to(sums: dict[Key, Decimal], key: Key, amount: Decimal) -> None:
    sums[key] = sums.get(key, ZERO) + amount


def posted_in(
    dealings: Dealings,
    balances: Sequence[Unit],
    more: Iterable[tuple[tuple[str, str], Turnover]],
    table: ClassTable,
    *,
    in_two_currencies: bool,
) -> Posted:
    """`more` are postings that the books lack: the company's account, the corresponding one, and the amounts."""
    posted = Posted(dealings, balances)
    for (account, other), moved in (*dealings.postings.items(), *more):
        posted.is_only_trade &= is_on(account, _TRADE)
        if table.of(account) in (None, SettlementClass.INVESTMENT):
            continue
        is_revalued = in_two_currencies or is_in_currency(account)
        if root_of(account) in _LOANS:
            _add_of_loan(posted, account, other, moved, is_revalued)
        elif root_of(account) == "75" and root_of(other) == "84":
            posted.dividends += moved.credit - moved.debit
        # Exchange differences stay, and 91 does not tell them from anything else.
        elif not (is_revalued and root_of(other) == "91"):
            _add_of_trade(posted, account, other, moved)
    for account, moved in dealings.turnovers.items():
        posted.is_only_trade &= is_on(account, _TRADE)
        if root_of(account) in dealings.unsplit and table.of(account):
            _add_turnover(posted, account, moved)
    for unit in balances:
        posted.is_only_trade &= is_on(unit.account, _TRADE)
    return posted


def _add_of_loan(posted: Posted, account: str, other: str, moved: Turnover, is_revalued: bool) -> None:
    if root_of(other) == "91":
        if may_be_interest_payable(account) or not is_revalued:
            posted.interest += moved.credit
            posted.other_income += ZERO if is_revalued else moved.debit
    elif root_of(other) not in (*_SETTLEMENTS, *_NEUTRAL):
        add_to(posted.elsewhere, root_of(other), moved.credit - moved.debit)


def _add_of_trade(posted: Posted, account: str, other: str, moved: Turnover) -> None:
    root, other_root, credited = root_of(account), root_of(other), moved.credit - moved.debit
    if other_root == "91":
        posted.other_income += moved.debit
        add_to(posted.bought, Debited.OTHER_COSTS, moved.credit)
    elif debited := debited_on(other) or (other == "90" and root == "60" and Debited.COST_OF_SALES):
        add_to(posted.bought, debited, credited)
    elif other_root == "90":
        posted.revenue -= credited
    elif other_root == "19":
        posted.vat += credited
    # Other charts post VAT straight between the debt and the budget.
    elif (root, other_root) == ("60", "68"):
        posted.vat += moved.credit
    elif (root, other_root) == ("62", "68"):
        posted.revenue += moved.debit
    elif other_root in _SETTLEMENTS:
        posted.passed_on += credited
    elif other_root not in _NEUTRAL:
        add_to(posted.elsewhere, other_root, credited)


def _add_turnover(posted: Posted, account: str, moved: Turnover) -> None:
    root = root_of(account)
    if root in _LOANS and account != root and may_be_interest_payable(account):
        posted.interest += moved.credit
    elif is_on(account, ("75.02",)):
        posted.dividends += moved.credit
    elif not is_on(account, _ADVANCES):
        if root in ("62", "76") and not is_on(account, _NEVER_SOLD_ON):
            posted.may_have_sold += moved.debit
        if root in ("60", "76") and not is_on(account, _NEVER_BOUGHT_ON):
            posted.may_have_bought += moved.credit
