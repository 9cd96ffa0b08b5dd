"""A lease between members. The lessee's asset, liability, depreciation and interest become plain rent again.

That rent then goes against the lessor's, as any sale does.
"""

from decimal import Decimal
from typing import NamedTuple

from domain.books.results import RETAINED_EARNINGS
from domain.consolidation.companies import balance_of
from domain.consolidation.income.figures import CostLine, LeaseFigures
from domain.consolidation.income.finance import taken_off
from domain.consolidation.income.group import Group, Pair
from domain.consolidation.income.postings import (
    ACCOUNT_OF_LINE,
    LINE_OF,
    OTHER_COSTS,
    SALES_AND_COSTS,
    Debited,
    debited_on,
)
from domain.consolidation.journal import credit, debit, netted, removing
from domain.consolidation.views import EntryKind
from domain.directory.rates import at_rate
from domain.kernel.amounts import ZERO
from domain.kernel.findings import Wording
from domain.statements.units import Unit
from domain.statements.views import ItemKind, Side

# Each in roubles, in currency and in у.е.
_PAYMENTS, _INTEREST, _VAT = (tuple(f"76.{tens}7.{last}" for tens in "023") for last in "159")
LIABILITY = (*_PAYMENTS, *_INTEREST, *_VAT)
_ASSET, _DEPRECIATION = "01.03", "02.03"
_REACH = (_ASSET, *LIABILITY, *SALES_AND_COSTS)

LEASE_UNKNOWN = Wording(
    "GROUP_LEASE_UNKNOWN",
    "{buyer} leases from {seller}, and the reports do not tell its right of use or the line of its depreciation. "
    "The estimate takes {percent}% of 01.03 and 02.03, as of its lease payments: an asset of {asset}, depreciated by "
    "{accumulated_depreciation}, of which {depreciation} this year on line {line}.",
    "{buyer} арендует у {seller}, а из отчётов не видно права пользования или строки его амортизации. Оценка берёт "
    "{percent}% счетов 01.03 и 02.03, по доле в арендных платежах: актив {asset}, амортизация "
    "{accumulated_depreciation}, из неё {depreciation} за этот год по строке {line}.",
)
_LEASE = Wording(
    "",
    "{buyer} leases from {seller}. Its right of use, {asset} less {accumulated_depreciation}, and its liability of "
    "{liability} go. This year's depreciation of {depreciation} and interest of {interest} give way to the rent, {rent}.",
    "{buyer} арендует у {seller}. Право пользования, {asset} за вычетом {accumulated_depreciation}, и обязательство "
    "{liability} исключаются. Амортизация года {depreciation} и проценты {interest} заменяются арендной платой {rent}.",
)
_NOT_LEVEL = Wording(
    "",
    "the lease began this year, and its asset and liability differ by so much more than its costs explain",
    "аренда началась в этом году, а её актив и обязательство расходятся настолько больше, чем объясняют расходы",
)
_WANTED = Wording(
    "TURNOVERS_WANTED",
    "«Обороты счета» is needed for the depreciation of what is leased from a member. An accepted estimate does instead.",
    "Для амортизации арендованного у организации группы нужны «Обороты счета». Вместо них можно принять оценку.",
)
_RENT = Wording("", "The year's rent without VAT", "Арендная плата за год без НДС")
_OWED = Wording("", "The lessee's liability", "Обязательство арендатора")


class Rent(NamedTuple):
    net: Decimal = ZERO
    vat: Decimal = ZERO
    debited: Debited = Debited.ADMINISTRATIVE


def undo_lease(group: Group, pair: Pair) -> Rent:
    """Where it cannot be cut to the pair's time together, its balances stay, and block as any others do."""
    lessee, dealings = pair.buyer, pair.of_buyer.dealings
    held = pair.of_buyer.held(*LIABILITY)
    payments = dealings.turnover_on(*_PAYMENTS)
    if not (held or payments) or pair.one_has_left or pair.span != group.years[lessee.id].span:
        return Rent()
    vat, interest = dealings.turnover_on(*_VAT).credit, dealings.turnover_on(*_INTEREST).credit
    rent, (lease, is_known) = payments.debit - vat, _figures(group, pair, held)
    debited = next(each for each, line in reversed(LINE_OF.items()) if line is lease.line)
    if not is_known:
        return Rent(rent, vat, debited)
    units = [
        *removing(held),
        Unit(lessee.id, _ASSET, Side.DEBIT, -lease.asset),
        Unit(lessee.id, _DEPRECIATION, Side.CREDIT, -lease.accumulated_depreciation),
        debit(lessee.id, ACCOUNT_OF_LINE[lease.line], rent - lease.depreciation),
        *taken_off(group, lessee, OTHER_COSTS, ItemKind.INTEREST, interest),
    ]
    earlier_years = balance_of(units)
    units.append(credit(lessee.id, RETAINED_EARNINGS, earlier_years))
    is_new = -balance_of(pair.of_buyer.held(*_PAYMENTS)) == payments.credit - payments.debit
    if is_new and earlier_years and not lessee.currency:
        group.block_what_stays(pair, _NOT_LEVEL(), earlier_years, "01", _REACH)
    inputs = [(_OWED, lease.liability, lessee.id), (_RENT, rent, lessee.id)]
    how = pair.working(_LEASE, inputs, **dict(lease), interest=interest, rent=rent)
    group.journal.post(EntryKind.LEASE, netted(units), how, borne_by=lessee.id)
    return Rent(rent, vat, debited)


def _figures(group: Group, pair: Pair, held: list[Unit]) -> tuple[LeaseFigures, bool]:
    """The books prove them if this is the lessee's only lessor, and one line bears the depreciation.

    Otherwise they are the entered ones or, with False, an estimate that blocks.
    """
    lessee, year = pair.buyer, group.years[pair.buyer.id]
    whole = year.turnover_on(*_PAYMENTS).debit - balance_of(group.held(lessee, *_PAYMENTS))
    own = pair.of_buyer.dealings.turnover_on(*_PAYMENTS).debit
    own -= balance_of(pair.of_buyer.held(*_PAYMENTS))
    share = own / whole if whole else Decimal(1)
    debited = {debited_on(each) for each in year.credited_against(_DEPRECIATION) or ()}
    lines = {LINE_OF.get(group.closed_to(lessee, each)) if each else None for each in debited}
    line = next(iter(lines)) if len(lines) == 1 else None
    figures = LeaseFigures(
        period_end=group.day,
        seller_id=pair.seller.id,
        buyer_id=lessee.id,
        liability=ZERO - balance_of(held),
        asset=at_rate(balance_of(group.held(lessee, _ASSET)), share),
        accumulated_depreciation=at_rate(-balance_of(group.held(lessee, _DEPRECIATION)), share),
        depreciation=at_rate(year.turnover_on(_DEPRECIATION).credit, share),
        line=line or LINE_OF.get(group.closed_to(lessee, Debited.ADMINISTRATIVE), CostLine.COST_OF_SALES),
    )
    if share == 1 and line:
        return figures, True
    entered = pair.entered(LeaseFigures, group.day)
    if entered and entered.liability == figures.liability:
        return entered, True
    told = pair.worded(LEASE_UNKNOWN, **dict(figures), percent=round(share * 100))
    reports = group.wanted(
        lessee, ["02"] if share == 1 and not lines else [], pair.span, _WANTED(), corresponding=True
    )
    group.block(
        pair, told, _REACH, amount=max(figures.asset, figures.liability), estimate=figures, reports=reports
    )
    return figures, False
