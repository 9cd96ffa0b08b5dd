"""Debit and credit, where either may be unknown."""

from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from domain.books.model import Figure
from domain.osv.accounts import Chart

ZERO = Decimal("0.00")
# The code that ISO 4217 has for no currency.
NOT_STATED = "XXX"


class Sides(NamedTuple):
    debit: Decimal | None
    credit: Decimal | None

    @property
    def is_known(self) -> bool:
        return self.debit is not None and self.credit is not None

    @property
    def net(self) -> Decimal | None:
        return None if self.debit is None or self.credit is None else self.debit - self.credit

    def plus(self, other: "Sides", sign: int = 1) -> "Sides":
        (debit, credit), (more_debit, more_credit) = self, other
        if sign > 0 and not (debit is None or credit is None or more_debit is None or more_credit is None):
            return Sides(debit + more_debit, credit + more_credit)
        return Sides(_add(debit, more_debit, sign), _add(credit, more_credit, sign))


Figures = dict[Figure, Sides]
NOTHING = Sides(ZERO, ZERO)
UNKNOWN = Sides(None, None)


def _add(amount: Decimal | None, other: Decimal | None, sign: int) -> Decimal | None:
    if amount is None or other is None:
        return None
    return amount + other if sign > 0 else amount - other


def add_up(amounts: Iterable[Sides]) -> Sides:
    debits: Decimal | None = ZERO
    credits: Decimal | None = ZERO
    for debit, credit in amounts:
        debits = None if debits is None or debit is None else debits + debit
        credits = None if credits is None or credit is None else credits + credit
    return Sides(debits, credits)


def agree(one: Sides, other: Sides, figure: Figure) -> bool:
    """Balances agree as net only, since 1C may net a parent row. What is unknown agrees with nothing."""
    return one.is_known and (one == other if figure is Figure.TURNOVER else one.net == other.net)


def left_over(whole: Sides, parts: Sides, figure: Figure) -> Sides:
    """What must be added to the parts for them to agree with the whole. Nothing, if either is unknown."""
    rest = whole.plus(parts, -1)
    if rest.debit is None or rest.credit is None or agree(whole, parts, figure):
        return NOTHING
    if figure is Figure.TURNOVER or parts == NOTHING or min(rest.debit, rest.credit) >= 0:
        return rest
    net = rest.debit - rest.credit
    return Sides(max(net, ZERO), max(-net, ZERO))


def currency_of(stated: str | None, chart: Chart) -> str | None:
    """None is roubles. A report that states nothing is in roubles only if its chart of accounts is a Russian one."""
    if stated is None and chart in (Chart.FOUR_DIGIT, Chart.UNDOTTED):
        return NOT_STATED
    return None if stated == "RUB" else stated
