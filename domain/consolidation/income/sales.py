"""A pair's sales go without VAT, against the lines that the buyer debited."""

from decimal import Decimal
from functools import partial
from typing import NamedTuple

from domain.consolidation.companies import balance_of
from domain.consolidation.income.figures import CostLine, EnteredSales, SalesFigures
from domain.consolidation.income.group import Group, Pair, by_rates
from domain.consolidation.income.leases import Rent
from domain.consolidation.income.postings import (
    ACCOUNT_OF_LINE,
    LINE_OF,
    OTHER_COSTS,
    OTHER_INCOME,
    REVENUE,
    SALES_AND_COSTS,
    Debited,
)
from domain.consolidation.income.questions import Question, ask_the_largest
from domain.consolidation.income.sales_evidence import SalesEvidence, may_have_traded
from domain.consolidation.journal import Reach, credit, debit, netted
from domain.consolidation.views import EntryKind
from domain.consolidation.working import Working, worded
from domain.kernel.amounts import ZERO, in_words
from domain.kernel.findings import Finding, Wording, joined
from domain.statements.units import Unit, Unknown

SALES_UNKNOWN = Wording(
    "GROUP_SALES_UNKNOWN",
    "{seller} has sold to {buyer}, and {why}. {lapsed}The estimate is {working}",
    "{seller} продавала {buyer}, а {why}. {lapsed}Оценка: {working}",
)
MORE_SALES_UNKNOWN = Wording(
    SALES_UNKNOWN.code,
    "The sales of {count} more pair(s), with a turnover of {amount}, are not known either. The largest are listed "
    "with their estimates, and the next take their place as those are settled.",
    "Неизвестны продажи и других пар, ещё {count}, с оборотом {amount}. Самые крупные перечислены с оценками, а "
    "следующие появятся по мере того, как эти будут решены.",
)
_LAPSED = Wording(
    "",
    "The figures entered were for a turnover of {turnover}, which has changed. ",
    "Введённые данные относились к обороту {turnover}, а он изменился. ",
)
_ESTIMATE = Wording(
    "",
    "a turnover of {turnover} less VAT of {vat}, which is {total}: {parts}.",
    "оборот {turnover} за вычетом НДС {vat}, то есть {total}: {parts}.",
)
_SOLD = Wording(
    "",
    "{seller} has sold {total} without VAT to {buyer} since {start:%d.%m.%Y}, {source}: {parts}.",
    "{seller} с {start:%d.%m.%Y} продала {buyer} на {total} без НДС, {source}: {parts}.",
)
_FROM_BOOKS = Wording("", "by the corresponding accounts", "по корреспонденции счетов")
_ENTERED_BY = Wording("", "as {author} entered it", "по данным, которые ввёл {author}")
_PART = Wording("", "{amount} {what}", "{amount} — {what}")
_NOTHING = Wording("", "nothing", "ничего")
_DEBITED = {
    Debited.STOCK: Wording("", "of stock", "запасы"),
    Debited.COST_OF_SALES: Wording("", "of production costs", "производственные затраты"),
    Debited.SELLING: Wording("", "of selling expenses", "коммерческие расходы"),
    Debited.ADMINISTRATIVE: Wording("", "of overheads", "управленческие расходы"),
    Debited.OTHER_COSTS: Wording("", "of other costs", "прочие расходы"),
    Debited.CAPITALISED: Wording("", "capitalised", "капитализировано"),
}
_TURNOVER = Wording("", "The turnover with VAT", "Оборот с НДС")
_NET = Wording("", "The sales without VAT", "Продажи без НДС")
_WANTED = Wording(
    "TURNOVERS_WANTED",
    "«Обороты счета» by counterparty with all its corresponding accounts, or the account's cards, are needed for "
    "the sales within the group. An accepted estimate does instead.",
    "Для внутригрупповых продаж нужны «Обороты счета» по контрагентам со всеми корреспондирующими счетами либо "
    "карточки счёта. Вместо них можно принять оценку.",
)
_SOLD_MORE = Wording(
    "",
    "the first has so much more income from the second than that has booked as purchases",
    "доходы первой от второй настолько больше, чем та отразила в закупках",
)
_BOUGHT_MORE = Wording(
    "",
    "the second has so much more in purchases from the first than that has booked as income",
    "закупки второй у первой настолько больше, чем та отразила в доходах",
)
_ELSEWHERE = Wording(
    "",
    "the second has posted it against account {account}, for which there is no rule",
    "вторая отразила это в корреспонденции со счётом {account}, а правила для него нет",
)
_MARGIN_IN_STOCK = ("41", "09", "90.02", "99.02")


class Sold(NamedTuple):
    """The parts of a pair's sales that may hold a margin which is not earned yet."""

    stock: Decimal = ZERO
    capitalised: Decimal = ZERO
    # Of that, what the seller has as other income.
    capitalised_on_91: Decimal = ZERO


_NOTHING_SOLD = Sold()


