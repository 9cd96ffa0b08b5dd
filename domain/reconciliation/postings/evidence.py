"""What one company's cards and its books each say of its debt to another, over the same days."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from decimal import Decimal
from enum import Enum, auto
from functools import cache
from sys import intern
from typing import NamedTuple
from uuid import UUID

from domain.books.amounts import NOTHING, Sides, add_up
from domain.books.model import BookLine
from domain.books.russian_chart import own_accounts
from domain.directory.classes import (
    ClassTable,
    SettlementClass,
    may_be_interest_payable,
    may_be_interest_receivable,
)
from domain.directory.model import LegalEntity
from domain.documents.account_cards.rows import PostingSide
from domain.kernel.accounts import is_within, root_of
from domain.kernel.amounts import total
from domain.kernel.periods import Span
from domain.reconciliation.accounts_used import is_set_off
from domain.reconciliation.matching.entries import Movement
from domain.reconciliation.postings.changes import CardRows, DebtCards
from domain.reconciliation.postings.views import NeededCard
from domain.reconciliation.sides import Settlements
from domain.reconciliation.turnovers import opening_of

_DAY = timedelta(days=1)
_FINANCE = (SettlementClass.LOAN, SettlementClass.DIVIDEND)


class DebtGroup(Enum):
    """Debts that are traced together, since what one company keeps in one class the other may keep in another."""

    TRADE = auto()
    # Loans, their interest and dividends.
    FINANCE = auto()


class Disagreement(NamedTuple):
    """By how much the debt on a top-level account changed."""

    account: str
    by_cards: Decimal
    by_books: Decimal


class Evidence(DebtCards):
    """The cards' postings by group of debts, beside the books."""

    def __init__(
        self,
        owner: LegalEntity,
        partner: LegalEntity,
        span: Span,
        lines: Sequence[BookLine],
        cards: CardRows,
        own: Settlements,
        other_goes_with: DebtGroup = DebtGroup.TRADE,
    ) -> None:
        super().__init__(owner, partner, span, lines, cards, own.table)
        self._books = own.books
        self._divisions = {source.document_id: source.division for source in own.books.summary.sources}
        self._other_goes_with = other_goes_with
        self._accounts = {line.account for line in lines}
        self.movements: dict[DebtGroup, list[Movement]] = {group: [] for group in DebtGroup}
        # Set-offs and moves, each by its debit.
        self.transfers: list[Movement] = []
        # The ids of the cards that have any.
        self.used: dict[DebtGroup, set[UUID]] = {group: set() for group in DebtGroup}
        self._turnovers: defaultdict[tuple[DebtGroup, str], Sides] = defaultdict(lambda: NOTHING)
        self._add_up_postings()

    def group_of(self, account: str) -> DebtGroup:
        """A report without sub-accounts decides for all of them."""
        wider = next((each for each in self._accounts if is_within(account, each)), account)
        kind = self._table.of(account if account in self._accounts else wider)
        if kind is SettlementClass.OTHER:
            return self._other_goes_with
        return DebtGroup.FINANCE if kind in _FINANCE else DebtGroup.TRADE

    def lines_of(self, group: DebtGroup) -> list[BookLine]:
        return [line for line in self.lines if self.group_of(line.account) is group]

    def missing(self, group: DebtGroup) -> list[NeededCard]:
        """The cards that would hold the rest of the group's postings: one for each account and name."""
        gaps: defaultdict[tuple[str, str, str], list[date]] = defaultdict(list)
        for line in self.lines_of(group):
            name, root = line.counterparty_name or self.partner.name, root_of(line.account)
            if Sides(line.turnover_debit, line.turnover_credit) == NOTHING or self._adds_up(group, root):
                continue
            division = self._divisions.get(line.document_id)
            own = [card for card in self.cards if self._is_of(card, division)]
            if gap := _gap([card.span for card in own if card.holds_all_of(line.account, name)], self.span):
                by_sub_account = any(
                    c.account != root and root_of(c.account or "") == root for c in self.cards
                )
                account = line.account if by_sub_account or self._books.table else root
                gaps[account, name, division or ""] += gap
        return [
            NeededCard(
                legal_entity_id=self.owner.id,
                legal_entity_name=self.owner.name,
                account=account,
                division=division or None,
                period_start=min(days),
                period_end=max(days),
                counterparty_name=name,
            )
            for (russian, name, division), days in sorted(gaps.items())
            for account in own_accounts(self._books, russian) or [russian]
        ]

    def disagreements(self, group: DebtGroup) -> Iterator[Disagreement]:
        """The accounts on which cards and books differ, among those whose opening and closing balances are both known."""
        lines = self.lines_of(group)
        roots = {root_of(line.account) for line in lines} | {
            root for of, root in self._turnovers if of is group
        }
        for root in sorted(roots):
            by_books = change_of([line for line in lines if root_of(line.account) == root])
            by_cards = self._turnovers.get((group, root), NOTHING).net
            if by_books is not None and by_cards is not None and by_books != by_cards:
                yield Disagreement(root, by_cards, by_books)

    def _adds_up(self, group: DebtGroup, root: str) -> bool:
        """Cards by sub-account or by contract may hold everything without saying so. Their turnovers show it."""
        lines = (line for line in self.lines_of(group) if root_of(line.account) == root)
        kept = add_up(Sides(line.turnover_debit, line.turnover_credit) for line in lines)
        return kept.is_known and kept == self._turnovers.get((group, root))

    def _add_up_postings(self) -> None:
        """One whose two sides are both debts with the partner, such as a set-off, leaves the debt as it was."""
        group_of = cache(self.group_of)
        for card, row, _, account, name, amounts, is_debit in self.changes():
            place = group, _root = group_of(account), root_of(account)
            self._turnovers[place] = self._turnovers[place].plus(amounts)
            self.used[group].add(card.document_id)
            own, other = row.sides if is_debit else row.sides[::-1]
            amount = row.debit if is_debit else row.credit and -row.credit
            movement = Movement(
                card.document_id, row.row_number, amount, intern(account), intern(other.account)
            )
            if not (name_there := self._name_in(other)):
                self.movements[group].append(movement)
            elif is_debit and _is_transfer(own, name, other, name_there):
                self.transfers.append(movement)


