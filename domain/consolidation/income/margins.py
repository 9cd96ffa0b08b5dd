"""A seller's margin that the group has yet to earn, with the tax that the seller has already paid on it."""

from decimal import Decimal

from domain.books.results import RETAINED_EARNINGS
from domain.consolidation.companies import Company
from domain.consolidation.holdings import number_in_words
from domain.consolidation.income.group import Group
from domain.consolidation.journal import credit, debit
from domain.directory.rates import at_rate
from domain.kernel.amounts import ZERO
from domain.kernel.findings import Wording
from domain.statements.units import Unit
from domain.statements.views import Side

DEFERRED_TAX_ASSET, INCOME_TAX = "09", "99.02"
_TAX = Wording(
    "",
    "Deferred tax at {tax_percent}% is {tax_now}, and was {tax_before}.",
    "Отложенный налог по ставке {tax_percent}% — {tax_now}, был {tax_before}.",
)


def percent_of(amount: Decimal, percent: Decimal) -> Decimal:
    return at_rate(amount, percent / 100)


def sellers_margin(group: Group, seller: Company) -> Decimal:
    """Its gross profit in percent of its revenue, and never a loss."""
    revenue = -group.on_line(seller, "90.01", "90.03", "90.04", "90.05")
    profit = revenue - group.on_line(seller, "90.02")
    return at_rate(Decimal(100), min(profit / revenue, Decimal(1))) if revenue > 0 and profit > 0 else ZERO


def opening_and_tax(group: Group, seller: Company, before: Decimal, now: Decimal) -> list[Unit]:
    """Earlier years' profit had the margin `before` too much. The units add up to that."""
    percent = group.inputs.tax_percent
    tax_before, tax_now = percent_of(before, percent), percent_of(now, percent)
    return [
        debit(seller.id, RETAINED_EARNINGS, before - tax_before),
        Unit(seller.id, DEFERRED_TAX_ASSET, Side.DEBIT, tax_now),
        credit(seller.id, INCOME_TAX, tax_now - tax_before),
    ]


def tax_in_words(group: Group, before: Decimal, now: Decimal) -> dict[str, object]:
    """The values of `{tax}` in a working."""
    percent = group.inputs.tax_percent
    taxes = {"tax_before": percent_of(before, percent), "tax_now": percent_of(now, percent)}
    return {"tax": _TAX, "tax_percent": number_in_words(percent), **taxes}
