"""One side of a pair: its balances, and whether it has reported enough to be compared."""

from collections.abc import Mapping
from decimal import Decimal

from domain.books.model import Detail
from domain.reconciliation.cards import OwedReport
from domain.reconciliation.classes import SettlementClass
from domain.reconciliation.doubts import doubts_of
from domain.reconciliation.mirrors import answers, claims_of, may_be_in_an_owed_report
from domain.reconciliation.sides import Position, Side, balance_of
from domain.reports.books import root_of
from domain.reports.cards import PairStatus, PairWarning


class Half:
    """`theirs` is what the other company says of this one: empty for a user who may not know."""

    def __init__(self, side: Side, other: Side, position: Position, theirs: Position) -> None:
        self.side, self._other_id, self.position, self._theirs = side, other.id, position, theirs
        self._claims = claims_of(theirs, side.quarter.table)

    def has_answered(self, unmatched: Mapping[SettlementClass, Decimal]) -> bool:
        """Whether its reports could have named the other wherever the debt would be."""
        own, position = self.side.quarter, self.position
        if not self._claims:
            return bool(position.by_class or position.disputed or own.shown())
        return all(
            answers(own, position, claim)
            and not (unmatched.get(claim.kind) and may_be_in_an_owed_report(own, position, claim))
            for claim in self._claims
        )

    def balance(self, *, answered: bool) -> Decimal | None:
        """Without rows it is known to be zero only for a side that has answered."""
        return balance_of(self.position.debts) if answered or self.position.debts else None

    def balance_in(self, kind: SettlementClass, *, answered: bool) -> Decimal | None:
        if kind is SettlementClass.INVESTMENT:
            mirrors = {"58.01" if root_of(line.account) == "80" else "80" for line in self._theirs.of(kind)}
            answered = all(self.side.quarter.books.detail(each) is Detail.BY_COUNTERPARTY for each in mirrors)
        return balance_of(self.position.of(kind)) if answered or self.position.of(kind) else None

    def doubts(self, status: PairStatus) -> tuple[list[PairWarning], list[OwedReport]]:
        own, named = self.side.quarter, self.position.roots
        expected: set[str] = set()
        for claim in self._claims:
            mirrors = claim.mirrors(own.table)
            expected |= mirrors & named or mirrors
        if status is PairStatus.MATCHED and named:
            expected &= named
        is_open = status in (PairStatus.MISSING, PairStatus.DIFFERENT)
        lacking = {root for root in expected if is_open and not own.has_full_report(root)}
        doubts = doubts_of(own)
        owed = {*doubts.owed, *(lacking if status is PairStatus.MISSING else ())}
        reports = [OwedReport(legal_entity_id=self.side.id, account=account) for account in sorted(owed)]
        return doubts.about(self._other_id, expected, lacking=lacking), reports
