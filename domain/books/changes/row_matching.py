"""Which row of one version of a document is which row of another."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property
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
        for row in rows:
            self._children.setdefault(row.parent_row_number, []).append(row)

    @cached_property
    def places(self) -> dict[int, int]:
        """How many namesakes stand before each row, under its parent."""
        places, seen = {}, Counter[Hashable]()
        for row in self._rows.values():
            namesakes = row.parent_row_number, _label(row)
            places[row.row_number] = seen[namesakes]
            seen[namesakes] += 1
        return places

    @cached_property
    def prints(self) -> dict[int, int]:
        """A hash of each row with its subtree. It only helps to pair namesakes, so a collision hides no change."""
        prints: dict[int, int] = {}
        for row in reversed(self._rows.values()):
            below = sum(prints[child.row_number] for child in self.under(row))
            prints[row.row_number] = hash((_label(row), _content(row), below))
        return prints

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
    old_by_label, new_by_label = {_label(row): row for row in olds}, {_label(row): row for row in news}
    if len(old_by_label) < len(olds) or len(new_by_label) < len(news):
        return _match_namesakes(olds, news, before, after)
    kept: list[Change] = [(old_by_label.pop(label, None), new) for label, new in new_by_label.items()]
    return kept + [(old, None) for old in old_by_label.values()]


def _match_namesakes(
    olds: list[StoredRow], news: list[StoredRow], before: RowTree, after: RowTree
) -> list[Change]:
    """Namesakes pair up by the best likeness that there is, and at last in their order.

    Those that have neither changed nor moved go first, or one of them could take the earlier row of one that has.
    """
    likenesses: tuple[Callable[[StoredRow, RowTree], Hashable], ...] = (
        lambda row, tree: (tree.prints[row.row_number], tree.places[row.row_number]),
        lambda row, tree: tree.prints[row.row_number],
        lambda row, tree: (_content(row), tree.places[row.row_number]),
        lambda row, tree: _content(row),
        lambda row, tree: (row.counterparty_inn, _opening(row)),
        lambda row, tree: row.counterparty_inn,
        lambda row, tree: None,
    )
    matched: dict[int, StoredRow] = {}
    for likeness in likenesses:
        if not olds or len(matched) == len(news):
            break
        waiting: defaultdict[Hashable, deque[StoredRow]] = defaultdict(deque)
        for old in olds:
            waiting[_label(old), likeness(old, before)].append(old)
        for new in news:
            if new.row_number not in matched and (alike := waiting.get((_label(new), likeness(new, after)))):
                matched[new.row_number] = alike.popleft()
        olds = sorted((old for alike in waiting.values() for old in alike), key=attrgetter("row_number"))
    kept: list[Change] = [(matched.get(new.row_number), new) for new in news]
    return kept + [(old, None) for old in olds]
