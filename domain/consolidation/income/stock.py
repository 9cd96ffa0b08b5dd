"""The seller's margin on what the buyer still holds. 41 has no supplier, so a person says how much that is."""

from datetime import date
from decimal import Decimal

from domain.books.results import RETAINED_EARNINGS
from domain.consolidation.companies import balance_of
from domain.consolidation.holdings import number_in_words
from domain.consolidation.income.dealings import is_on
from domain.consolidation.income.figures import StockFigures
from domain.consolidation.income.group import Group, Pair
from domain.consolidation.income.margins import (
    DEFERRED_TAX_ASSET,
    INCOME_TAX,
    opening_and_tax,
    percent_of,
    sellers_margin,
    tax_in_words,
)
from domain.consolidation.income.questions import Question, ask_the_largest
from domain.consolidation.income.sales import Sold
from domain.consolidation.journal import Reach, debit, netted
from domain.consolidation.views import EntryKind
from domain.consolidation.working import worded
from domain.directory.rates import at_rate
from domain.kernel.accounts import root_of
from domain.kernel.amounts import ZERO
from domain.kernel.findings import Wording
from domain.statements.units import Unit, Unknown
from domain.statements.views import Side

_BOUGHT_IN = ("10", "41")
# What is bought may have gone on into production, or have been shipped.
_INVENTORIES = (*_BOUGHT_IN, "11", "15", "20", "21", "23", "43", "45")
_COST_OF_SALES = "90.02"
_AT_THE_END = Reach(Unknown.AMOUNT, ("41", DEFERRED_TAX_ASSET, _COST_OF_SALES, INCOME_TAX))
_AT_THE_START = Reach(Unknown.SUB_ACCOUNT, (RETAINED_EARNINGS, _COST_OF_SALES, INCOME_TAX))

STOCK_UNKNOWN = Wording(
    "GROUP_STOCK_UNKNOWN",
    "It is not known how much of the stock of {buyer} on {day:%d.%m.%Y} came from {seller}.{excess} The estimate is "
    "its stock of {stock} × this year's purchases from that seller, {bought}, ÷ all its purchases, {whole}, which is "
    "{amount}, at the seller's margin of {margin}%.",
    "Неизвестно, какая часть запасов {buyer} на {day:%d.%m.%Y} куплена у {seller}.{excess} Оценка: запасы {stock} × "
    "закупки года у этого продавца {bought} ÷ все закупки {whole} = {amount}, с маржой продавца {margin}%.",
)
MORE_STOCK_UNKNOWN = Wording(
    STOCK_UNKNOWN.code,
    "{count} more figure(s) of stock bought within the group, with an estimated margin of {amount}, are not known "
    "either. The largest are listed with their estimates, and the next take their place as those are entered.",
    "Неизвестны и другие остатки запасов, купленных внутри группы, ещё {count}, с маржой по оценке {amount}. Самые "
    "крупные перечислены с оценками, а следующие появятся по мере того, как эти будут введены.",
)
_EXCESS = Wording(
    "",
    " The {amount} entered is more than all its inventories.",
    " Введённая сумма {amount} больше всех её запасов.",
)
_UNREALISED = Wording(
    "",
    "{buyer} holds {amount} from {seller} at a margin of {margin}%, so {now} is not earned yet. Last year's {before} "
    "is released. {tax}",
    "У {buyer} осталось на {amount} от {seller} с маржой {margin}%, и {now} ещё не заработано. Прошлогодние {before} "
    "признаются. {tax}",
)
_HELD = Wording("", "Held, at the price paid", "Остаток по цене покупки")
_BEFORE = Wording("", "Unrealised at last year's end", "Нереализованная прибыль на начало года")


def eliminate_margin_in_stock(group: Group, pair: Pair, sales: Sold | None) -> None:
    """Nothing is asked while the pair's sales are not known."""
    earlier = pair.entered(StockFigures, group.last_year_end)
    held = None if pair.one_has_left else pair.entered(StockFigures, group.day)
    bought = sales.stock if sales else ZERO
    if not (earlier or held or bought > 0):
        return
    in_transit = [unit for unit in group.added[pair.buyer.id] if is_on(unit.account, _INVENTORIES)]
    inventories = group.held(pair.buyer, *_INVENTORIES) + in_transit
    too_much = held if held and held.amount > max(balance_of(inventories), ZERO) else None
    may_hold = bought > 0 or (earlier is not None and earlier.amount > 0)
    if too_much or (sales and may_hold and not held and balance_of(inventories) > 0):
        stock = balance_of(unit for unit in inventories if root_of(unit.account) in _BOUGHT_IN)
        _ask(group, pair, group.day, stock, bought, too_much)
        held = None
    if bought > 0 and not earlier and _may_have_held_last_year(group, pair):
        opening = group.opening_on(pair.buyer, *_BOUGHT_IN)
        if opening.debit > opening.credit:
            _ask(group, pair, group.last_year_end, opening.debit - opening.credit, bought, None)
    if not (earlier or held):
        return

    before, now = (percent_of(each.amount, each.margin) if each else ZERO for each in (earlier, held))
    largest = max(inventories, key=lambda unit: unit.balance, default=None)
    units = [
        Unit(pair.buyer.id, largest.account if largest else "41", Side.DEBIT, -now),
        debit(pair.seller.id, _COST_OF_SALES, now - before),
        *opening_and_tax(group, pair.seller, before, now),
    ]
    amount, margin = (held.amount, held.margin) if held else (ZERO, ZERO)
    inputs = [(_HELD, amount, pair.buyer.id), (_BEFORE, before, pair.seller.id)]
    values = {"margin": number_in_words(margin), **tax_in_words(group, before, now)}
    how = pair.working(_UNREALISED, inputs, amount=amount, now=now, before=before, **values)
    group.journal.post(EntryKind.UNREALISED_PROFIT, netted(units), how, borne_by=pair.seller.id)


def ask_for_stock(group: Group) -> None:
    ask_the_largest(group.journal, group.unknown_stock, MORE_STOCK_UNKNOWN, (_AT_THE_END, _AT_THE_START))


def _may_have_held_last_year(group: Group, pair: Pair) -> bool:
    """A year that was signed without it has nothing to release."""
    day = group.last_year_end
    were_members = pair.seller.entity.is_member_on(day) and pair.buyer.entity.is_member_on(day)
    return were_members and (pair.span.start - day).days == 1 and not group.inputs.is_last_year_signed


def _ask(
    group: Group, pair: Pair, day: date, stock: Decimal, bought: Decimal, too_much: StockFigures | None
) -> None:
    whole = max(group.turnover_on(pair.buyer, *_BOUGHT_IN).debit, bought)
    amount = max(at_rate(stock, bought / whole), ZERO) if whole > 0 else ZERO
    margin = sellers_margin(group, pair.seller)
    unearned = percent_of(amount, margin)

    def ask() -> None:
        excess = worded(_EXCESS, amount=too_much.amount) if too_much else ""
        figures = {"stock": stock, "bought": bought, "whole": whole, "amount": amount}
        told = pair.worded(STOCK_UNKNOWN, day=day, excess=excess, margin=number_in_words(margin), **figures)
        estimate = StockFigures(
            period_end=day, seller_id=pair.seller.id, buyer_id=pair.buyer.id, amount=amount, margin=margin
        )
        (unknown, accounts), earlier = (_AT_THE_END, None) if day == group.day else (_AT_THE_START, day)
        # An estimate of nothing does not prove that nothing is at stake.
        group.block(pair, told, accounts, unknown, amount=unearned or None, day=earlier, estimate=estimate)

    group.unknown_stock.append(Question(unearned, ask))