def section_of_other(lines: Sequence[BookLine], table: ClassTable) -> DebtGroup:
    """From both companies' lines. `OTHER` goes with trade, unless it mirrors the loans, as interest on 76.09 does."""
    other = change_of([line for line in lines if table.of(line.account) is SettlementClass.OTHER])
    finance = change_of([line for line in lines if table.of(line.account) in _FINANCE])
    return DebtGroup.FINANCE if other and finance == -other else DebtGroup.TRADE


def change_of(lines: Sequence[BookLine]) -> Decimal | None:
    """The closing balance less the opening one."""
    opening = opening_of(lines)
    return None if opening is None else total([-opening, *(line.balance for line in lines)])


def _is_transfer(debit: PostingSide, in_debit: str, credit: PostingSide, in_credit: str) -> bool:
    """Between two accounts of one contract it is a company's own affair, as the set-off of an advance is."""
    return (
        is_set_off(debit.account, credit.account)
        or _contract_in(debit, in_debit) != _contract_in(credit, in_credit)
        or _is_interest(debit.account) != _is_interest(credit.account)
    )


def _contract_in(side: PostingSide, name: str) -> list[str]:
    """1C prints it under the counterparty."""
    at = side.analytics.index(name) + 1
    return side.analytics[at : at + 1]


def _is_interest(account: str) -> bool:
    return may_be_interest_payable(account) or may_be_interest_receivable(account)


def _gap(covered: list[Span], span: Span) -> Span | None:
    """The days from the span's first uncovered one to its last uncovered one."""
    start, end = span
    for each in sorted(covered):
        if each.start <= start <= each.end:
            if each.end >= end:
                return None
            start = each.end + _DAY
    for each in sorted(covered, key=lambda each: each.end, reverse=True):
        if start < each.start <= end <= each.end:
            end = each.start - _DAY
    return Span(start, end)
