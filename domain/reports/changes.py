"""A file's versions, and what changed between two documents."""

import asyncio
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple
from uuid import UUID

from domain.model.access import User, found
from domain.model.cards import FileCard, Page, Window
from domain.model.recognition import AMOUNT_FIELDS, MONEY_TYPES
from domain.ports.reports import OpenBooks
from domain.reports.books import StoredRow
from domain.reports.cards import ChangeKind, Changes, RowChange, RowVersion, windowed
from domain.reports.stored_rows import batches_of

_COMPARED = (*AMOUNT_FIELDS, "counterparty_inn")
_content = attrgetter(*_COMPARED)
_opening = attrgetter("opening_debit", "opening_credit")


class Change(NamedTuple):
    before: StoredRow | None
    after: StoredRow | None
    row: StoredRow

    @property
    def kind(self) -> ChangeKind:
        if self.before and self.after:
            return ChangeKind.CHANGED
        return ChangeKind.ADDED if self.after else ChangeKind.REMOVED


class Tree:
    def __init__(self, rows: Sequence[StoredRow]) -> None:
        self._rows = {row.row_number: row for row in rows}
        self._children: dict[int | None, list[StoredRow]] = {}
        for row in rows:
            self._children.setdefault(row.parent_row_number, []).append(row)
        # Of a row with all that is under it. It only ranks namesakes, so a collision hides no change.
        self.prints: dict[int, int] = {}
        for row in reversed(rows):
            below = sum(self.prints[child.row_number] for child in self.under(row))
            self.prints[row.row_number] = hash((_label(row), _content(row), below))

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


def compare(before: Tree, after: Tree) -> Iterator[Change]:
    """Rows are matched by name under matched parents, never by position. Parents come before their children."""
    # A stack, since a parser elsewhere may nest rows deeper than Python recurses.
    stack = _match(before.roots, after.roots, before, after)[::-1]
    while stack:
        change = stack.pop()
        old, new, _ = change
        if not old or not new or _content(old) != _content(new):
            yield change
        if (olds := before.under(old)) + (news := after.under(new)):
            stack += _match(olds, news, before, after)[::-1]


def _match(olds: list[StoredRow], news: list[StoredRow], before: Tree, after: Tree) -> list[Change]:
    """Namesakes pair up by the best likeness that there is, and at last in their order."""
    likenesses: tuple[Callable[[StoredRow, Tree], Hashable], ...] = (
        lambda row, tree: tree.prints[row.row_number],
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
    kept = [Change(matched.get(new.row_number), new, new) for new in news]
    return kept + [Change(old, None, old) for old in olds]


def _card(change: Change, before: Tree, after: Tree) -> RowChange:
    old, new, row = change
    return RowChange(
        kind=change.kind,
        name=row.name,
        path=(after if new else before).path(row),
        row_type=row.row_type,
        data_type=row.data_type,
        account_code=row.account_code,
        is_leaf=row.is_leaf,
        before=RowVersion.model_validate(old) if old else None,
        after=RowVersion.model_validate(new) if new else None,
        changed_fields=[
            name for name in _COMPARED if old and new and getattr(old, name) != getattr(new, name)
        ],
    )


async def list_changes(
    open_books: Callable[[], OpenBooks], user: User, document_id: UUID, against: UUID | None, window: Window
) -> Changes:
    """Raises NotFound unless the user sees both documents."""
    async with open_books() as books:
        source = found(await books.source(user, document_id))
        previous = found(await books.source(user, against)) if against else await books.version_before(source)
    if previous is None:
        return Changes(items=[], total=0, against_document_id=None, counts=dict.fromkeys(ChangeKind, 0))
    old_rows = [row async for batch in batches_of(open_books, previous) for row in batch]
    new_rows = [row async for batch in batches_of(open_books, source) for row in batch]

    def page() -> Changes:
        before, after = Tree(old_rows), Tree(new_rows)
        changes = list(compare(before, after))
        counts = Counter(change.kind for change in changes)
        return Changes(
            items=[_card(change, before, after) for change in windowed(changes, window)],
            total=len(changes),
            against_document_id=previous.id,
            counts={kind: counts[kind] for kind in ChangeKind},
        )

    return await asyncio.to_thread(page)


async def list_versions(opened: OpenBooks, user: User, file_id: UUID, window: Window) -> Page[FileCard]:
    async with opened as books:
        return found(await books.versions(user, file_id, window))
