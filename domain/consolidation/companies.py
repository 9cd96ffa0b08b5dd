"""A company as the journal takes it: in the group's currency, and for its days in the group."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from uuid import UUID

from domain.books.results import RESULT_ACCOUNTS, RETAINED_EARNINGS, is_result
from domain.books.share_capital import SHARE_CAPITAL
from domain.consolidation.ownership import Ownership
from domain.directory.model import LegalEntity
from domain.directory.rates import at_rate
from domain.kernel.accounts import root_of
from domain.kernel.amounts import ZERO
from domain.kernel.periods import Span
from domain.statements.units import Balances, Gap, GroupAccount, Unit, side_of
from domain.statements.views import ItemKind

CAPITAL = frozenset((SHARE_CAPITAL, "81", "82", "83"))
EQUITY = frozenset((*CAPITAL, RETAINED_EARNINGS, *RESULT_ACCOUNTS, GroupAccount.TRANSLATION_RESERVE))

# Income and costs, debit less credit, by sub-account and the kind of item.
Result = dict[tuple[str, ItemKind], Decimal]


@dataclass(frozen=True, eq=False)
class Company:
    id: UUID
    entity: LegalEntity
    # Its days in the group this year.
    span: Span
    # It has left, so that only its P&L is the group's.
    is_gone: bool
    # None if it is the group's.
    currency: str | None
    # For one unit of that currency, on its last day.
    rate: Decimal
    # Its balances at that rate. One that is gone has none.
    units: Sequence[Unit]
    gaps: Sequence[Gap]
    # In its own currency, on its last day and on those before it that matter.
    earlier: Mapping[date, Balances]

    @property
    def name(self) -> str:
        return self.entity.name


def company_of(ownership: Ownership, entity_id: UUID, currency: str | None) -> Company:
    """A leaver whose rate is missing is taken at nothing, and the translation says so."""
    span, is_gone, books = (
        ownership.spans[entity_id],
        ownership.is_gone(entity_id),
        ownership.balances[entity_id],
    )
    rate = ownership.rates.closing(currency, span.end) or ZERO
    units, gaps = Balances([]) if is_gone else books[span.end]
    if currency:
        units = [unit.with_amount(at_rate(unit.amount, rate)) for unit in units]
        if rounding := -balance_of(units):
            units.append(Unit(entity_id, GroupAccount.TRANSLATION_RESERVE, side_of(rounding), abs(rounding)))
    return Company(
        entity_id, ownership.entities[entity_id], span, is_gone, currency, rate, units, gaps, books
    )


def balance_of(units: Iterable[Unit]) -> Decimal:
    """Debit less credit."""
    return sum((unit.balance for unit in units), ZERO)


def net_assets_of(units: Iterable[Unit]) -> Decimal:
    return ZERO - balance_of(unit for unit in units if root_of(unit.account) in EQUITY)


def share_capital_of(units: Iterable[Unit]) -> Decimal:
    return ZERO - balance_of(unit for unit in units if root_of(unit.account) == SHARE_CAPITAL)


def result_of(units: Iterable[Unit]) -> Result:
    result: defaultdict[tuple[str, ItemKind], Decimal] = defaultdict(lambda: ZERO)
    for unit in units:
        if is_result(unit.account):
            result[unit.account, unit.item_kind] += unit.balance
    return dict(result)


def profit_of(result: Result) -> Decimal:
    return ZERO - sum(result.values())


def less(result: Result, other: Result) -> Result:
    return {place: result.get(place, ZERO) - other.get(place, ZERO) for place in sorted({*result, *other})}
