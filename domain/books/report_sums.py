"""One figure of an account, or of the whole chart, as a report gives it or as several add up to it."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from domain.books.account_tree import AccountTree
from domain.books.amounts import NOTHING, UNKNOWN, Amounts, Sides, add_up, column_sums, is_nothing, sides_of
from domain.books.model import CLOSING, Figure, LineKind
from domain.books.parties import Parties
from domain.books.reports import PARTY, Leaf, Report, fields_of
from domain.kernel.amounts import ZERO, rounding_error


class ReportSet:
    """The reports of one company that a composition may draw on."""

    def __init__(self, reports: Sequence[Report]) -> None:
        self.reports = reports
        self.tree = AccountTree(pair for report in reports for pair in report.nesting)
        self.parties = Parties(reports)
        self._held: dict[Report, dict[str, list[str]]] = {}
        # Each figure asks for these, and so does each comparison of two reports.
        self._totals: dict[tuple[Report, str], Amounts] = {}
        self._fields: dict[tuple[Report, str], frozenset[str]] = {}
        self._by_party: dict[tuple[Report, str], dict[Hashable, list[Leaf]]] = {}

    def accounts(self, report: Report, outer: str | None) -> list[str]:
        """The report's accounts with leaves that lie within `outer`."""
        if outer is None:
            return list(report.leaves)
        if report not in self._held:
            held = self._held[report] = defaultdict(list)
            for account in report.leaves:
                for above in self.tree.lineage(account):
                    held[above].append(account)
        return self._held[report].get(outer, [])

    def leaves(self, report: Report, outer: str) -> Iterator[Leaf]:
        return chain.from_iterable(report.leaves[account] for account in self.accounts(report, outer))

    def total(self, report: Report, outer: str) -> Amounts:
        if (report, outer) not in self._totals:
            self._totals[report, outer] = column_sums([leaf.amounts for leaf in self.leaves(report, outer)])
        return self._totals[report, outer]

    def fields(self, report: Report, outer: str) -> frozenset[str]:
        """The grouping fields of any of its leaves within `outer`."""
        if (report, outer) not in self._fields:
            self._fields[report, outer] = fields_of(leaf.place for leaf in self.leaves(report, outer))
        return self._fields[report, outer]

    def by_party(self, report: Report, outer: str) -> dict[Hashable, list[Leaf]]:
        if (report, outer) not in self._by_party:
            grouped: dict[Hashable, list[Leaf]] = {}
            for leaf in self.leaves(report, outer):
                grouped.setdefault(self.parties.identity(leaf.place.party), []).append(leaf)
            self._by_party[report, outer] = grouped
        return self._by_party[report, outer]

    def covers(self, report: Report, account: str | None) -> bool:
        """Whether it tells what is on the account. One without sub-accounts does not tell what is on 60.01."""
        title = report.source.account
        if account is None:
            return title is None
        # 1C leaves these accounts out of the whole chart unless it is asked for them.
        apart = self.tree.is_off_balance
        if title is None and apart(account) and not any(map(apart, report.leaves)):
            return False
        lumps = (report.leaves.get(above, ()) for above in self.tree.lineage(account)[1:])
        in_one_sum = any(leaf.kind is LineKind.ROW for leaves in lumps for leaf in leaves)
        return self.tree.within(account, title) and not in_one_sum


class Term(NamedTuple):
    report: Report
    # An opening balance may be the closing one of the report before.
    figure: Figure
    sign: int = 1


@dataclass(eq=False)
class ReportSum:
    report_set: ReportSet
    # None is the whole chart.
    account: str | None
    terms: tuple[Term, ...]
    # Accounts on which the terms give no figure that can be trusted.
    void: set[str] = field(default_factory=set)
    _covered: dict[str, bool] = field(default_factory=dict, init=False, repr=False)

    @property
    def filter(self) -> str | None:
        return self.terms[0].report.source.filter

    @property
    def is_backbone(self) -> bool:
        return self.account is None and self.filter is None

    @property
    def is_derived(self) -> bool:
        return any(term.sign < 0 for term in self.terms)

    @property
    def reports(self) -> list[Report]:
        return [term.report for term in self.terms]

    def covers(self, account: str) -> bool:
        if account not in self._covered:
            within = self.report_set.tree.within(account, self.account)
            self._covered[account] = within and all(
                self.report_set.covers(report, account) for report in self.reports
            )
        return self._covered[account]

    @cached_property
    def accounts(self) -> list[str]:
        """The finest accounts that all of its reports tell apart."""
        held = (
            account for report in self.reports for account in self.report_set.accounts(report, self.account)
        )
        return [account for account in self.report_set.tree.outermost(held) if self.covers(account)]

    def on(self, account: str) -> "AccountSum":
        return AccountSum(self, account)


