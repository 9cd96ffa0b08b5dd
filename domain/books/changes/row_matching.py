"""Which row of one version of a document is which row of another."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from operator import attrgetter

from domain.books.changes.views import ChangeKind
from domain.books.sources import StoredRow
from domain.documents.result import MONEY_TYPES
from domain.kernel.amounts import AMOUNT_FIELDS

COMPARED = (*AMOUNT_FIELDS, "counterparty_inn")
_content = attrgetter(*COMPARED)
_opening = attrgetter("opening_debit", "opening_credit")


# A row in the old version and in the new one. At most one of them lacks it.
Change = tuple[StoredRow | None, StoredRow | None]


def kind_of(before: StoredRow | None, after: StoredRow | None) -> ChangeKind:
    if before and after:
        return ChangeKind.CHANGED
    return ChangeKind.ADDED if after else ChangeKind.REMOVED


class RowTree:
    def __init__(self, rows: Sequence[StoredRow]) -> None:
        self._rows = {row.row_number: row for row in rows}
        self._children: dict[int | None, list[StoredRow]] = {}
        self._prints: dict[int, int] = {}
        for row in rows:
            self._children.setdefault(row.parent_row_number, []).append(row)

    def print_of(self, row: StoredRow) -> int:
        """A hash of the row with its subtree. It only helps to pair namesakes, so a collision hides no change."""
        if row.row_number not in self._prints:
            subtree = [row]
            for each in subtree:
                subtree += self.under(each)
            for each in reversed(subtree):
                below = sum(self._prints[child.row_number] for child in self.under(each))
                self._prints[each.row_number] = hash((_label(each), _content(each), below))
        return self._prints[row.row_number]

    @property
    def roots(self) -> list[StoredRow]:
        return self._children.get(None, [])

    def under(self, row: StoredRow | None) -> list[StoredRow]:
        return self._children.get(row.row_number, []) if row else []

    def path(self, row: StoredRow) -> list[str]:
        names = []
        while row.parent_row_number is not None:
            row = self._rows[row.parent_row_number]
            names.append(row.name or "")
        return names[::-1]


# Of a row, its tree and its place among its namesakes. Those that have neither changed nor moved go first, or one of
# them could take the earlier row of one that has.
_LIKENESSES: tuple[Callable[[StoredRow, RowTree, int], Hashable], ...] = (
    lambda row, tree, place: (tree.print_of(row), place),
    lambda row, tree, place: tree.print_of(row),
    lambda row, tree, place: (_content(row), place),
    lambda row, tree, place: _content(row),
    lambda row, tree, place: (row.counterparty_inn, _opening(row)),
    lambda row, tree, place: row.counterparty_inn,
    lambda row, tree, place: None,
)


def _label(row: StoredRow) -> Hashable:
    """An account is its code, printed with its name or not; «БУ» and «Сумма» are the same money."""
    name = row.account_code if row.row_type == "ACCOUNT" else row.name
    return name, None if row.data_type in MONEY_TYPES else row.data_type


def compare(before: RowTree, after: RowTree) -> Iterator[Change]:
    """Rows are matched by name under matched parents, never by position. Parents come before their children."""
    # A stack, since a parser elsewhere may nest rows deeper than Python recurses.
    stack = _match(before.roots, after.roots, before, after)[::-1]
    while stack:
        change = stack.pop()
        old, new = change
        if not old or not new or _content(old) != _content(new):
            yield change
        olds, news = before.under(old), after.under(new)
        if olds or news:
            stack += _match(olds, news, before, after)[::-1]


def _match(olds: list[StoredRow], news: list[StoredRow], before: RowTree, after: RowTree) -> list[Change]:
    """The new rows in their order, and then the old ones that are gone."""
    earlier: dict[int, StoredRow] = {}
    if olds and news:
        old_by_label = _by_label(olds)
        for label, namesakes in _by_label(news).items():
            old_namesakes = old_by_label.get(label, [])
            if len(old_namesakes) == len(namesakes) == 1:
                earlier[namesakes[0].row_number] = old_namesakes[0]
            elif old_namesakes:
                earlier |= _pair_namesakes(old_namesakes, namesakes, before, after)
    taken = {old.row_number for old in earlier.values()}
    kept: list[Change] = [(earlier.get(new.row_number), new) for new in news]
    return kept + [(old, None) for old in olds if old.row_number not in taken]


def _by_label(rows: list[StoredRow]) -> dict[Hashable, list[StoredRow]]:
    by_label: defaultdict[Hashable, list[StoredRow]] = defaultdict(list)
    for row in rows:
        by_label[_label(row)].append(row)
    return by_label


def _pair_namesakes(
    olds: list[StoredRow], news: list[StoredRow], before: RowTree, after: RowTree
) -> dict[int, StoredRow]:
    """The old row for each new one's number: by the best likeness that there is, and at last in their order."""
    earlier: dict[int, StoredRow] = {}
    unpaired = dict(enumerate(olds))
    for likeness in _LIKENESSES:
        if not unpaired or len(earlier) == len(news):
            break
        waiting: defaultdict[Hashable, deque[int]] = defaultdict(deque)
        for place, old in unpaired.items():
            waiting[likeness(old, before, place)].append(place)
        for place, new in enumerate(news):
            if new.row_number not in earlier and (alike := waiting.get(likeness(new, after, place))):
                earlier[new.row_number] = unpaired.pop(alike.popleft())
    return earlier
