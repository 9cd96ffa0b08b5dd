"""What the two companies' books prove of a pair's sales and, where that is not all, the best estimate.

The buyer's corresponding accounts give the VAT and the lines, and the seller's tell revenue from other income.
No rate of VAT is ever assumed: only an estimate takes the seller's own average.
"""

from collections.abc import Mapping
from decimal import Decimal

from domain.consolidation.companies import Company
from domain.consolidation.income.figures import SalesFigures
from domain.consolidation.income.group import Group, Pair
from domain.consolidation.income.leases import Rent
from domain.consolidation.income.postings import (
    ACCOUNT_OF_LINE,
    LINE_OF,
    OTHER_INCOME,
    REVENUE,
    Debited,
    add_to,
)
from domain.consolidation.journal import credit, debit
from domain.directory.countries import RUSSIA
from domain.directory.rates import at_rate
from domain.kernel.amounts import ZERO
from domain.kernel.findings import Wording
from domain.statements.units import Unit

_NO_CORRESPONDENCE = Wording(
    "",
    "the trial balances tell neither the VAT nor what the buyer debited",
    "из ОСВ не видно ни НДС, ни счетов, на которые покупатель это отнёс",
)
_NOT_CUT = Wording(
    "",
    "the reports do not tell how much falls in their time together in the group",
    "из отчётов не видно, сколько приходится на время, когда обе входили в группу",
)
_VAT_IN_COSTS = Wording(
    "",
    "the buyer keeps no VAT apart, though the seller charges it",
    "покупатель не выделяет НДС, хотя продавец его начисляет",
)
_VAT_OF_BOTH = Wording(
    "",
    "the reports do not tell how the VAT divides between its revenue and its other income",
    "из отчётов не видно, как НДС делится между выручкой и прочими доходами",
)
_SOLD_ON, _BOUGHT_ON = {"62", "76"}, {"60", "76"}
_HIGHEST_VAT_PERCENT = 25
_KOPECK = Decimal("0.01")


def may_have_traded(pair: Pair, rent: Rent) -> bool:
    sold, bought = pair.of_seller, pair.of_buyer
    has_income = sold.revenue or sold.other_income or sold.may_have_sold
    return bool(has_income or bought.bought or bought.vat or rent.net or rent.vat)


