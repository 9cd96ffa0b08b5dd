"""The lines of the books, added up by account and sub-account."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from domain.books.amounts import NOTHING, UNKNOWN, Figures, Sides, add_up
from domain.books.columns import Column
from domain.books.lines import Line
from domain.books.model import AccountBalance, Figure, LineKind
from domain.books.readings import Shelf


def trial_balance(
    shelf: Shelf, columns: Mapping[Figure, Column], lines: Sequence[Line]
) -> list[AccountBalance]:
    """Parents come before their children. An account above those that were sent is left out."""
    return list(_TrialBalance(shelf, columns, lines).under(None))


class _TrialBalance:
    def __init__(self, shelf: Shelf, columns: Mapping[Figure, Column], lines: Sequence[Line]) -> None:
        self._columns, self._tree = columns, shelf.tree
        self._names = {code: name for r in shelf.reports for code, name in r.account_names.items()}
        self._lines: defaultdict[str, list[Line]] = defaultdict(list)
        for line in lines:
            for account in shelf.tree.lineage(line.account):
                self._lines[account].append(line)
        with_lines = {line.account for line in lines}
        shown = {
            account
            for account in self._lines
            if account in with_lines or any(column.covers(account) for column in columns.values())
        }
        self._whole = {account: self._sums(account, self._lines[account]) for account in shown}
        self._children: defaultdict[str | None, list[str]] = defaultdict(list)
        for account in sorted(shown, key=lambda account: (self._tree.is_off_balance(account), account)):
            above = (each for each in shelf.tree.lineage(account)[1:] if each in shown)
            self._children[next(above, None)].append(account)

    def under(self, parent: str | None) -> Iterator[AccountBalance]:
        for account in self._children[parent]:
            whole, children = self._whole[account], self._children[account]
            own = [line for line in self._lines[account] if line.account == account]
            mismatched = [line for line in own if line.kind is LineKind.MISMATCH]
            yield self._item(account, parent, whole, is_leaf=not children and not mismatched)
            yield from self.under(account)
            if children or mismatched:
                mismatch = self._sums(account, mismatched)
                parts = [mismatch, *(self._whole[child] for child in children)]
                rest = {figure: _less_known(whole[figure], [p[figure] for p in parts]) for figure in Figure}
                if any(amount for sides in rest.values() for amount in sides):
                    kind = LineKind.UNSPLIT if children else LineKind.ROW
                    yield self._item(account, account, rest, kind=kind)
                if mismatched:
                    yield self._item(account, account, mismatch, kind=LineKind.MISMATCH)

    def _sums(self, account: str, lines: list[Line]) -> Figures:
        """A figure that a line lacks stands on another line of the account, if the account is covered."""
        return {
            figure: add_up([line.figures.get(figure, NOTHING) for line in lines])
            if self._columns[figure].covers(account)
            else UNKNOWN
            for figure in Figure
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
            is_derived=any(line.is_derived for line in self._lines[account]),
            **{
                f"{figure}_{side}": amount
                for figure in Figure
                for side, amount in figures[figure]._asdict().items()
            },
        )


def _less_known(whole: Sides, parts: list[Sides]) -> Sides:
    return whole.plus(add_up(part for part in parts if part.is_known), -1)
