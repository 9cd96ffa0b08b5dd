"""Which reports a company owes for a period, and which of them have not come."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Self
from uuid import UUID

from domain.books import findings
from domain.books.model import BookFinding, Books, Detail, Figure
from domain.books.pack import NothingToReport
from domain.books.periods import quarter_to, year_to
from domain.model.directory import LegalEntity
from domain.model.periods import classify_period, month_end
from domain.osv.accounts import is_off_balance, is_within
from domain.ports.ledger import Ledger
from domain.ports.reports import Books as Stored
from domain.ports.reports import OpenBooks
from domain.reconciliation.classes import ClassTable, SettlementClass
from domain.reports.books import Source, root_of
from domain.reports.cards import OwedBecause


@dataclass(frozen=True)
class Obligations:
    """Of one company for one period. An account of None is the report on the whole chart."""

    entity: LegalEntity
    is_member: bool
    books: Books
    # The counted documents that end on the period's last day and hold money.
    sent: list[Source]
    expected_from: date | None
    owed: Mapping[str | None, list[OwedBecause]]
    # Those of `owed` that no full report gives, and that nothing excuses.
    missing: frozenset[str | None]
    # Owed, but the whole chart shows that there is nothing on them.
    proven_empty: frozenset[str]
    # Those that stand: a mark that the books contradict is in `refuted`.
    marks: Mapping[str | None, NothingToReport]
    refuted: Mapping[str | None, NothingToReport]

    def gaps(self, account: str | None) -> list[BookFinding]:
        """The parts of the period that the reports on this account leave out."""
        own = self.books.found(findings.PERIOD_GAP.code) if self.is_member else []
        return [gap for gap in own if gap.account == account]


def period_before(period_end: date, ends: Iterable[date]) -> date | None:
    """The latest earlier date of the same rank, so that a stray month does not set what a quarter expects.

    A company that skipped a period altogether is still expected in the next.
    """
    rank = _rank(period_end)
    earlier = (end for end in ends if end < period_end)
    return max(earlier, key=lambda end: (min(_rank(end), rank), end), default=None)


def _rank(day: date) -> int:
    return (day == month_end(day.year, day.month)) + (classify_period(*year_to(day)).quarter is not None)


async def books_as_reported(
    ledger: Ledger, entity_ids: Sequence[UUID], period_end: date
) -> dict[UUID, Books]:
    """For the quarter to that day; for the year to date where a company's reports allow no less."""
    books = await ledger.books(entity_ids, quarter_to(period_end))
    uncut = [each for each, own in books.items() if _lacks_turnovers(own) and not own.found("PERIOD_GAP")]
    if uncut and quarter_to(period_end) != year_to(period_end):
        longer = await ledger.books(uncut, year_to(period_end))
        books |= {each: own for each, own in longer.items() if not _lacks_turnovers(own)}
    return books


def _lacks_turnovers(books: Books) -> bool:
    coverage = books.summary.coverage
    return not {*coverage[Figure.CLOSING].sent} <= {*coverage[Figure.TURNOVER].sent}