class SalesEvidence:
    """`figures` are proved unless there is a `doubt`. `gap` is the seller's excess that nothing accounts for.

    Where the turnover itself is in doubt, the figures are worked out only if they are asked for.
    """

    def __init__(self, group: Group, pair: Pair, finance: Decimal, rent: Rent) -> None:
        self._group, self._pair = group, pair
        self.sold, self.bought = pair.of_seller, pair.of_buyer
        self.doubt: Wording | None = None
        self.gap = self._by_rates = ZERO
        ours, theirs = self.sold.dealings, self.bought.dealings
        self.seller_lacks = (ours.unsplit | ours.uncut) & _SOLD_ON
        self.buyer_lacks = (theirs.unsplit | theirs.uncut) & _BOUGHT_ON

        self._parts, self._vat = dict(self.bought.bought), self.bought.vat + rent.vat
        add_to(self._parts, rent.debited, rent.net)
        self._other_income = max(self.sold.other_income - finance, ZERO)
        unseen_finance = max(finance - self.sold.other_income, ZERO) if "76" in ours.unsplit else ZERO
        unsplit_sales = max(self.sold.may_have_sold - unseen_finance, ZERO)
        income, purchases = self.sold.revenue + self._other_income, sum(self._parts.values(), self._vat)
        unsplit_purchases = self.bought.may_have_bought if unsplit_sales or income != purchases else ZERO

        self.turnover = _smaller(income + unsplit_sales, purchases + unsplit_purchases)
        if unsplit_sales or unsplit_purchases:
            self.doubt = _NO_CORRESPONDENCE
            self.turnover = min(self.turnover, -group.on_line(pair.seller, REVENUE, OTHER_INCOME))
        elif income != purchases:
            self._compare(income, purchases, bool(ours.uncut & _SOLD_ON), bool(theirs.uncut & _BOUGHT_ON))
        elif ours.uncut & _SOLD_ON and theirs.uncut & _BOUGHT_ON:
            self.doubt = _NOT_CUT
        self._unsplit = max(self.turnover - purchases, ZERO) if unsplit_purchases else None
        self._known = None if self.doubt else self._figures()

    @property
    def figures(self) -> SalesFigures:
        self._known = self._known or self._figures()
        return self._known

    def left_by_rates(self) -> list[Unit]:
        """These take off its lines what the foreign company has there beyond `figures`."""
        pair, sales = self._pair, self.figures
        if not self._by_rates:
            return []
        if pair.seller.currency:
            revenue = sales.total - sales.other_income
            return [debit(pair.seller.id, REVENUE, at_rate(revenue, self._by_rates / sales.turnover))]
        own = self._by_line(self._parts)
        return [
            credit(pair.buyer.id, ACCOUNT_OF_LINE[line], own[debited] - getattr(sales, debited))
            for debited, line in LINE_OF.items()
        ]

    def _by_line(self, parts: Mapping[Debited, Decimal]) -> dict[Debited, Decimal]:
        closed = dict.fromkeys(Debited, ZERO)
        for debited, amount in parts.items():
            closed[self._group.closed_to(self._pair.buyer, debited)] += amount
        return closed

    def _compare(
        self, income: Decimal, purchases: Decimal, is_income_uncut: bool, are_purchases_uncut: bool
    ) -> None:
        pair, gap = self._pair, income - purchases
        if are_purchases_uncut or (is_income_uncut and (gap < 0 or self._other_income)):
            self.doubt = _NOT_CUT
        elif pair.may_differ_by_rates(income, purchases):
            self.turnover = purchases if pair.seller.currency else income
            self._by_rates = gap
        elif not is_income_uncut:
            told_of = self._group.differences(pair) + abs(self.bought.passed_on)
            told_of += sum(map(abs, self.bought.elsewhere.values()))
            self.gap = gap if abs(gap) > told_of else ZERO

    def _guess_the_rest(self, gross: Decimal) -> None:
        """It is spread as the buyer's own costs are."""
        group, buyer = self._group, self._pair.buyer
        vat = at_rate(gross, self._sellers_vat_share())
        buys_stock = group.turnover_on(buyer, "10", "41").debit > 0
        direct = Debited.STOCK if buys_stock else Debited.COST_OF_SALES
        costs = {
            each: max(group.on_line(buyer, ACCOUNT_OF_LINE[LINE_OF[each]]), ZERO)
            for each in (direct, Debited.SELLING, Debited.ADMINISTRATIVE)
        }
        for debited, amount in _spread(
            gross - vat, costs if any(costs.values()) else {direct: gross}
        ).items():
            add_to(self._parts, debited, amount)
        self._vat += vat

    def _sellers_vat_share(self) -> Decimal:
        """Of its revenue with VAT. An export has none."""
        seller = self._pair.seller
        revenue = -self._group.on_line(seller, REVENUE)
        if revenue <= 0 or seller.entity.country != self._pair.buyer.entity.country:
            return ZERO
        return max(self._group.on_line(seller, "90.03"), ZERO) / revenue

    def _figures(self) -> SalesFigures:
        pair, turnover = self._pair, self.turnover
        if self._unsplit is not None:
            self._guess_the_rest(self._unsplit)
        net, vat = sum(self._parts.values(), ZERO), self._vat
        vat = at_rate(turnover, vat / (net + vat)) if net + vat else ZERO
        if turnover and not vat and self._keeps_no_vat(pair.buyer) and self._sellers_vat_share():
            self.doubt, vat = self.doubt or _VAT_IN_COSTS, at_rate(turnover, self._sellers_vat_share())
        parts = self._by_line(_spread(turnover - vat, self._parts))
        other_income, other_vat = self._on_91(vat, parts[Debited.CAPITALISED])
        return SalesFigures(
            period_end=self._group.day,
            seller_id=pair.seller.id,
            buyer_id=pair.buyer.id,
            turnover=turnover,
            other_income=other_income,
            other_income_vat=other_vat,
            **{debited.value: amount for debited, amount in parts.items()},  # type: ignore[arg-type]
        )

    def _keeps_no_vat(self, company: Company) -> bool:
        return company.entity.country == RUSSIA and not self._group.turnover_on(company, "19")

    def _on_91(self, vat: Decimal, capitalised: Decimal) -> tuple[Decimal, Decimal]:
        """The seller's other income without VAT, and that VAT."""
        turnover, revenue = self.turnover, -self._group.on_line(self._pair.seller, REVENUE)
        gross = max(min(self._other_income, turnover - self.sold.revenue), ZERO)
        if self.sold.may_have_sold:
            gross = max(gross, turnover - max(revenue, ZERO))
        if not (gross and vat):
            return gross, ZERO
        if gross != turnover and _is_with_vat(gross, capitalised):
            return capitalised, gross - capitalised
        if gross != turnover:
            self.doubt = self.doubt or _VAT_OF_BOTH
        own_vat = at_rate(vat, gross / turnover)
        return gross - own_vat, own_vat


def _smaller(one: Decimal, other: Decimal) -> Decimal:
    """Returns may make both negative."""
    return min(one, other, key=abs) if one * other > 0 else ZERO


def _is_with_vat(gross: Decimal, net: Decimal) -> bool:
    """Whether it is that amount and some whole percent of it."""
    if net <= 0:
        return False
    percent = round((gross - net) / net * 100)
    return 0 <= percent <= _HIGHEST_VAT_PERCENT and abs(net * (100 + percent) / 100 - gross) <= _KOPECK


def _spread(amount: Decimal, weights: Mapping[Debited, Decimal]) -> dict[Debited, Decimal]:
    """In whole kopecks that add up."""
    whole = sum(weights.values(), ZERO)
    if not whole or amount == whole:
        return dict(weights) if amount else {}
    parts = {debited: at_rate(amount, weight / whole) for debited, weight in weights.items()}
    parts[max(parts, key=lambda each: abs(parts[each]))] += amount - sum(parts.values())
    return parts