def eliminate_sales(group: Group, pair: Pair, finance: Decimal, rent: Rent) -> Sold | None:
    """`finance` is the seller's interest and dividends from the buyer. None while the sales are not known."""
    for account, amount in pair.of_buyer.elsewhere.items():
        if amount:
            group.block_what_stays(
                pair, _ELSEWHERE(account=account), amount, account, (*SALES_AND_COSTS, account)
            )
    trade = SalesEvidence(group, pair, finance, rent) if may_have_traded(pair, rent) else None
    if not (trade and (trade.turnover or trade.gap)):
        return _NOTHING_SOLD
    if trade.doubt:
        figures = pair.entered(SalesFigures, group.day)
        if not (figures and figures.turnover == trade.turnover):
            ask = partial(_ask, group, pair, trade, trade.doubt, figures)
            group.unknown_sales.append(Question(abs(trade.turnover), ask))
            group.lacking[pair.seller, trade.seller_lacks, pair.span] = None
            group.lacking[pair.buyer, trade.buyer_lacks, pair.span] = None
            return None
        _post(group, pair, figures, [])
    else:
        if trade.gap:
            why = _SOLD_MORE() if trade.gap > 0 else _BOUGHT_MORE()
            group.block_what_stays(pair, why, trade.gap, "90", SALES_AND_COSTS)
        figures = trade.figures
        _post(group, pair, figures, trade.left_by_rates())
    return Sold(figures.stock, figures.capitalised, _capitalised_on_91(figures))


def ask_for_sales(group: Group) -> None:
    reports = []
    for company, roots, span in group.lacking:
        reports += group.wanted(company, roots, span, _WANTED(), corresponding=True)
    reaches = Reach(Unknown.SUB_ACCOUNT, SALES_AND_COSTS), Reach(Unknown.AMOUNT, _MARGIN_IN_STOCK)
    ask_the_largest(group.journal, group.unknown_sales, MORE_SALES_UNKNOWN, reaches, dict.fromkeys(reports))


def _ask(group: Group, pair: Pair, trade: SalesEvidence, why: Wording, lapsed: SalesFigures | None) -> None:
    estimate = trade.figures
    told = pair.worded(
        SALES_UNKNOWN,
        why=why,
        lapsed=worded(_LAPSED, turnover=lapsed.turnover) if lapsed else "",
        working=_ESTIMATE,
        turnover=estimate.turnover,
        vat=estimate.turnover - estimate.total,
        total=estimate.total,
        parts=_parts(estimate),
    )
    reports = [
        *group.wanted(pair.seller, trade.seller_lacks, pair.span, _WANTED(), corresponding=True),
        *group.wanted(pair.buyer, trade.buyer_lacks, pair.span, _WANTED(), corresponding=True),
    ]
    amount = abs(estimate.turnover)
    finding = group.block(
        pair, told, SALES_AND_COSTS, Unknown.SUB_ACCOUNT, amount=amount, estimate=estimate, reports=reports
    )
    # Until then nobody is asked for the margin in stock either.
    if estimate.stock:
        group.journal.block(finding, _MARGIN_IN_STOCK)


def _post(group: Group, pair: Pair, sales: SalesFigures, of_rates: list[Unit]) -> None:
    """What is capitalised comes off the seller's own costs. Its margin is an entry of the asset."""
    seller, buyer = pair.ids
    units = [
        debit(seller, REVENUE, sales.total - sales.other_income),
        debit(seller, OTHER_INCOME, sales.other_income + sales.other_income_vat),
        credit(seller, OTHER_COSTS, sales.other_income_vat + _capitalised_on_91(sales)),
        credit(
            seller, ACCOUNT_OF_LINE[CostLine.COST_OF_SALES], sales.capitalised - _capitalised_on_91(sales)
        ),
    ]
    for debited, line in LINE_OF.items():
        if amount := getattr(sales, debited):
            units.append(credit(buyer, ACCOUNT_OF_LINE[line], amount))
    gain = balance_of(of_rates)
    units += [*of_rates, pair.exchange_difference(gain)]
    group.journal.post(EntryKind.SALES, netted(units), partial(_working, pair, sales, gain))


def _capitalised_on_91(sales: SalesFigures) -> Decimal:
    return max(min(sales.capitalised, sales.other_income), ZERO)


def _parts(sales: SalesFigures) -> Finding:
    amounts = {what: getattr(sales, debited) for debited, what in _DEBITED.items()}
    parts = [_PART(amount=in_words(amount), what=what()) for what, amount in amounts.items() if amount]
    return joined(parts) if parts else _NOTHING()


def _working(pair: Pair, sales: SalesFigures, gain: Decimal) -> Working:
    inputs = [
        (_TURNOVER, sales.turnover, pair.seller.id),
        (_NET, sales.total, pair.buyer.id),
        *by_rates(gain),
    ]
    source = _ENTERED_BY(author=sales.author) if isinstance(sales, EnteredSales) else _FROM_BOOKS
    return pair.working(_SOLD, inputs, total=sales.total, source=source, parts=_parts(sales))()
