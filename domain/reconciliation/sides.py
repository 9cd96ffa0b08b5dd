"""What one company's books say of the others in the group."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from uuid import UUID

from domain.books.model import BookLine, Books, Figure
from domain.model.directory import LegalEntity
from domain.reconciliation.classes import DEBT_CLASSES, ClassTable, SettlementClass
from domain.reports.books import is_within, root_of, total


def balance_of(lines: Iterable[BookLine]) -> Decimal | None:
    return total([line.balance for line in lines])


def overlap(one: str | None, other: str | None) -> bool:
    """Whether two accounts share a sub-account. None is the whole chart."""
    return one is None or other is None or is_within(one, other) or is_within(other, one)


@dataclass(frozen=True)
class Expected:
    """The accounts that a company has yet to send, and those on which it says it has nothing to report."""

    # None is the whole chart.
    missing: frozenset[str | None] = frozenset()
    empty: frozenset[str | None] = frozenset()


class Position:
    """One company's lines toward another.

    `disputed` are the accounts on which two of its reports give the other company different balances.
    """

    __slots__ = ("by_class", "debts", "disputed")

    def __init__(
        self, by_class: Mapping[SettlementClass, list[BookLine]], disputed: Collection[str] = ()
    ) -> None:
        self.by_class, self.disputed = by_class, disputed
        self.debts = [line for kind in DEBT_CLASSES if kind in by_class for line in by_class[kind]]

    def of(self, kind: SettlementClass) -> list[BookLine]:
        return self.by_class.get(kind, [])

    @property
    def roots(self) -> set[str]:
        return {root_of(line.account) for line in self.debts}


NO_POSITION = Position({})


class Settlements:
    """One company's books for one span, by the company that each line names."""

    def __init__(self, books: Books, table: ClassTable, expected: Expected) -> None:
        self.books, self.table, self._expected = books, table, expected
        named: defaultdict[UUID, dict[SettlementClass, list[BookLine]]] = defaultdict(dict)
        disputed: defaultdict[UUID, set[str]] = defaultdict(set)
        closing = {
            source.document_id for source in books.summary.sources if source.period_end == books.span.end
        }
        # On these the company named another earlier in the span, and no report by counterparty reaches its end.
        self._unfinished: set[str] = set()
        for line in books.lines:
            if line.counterparty_id and (kind := table.of(line.account)):
                if line.balance is None and line.document_id not in closing:
                    self._unfinished.add(line.account)
                else:
                    named[line.counterparty_id].setdefault(kind, []).append(line)
        for finding in books.found("REPORTS_DISAGREE"):
            if finding.account and table.may_hold_debts(finding.account):
                for party_id in finding.counterparty_ids:
                    disputed[party_id].add(finding.account)
        named |= {each: {} for each in disputed if each not in named}
        named.pop(books.legal_entity_id, None)
        self.positions = {each: Position(lines, disputed.get(each, ())) for each, lines in named.items()}
        self._shown = {
            figure: {root for root in table.debt_roots if self._shows(root, figure)}
            for figure in (Figure.CLOSING, Figure.TURNOVER)
        }

    def is_of(self, version: str, table: ClassTable, expected: Expected) -> bool:
        return (self.books.version, self.table, self._expected) == (version, table, expected)

    def toward(self, party_id: UUID) -> Position:
        return self.positions.get(party_id, NO_POSITION)

    def shown(self, figure: Figure = Figure.CLOSING) -> set[str]:
        """The top-level accounts on which a company that no line names has nothing."""
        return self._shown[figure]

    def unsplit(self, figure: Figure = Figure.CLOSING) -> list[str]:
        """The accounts on which a debt may stand under no counterparty."""
        return sorted(filter(self.table.may_hold_debts, self.books.summary.coverage[figure].unsplit))

    def has_full_report(self, account: str) -> bool:
        titles = (*self.books.summary.coverage[Figure.CLOSING].sent, *self._expected.empty)
        return any(title is None or is_within(account, title) for title in titles)

    def _shows(self, root: str, figure: Figure) -> bool:
        titles = (*self.books.summary.coverage[figure].sent, *self._expected.empty)
        reported = any(
            overlap(title, root) and (title is None or self.table.may_hold_debts(title)) for title in titles
        )
        return reported and not any(root_of(account) == root for account in self.unsplit(figure))

    @cached_property
    def owed(self) -> list[str]:
        """The accounts that could hold a debt, and that the company has not yet shown by counterparty."""
        missing = (
            each
            for each in (*self._expected.missing, *self._unfinished)
            if each and not self.has_full_report(each)
        )
        return sorted({*filter(self.table.may_hold_debts, missing), *self.unsplit()})

    @cached_property
    def lacks_turnovers(self) -> bool:
        lines = (line for position in self.positions.values() for line in position.debts)
        unknown = any(line.turnover_debit is None or line.turnover_credit is None for line in lines)
        return unknown or not self.shown() <= self.shown(Figure.TURNOVER)


@dataclass(frozen=True, eq=False)
class Side:
    entity: LegalEntity
    quarter: Settlements
    # The year to date, where the quarter's turnovers are not known for the company or for a partner.
    year: Settlements | None = None

    @property
    def id(self) -> UUID:
        return self.entity.id

    @property
    def currency(self) -> str | None:
        return self.quarter.books.summary.currency
