"""What one company has posted with each other member since the year began, in the group's currency."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple
from uuid import UUID

from domain.books.model import TURNOVER, AccountBalance, BookLine, Books, Detail
from domain.directory.rates import at_rate
from domain.kernel.accounts import is_within, root_of
from domain.kernel.amounts import ZERO
from domain.kernel.periods import Span
from domain.reconciliation.postings.changes import Change
from domain.reconciliation.sides import Settlements, balance_of
from domain.reconciliation.turnovers import opening_of

# For one unit of the company's currency, over that day's quarter.
AverageRate = Callable[[date], Decimal]


@lru_cache(maxsize=16384)
def is_on(account: str, outer: tuple[str, ...]) -> bool:
    """Every pair asks the same of a few codes."""
    return any(is_within(account, each) for each in outer)


class Moved(NamedTuple):
    debit: Decimal = ZERO
    credit: Decimal = ZERO

    def plus(self, debit: Decimal | None, credit: Decimal | None, rate: Decimal | None = None) -> "Moved":
        debit, credit = debit or ZERO, credit or ZERO
        if rate is not None and rate != 1:
            debit, credit = at_rate(debit, rate), at_rate(credit, rate)
        return Moved(self.debit + debit, self.credit + credit)


@dataclass
class Dealings:
    """With one partner."""

    # By the company's own sub-account.
    turnovers: defaultdict[str, Moved] = field(default_factory=lambda: defaultdict(Moved))
    # By that and the corresponding account. Nothing here is on an account of `unsplit`.
    postings: defaultdict[tuple[str, str], Moved] = field(default_factory=lambda: defaultdict(Moved))
    # The top-level accounts that have turnovers, and neither cards nor «Обороты счета» for all of them.
    unsplit: set[str] = field(default_factory=set)
    # Those whose figures take in days on which the two were not both in the group.
    uncut: set[str] = field(default_factory=set)

    def turnover_on(self, *accounts: str) -> Moved:
        whole = Moved()
        for account, moved in self.turnovers.items():
            if is_on(account, accounts):
                whole = whole.plus(*moved)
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

    def turnover_on(self, *accounts: str) -> Moved:
        """With everybody."""
        whole = Moved()
        for part in self.parts:
            for item in _leaves(part.books, accounts):
                whole = whole.plus(item.turnover_debit, item.turnover_credit, self.rate(part.books.span.end))
        return whole

    def opening_on(self, *accounts: str, of_part: int = 0) -> Moved:
        books, whole = self.parts[of_part].books, Moved()
        for item in _leaves(books, accounts):
            whole = whole.plus(item.opening_debit, item.opening_credit, self.rate(books.span.end))
        return whole

    def debts_with(self, partner_id: UUID) -> tuple[Decimal, Decimal]:
        """Debit less credit in its own currency, at its start and at its end."""
        first, last = self.parts[0].toward(partner_id), self.parts[-1].toward(partner_id)
        return opening_of(first.debts) or ZERO, balance_of(last.debts) or ZERO

    def credited_against(self, account: str) -> set[str] | None:
        """The accounts that were debited with all of its credit turnover. None if no report tells."""
        others, whole = set(), Moved()
        for part in self.parts:
            for each in part.books.summary.corresponding:
                if each.credit and is_within(each.account, account):
                    others.add(each.corresponding)
                    whole = whole.plus(ZERO, each.credit, self.rate(part.books.span.end))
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


def from_books(
    parts: Sequence[Settlements], together: Mapping[UUID, Span], rate: AverageRate
) -> dict[UUID, Dealings]:
    """`together` has the partners, each with the days on which both were in the group."""
    dealings: defaultdict[UUID, Dealings] = defaultdict(Dealings)
    for part in parts:
        start, end = part.books.span
        partners = {each for each, span in together.items() if span.start <= end and start <= span.end}
        for (partner_id, root), rest in _add_part(dealings, part.books, partners, rate(end)).items():
            if any(rest):
                dealings[partner_id].unsplit.add(root)
            if start < together[partner_id].start or together[partner_id].end < end:
                dealings[partner_id].uncut.add(root)
    for own in dealings.values():
        _forget_postings(own, own.unsplit)
    return dict(dealings)


def _add_part(
    dealings: defaultdict[UUID, Dealings], books: Books, partners: set[UUID], rate: Decimal
) -> dict[tuple[UUID, str], Moved]:
    """Returns, by partner and top-level account, the turnovers less what the corresponding accounts explain."""
    lines = [line for line in books.lines if line.counterparty_id in partners]
    rest = _turnovers_by_root(lines)
    for line in lines:
        if line.counterparty_id and (line.turnover_debit or line.turnover_credit):
            own = dealings[line.counterparty_id].turnovers
            own[line.account] = own[line.account].plus(line.turnover_debit, line.turnover_credit, rate)
    for each in books.summary.corresponding:
        if each.counterparty_id and each.counterparty_id in partners:
            postings, place = dealings[each.counterparty_id].postings, (each.account, each.corresponding)
            postings[place] = postings[place].plus(each.debit, each.credit, rate)
            whose = each.counterparty_id, root_of(each.account)
            rest[whose] = rest[whose].plus(-each.debit, -each.credit)
    return rest


def take_from_cards(
    dealings: Dealings, lines: Sequence[BookLine], changes: Sequence[Change], span: Span, rate: AverageRate
) -> None:
    """On each account whose cards add up to the books' `lines`, their postings of `span` replace what was known."""
    by_cards: defaultdict[str, Moved] = defaultdict(Moved)
    for change in changes:
        by_cards[root_of(change.account)] = by_cards[root_of(change.account)].plus(*change.amounts)
    proved = {root for (_, root), moved in _turnovers_by_root(lines).items() if by_cards.get(root) == moved}
    dealings.unsplit -= proved
    dealings.uncut -= proved
    _forget_postings(dealings, proved)
    for account in {line.account for line in lines if root_of(line.account) in proved}:
        dealings.turnovers.pop(account, None)
    for change in changes:
        if root_of(change.account) in proved and span.start <= change.day <= span.end:
            other = change.row.credit_account if change.is_debit else change.row.debit_account
            place, amounts = (change.account, other or ""), (*change.amounts, rate(change.day))
            dealings.postings[place] = dealings.postings[place].plus(*amounts)
            dealings.turnovers[change.account] = dealings.turnovers[change.account].plus(*amounts)


def _forget_postings(dealings: Dealings, roots: set[str]) -> None:
    for place in [each for each in dealings.postings if root_of(each[0]) in roots]:
        del dealings.postings[place]


def _turnovers_by_root(lines: Iterable[BookLine]) -> defaultdict[tuple[UUID, str], Moved]:
    sums: defaultdict[tuple[UUID, str], Moved] = defaultdict(Moved)
    for line in lines:
        if line.counterparty_id and (line.turnover_debit or line.turnover_credit):
            whose = line.counterparty_id, root_of(line.account)
            sums[whose] = sums[whose].plus(line.turnover_debit, line.turnover_credit)
    return sums


def _leaves(books: Books, accounts: tuple[str, ...]) -> list[AccountBalance]:
    leaves = (item for item in books.summary.items if item.is_leaf and not item.is_off_balance)
    return [item for item in leaves if is_on(item.account, accounts)]
