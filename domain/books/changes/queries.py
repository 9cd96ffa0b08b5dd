"""What changed between two documents."""

import asyncio
from collections import Counter
from collections.abc import Iterator, Sequence
from uuid import UUID

from pydantic import BaseModel, Field

from domain.books.changes.row_matching import COMPARED, RowTree, compare, kind_of
from domain.books.changes.views import ChangeKind, Changes, RowChange, RowVersion
from domain.books.loading import pages_of
from domain.books.ports import UnitOfWork
from domain.books.sources import Source, StoredRow
from domain.documents.model import Total
from domain.documents.result import MONEY_TYPES
from domain.kernel.access import User, found
from domain.kernel.amounts import AMOUNT_FIELDS
from domain.kernel.blocks import Blocks
from domain.kernel.paging import Window
from domain.kernel.shapes import Structs

# The number of the old row and of the new one, and the names above it.
_Place = tuple[int | None, int | None, list[str]]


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
    """Where all the changes between two documents are. A page reads its own rows again."""

    def __init__(self, old_rows: Sequence[StoredRow], new_rows: Sequence[StoredRow]) -> None:
        self.counts: Counter[ChangeKind] = Counter()
        self.places = Blocks.of(self._counted(RowTree(old_rows), RowTree(new_rows)), Structs(list[_Place]))

    def _counted(self, before: RowTree, after: RowTree) -> Iterator[_Place]:
        for old, new in compare(before, after):
            self.counts[kind_of(old, new)] += 1
            if new:
                yield old.row_number if old else None, new.row_number, after.path(new)
            elif old:
                yield old.row_number, None, before.path(old)


async def _comparison(uow: UnitOfWork, old: Source, new: Source) -> _Comparison:
    async def compute() -> _Comparison:
        old_rows = [row async for page in pages_of(uow, old) for row in page]
        new_rows = [row async for page in pages_of(uow, new) for row in page]
        return await asyncio.to_thread(_Comparison, old_rows, new_rows)

    key = "changes", old.id, old.entries_digest, new.id, new.entries_digest
    return await uow.cache.get(key, compute, lambda each: each.places.size)


async def _page(uow: UnitOfWork, old: Source, new: Source, places: list[_Place]) -> list[RowChange]:
    olds = await _rows_by_number(uow, old, [number for number, _, _ in places])
    news = await _rows_by_number(uow, new, [number for _, number, _ in places])
    return await asyncio.to_thread(
        lambda: [_view(olds.get(before), news.get(after), path) for before, after, path in places]
    )


async def _rows_by_number(
    uow: UnitOfWork, source: Source, numbers: list[int | None]
) -> dict[int | None, StoredRow]:
    rows = await uow.sources.rows_numbered(source, [each for each in numbers if each is not None])
    return {row.row_number: row for row in rows}


def _view(old: StoredRow | None, new: StoredRow | None, path: list[str]) -> RowChange:
    row = new or old
    assert row
    return RowChange(
        kind=kind_of(old, new),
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


async def compare_documents(
    uow: UnitOfWork, user: User, document_id: UUID, against: UUID | None, window: Window
) -> DocumentChanges:
    """The rows and «Итого». Raises NotFound unless the user sees both documents."""
    source = found(await uow.sources.get(document_id, visible_to=user))
    if against:
        previous = found(await uow.sources.get(against, visible_to=user))
    elif earlier := await uow.sources.version_before(source):
        previous = earlier
    else:
        return DocumentChanges(
            items=[], total=0, against_document_id=None, counts=dict.fromkeys(ChangeKind, 0)
        )
    comparison = await _comparison(uow, previous, source)
    places = list(comparison.places.between(window.offset, window.offset + window.limit))
    changes = DocumentChanges(
        items=await _page(uow, previous, source, places),
        total=comparison.counts.total(),
        against_document_id=previous.id,
        counts={kind: comparison.counts[kind] for kind in ChangeKind},
    )
    if previous.totals is not None and source.totals is not None:
        changes.totals_compared, changes.total_change = True, total_change(previous.totals, source.totals)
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
