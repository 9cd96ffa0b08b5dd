"""Closes, with their figures and documents."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import fields
from datetime import date
from uuid import UUID, uuid5

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import JSONB

from domain.books.model import BookLine
from domain.closes.model import Close, LedgerBooks, Section, SignedDocument
from domain.kernel.audit import Action
from domain.kernel.views import AuditView
from infra.postgres.books.queries import read_lines
from infra.postgres.books.store import write_lines
from infra.postgres.columns import Repository, among, as_row
from infra.postgres.reads import AUDIT_VIEWS
from infra.postgres.schema import audit_log, close_books, close_document, close_part, document, period_close

CLOSES_LOCK = "closes"
# The driver takes three times a value's size to receive it.
_PIECE_BYTES = 2 << 20

_SIGNED_PERIODS = (
    sa.select(period_close.c.period_end)
    .where(period_close.c.reopened_at.is_(None))
    .order_by(period_close.c.period_end)
)
_DOCUMENTS = sa.select(*close_document.c[tuple(field.name for field in fields(SignedDocument))]).order_by(
    *close_document.c["legal_entity_id", "account", "period_end", "document_id"]
)
_SHAPE_EVERY_PERIOD = (
    Action.ENTITY_CREATE,
    Action.ENTITY_UPDATE,
    Action.ENTITY_DELETE,
    Action.LINK_SET,
    Action.LINK_REMOVE,
    Action.POLICY_UPDATE,
    Action.USER_CREATE,
    Action.USER_UPDATE,
)


def _ledger_id(close_id: UUID, entity_id: UUID) -> UUID:
    return uuid5(close_id, str(entity_id))


class PostgresCloses(Repository):
    async def lock(self, *, shared: bool) -> None:
        await self._lock(CLOSES_LOCK, shared=shared)

    async def signed_periods(self) -> list[date]:
        return list(await self._connection.scalars(_SIGNED_PERIODS))

    async def get(self, close_id: UUID) -> Close | None:
        return await self._one(Close, period_close.select().where(period_close.c.id == close_id))

    async def versions(self, period_end: date | None = None) -> list[Close]:
        query = period_close.select().order_by(
            period_close.c.period_end.desc(), period_close.c.version.desc()
        )
        return await self._all(
            Close, query.where(period_close.c.period_end == period_end) if period_end else query
        )

    async def add(
        self, close: Close, parts: Mapping[str, bytes], documents: Sequence[SignedDocument]
    ) -> None:
        await self._insert(period_close, close)
        if rows := [{"close_id": close.id, "name": str(name), "content": parts[name]} for name in parts]:
            await self._connection.execute(close_part.insert(), rows)
        if documents:
            rows = [{"close_id": close.id, **as_row(each)} for each in documents]
            await self._connection.execute(close_document.insert(), rows)
            signed = document.update().where(among(document.c.id, [each.document_id for each in documents]))
            appended = sa.func.array_append(document.c.signed_for, sa.literal(close.period_end, sa.Date))
            await self._connection.execute(signed.values(signed_for=appended))

    async def save(self, close: Close, was: Close) -> None:
        await self._update(period_close, close, was)

    async def section(self, close_id: UUID, name: Section) -> bytearray:
        own = close_part.c.close_id == close_id, close_part.c.name == name.value
        content = bytearray()
        while True:
            piece = sa.func.substring(close_part.c.content, len(content) + 1, _PIECE_BYTES)
            read = await self._connection.scalar(sa.select(piece).where(*own)) or b""
            content += read
            if len(read) < _PIECE_BYTES:
                return content

    async def parts(self, close_id: UUID, names: Collection[str]) -> dict[str, bytes]:
        own = close_part.c.close_id == close_id, among(close_part.c.name, [str(name) for name in names])
        rows = await self._connection.execute(sa.select(*close_part.c["name", "content"]).where(*own))
        return {row.name: row.content for row in rows}

    async def part_digests(self, close_id: UUID) -> dict[str, str]:
        digest = sa.func.encode(sa.func.sha256(close_part.c.content), "hex").label("digest")
        query = sa.select(close_part.c.name, digest).where(close_part.c.close_id == close_id)
        return {row.name: row.digest for row in await self._connection.execute(query)}

    async def add_ledger(self, close_id: UUID, books: LedgerBooks, lines: Sequence[BookLine]) -> None:
        books_id = _ledger_id(close_id, books.legal_entity_id)
        await self._connection.execute(
            close_books.insert(), {"id": books_id, "close_id": close_id, **as_row(books)}
        )
        await write_lines(self._connection, books_id, lines)

    async def ledger_lines(self, close_id: UUID, entity_id: UUID) -> list[BookLine]:
        return await read_lines(self._connection, _ledger_id(close_id, entity_id))

    async def documents(self, close_id: UUID) -> list[SignedDocument]:
        return await self._all(SignedDocument, _DOCUMENTS.where(close_document.c.close_id == close_id))

    async def has_file(self, file_id: UUID) -> bool:
        query = sa.select(sa.exists().where(close_document.c.stored_file_id == file_id))
        return bool(await self._connection.scalar(query))

    async def history(self, close: Close, object_ids: Collection[UUID]) -> list[AuditView]:
        state = sa.type_coerce(sa.func.coalesce(audit_log.c.after_value, audit_log.c.before_value), JSONB)
        query = AUDIT_VIEWS.where(
            among(audit_log.c.object_id, object_ids)
            | among(audit_log.c.related_object_id, object_ids)
            | (state["value", "period_end"].astext == close.period_end.isoformat())
            | (audit_log.c.action.in_(_SHAPE_EVERY_PERIOD) & (audit_log.c.created_at <= close.signed_at))
        )
        rows = await self._connection.execute(query.order_by(audit_log.c.sequence))
        return [AuditView.model_validate(row) for row in rows]