@dataclass(eq=False)
class AccountSum:
    """A `ReportSum` on one account, with all that is under it."""

    report_sum: ReportSum
    account: str

    def rows(self) -> Iterator[tuple[Term, Leaf]]:
        """The latest report's come first."""
        for term in reversed(self.report_sum.terms):
            yield from ((term, leaf) for leaf in self.report_sum.report_set.leaves(term.report, self.account))

    @property
    def is_void(self) -> bool:
        return any(
            self.report_sum.report_set.tree.within(void, self.account) for void in self.report_sum.void
        )

    @cached_property
    def total(self) -> Sides:
        total = UNKNOWN if self.is_void else NOTHING
        for report, figure, sign in self.report_sum.terms:
            total = total.plus(sides_of(self.report_sum.report_set.total(report, self.account), figure), sign)
        return total

    @cached_property
    def error(self) -> Decimal:
        """The most by which rounding can put its total off."""
        error = ZERO
        for report in self.report_sum.reports:
            if report.source.rounding:
                rows = len(list(self.report_sum.report_set.leaves(report, self.account)))
                error += rounding_error(report.source.rounding, max(rows, 1))
        return error

    @cached_property
    def fields(self) -> frozenset[str] | None:
        """The grouping fields that all of its reports have here. None: they have analytics, and no rows."""
        report_set = self.report_sum.report_set
        held = {each: report_set.accounts(each, self.account) for each in self.report_sum.reports}
        # A period whose whole chart lacks the account changes no line, and needs no report by account.
        only_those_with_rows = any(held.values())
        common: frozenset[str] | None = None
        for report, accounts in held.items():
            if accounts or not (report.has_analytics or only_those_with_rows):
                own = report_set.fields(report, self.account)
                common = own if common is None else common & own
        return common

    @property
    def is_by_party(self) -> bool:
        return self.fields is None or PARTY in self.fields

    def leaves_by_party(self, report: Report) -> dict[Hashable, list[Leaf]]:
        """Of one of its reports. Under None, what stands under no counterparty."""
        if self.is_by_party:
            return self.report_sum.report_set.by_party(report, self.account)
        leaves = list(self.report_sum.report_set.leaves(report, self.account))
        return {None: leaves} if leaves else {}

    def by_party(self) -> dict[Hashable, Sides]:
        """The counterparties of the latest report come first."""
        sums: dict[Hashable, Sides] = {}
        for report, figure, sign in reversed(self.report_sum.terms):
            for party, leaves in self.leaves_by_party(report).items():
                sums[party] = sums.get(party, NOTHING).plus(sum_of_leaves(leaves, figure), sign)
        return sums


def sum_of_leaves(leaves: Sequence[Leaf], figure: Figure) -> Sides:
    return add_up([sides_of(leaf.amounts, figure) for leaf in leaves])


def difference(one: ReportSum, other: ReportSum, account: str | None) -> ReportSum:
    """`one` less `other` on the account, as finely as both go."""
    taken_off = (term._replace(sign=-term.sign) for term in other.terms)
    return ReportSum(one.report_set, account, (*taken_off, *one.terms), one.void | other.void)


def unequal_balances(one: ReportSum, other: ReportSum) -> Iterator[tuple[AccountSum, list[Hashable]]]:
    """Where two balances of one moment do not join, on the accounts and counterparties that both show.

    Gives `one` less `other` on each such account, with the counterparties that differ. None stands for what is
    under no counterparty. A balance that could not be read joins nothing.
    """
    gap = difference(one, other, one.account)
    for account in gap.accounts:
        account_sum = gap.on(account)
        balances = account_sum.by_party().items()
        if parties := [
            party for party, sides in balances if not is_nothing(sides, CLOSING, account_sum.error)
        ]:
            yield account_sum, parties
