"""The books, read in one snapshot."""

import asyncio
import json
from collections import defaultdict
from collections.abc import AsyncIterator, Collection, Sequence
from contextlib import asynccontextmanager
from datetime import date
from typing import Any
from uuid import UUID

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import ARRAY
from sqlalchemy.ext.asyncio import AsyncConnection

from domain.model.access import User
from domain.model.cards import FileCard, Page, Window
from domain.model.directory import LegalEntity
from domain.model.documents import Check
from domain.model.files import UNFINISHED, FileStatus
from domain.model.recognition import MONEY_TYPES, OSV_DOCUMENT
from domain.ports.reports import Books
from domain.reports.books import Debt, Seam, SeamFigures, Slice, Source, StoredRow
from domain.reports.cards import SourceRow, UnlinkedCounterparty
from infra.postgres.columns import Repository
from infra.postgres.database import Database
from infra.postgres.reads import file_cards, read_window
from infra.postgres.reports import sums
from infra.postgres.reports.memo import Memo, Rows, content
from infra.postgres.reports.seams import figures_of, seam_rows
from infra.postgres.schema import document, legal_entity, osv_entry, stored_file
from infra.postgres.visibility import visible

_CURRENT = (
    document.c.is_current & (document.c.document_type == OSV_DOCUMENT) & document.c.period_end.is_not(None)
)
_UNFINISHED = stored_file.c.status.in_((*UNFINISHED, FileStatus.ERROR))
_LATEST_FIRST = stored_file.c.uploaded_at.desc(), stored_file.c.id.desc()

_FIRST_MONEY_ROW = (
    sa.select(osv_entry.c.row_number)
    .where(osv_entry.c.document_id == document.c.id, osv_entry.c.data_type.in_(MONEY_TYPES))
    .order_by(osv_entry.c.row_number)
    .limit(1)
    .scalar_subquery()
)
_SOURCES = sa.select(
    *document.c["id", "stored_file_id", "legal_entity_id", "filter", "status", "group_schema"],
    *document.c[
        "period_start", "period_end", "period_quarter", "is_cumulative", "entry_count", "entries_digest"
    ],
    document.c.osv_account_code.label("account"),
    stored_file.c.name.label("file_name"),
    stored_file.c.uploaded_at,
    ((document.c.entry_count == 0) | _FIRST_MONEY_ROW.is_not(None)).label("tells_of_money"),
).join_from(document, stored_file, document.c.stored_file_id == stored_file.c.id)

_ROWS = (
    sa.select(*osv_entry.c[StoredRow._fields])
    .where(
        osv_entry.c.document_id == sa.bindparam("id"),
        osv_entry.c.row_number > sa.bindparam("after_row"),
        sa.exists().where(
            document.c.id == sa.bindparam("id"), document.c.entries_digest == sa.bindparam("digest")
        ),
    )
    .order_by(osv_entry.c.row_number)
    .limit(sa.bindparam("limit"))
)


def _among(column: sa.ColumnElement[Any], values: Collection[object]) -> sa.ColumnElement[bool]:
    return column == sa.any_(sa.literal(list(values), ARRAY(column.type)))


class Library:
    """Opens the books. One a process, so that sums over unchanged documents are computed once."""

    def __init__(self, database: Database, settlement_accounts: Collection[str]) -> None:
        self._database = database
        self._settlement_accounts = settlement_accounts
        self._memo = Memo()

    @asynccontextmanager
    async def open(self) -> AsyncIterator[Books]:
        async with self._database.reading(snapshot=True) as connection:
            yield PostgresBooks(connection, self._memo, self._settlement_accounts)


