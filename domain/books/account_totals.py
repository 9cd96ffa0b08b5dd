"""The lines of the books, added up by account and sub-account."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from operator import attrgetter

from domain.books.amounts import (
    UNKNOWN,
    Amounts,
    Figures,
    Sides,
    add_up,
    as_amounts,
    as_figures,
    column_sums,
)
from domain.books.columns import Column
from domain.books.lines import ComposedLine
from domain.books.model import FIGURES, AccountBalance, Figure, LineKind
from domain.books.report_sums import ReportSet
from domain.kernel.amounts import AMOUNT_FIELDS

# Looking a member up in its enum, for every line, takes longer than the comparison.
_MISMATCH = LineKind.MISMATCH


def trial_balance(
    report_set: ReportSet, columns: Mapping[Figure, Column], lines: Sequence[ComposedLine]
) -> list[AccountBalance]:
    """Parents come before their children. An account above those that were sent is left out."""
    return list(_TrialBalance(report_set, columns, lines).under(None))


class _TrialBalance:
    def __init__(
        self, report_set: ReportSet, columns: Mapping[Figure, Column], lines: Sequence[ComposedLine]
    ) -> None:
        self._columns, self._tree = columns, report_set.tree
        self._names = {code: name for r in report_set.reports for code, name in r.account_names.items()}
        self._own: defaultdict[str, list[ComposedLine]] = defaultdict(list)
        self._derived: set[str] = set()
        within: defaultdict[str, list[Amounts]] = defaultdict(list)
        for own_account, run in groupby(lines, attrgetter("account")):
            own, lineage = list(run), report_set.tree.lineage(own_account)
            self._own[own_account] += own
            if any(map(attrgetter("is_derived"), own)):
                self._derived.update(lineage)
            own_sums = column_sums([line.addends for line in own])
            for account in lineage:
                within[account].append(own_sums)
        shown = {
            account
            for account in within
            if account in self._own or any(column.covers(account) for column in columns.values())
        }
        self._whole = {account: self._sums(account, within[account]) for account in shown}
        self._children: defaultdict[str | None, list[str]] = defaultdict(list)
        for account in sorted(shown, key=lambda account: (self._tree.is_off_balance(account), account)):
            above = (each for each in report_set.tree.lineage(account)[1:] if each in shown)
            self._children[next(above, None)].append(account)

    def under(self, parent: str | None) -> Iterator[AccountBalance]:
        for account in self._children[parent]:
            whole, children = self._whole[account], self._children[account]
            mismatched = [line for line in self._own[account] if line.kind is _MISMATCH]
            yield self._item(account, parent, whole, is_leaf=not children and not mismatched)
            yield from self.under(account)
            if children or mismatched:
                yield from self._remainders(account, mismatched)

    def _remainders(self, account: str, mismatched: list[ComposedLine]) -> Iterator[AccountBalance]:
        """Rows for what the account has beyond its sub-accounts, so that the leaves add up to it."""
        whole, children = self._whole[account], self._children[account]
        mismatch = self._sums(account, [line.addends for line in mismatched])
        shown = [mismatch, *(self._whole[child] for child in children)]
        rest = {figure: _less_known(whole[figure], [each[figure] for each in shown]) for figure in Figure}
        if any(amount for sides in rest.values() for amount in sides):
            yield self._item(account, account, rest, kind=LineKind.UNSPLIT if children else LineKind.ROW)
        if mismatched:
            yield self._item(account, account, mismatch, kind=LineKind.MISMATCH)

    def _sums(self, account: str, amounts: list[Amounts]) -> Figures:
        sums = as_figures(column_sums(amounts))
        return {
            figure: sums[figure] if self._columns[figure].covers(account) else UNKNOWN for figure in FIGURES
        }

    def _item(
        self,
        account: str,
        parent: str | None,
        figures: Figures,
        *,
        is_leaf: bool = True,
        kind: LineKind = LineKind.ROW,
    ) -> AccountBalance:
        return AccountBalance(
            account=account,
            name=self._names.get(account),
            parent=parent,
            is_leaf=is_leaf,
            kind=kind,
            is_off_balance=self._tree.is_off_balance(account),
            is_derived=account in self._derived,
            **dict(zip(AMOUNT_FIELDS, as_amounts(figures), strict=True)),
        )


def _less_known(whole: Sides, parts: list[Sides]) -> Sides:
    return whole.plus(add_up(part for part in parts if part.is_known), -1)
