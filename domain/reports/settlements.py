"""What one company's books say of the others in the group, and how far that can be relied on.

It serves `domain.reports.reconciliation` alone.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from decimal import Decimal
from uuid import UUID

from domain.model.findings import Finding, Wording
from domain.reconciliation.classes import DEBT_CLASSES, ClassTable, standard_rules
from domain.reconciliation.doubts import (
    DISAGREE,
    FILTERED,
    NEEDS_CHECK,
    NO_BREAKDOWN,
    NO_REPORT,
    UNREADABLE,
    VAT_MIXED_IN,
)
from domain.reports.books import Debt, Slice, Source, is_within, root_of, total
from domain.reports.cards import PairWarning
from domain.reports.selection import for_debts, select

_CLASSES = ClassTable()


def holds_debts(account: str, settlement_accounts: Collection[str]) -> bool:
    is_added = root_of(account) not in standard_rules()
    return root_of(account) in settlement_accounts and (is_added or _CLASSES.of(account) in DEBT_CLASSES)


def may_hold_debts(source: Source, settlement_accounts: Collection[str]) -> bool:
    return source.tells_of_money and (
        source.account is None or holds_debts(source.account, settlement_accounts)
    )


@dataclass(frozen=True)
class Position:
    """One side of a pair."""

    debts: list[Debt]
    # The same debts in the documents that are not counted.
    passed_over: list[Debt]

    @property
    def balance(self) -> Decimal | None:
        return total([debt.balance for debt in self.debts])

    @property
    def accounts(self) -> set[str]:
        return {root_of(debt.account) for debt in self.debts}

    @property
    def claimed_on(self) -> set[str]:
        """The accounts that the other side has to answer. Every pair has some, so none matches by default."""
        return {root_of(debt.account) for debt in self.debts or self.passed_over}


class Settlements:
    """Of one company on one date. The arguments hold only what is on the accounts that hold debts."""

    def __init__(
        self, entity_id: UUID, sources: list[Source], slices: list[Slice], debts: list[Debt]
    ) -> None:
        self.entity_id = entity_id
        self._sources = sources
        selection = select(slices, for_debts)
        self._counted = selection.counted
        self._opaque = [part for part in selection.counted if not part.by_party] + selection.unsplit
        self._by_party = {part.source for part in slices} - {
            part.source for part in slices if not part.by_party
        }
        counted = {(part.source, part.account) for part in selection.counted}
        positions: defaultdict[UUID, Position] = defaultdict(lambda: Position([], []))
        for debt in debts:
            if debt.party_id != entity_id:
                position = positions[debt.party_id]
                is_counted = (debt.source, debt.account) in counted
                (position.debts if is_counted else position.passed_over).append(debt)
        self._positions = dict(positions)

    @property
    def parties(self) -> Collection[UUID]:
        return self._positions.keys()

    def toward(self, party_id: UUID) -> Position:
        return self._positions.get(party_id) or Position([], [])

    def shows_debts_on(self, account: str) -> bool:
        """Whether a company that the reports on this account do not name has nothing on it."""
        if any(is_within(part.account, account) for part in self._opaque):
            return False
        return any(source.touches(account) and not source.filter for source in self._sources)

    def doubts(self, party_id: UUID, accounts: Collection[str]) -> Iterator[PairWarning]:
        """About the balance toward the company, for which its rows and their absence on `accounts` both count."""
        position = self.toward(party_id)
        accounts = {*accounts, *position.accounts}
        relied_on = [debt.source for debt in position.debts]
        for account in sorted(accounts):
            counted = [part.source for part in self._counted if is_within(part.account, account)]
            relied_on += counted or [source for source in self._sources if source.touches(account)]
        for source in dict.fromkeys(relied_on):
            if source.needs_check:
                yield self._about(source, NEEDS_CHECK)
            if source.filter:
                yield self._about(source, FILTERED)
        for part in self._opaque:
            if root_of(part.account) in accounts:
                yield self._about(part.source, NO_BREAKDOWN, part.account)
        for debt in position.debts:
            if debt.balance is None:
                yield self._about(debt.source, UNREADABLE, debt.account)
            if debt.account == "76":
                yield self._about(debt.source, VAT_MIXED_IN)
        yield from self._disagreements(position)

    def gaps(self, accounts: Collection[str]) -> Iterator[PairWarning]:
        for account in sorted(accounts):
            if not any(source.covers(account) and not source.filter for source in self._sources):
                yield self._warning(NO_REPORT(account=account), None)

    def _disagreements(self, position: Position) -> Iterator[PairWarning]:
        if len(self._sources) < 2:
            return
        everything = position.debts + position.passed_over
        for source in self._sources:
            if source.filter or not (source in self._by_party or source.entry_count == 0):
                continue
            for root in sorted({root_of(debt.account) for debt in everything}):
                account = root if source.covers(root) else source.account or ""
                lumped = any(is_within(account, d.account) and d.account != account for d in position.debts)
                if not is_within(account, root) or lumped:
                    continue
                counted = [d.balance for d in position.debts if is_within(d.account, account)]
                own = [d.balance for d in everything if d.source is source and is_within(d.account, account)]
                if total(own) != total(counted):
                    yield self._about(source, DISAGREE, account)

    def _about(self, source: Source, wording: Wording, account: str | None = None) -> PairWarning:
        return self._warning(wording(file=source.file_name, account=account), source.id)

    def _warning(self, finding: Finding, document_id: UUID | None) -> PairWarning:
        return PairWarning(**finding.model_dump(), legal_entity_id=self.entity_id, document_id=document_id)
