"""A file's versions, and what changed between two documents."""

import asyncio
import zlib
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from itertools import islice
from uuid import UUID
from weakref import WeakValueDictionary

from cachetools import LRUCache
from pydantic import BaseModel, Field, TypeAdapter
from pydantic_core import to_json

from domain.model.access import User, found
from domain.model.cards import FileCard, Page, Window
from domain.model.documents import Total
from domain.model.recognition import AMOUNT_FIELDS, MONEY_TYPES
from domain.ports.reads import Reads
from domain.ports.reports import OpenBooks
from domain.reports.books import Source, StoredRow
from domain.reports.cards import ChangeKind, Changes, RowChange, RowVersion
from domain.reports.row_matching import COMPARED
from domain.reports.row_matching import Change as Change
from domain.reports.row_matching import Tree as Tree
from domain.reports.row_matching import compare as compare
from domain.reports.stored_rows import batches_of

_KEPT_BYTES = 64 << 20
_BLOCK_CHANGES = 250
_BLOCK = TypeAdapter(list[tuple[StoredRow | None, StoredRow | None, list[str]]])


class TotalChange(BaseModel):
    """The sheet's own «Итого» in both versions. Null is a version that prints none."""

    data_type: str
    before: Total | None
    after: Total | None
    changed_fields: list[str]


class DocumentChanges(Changes):
    total_change: TotalChange | None = Field(
        default=None, description="Of the first indicator whose «Итого» differs, money first. Not in `total`."
    )
    totals_compared: bool = Field(
        default=False, description="False if either version was mapped without its «Итого»; a replay adds it."
    )


class _Comparison:
    """All the changes between two documents, packed in blocks so that a page unpacks only its own."""

    def __init__(self, old_rows: Sequence[StoredRow], new_rows: Sequence[StoredRow]) -> None:
        before, after = Tree(old_rows), Tree(new_rows)
        self.counts: Counter[ChangeKind] = Counter()
        self._blocks: list[bytes] = []
        changes = compare(before, after)
        while block := list(islice(changes, _BLOCK_CHANGES)):
            self.counts.update(change.kind for change in block)
            rows = [(old, new, (after if new else before).path(row)) for old, new, row in block]
            self._blocks.append(zlib.compress(to_json(rows), level=1))

    def size(self) -> int:
        """In bytes, with room for the objects around the blocks."""
        return 1024 + sum(map(len, self._blocks))

    def page(self, window: Window) -> list[RowChange]:
        first, skipped = divmod(window.offset, _BLOCK_CHANGES)
        rows = (row for block in self._blocks[first:] for row in _BLOCK.validate_json(zlib.decompress(block)))
        return [_card(*row) for row in islice(rows, skipped, skipped + window.limit)]


# By both documents' ids and digests. Any change to their rows changes the key, so nothing kept goes stale.
_kept: LRUCache[Hashable, _Comparison] = LRUCache(_KEPT_BYTES, getsizeof=_Comparison.size)
_in_work: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()


async def _comparison(open_books: Callable[[], OpenBooks], old: Source, new: Source) -> _Comparison:
    """Computed once, however many ask for it at the same time."""
    key = old.id, old.entries_digest, new.id, new.entries_digest
    async with _in_work.setdefault(key, asyncio.Lock()):
        if (comparison := _kept.get(key)) is None:
            old_rows = [row async for batch in batches_of(open_books, old) for row in batch]
            new_rows = [row async for batch in batches_of(open_books, new) for row in batch]
            comparison = await asyncio.to_thread(_Comparison, old_rows, new_rows)
            with suppress(ValueError):  # larger than the whole cache
                _kept[key] = comparison
    return comparison


def _card(old: StoredRow | None, new: StoredRow | None, path: list[str]) -> RowChange:
    row = new or old
    assert row
    return RowChange(
        kind=Change(old, new, row).kind,
        name=row.name,
        path=path,
        row_type=row.row_type,
        data_type=row.data_type,
        account_code=row.account_code,
        is_leaf=row.is_leaf,
        before=RowVersion.model_validate(old) if old else None,
        after=RowVersion.model_validate(new) if new else None,
        changed_fields=[
            name for name in COMPARED if old and new and getattr(old, name) != getattr(new, name)
        ],
    )


async def list_changes(
    open_books: Callable[[], OpenBooks], user: User, document_id: UUID, against: UUID | None, window: Window
) -> Changes:
    """The rows alone. Raises NotFound unless the user sees both documents."""
    async with open_books() as books:
        source = found(await books.source(user, document_id))
        previous = found(await books.source(user, against)) if against else await books.version_before(source)
    if previous is None:
        return Changes(items=[], total=0, against_document_id=None, counts=dict.fromkeys(ChangeKind, 0))
    comparison = await _comparison(open_books, previous, source)
    return Changes(
        items=await asyncio.to_thread(comparison.page, window),
        total=comparison.counts.total(),
        against_document_id=previous.id,
        counts={kind: comparison.counts[kind] for kind in ChangeKind},
    )


async def compare_documents(
    open_books: Callable[[], OpenBooks],
    reads: Reads,
    user: User,
    document_id: UUID,
    against: UUID | None,
    window: Window,
) -> DocumentChanges:
    """The rows and «Итого». Raises NotFound unless the user sees both documents."""
    changes = DocumentChanges(**dict(await list_changes(open_books, user, document_id, against, window)))
    if changes.against_document_id:
        before = found(await reads.document(user, changes.against_document_id)).totals
        after = found(await reads.document(user, document_id)).totals
        if before is not None and after is not None:
            changes.totals_compared, changes.total_change = True, total_change(before, after)
    return changes


def total_change(before: Sequence[Total], after: Sequence[Total]) -> TotalChange | None:
    """Totals are paired by indicator and then by order. Where they stand on the sheet is no change."""
    olds, news = _by_indicator(before), _by_indicator(after)
    for key in sorted({*olds, *news}):
        old, new = olds.get(key), news.get(key)
        fields = [name for name in AMOUNT_FIELDS if old and new and getattr(old, name) != getattr(new, name)]
        if fields or not (old and new):
            data_type = (new or olds[key]).data_type
            return TotalChange(data_type=data_type, before=old, after=new, changed_fields=fields)
    return None


def _by_indicator(totals: Sequence[Total]) -> dict[tuple[str, int], Total]:
    """«БУ» and «Сумма» are the same money, under the key that sorts first."""
    seen: Counter[str] = Counter()
    keyed = {}
    for total in totals:
        indicator = "" if total.data_type in MONEY_TYPES else total.data_type
        keyed[indicator, seen[indicator]] = total
        seen[indicator] += 1
    return keyed


async def list_versions(opened: OpenBooks, user: User, file_id: UUID, window: Window) -> Page[FileCard]:
    async with opened as books:
        return found(await books.versions(user, file_id, window))
