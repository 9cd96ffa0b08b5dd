"""Whom a company may have sold to in the year to date.

Its books for the year tell, and composing them takes a tenth of a second a company. Its quarters are stored already,
and tell the same wherever the year is plainly their sum.
"""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Sequence
from decimal import Decimal
from itertools import pairwise
from uuid import UUID

from domain.books.amounts import ZERO
from domain.books.model import BookLine, Books, Span
from domain.reconciliation.classes import OTHER, TRADE, ClassTable
from domain.reports.books import Source, outermost, root_of

# Revenue is debited to customers or to sundry debtors.
RECEIVABLES = ("62", "76")


def receivables(lines: Iterable[BookLine], table: ClassTable) -> list[BookLine]:
    """Those that may hold a sale."""
    trade = (line for line in lines if table.of(line.account) in (TRADE, OTHER))
    return [line for line in trade if root_of(line.account) in RECEIVABLES and line.turnover_debit != 0]


def buyers_in(lines: Iterable[BookLine], table: ClassTable) -> set[UUID]:
    return {line.counterparty_id for line in receivables(lines, table) if line.counterparty_id}


def reports_by_quarter(sources: Collection[Source], quarters: Sequence[Span]) -> bool:
    """Whether the receivables of the year come in one currency, and in the same full reports for each quarter."""
    titles: dict[object, list[str]] = {quarter: [] for quarter in quarters}
    for source in sources:
        concerns = source.account is None or root_of(source.account) in RECEIVABLES
        if concerns and not (source.period_end and source.period_end < quarters[0].start):
            own = titles.get((source.opens_on, source.period_end))
            if own is None or source.filter or source.account not in (None, *RECEIVABLES):
                return False
            own.append(source.account or "")
    alike = all(sorted(own) == sorted(set(titles[quarters[0]])) for own in titles.values())
    return alike and len({source.currency for source in sources} - {None}) <= 1


def buyers_by_quarter(quarters: Sequence[Books], table: ClassTable) -> set[UUID] | None:
    """Of a company that `reports_by_quarter`, from all its lines. None if only the year's own books can tell."""
    if any(books.summary.findings for books in quarters):
        return None
    own = [[line for line in books.lines if root_of(line.account) in RECEIVABLES] for books in quarters]
    lines = [line for each in own for line in each]
    by_account = {each.document_id for books in quarters for each in books.summary.sources if each.account}
    if not (
        all(
            _adds_up(line) and (line.document_id in by_account or not line.counterparty_name)
            for line in lines
        )
        and _are_kept_alike(lines)
        and all(_join(*each) for each in pairwise(own))
    ):
        return None
    return buyers_in(lines, table)


def _adds_up(line: BookLine) -> bool:
    """A red turnover may cancel another quarter's."""
    return line.turnover_debit is not None and line.turnover_debit >= 0 and line.balance is not None


def _are_kept_alike(lines: Sequence[BookLine]) -> bool:
    """The year goes no deeper than its coarsest quarter, and may take an unlinked name for a linked one."""
    accounts = {line.account for line in lines}
    by_party = {(line.account, line.counterparty_name is None) for line in lines}
    linked, unlinked = (
        {name for line in own for name in (line.counterparty_key, line.counterparty_inn) if name}
        for own in (
            [line for line in lines if line.counterparty_id],
            [line for line in lines if not line.counterparty_id],
        )
    )
    return len(outermost(accounts)) == len(accounts) == len(by_party) and linked.isdisjoint(unlinked)


def _join(earlier: Sequence[BookLine], later: Sequence[BookLine]) -> bool:
    """Whether each counterparty opens on each account as it closed."""
    gaps: defaultdict[Hashable, Decimal] = defaultdict(lambda: ZERO)
    for line in earlier:
        gaps[_place(line)] += line.balance or ZERO
    for line in later:
        if line.opening_debit is None or line.opening_credit is None:
            return False
        gaps[_place(line)] -= line.opening_debit - line.opening_credit
    return not any(gaps.values())


def _place(line: BookLine) -> Hashable:
    return line.account, line.counterparty_id, line.counterparty_name, line.counterparty_inn
