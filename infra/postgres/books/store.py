"""The stored books."""

from collections import defaultdict
from collections.abc import AsyncIterator, Collection, Mapping
from contextlib import asynccontextmanager
from datetime import date, timedelta
from uuid import UUID, uuid5

import sqlalchemy as sa
from msgspec.structs import astuple
from sqlalchemy.ext.asyncio import AsyncConnection

from domain.books.model import BookLine, Books, Span
from domain.books.periods import quarter_of
from domain.books.versions import relevant
from domain.model.cards import Page, Window
from domain.model.files import UNFINISHED
from domain.ports.ledger import CompanyShelf, WhichLines
from domain.reports.books import Source, StoredRow
from domain.reports.cards import UnlinkedCounterparty
from infra.postgres.books.reading import read_books
from infra.postgres.books.schema import books, books_line
from infra.postgres.books.unlinked import unlinked_page
from infra.postgres.columns import Repository, among
from infra.postgres.database import Database, outages
from infra.postgres.reports.counted import CountedSources
from infra.postgres.reports.sources import COUNTED, SOURCES, read_rows
from infra.postgres.schema import document, stored_file
from infra.postgres.text_copy import copy_rows

_LINE_FIELDS = BookLine.__struct_fields__
_KEPT = sa.select(*books.c["legal_entity_id", "period_start", "period_end", "version"]).order_by(
    books.c.composed_at
)
_OWN_KEPT = _KEPT.where(books.c.legal_entity_id == sa.bindparam("entity_id"))
_OWN_SOURCES = SOURCES.where(COUNTED, document.c.legal_entity_id == sa.bindparam("entity_id"))
_IN_WORK = sa.select(
    sa.exists().where(
        stored_file.c.legal_entity_id == sa.bindparam("entity_id"), stored_file.c.status.in_(UNFINISHED)
    )
)
_DROP = sa.text(
    "WITH lines AS (DELETE FROM books_line WHERE books_id = :id) DELETE FROM books WHERE id = :id"
)
_ADD = books.insert().inline()


def books_id(entity_id: UUID, span: Span) -> UUID:
    return uuid5(entity_id, f"books/{span.start}/{span.end}")


def _without_a_look_back(recent: list[Source], span: Span, eve: date) -> set[UUID]:
    """The companies whose books pass over the reports that end on the eve of the span, and so over all before them."""
    own: defaultdict[UUID, list[Source]] = defaultdict(list)
    for source in recent:
        own[source.legal_entity_id].append(source)
    return {
        entity_id
        for entity_id, sources in own.items()
        if any(each.period_end == eve and each.tells_of_money for each in sources)
        and not any(each.period_end == eve for each in relevant(sources, span))
    }


class PostgresBookStore:
    def __init__(self, database: Database, counted: CountedSources | None = None) -> None:
        self._database, self._counted = database, counted or CountedSources()

    async def sources(self, entity_ids: Collection[UUID] | None, span: Span | None) -> list[Source]:
        own = sa.true() if entity_ids is None else among(document.c.legal_entity_id, entity_ids)
        async with self._database.reading(snapshot=span is not None) as connection:
            if span is None:
                return [
                    Source(**row._mapping) for row in await connection.execute(SOURCES.where(COUNTED, own))
                ]
            last_year_end = date(span.start.year - 1, 12, 31) if span.start.year > 1 else date.min
            eve = span.start - timedelta(days=1) if span.start > date.min else date.min
            recent = await self._counted.read(connection, own, document.c.period_end >= eve)
            needing_none = _without_a_look_back(recent, span, eve)
            if eve == last_year_end or (entity_ids is not None and needing_none.issuperset(entity_ids)):
                return recent
            others = own & sa.not_(among(document.c.legal_entity_id, needing_none))
            earlier = (document.c.period_end >= last_year_end) & (document.c.period_end < eve)
            return [*await self._counted.read(connection, others, earlier), *recent]

    async def kept(self, entity_ids: Collection[UUID] | None) -> dict[tuple[UUID, Span], str]:
        query = _KEPT if entity_ids is None else _KEPT.where(among(books.c.legal_entity_id, entity_ids))
        async with self._database.reading() as connection:
            rows = await connection.execute(query)
        return {(entity_id, Span(start, end)): version for entity_id, start, end, version in rows}

    async def read(self, entity_ids: Collection[UUID], span: Span, lines: WhichLines) -> list[Books]:
        async with self._database.reading(snapshot=lines != "none") as connection:
            return await read_books(connection, [books_id(each, span) for each in entity_ids], span, lines)

    async def unlinked(
        self, spans: Mapping[UUID, Span], accounts: Collection[str], search: str, window: Window
    ) -> Page[UnlinkedCounterparty]:
        ids = [books_id(entity_id, span) for entity_id, span in spans.items()]
        async with self._database.reading() as connection:
            return await unlinked_page(connection, ids, accounts, search, window)

    async def has_files_in_work(self, entity_id: UUID) -> bool:
        async with self._database.reading() as connection:
            return bool(await connection.scalar(_IN_WORK, {"entity_id": entity_id}))

    @asynccontextmanager
    async def locked(self, entity_id: UUID) -> AsyncIterator[CompanyShelf]:
        with outages():
            async with self._database.engine.begin() as connection:
                shelf = _Shelf(connection, entity_id)
                await shelf.lock()
                yield shelf


class _Shelf(Repository):
    def __init__(self, connection: AsyncConnection, entity_id: UUID) -> None:
        super().__init__(connection)
        self._entity_id = entity_id

    async def lock(self) -> None:
        await self._lock("books", self._entity_id)

    async def sources(self) -> list[Source]:
        return await self._all(Source, _OWN_SOURCES, entity_id=self._entity_id)

    async def rows(self, source: Source, after_row: int, limit: int) -> list[StoredRow]:
        return await read_rows(self._connection, source, after_row, limit)

    async def kept(self) -> dict[Span, str]:
        rows = await self._connection.execute(_OWN_KEPT, {"entity_id": self._entity_id})
        return {Span(start, end): version for _, start, end, version in rows}

    async def get(self, span: Span) -> Books | None:
        return next(
            iter(await read_books(self._connection, [books_id(self._entity_id, span)], span, "all")), None
        )

    async def put(self, composed: Books) -> None:
        span, own_id = composed.span, books_id(self._entity_id, composed.span)
        await self.drop(span)
        row = {
            "id": own_id,
            "legal_entity_id": self._entity_id,
            "period_start": span.start,
            "period_end": span.end,
            # A quarter in which no report ends is stored only because someone asked, and stays out of the view.
            "is_quarter": span == quarter_of(span.end)
            and any(span.start <= source.period_end <= span.end for source in composed.summary.sources),
            "version": composed.version,
            "currency": composed.summary.currency,
            "summary": composed.summary,
        }
        await self._connection.execute(_ADD, row)
        lines = ((at, *astuple(line)) for at, line in enumerate(composed.lines))
        await copy_rows(
            self._connection, books_line.name, ("books_id", "position", *_LINE_FIELDS), {own_id: lines}
        )

    async def drop(self, span: Span) -> None:
        await self._connection.execute(_DROP, {"id": books_id(self._entity_id, span)})
