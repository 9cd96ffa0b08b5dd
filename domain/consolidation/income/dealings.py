"""What one company has posted with each other member since the year began, in the group's currency."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import lru_cache
from uuid import UUID

from msgspec import Struct

from domain.books.model import TURNOVER, AccountBalance, BookLine, Books, CorrespondingTotal, Detail
from domain.directory.rates import at_rate
from domain.kernel.accounts import is_within, root_of
from domain.kernel.amounts import ZERO
from domain.kernel.periods import Span
from domain.reconciliation.postings.changes import Change
from domain.reconciliation.sides import Settlements, balance_of
from domain.reconciliation.turnovers import opening_of

# For one unit of the company's currency, over that day's quarter. None if that is the group's.
AverageRate = Callable[[date], Decimal | None]
# The days of this year on which the company and a partner were both in the group.
TimeWith = Callable[[UUID], Span | None]


@lru_cache(maxsize=16384)
def is_on(account: str, outer: tuple[str, ...]) -> bool:
    """Every pair asks the same of a few codes."""
    return any(is_within(account, each) for each in outer)


class Turnover(Struct, gc=False):
    debit: Decimal = ZERO
    credit: Decimal = ZERO

    def __bool__(self) -> bool:
        return bool(self.debit or self.credit)

    def add(self, debit: Decimal | None, credit: Decimal | None, rate: Decimal | None = None) -> None:
        if debit:
            self.debit += debit if rate is None else at_rate(debit, rate)
        if credit:
            self.credit += credit if rate is None else at_rate(credit, rate)


class Dealings(Struct, gc=False):
    """With one partner."""

    # By the company's own sub-account.
    turnovers: dict[str, Turnover] = {}
    # By that and the corresponding account. Nothing here is on an account of `unsplit`.
    postings: dict[tuple[str, str], Turnover] = {}
    # The top-level accounts that have turnovers, and neither cards nor «Обороты счета» for all of them.
    unsplit: frozenset[str] = frozenset()
    # Those whose figures take in days on which the two were not both in the group.
    uncut: frozenset[str] = frozenset()

    def turnover_on(self, *accounts: str) -> Turnover:
        whole = Turnover()
        for account, moved in self.turnovers.items():
            if is_on(account, accounts):
                whole.add(moved.debit, moved.credit)
        return whole


@dataclass(frozen=True)
class CompanyYear:
    # Its quarters in order, or the whole time in one.
    parts: Sequence[Settlements]
    rate: AverageRate
    dealings: Mapping[UUID, Dealings]

    @property
    def span(self) -> Span:
        return Span(self.parts[0].books.span.start, self.parts[-1].books.span.end)

    def turnover_on(self, *accounts: str) -> Turnover:
        """With everybody."""
        whole = Turnover()
        for part in self.parts:
            for item in _leaves(part.books, accounts):
                whole.add(item.turnover_debit, item.turnover_credit, self.rate(part.books.span.end))
        return whole

    def opening_on(self, *accounts: str, of_part: int = 0) -> Turnover:
        books, whole = self.parts[of_part].books, Turnover()
        for item in _leaves(books, accounts):
            whole.add(item.opening_debit, item.opening_credit, self.rate(books.span.end))
        return whole

    def debts_with(self, partner_id: UUID) -> tuple[Decimal, Decimal]:
        """Debit less credit in its own currency, at its start and at its end."""
        first, last = self.parts[0].toward(partner_id), self.parts[-1].toward(partner_id)
        return opening_of(first.debts) or ZERO, balance_of(last.debts) or ZERO

    def credited_against(self, account: str) -> set[str] | None:
        """The accounts that were debited with all of its credit turnover. None if no report tells."""
        others, whole = set(), Turnover()
        for part in self.parts:
            for each in part.books.summary.corresponding:
                if each.credit and is_within(each.account, account):
                    others.add(each.corresponding)
                    whole.add(ZERO, each.credit, self.rate(part.books.span.end))
        return others if whole.credit == self.turnover_on(account).credit else None

    def hides_counterparties(self, account: str) -> list[Span]:
        """The parts of the year in which the account has something under no counterparty."""
        return [
            books.span
            for books in (part.books for part in self.parts)
            if books.has_something_on(account)
            and books.detail(account, TURNOVER) is not Detail.BY_COUNTERPARTY
        ]


def lacking_turnovers(parts: Sequence[Settlements]) -> frozenset[str]:
    """The accounts of debts whose last balances are known by counterparty, and not all their turnovers."""
    known = frozenset.intersection(*(part.shown(TURNOVER) for part in parts))
    return parts[-1].shown() - known


def from_books(parts: Sequence[Settlements], time_with: TimeWith, rate: AverageRate) -> dict[UUID, Dealings]:
    dealings: defaultdict[UUID, Dealings] = defaultdict(Dealings)
    for part in parts:
        (start, end), own_rate = part.books.span, rate(part.books.span.end)
        lines: defaultdict[UUID | None, list[BookLine]] = defaultdict(list)
        for line in part.books.lines:
            if line.turnover_debit or line.turnover_credit:
                lines[line.counterparty_id].append(line)
        totals: dict[UUID | None, list[CorrespondingTotal]] = {}
        for each in part.books.summary.corresponding:
            totals.setdefault(each.counterparty_id, []).append(each)
        for partner_id in filter(None, {**lines, **totals}):
            together = time_with(partner_id)
            if together and together.start <= end and start <= together.end:
                is_all_together = together.start <= start and end <= together.end
                _add_part(
                    dealings[partner_id],
                    lines[partner_id],
                    totals.get(partner_id, ()),
                    own_rate,
                    is_all_together,
                )
    for own in dealings.values():
        _forget_postings(own, own.unsplit)
    return dict(dealings)


def _add_part(
    dealings: Dealings,
    lines: Sequence[BookLine],
    totals: Sequence[CorrespondingTotal],
    rate: Decimal | None,
    is_all_together: bool,
) -> None:
    for line in lines:
        dealings.turnovers.setdefault(line.account, Turnover()).add(
            line.turnover_debit, line.turnover_credit, rate
        )
    unexplained = _turnovers_by_root(lines)
    for each in totals:
        dealings.postings.setdefault((each.account, each.corresponding), Turnover()).add(
            each.debit, each.credit, rate
        )
        unexplained.setdefault(root_of(each.account), Turnover()).add(-each.debit, -each.credit)
    for root, rest in unexplained.items():
        if root not in dealings.unsplit and rest:
            dealings.unsplit |= {root}
    if not is_all_together:
        dealings.uncut = dealings.uncut.union(unexplained)


def take_from_cards(
    dealings: Dealings, lines: Sequence[BookLine], changes: Sequence[Change], span: Span, rate: AverageRate
) -> None:
    """On each account whose cards add up to the books' `lines`, their postings of `span` replace what was known."""
    by_cards: defaultdict[str, Turnover] = defaultdict(Turnover)
    for change in changes:
        by_cards[root_of(change.account)].add(*change.amounts)
    proved = {root for root, moved in _turnovers_by_root(lines).items() if by_cards.get(root) == moved}
    dealings.unsplit -= proved
    dealings.uncut -= proved
    _forget_postings(dealings, proved)
    for account in {line.account for line in lines if root_of(line.account) in proved}:
        dealings.turnovers.pop(account, None)
    for change in changes:
        if root_of(change.account) in proved and span.start <= change.day <= span.end:
            other = change.row.credit_account if change.is_debit else change.row.debit_account
            amounts = *change.amounts, rate(change.day)
            dealings.postings.setdefault((change.account, other or ""), Turnover()).add(*amounts)
            dealings.turnovers.setdefault(change.account, Turnover()).add(*amounts)


def _forget_postings(dealings: Dealings, roots: Collection[str]) -> None:
    for place in list(dealings.postings):
        if root_of(place[0]) in roots:
            del dealings.postings[place]


def _turnovers_by_root(lines: Iterable[BookLine]) -> dict[str, Turnover]:
    sums: dict[str, Turnover] = {}
    for line in lines:
        if line.turnover_debit or line.turnover_credit:
            sums.setdefault(root_of(line.account), Turnover()).add(line.turnover_debit, line.turnover_credit)
    return sums


def _leaves(books: Books, accounts: tuple[str, ...]) -> list[AccountBalance]:
    leaves = (item for item in books.summary.items if item.is_leaf and not item.is_off_balance)
    return [item for item in leaves if is_on(item.account, accounts)]