@dataclass(frozen=True)
class Asked:
    """What the documents and people's decisions say, before the books are consulted."""

    period_end: date
    entities: Mapping[UUID, LegalEntity]
    before: Mapping[UUID, date | None]
    sources: Mapping[tuple[UUID, date | None], list[Source]]
    required: Mapping[UUID, set[str | None]]
    marks: Sequence[NothingToReport]

    @classmethod
    async def read(cls, stored: Stored, entities: Mapping[UUID, LegalEntity], period_end: date) -> Self:
        ends: defaultdict[UUID, list[date]] = defaultdict(list)
        for entity_id, end in await stored.period_ends(entities):
            ends[entity_id].append(end)
        before = {entity_id: period_before(period_end, ends[entity_id]) for entity_id in entities}
        sources: defaultdict[tuple[UUID, date | None], list[Source]] = defaultdict(list)
        for source in await stored.current(entities, {period_end, *filter(None, before.values())}):
            sources[source.legal_entity_id, source.period_end].append(source)
        pack, marks = await stored.expectations.pack(), await stored.expectations.marks(entities, period_end)
        return cls(period_end, entities, before, sources, {each: pack.of(each) for each in entities}, marks)

    async def obligations(self, ledger: Ledger, classes: ClassTable) -> dict[UUID, Obligations]:
        books = await books_as_reported(ledger, list(self.entities), self.period_end)
        return {each: self._of(entity, books[each], classes) for each, entity in self.entities.items()}

    def _of(self, entity: LegalEntity, books: Books, classes: ClassTable) -> Obligations:
        ending = self.sources[entity.id, self.period_end]
        sent = [source for source in ending if source.tells_of_money]
        reasons = {
            OwedBecause.PREVIOUS_PERIOD: [
                each.account for each in self.sources[entity.id, self.before[entity.id]]
            ],
            OwedBecause.REQUIRED_PACK: self.required[entity.id],
            OwedBecause.IN_WHOLE_CHART: _settlements_in_chart(books, classes),
            OwedBecause.NO_ACCOUNTING_MONEY: [each.account for each in ending if not each.tells_of_money],
        }
        is_member = entity.is_member_on(self.period_end)
        owed: defaultdict[str | None, list[OwedBecause]] = defaultdict(list)
        for reason, accounts in reasons.items():
            for account in set(accounts) if is_member else ():
                owed[account].append(reason)

        absent = {account for account in owed if not _is_in(account, sent, books, classes)}
        proven = {account for account in absent if account and _chart_lacks(books, account)}
        marks = {mark.account: mark for mark in self.marks if mark.legal_entity_id == entity.id}
        refuted = {account: mark for account, mark in marks.items() if books.has_something_on(account)}
        standing = {account: mark for account, mark in marks.items() if account not in refuted}
        missing = frozenset(absent - proven - standing.keys())
        before = self.before[entity.id]
        return Obligations(
            entity, is_member, books, sent, before, owed, missing, frozenset(proven), standing, refuted
        )


async def obligations(
    opened: OpenBooks, entities: Mapping[UUID, LegalEntity], period_end: date, classes: ClassTable
) -> dict[UUID, Obligations]:
    """In the order of `entities`. Applies no access policy."""
    async with opened as stored:
        asked = await Asked.read(stored, entities, period_end)
    return await asked.obligations(stored.ledger, classes)


def _settlements(books: Books, classes: ClassTable) -> list[str]:
    """The finest accounts that hold something, and on which it may be a settlement with a company."""
    return [
        item.account
        for item in books.summary.items
        if item.is_leaf
        and not item.is_empty
        and (classes.may_hold_debts(item.account) or classes.of(item.account) is SettlementClass.INVESTMENT)
    ]


def _settlements_in_chart(books: Books, classes: ClassTable) -> set[str]:
    return (
        {root_of(account) for account in _settlements(books, classes)}
        if books.summary.has_whole_chart
        else set()
    )


def _is_in(account: str | None, sent: list[Source], books: Books, classes: ClassTable) -> bool:
    """A report on 60 stands in for one on 60.01. With a whole chart, so do reports that split all of 60."""
    full = [source for source in sent if not source.filter]
    if account is None or any(source.account and source.covers(account) for source in full):
        return any(source.covers(account) for source in full)
    held = [each for each in _settlements(books, classes) if is_within(each, account)]
    split = (
        books.detail(each) is Detail.BY_COUNTERPARTY or any(s.account and s.covers(each) for s in full)
        for each in held
    )
    return books.summary.has_whole_chart and bool(held) and all(split)


def _chart_lacks(books: Books, account: str) -> bool:
    """Whether a whole chart for the whole period shows that the account has no balance and no turnover."""
    if not all(None in coverage.sent for coverage in books.summary.coverage.values()):
        return False
    items = [item for item in books.summary.items if item.is_leaf and not item.is_empty]
    in_one_sum = any(is_within(account, item.account) for item in items)
    left_out = is_off_balance(account, books.summary.chart) and not any(item.is_off_balance for item in items)
    return not (books.has_something_on(account) or in_one_sum or left_out)
