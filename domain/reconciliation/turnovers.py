"""Whether two companies booked the same trade, whatever is left of it at the period's end."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import NamedTuple

from domain.books.model import BookLine, Figure
from domain.reconciliation.cards import TurnoverCheck
from domain.reconciliation.classes import SettlementClass, is_in_currency
from domain.reconciliation.mirrors import answers, claims_of
from domain.reconciliation.sides import Position, Settlements, Side
from domain.reports.books import is_within

_ZERO = Decimal(0)


class Turnover(NamedTuple):
    debit: Decimal
    credit: Decimal

    def mirrored(self) -> "Turnover":
        """What the other company should show."""
        return Turnover(self.credit, self.debit)

    def plus(self, other: "Turnover") -> "Turnover":
        return Turnover(self.debit + other.debit, self.credit + other.credit)

    def holds(self, other: "Turnover") -> bool:
        return self.debit >= other.debit and self.credit >= other.credit


def turnover_of(lines: Iterable[BookLine]) -> Turnover | None:
    debit = credit = _ZERO
    for line in lines:
        if line.turnover_debit is None or line.turnover_credit is None:
            return None
        debit, credit = debit + line.turnover_debit, credit + line.turnover_credit
    return Turnover(debit, credit)


def common_span(a: Side, b: Side, kind: SettlementClass) -> tuple[Settlements, Settlements] | None:
    """Both sides' books for the quarter if both give its turnovers in this class, else for the year to date."""
    for one, other in ((a.quarter, b.quarter), (a.year, b.year)):
        if one and other and _covers(one, other, kind) and _covers(other, one, kind):
            return one, other
    return None


def own_span(own: Side, other: Side, kind: SettlementClass) -> Settlements | None:
    """The same for one side alone. It depends on nothing in the other's books."""
    spans = filter(None, (own.quarter, own.year))
    return next((span for span in spans if turnover_of(span.toward(other.id).of(kind))), None)


def _covers(own: Settlements, other: Settlements, kind: SettlementClass) -> bool:
    position = own.toward(other.books.legal_entity_id)
    known = Position({each: lines for each, lines in position.by_class.items() if turnover_of(lines)})
    claims = claims_of(other.toward(own.books.legal_entity_id), own.table)
    return (
        turnover_of(position.of(kind)) is not None
        and (bool(position.of(kind)) or kind is not SettlementClass.INVESTMENT)
        and all(answers(own, known, claim, Figure.TURNOVER) for claim in claims if claim.kind is kind)
    )


class _Trade(NamedTuple):
    """One side's rouble trade."""

    # Less the set-offs of advances that can be seen.
    turnover: Turnover
    # 60 or 62 is in one lump, so the turnover may still hold set-offs, and trade in currency.
    hides_set_offs: bool
    has_currency: bool
    other: Turnover
    # 76 is in one lump, so any part of `other` may be trade.
    hides_trade: bool


class Judgement(NamedTuple):
    check: TurnoverCheck
    a: Turnover | None = None
    b: Turnover | None = None


def judge_trade(a: Position, b: Position) -> Judgement:
    """Each side's debit against the other's credit. `DIFFERENT` only if no way of keeping books explains it."""
    one, other = _trade(a), _trade(b)
    if one is None or other is None:
        return Judgement(TurnoverCheck.NOT_CHECKED)
    agree = one.turnover == other.turnover.mirrored()
    # One company may keep on 76.09 what the other keeps on 62.
    agree |= one.turnover.plus(one.other) == other.turnover.plus(other.other).mirrored()
    if agree:
        check = TurnoverCheck.MATCHED
    elif any(_may_agree(one, other)) or any(_may_agree(other, one)):
        check = TurnoverCheck.NOT_CHECKED
    else:
        check = TurnoverCheck.DIFFERENT
    return Judgement(check, one.turnover, other.turnover)


def _may_agree(own: _Trade, other: _Trade) -> Iterator[bool]:
    mine, theirs = own.turnover, other.turnover.mirrored()
    # A set-off adds the same amount to both turnovers.
    yield own.hides_set_offs and mine.debit - theirs.debit == mine.credit - theirs.credit > 0
    yield own.hides_set_offs and other.has_currency
    yield own.hides_trade and theirs.holds(mine) and mine.plus(own.other).holds(theirs)


def _trade(position: Position) -> _Trade | None:
    """None if a turnover is not known, or may be only a part."""
    trade, rest = (
        [line for line in position.of(kind) if not is_in_currency(line.account)]
        for kind in (SettlementClass.TRADE, SettlementClass.OTHER)
    )
    gross = turnover_of(trade)
    if gross is None or any(line.is_filtered for line in trade):
        return None
    set_offs = sum((_set_off(line) or _ZERO for line in trade), _ZERO)
    return _Trade(
        Turnover(gross.debit - set_offs, gross.credit - set_offs),
        hides_set_offs=any(line.account in ("60", "62") for line in trade),
        has_currency=len(trade) < len(position.of(SettlementClass.TRADE)),
        other=turnover_of(rest) or Turnover(_ZERO, _ZERO),
        hides_trade=any(line.account in ("76", "76.07") for line in rest),
    )


def _set_off(line: BookLine) -> Decimal | None:
    if is_within(line.account, "60.02"):
        return line.turnover_credit
    return line.turnover_debit if is_within(line.account, "62.02") else None
