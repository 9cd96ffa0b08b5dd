"""The books, read in one snapshot."""

import asyncio
import json
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Sequence
from contextlib import asynccontextmanager
from datetime import date
from typing import Any
from uuid import UUID

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from domain.books.periods import quarter_start
from domain.books.projection import KeptBooks
from domain.model.access import User
from domain.model.cards import FileCard, Page, Window
from domain.model.directory import LegalEntity
from domain.model.documents import DocumentStatus
from domain.model.files import UNFINISHED, FileStatus
from domain.model.recognition import OSV_DOCUMENT
from domain.ports.ledger import Ledger
from domain.ports.reports import Books
from domain.reconciliation.classes import ClassTable
from domain.reports.books import Debt, Seam, SeamFigures, Slice, Source, StoredRow
from domain.reports.cards import SourceRow, UnlinkedCounterparty
from infra.postgres.books.expectations import PostgresExpectations
from infra.postgres.books.store import PostgresBookStore
from infra.postgres.cards import DOCUMENT_CARDS
from infra.postgres.columns import Repository, among
from infra.postgres.counting import COUNTS
from infra.postgres.database import Database
from infra.postgres.reads import file_cards, read_window
from infra.postgres.reports import sums
from infra.postgres.reports.counted import CountedSources
from infra.postgres.reports.memo import Memo, Rows, content
from infra.postgres.reports.seams import figures_of, seam_rows
from infra.postgres.reports.sources import COUNTED, SOURCES, read_rows
from infra.postgres.schema import account, document, legal_entity, osv_entry, stored_file
from infra.postgres.visibility import visible

_UNFINISHED = stored_file.c.status.in_((*UNFINISHED, FileStatus.ERROR))
_IN_PLAY = document.c.replaced_by_document_id.is_(None) & document.c.withdrawn_at.is_(None)
_LATEST_FIRST = stored_file.c.uploaded_at.desc(), stored_file.c.id.desc()


class Library:
    """Opens the stored documents and the books for the reports. One a process, since it keeps what it has read."""

    def __init__(
        self,
        database: Database,
        settlement_accounts: Collection[str] | None,
        class_table: Callable[[], Awaitable[ClassTable]] | None = None,
        ledger: Ledger | None = None,
        counted: CountedSources | None = None,
    ) -> None:
        """`class_table` gives the admin's classes of accounts; without it the standard ones apply."""
        self._database = database
        self._settlement_accounts = settlement_accounts
        self._class_table = class_table or self._standard_classes
        self._memo, self._counted = Memo(), counted or CountedSources()
        self.ledger = ledger or KeptBooks(PostgresBookStore(database, self._counted))

    async def _standard_classes(self) -> ClassTable:
        return ClassTable(debt_roots=self._settlement_accounts)

    @asynccontextmanager
    async def open(self) -> AsyncIterator[Books]:
        async with self._database.reading(snapshot=True) as connection:
            books = PostgresBooks(
                connection, self._memo, self._settlement_accounts or ClassTable().debt_roots, self._counted
            )
            books.ledger, books.class_table = self.ledger, self._class_table
            yield books


