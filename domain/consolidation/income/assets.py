"""What a member has capitalised loses the seller's margin, which comes back as the asset is depreciated."""

from datetime import date
from decimal import Decimal

from domain.consolidation.companies import balance_of
from domain.consolidation.holdings import number_in_words
from domain.consolidation.income.figures import AssetFigures, CostLine
from domain.consolidation.income.group import Group, Pair
from domain.consolidation.income.margins import (
    DEFERRED_TAX_ASSET,
    INCOME_TAX,
    opening_and_tax,
    percent_of,
    sellers_margin,
    tax_in_words,
)
from domain.consolidation.income.postings import ACCOUNT_OF_LINE, LINE_OF, OTHER_COSTS, Debited
from domain.consolidation.income.sales import Sold
from domain.consolidation.journal import credit, debit, netted
from domain.consolidation.views import EntryKind
from domain.directory.rates import at_rate
from domain.kernel.amounts import ZERO
from domain.kernel.findings import Wording
from domain.statements.units import Unit
from domain.statements.views import Side

_DEPRECIATION_OF = {"01": "02.01", "03": "02.02", "04": "05", "08": "02.01"}
_REACH = ("01", DEFERRED_TAX_ASSET, INCOME_TAX, *ACCOUNT_OF_LINE.values())
_USUAL_MONTHS = 60

ASSET_UNKNOWN = Wording(
    "GROUP_ASSET_UNKNOWN",
    "{buyer} has capitalised {amount} bought from {seller}, and the margin on it and its life are not known. The "
    "estimate takes the seller's margin of {margin}%, and {months} months from this date, as for the buyer's "
    "other assets.",
    "{buyer} капитализировала {amount}, купленное у {seller}, а маржа и срок службы неизвестны. Оценка берёт маржу "
    "продавца {margin}% и {months} мес. с этой даты, как у других активов покупателя.",
)
ASSETS_EXCEED = Wording(
    ASSET_UNKNOWN.code,
    "The assets entered as bought by {buyer} from {seller} this year come to {entered}, and their sales have {amount} "
    "as capitalised. Correct the one or the other.",
    "Активы, введённые как купленные {buyer} у {seller} в этом году, составляют {entered}, а в их продажах "
    "капитализировано {amount}. Исправьте одно или другое.",
)
_MARGIN = Wording(
    "",
    "{buyer} bought «{name}» from {seller} on {day:%d.%m.%Y} for {price}, at a margin of {percent}%, which is {margin}. "
    "{earned} of that is earned this year, and {now} not yet. {tax}",
    "{buyer} купила «{name}» у {seller} {day:%d.%m.%Y} за {price} с маржой {percent}%, то есть {margin}. В этом году "
    "из неё заработано {earned}, ещё не заработано {now}. {tax}",
)
_PRICE = Wording("", "The price without VAT", "Цена без НДС")


def eliminate_margin_in_assets(group: Group, pair: Pair, sales: Sold | None) -> None:
    if not (pair.figures or (sales and sales.capitalised)):
        return
    assets = [each for each in pair.figures if isinstance(each, AssetFigures)]
    new = [each for each in assets if pair.span.start <= each.bought_on <= pair.span.end]
    if sales and (rest := sales.capitalised - sum(each.price for each in new)):
        _ask(group, pair, sales, rest, len(assets) + 1)
    on_91 = sales.capitalised_on_91 if sales else ZERO
    for asset in assets:
        is_on_91 = asset in new and asset.price <= on_91
        on_91 -= asset.price if is_on_91 else ZERO
        if asset in new or asset.bought_on <= group.last_year_end < (asset.disposed_on or date.max):
            _post(group, pair, asset, CostLine.OTHER if is_on_91 else CostLine.COST_OF_SALES)


def _post(group: Group, pair: Pair, asset: AssetFigures, sellers_line: CostLine) -> None:
    """What is left of the margin is earned when the asset, or either company, leaves the group."""
    seller, buyer = pair.ids
    margin, last_day = (
        percent_of(asset.price, asset.margin),
        min(pair.span.end, asset.disposed_on or date.max),
    )
    is_new, is_gone = (
        asset.bought_on > group.last_year_end,
        pair.one_has_left or last_day == asset.disposed_on,
    )
    worn, worn_before = (at_rate(margin, _share_worn(asset, day)) for day in (last_day, group.last_year_end))
    before, now = ZERO if is_new else margin - worn_before, ZERO if is_gone else margin - worn
    units = [
        debit(seller, ACCOUNT_OF_LINE[sellers_line], margin if is_new else ZERO),
        credit(buyer, ACCOUNT_OF_LINE[asset.line], worn - worn_before),
        *opening_and_tax(group, pair.seller, before, now),
    ]
    if is_gone:
        units.append(credit(buyer, OTHER_COSTS, margin - worn))
    else:
        units.append(Unit(buyer, asset.account, Side.DEBIT, -margin))
        units.append(Unit(buyer, _DEPRECIATION_OF[asset.account], Side.CREDIT, -worn))
    earned = (margin if is_new else before) - now
    how = pair.working(
        _MARGIN,
        [(_PRICE, asset.price, buyer)],
        name=asset.name,
        day=asset.bought_on,
        price=asset.price,
        percent=number_in_words(asset.margin),
        margin=margin,
        earned=earned,
        now=now,
        **tax_in_words(group, before, now),
    )
    group.journal.post(EntryKind.UNREALISED_PROFIT, netted(units), how, borne_by=seller)


def _share_worn(asset: AssetFigures, day: date) -> Decimal:
    start = asset.in_use_on or asset.bought_on
    months = 12 * (day.year - start.year) + day.month - start.month
    return Decimal(min(max(months, 0), asset.months)) / asset.months if asset.months else ZERO


def _ask(group: Group, pair: Pair, sales: Sold, rest: Decimal, number: int) -> None:
    if rest < 0:
        told = pair.worded(ASSETS_EXCEED, entered=sales.capitalised - rest, amount=sales.capitalised)
        group.block(pair, told, _REACH, amount=-rest)
        return
    estimate = AssetFigures(
        seller_id=pair.seller.id,
        buyer_id=pair.buyer.id,
        name=f"Куплено у {pair.seller.name}, № {number}",
        bought_on=pair.span.end,
        price=rest,
        margin=sellers_margin(group, pair.seller),
        months=_usual_months(group, pair),
        line=LINE_OF[group.closed_to(pair.buyer, Debited.ADMINISTRATIVE)],
    )
    told = pair.worded(
        ASSET_UNKNOWN, amount=rest, margin=number_in_words(estimate.margin), months=estimate.months
    )
    group.block(pair, told, _REACH, amount=rest, estimate=estimate)


def _usual_months(group: Group, pair: Pair) -> int:
    """The cost of the buyer's fixed assets over a month's depreciation."""
    year = group.years[pair.buyer.id]
    cost, worn = balance_of(group.held(pair.buyer, "01")), year.turnover_on("02").credit
    months = year.span.end.month - year.span.start.month + 1
    return min(max(round(cost * months / worn), 1), 1200) if cost > 0 and worn > 0 else _USUAL_MONTHS
