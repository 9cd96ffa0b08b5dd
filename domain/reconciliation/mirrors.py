"""Where the other company would keep a debt, and whether it has shown that account."""

from collections.abc import Iterator
from typing import NamedTuple

from domain.books.model import Figure
from domain.reconciliation.classes import (
    DEBT_CLASSES,
    ClassTable,
    SettlementClass,
    may_be_interest_payable,
    may_be_interest_receivable,
)
from domain.reconciliation.sides import Position, Settlements
from domain.reports.books import root_of

_MIRRORS = {"60": {"62"}, "62": {"60"}, "58": {"66", "67"}, "66": {"58"}, "67": {"58"}, "75": {"76"}}
# Of the accounts that have no mirror of their own, such as 76.
_MIRRORS_OF_CLASS = {
    SettlementClass.TRADE: {"60", "62", "76"},
    SettlementClass.LOAN: {"58", "66", "67", "76"},
    SettlementClass.DIVIDEND: {"75", "66", "67"},
}


class Claim(NamedTuple):
    """An account on which one company names the other, which the other has to answer."""

    account: str
    kind: SettlementClass

    def mirrors(self, table: ClassTable) -> frozenset[str]:
        usual = _MIRRORS.get(root_of(self.account)) or _MIRRORS_OF_CLASS.get(self.kind, set())
        return table.debt_roots & usual or table.debt_roots


def claims_of(position: Position, table: ClassTable) -> set[Claim]:
    """A company that is named only in a report that is not counted has to answer all the same."""
    counted = {Claim(line.account, kind) for kind in DEBT_CLASSES for line in position.of(kind)}
    return counted or {Claim(each, table.of(each) or SettlementClass.OTHER) for each in position.disputed}


def answers(own: Settlements, position: Position, claim: Claim, figure: Figure = Figure.CLOSING) -> bool:
    """Whether `own` has reported on an account that would hold its side of the claim."""
    if not claim.mirrors(own.table).isdisjoint(position.roots | own.shown(figure)):
        return True
    if claim.kind is SettlementClass.OTHER:
        return bool(position.debts)
    return any(_stand_ins(position, claim))


def _stand_ins(position: Position, claim: Claim) -> Iterator[bool]:
    """The lines, off the mirror accounts, that may be the other half of the claim."""
    yield bool(position.of(SettlementClass.OTHER))
    yield from (root_of(line.account) not in _MIRRORS for line in position.of(claim.kind))
    if may_be_interest_payable(claim.account):
        yield from (may_be_interest_receivable(line.account) for line in position.debts)


def may_be_in_an_owed_report(own: Settlements, position: Position, claim: Claim) -> bool:
    """`own` shows nothing of the claim's class so far, and still owes a report that is a usual place for it."""
    places = claim.mirrors(own.table) | {"76"}
    return not position.of(claim.kind) and any(
        root_of(account) in places
        and (claim.kind is SettlementClass.OTHER or claim.kind in own.table.classes_within(account))
        for account in own.owed
    )