class PostgresBooks(Repository):
    ledger: Ledger
    class_table: Callable[[], Awaitable[ClassTable]]

    def __init__(
        self,
        connection: AsyncConnection,
        memo: Memo,
        settlement_accounts: Collection[str],
        counted: CountedSources | None = None,
    ) -> None:
        super().__init__(connection)
        self._memo, self._counted = memo, counted or CountedSources()
        self.settlement_accounts = settlement_accounts
        self.expectations = PostgresExpectations(connection)

    async def accounts(self) -> dict[str, str]:
        return dict(await self._tuples(sa.select(account.c.code, account.c.name)))

    async def entities(self, user: User) -> list[LegalEntity]:
        query = legal_entity.select().where(visible(legal_entity.c.id, user))
        return await self._all(LegalEntity, query.order_by(legal_entity.c.name, legal_entity.c.id))

    async def period_sizes(self, user: User) -> list[tuple[date, int, int]]:
        query = (
            sa.select(
                document.c.period_end, sa.func.count(), sa.func.count(document.c.legal_entity_id.distinct())
            )
            .where(COUNTED, visible(document.c.legal_entity_id, user))
            .group_by(document.c.period_end)
            .order_by(document.c.period_end.desc())
        )
        return await self._tuples(query)

    async def period_ends(self, entity_ids: Collection[UUID]) -> list[tuple[UUID, date]]:
        query = sa.select(document.c.legal_entity_id, document.c.period_end).distinct()
        return await self._tuples(query.where(COUNTED, among(document.c.legal_entity_id, entity_ids)))

    async def current(self, entity_ids: Collection[UUID], period_ends: Collection[date]) -> list[Source]:
        own, ending = among(document.c.legal_entity_id, entity_ids), among(document.c.period_end, period_ends)
        sources = await self._counted.read(self._connection, own, ending)
        return sorted(sources, key=lambda each: (each.account is None, each.account or "", each.id.int))

    async def source(self, user: User, document_id: UUID) -> Source | None:
        query = SOURCES.where(document.c.id == document_id, visible(document.c.legal_entity_id, user))
        return await self._one(Source, query.where(document.c.document_type == OSV_DOCUMENT))

    async def version_before(self, source: Source) -> Source | None:
        columns = DOCUMENT_CARDS.selected_columns
        earlier = sa.select(sa.func.coalesce(columns.replaces_document_id, columns.would_replace_document_id))
        before = await self._connection.scalar(
            earlier.select_from(document).where(document.c.id == source.id)
        )
        return await self._one(Source, SOURCES.where(document.c.id == before))

    async def rows(self, source: Source, after_row: int, limit: int) -> list[StoredRow]:
        return await read_rows(self._connection, source, after_row, limit)

    async def accounts_in(self, source: Source) -> list[str]:
        query = sa.select(osv_entry.c.account_code).distinct().where(osv_entry.c.document_id == source.id)
        return list(filter(None, await self._connection.scalars(query)))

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
        likely = (stored_file.c.status != FileStatus.ERROR) | _came_during_the_close(period_end)
        expected = sa.func.coalesce(stored_file.c.expected_period_end == period_end, likely)
        query = sa.select(stored_file.c.legal_entity_id, stored_file.c.status)
        return await self._tuples(
            query.where(_UNFINISHED, expected, visible(stored_file.c.legal_entity_id, user))
        )

    async def stray_documents(self, period_end: date) -> list[UUID]:
        undated = document.c.period_end.is_(None)
        expected = stored_file.c.expected_period_end == period_end
        query = sa.select(document.c.id).join_from(
            document, stored_file, document.c.stored_file_id == stored_file.c.id
        )
        stray = query.where(
            _IN_PLAY,
            document.c.status == DocumentStatus.NEEDS_CHECK,
            document.c.period_end.is_distinct_from(period_end),
            sa.func.coalesce(expected, undated & _came_during_the_close(period_end)),
        )
        return list(await self._connection.scalars(stray))

    async def pending_files(self, entity_ids: Collection[UUID], window: Window) -> Page[FileCard]:
        unplaced = sa.select(document.c.stored_file_id).where(~COUNTS, _IN_PLAY)
        pending = _UNFINISHED | stored_file.c.id.in_(unplaced)
        return await self._files(pending & among(stored_file.c.legal_entity_id, entity_ids), window)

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


def _came_during_the_close(period_end: date) -> sa.ColumnElement[bool]:
    """A file that tells no period is taken to be of the close that was under way when it came."""
    sent = stored_file.alias("sent")
    closed_by_then = (
        sa.exists()
        .where(
            COUNTED,
            document.c.legal_entity_id == stored_file.c.legal_entity_id,
            document.c.stored_file_id == sent.c.id,
            sent.c.uploaded_at < stored_file.c.uploaded_at,
            (document.c.period_quarter.is_not(None) & (document.c.period_end > period_end))
            | document.c.signed_for.contains([period_end]),
        )
        .correlate(stored_file)
    )
    return (sa.cast(stored_file.c.uploaded_at, sa.Date) >= quarter_start(period_end)) & ~closed_by_then


def _arrays(sources: Sequence[Source]) -> dict[str, list[Any]]:
    return {"ids": [source.id for source in sources], "titles": [source.account for source in sources]}