class PostgresBooks(Repository):
    def __init__(self, connection: AsyncConnection, memo: Memo, settlement_accounts: Collection[str]) -> None:
        super().__init__(connection)
        self._memo = memo
        self.settlement_accounts = settlement_accounts

    async def entities(self, user: User | None) -> list[LegalEntity]:
        query = legal_entity.select().where(visible(legal_entity.c.id, user))
        return await self._all(LegalEntity, query.order_by(legal_entity.c.name, legal_entity.c.id))

    async def period_sizes(self, user: User) -> list[tuple[date, int, int]]:
        query = (
            sa.select(
                document.c.period_end, sa.func.count(), sa.func.count(document.c.legal_entity_id.distinct())
            )
            .where(_CURRENT, visible(document.c.legal_entity_id, user))
            .group_by(document.c.period_end)
            .order_by(document.c.period_end.desc())
        )
        return await self._tuples(query)

    async def period_ends(self, entity_ids: Collection[UUID]) -> list[tuple[UUID, date]]:
        query = sa.select(document.c.legal_entity_id, document.c.period_end).distinct()
        return await self._tuples(query.where(_CURRENT, _among(document.c.legal_entity_id, entity_ids)))

    async def current(self, entity_ids: Collection[UUID], period_ends: Collection[date]) -> list[Source]:
        query = _SOURCES.where(
            _CURRENT,
            _among(document.c.legal_entity_id, entity_ids),
            _among(document.c.period_end, period_ends),
        )
        return await self._all(Source, query.order_by(document.c.osv_account_code, document.c.id))

    async def source(self, user: User, document_id: UUID) -> Source | None:
        query = _SOURCES.where(document.c.id == document_id, visible(document.c.legal_entity_id, user))
        return await self._one(Source, query)

    async def version_before(self, source: Source) -> Source | None:
        own = document.alias("own")
        fits = (document.c.period_check != Check.MISMATCH) & (document.c.counterparty_check != Check.MISMATCH)
        sound = document.c.confirmed_at.is_not(None) | (fits & (document.c.entry_count > 0))
        earlier = _SOURCES.where(
            document.c.legal_entity_id == source.legal_entity_id,
            document.c.slot == sa.select(own.c.slot).where(own.c.id == source.id).scalar_subquery(),
            sa.tuple_(stored_file.c.uploaded_at, stored_file.c.id) < source.upload_order,
        )
        return await self._one(Source, earlier.order_by(sound.desc(), *_LATEST_FIRST).limit(1))

    async def rows(self, source: Source, after_row: int, limit: int) -> list[StoredRow]:
        values = {"id": source.id, "digest": source.entries_digest, "after_row": after_row, "limit": limit}
        return list(map(StoredRow._make, await self._connection.execute(_ROWS, values)))

    async def slices(self, sources: Sequence[Source]) -> list[Slice]:
        return [
            Slice(source, *row[1:]) for source, rows in await self._sums(sums.SLICES, sources) for row in rows
        ]

    async def debts(self, sources: Sequence[Source]) -> list[Debt]:
        return [
            Debt(source, *row[1:]) for source, rows in await self._sums(sums.DEBTS, sources) for row in rows
        ]

    async def _sums(self, query: sa.TextClause, sources: Sequence[Source]) -> list[tuple[Source, Rows]]:
        async def compute(missing: list[Source]) -> Sequence[Rows]:
            return await sums.rows_by_number(self._connection, query, len(missing), **_arrays(missing))

        rows = await self._memo.recall({(query, content(source)): source for source in sources}, compute)
        return list(zip(sources, rows, strict=True))

    async def debt_rows(self, debts: Sequence[Debt], window: Window) -> Page[SourceRow]:
        values = {
            **_arrays([debt.source for debt in debts]),
            "accounts": [debt.account for debt in debts],
            "parties": [debt.party_id for debt in debts],
        }
        items = []
        for row in await self._connection.execute(sums.DEBT_ROWS, {**values, **vars(window)}):
            source = debts[row.n - 1].source
            items.append(
                SourceRow(
                    **row._mapping,
                    legal_entity_id=source.legal_entity_id,
                    document_id=source.id,
                    document_status=source.status,
                    stored_file_id=source.stored_file_id,
                    file_name=source.file_name,
                )
            )
        return Page[SourceRow](items=items, total=await self._connection.scalar(sums.DEBT_ROW_COUNT, values))

    async def seam_figures(self, seams: Sequence[Seam]) -> list[SeamFigures]:
        rows = await self._memo.recall(
            {(content(seam.source), content(seam.previous)): seam for seam in seams},
            lambda missing: seam_rows(self._connection, missing),
        )
        return await asyncio.to_thread(list, map(figures_of, rows))

    async def unlinked(self, slices: Sequence[Slice], window: Window) -> Page[UnlinkedCounterparty]:
        accounts: defaultdict[Source, list[str]] = defaultdict(list)
        for part in slices:
            accounts[part.source].append(part.account)
        values = {
            **_arrays(list(accounts)),
            "accounts": [json.dumps(own) for own in accounts.values()],
            "entities": [source.legal_entity_id for source in accounts],
            **vars(window),
        }
        rows = (await self._connection.execute(sums.UNLINKED, values)).all()
        items = [UnlinkedCounterparty.model_validate(row) for row in rows if row.party_key is not None]
        return Page[UnlinkedCounterparty](items=items, total=rows[0].total)

    async def unfinished_files(self, user: User, period_end: date) -> list[tuple[UUID, FileStatus]]:
        expected = sa.func.coalesce(stored_file.c.expected_period_end, period_end) == period_end
        query = sa.select(stored_file.c.legal_entity_id, stored_file.c.status)
        return await self._tuples(
            query.where(_UNFINISHED, expected, visible(stored_file.c.legal_entity_id, user))
        )

    async def pending_files(self, entity_ids: Collection[UUID], window: Window) -> Page[FileCard]:
        unplaced = sa.select(document.c.stored_file_id).where(
            ~document.c.is_current, document.c.replaced_by_document_id.is_(None)
        )
        pending = _UNFINISHED | stored_file.c.id.in_(unplaced)
        return await self._files(pending & _among(stored_file.c.legal_entity_id, entity_ids), window)

    async def versions(self, user: User, file_id: UUID, window: Window) -> Page[FileCard] | None:
        own, other = document.alias("own"), document.alias("other")
        same_slot = (own.c.legal_entity_id == other.c.legal_entity_id) & (own.c.slot == other.c.slot)
        related = sa.select(other.c.stored_file_id).join_from(own, other, same_slot)
        chain = sa.union(
            related.where(own.c.stored_file_id == file_id), sa.select(sa.literal(file_id, sa.Uuid))
        )
        page = await self._files(
            stored_file.c.id.in_(chain) & visible(stored_file.c.legal_entity_id, user), window
        )
        return page if page.total else None

    async def _files(self, condition: sa.ColumnElement[bool], window: Window) -> Page[FileCard]:
        query = stored_file.select().where(condition).order_by(*_LATEST_FIRST)
        rows, total = await read_window(self._connection, query, window)
        return Page[FileCard](items=await file_cards(self._connection, rows), total=total)

    async def _tuples(self, query: sa.Executable) -> list[Any]:
        return [tuple(row) for row in await self._connection.execute(query)]


def _arrays(sources: Sequence[Source]) -> dict[str, list[Any]]:
    return {"ids": [source.id for source in sources], "titles": [source.account for source in sources]}
