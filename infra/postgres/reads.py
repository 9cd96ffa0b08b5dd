"""The API's queries."""

from collections.abc import Awaitable, Callable, Sequence
from datetime import date
from typing import Any, TypeAlias, TypeVar
from uuid import UUID

import sqlalchemy as sa
from pydantic import BaseModel
from sqlalchemy.dialects.postgresql import JSONB, aggregate_order_by
from sqlalchemy.ext.asyncio import AsyncConnection

from domain.documents.files import FileStatus
from domain.documents.result import OSV_DOCUMENT
from domain.documents.views import DocumentFilter, DocumentView, EntryView, FileView
from domain.kernel.access import SYSTEM, User, found
from domain.kernel.amounts import AMOUNT_FIELDS
from domain.kernel.paging import Page, Updates, Window
from domain.kernel.views import AuditFilter, AuditView, Author
from infra.postgres.change_log import changed_since
from infra.postgres.columns import among
from infra.postgres.counting import COUNTS, IN_PLAY, NOT_MAPPED
from infra.postgres.database import Database
from infra.postgres.rows import ENTRY_FIELDS
from infra.postgres.schema import (
    app_user,
    audit_log,
    change_log,
    document,
    osv_entry,
    stored_file,
)
from infra.postgres.views import DOCUMENT_VIEWS, IS_WAITING, document_views, file_views
from infra.postgres.visibility import visible

Model = TypeVar("Model", bound=BaseModel)
Query: TypeAlias = "sa.Select[*tuple[Any, ...]]"

_ENTRY_PAGE = (
    sa.select(
        *(
            sa.cast(ENTRY_FIELDS[name], sa.Text).label(name) if name in AMOUNT_FIELDS else ENTRY_FIELDS[name]
            for name in EntryView.model_fields
        )
    )
    .where(osv_entry.c.document_id == sa.bindparam("id"), osv_entry.c.row_number > sa.bindparam("after_row"))
    .order_by(osv_entry.c.row_number)
    .limit(sa.bindparam("limit"))
    .offset(sa.bindparam("offset"))
    .subquery("page")
)
_ENTRY_JSON = sa.cast(sa.func.row_to_json(_ENTRY_PAGE.table_valued()), sa.Text)
_ENTRIES_JSON = sa.select(
    sa.case((document.c.document_type == OSV_DOCUMENT, document.c.entry_count), else_=0),
    sa.select(
        sa.func.convert_to(
            sa.func.string_agg(_ENTRY_JSON, aggregate_order_by(sa.literal(","), _ENTRY_PAGE.c.row_number)),
            sa.literal_column("'UTF8'"),
        )
    ).scalar_subquery(),
).where(document.c.id == sa.bindparam("id"))

_LATEST_FIRST = stored_file.c.uploaded_at.desc(), stored_file.c.id.desc()

# The states are shown as they were written, whatever their model has become since.
AUDIT_VIEWS = sa.select(
    *(
        sa.type_coerce(column, JSONB).label(column.name) if column.name.endswith("_value") else column
        for column in audit_log.c
    ),
    app_user.c.email.label("user_email"),
).select_from(audit_log.outerjoin(app_user, app_user.c.id == audit_log.c.user_id))


class PostgresReads:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def files(
        self,
        user: User,
        statuses: list[FileStatus],
        window: Window,
        entity_id: UUID | None = None,
        period_end: date | None = None,
    ) -> Updates[FileView]:
        query = _files(user).where(stored_file.c.status.in_(statuses)).order_by(*_LATEST_FIRST)
        if entity_id:
            query = query.where(stored_file.c.legal_entity_id == entity_id)
        if period_end:
            ending = sa.select(document.c.stored_file_id).where(document.c.period_end == period_end)
            query = query.where(
                (stored_file.c.expected_period_end == period_end) | stored_file.c.id.in_(ending)
            )
        return await self._updates(file_views, change_log.c.file_id, user, entity_id, query, window)

    async def pending_files(self, user: User, entity_id: UUID | None, window: Window) -> Page[FileView]:
        unplaced = sa.select(document.c.stored_file_id).where(~COUNTS, IN_PLAY)
        query = _files(user).where(NOT_MAPPED | stored_file.c.id.in_(unplaced)).order_by(*_LATEST_FIRST)
        if entity_id:
            query = query.where(stored_file.c.legal_entity_id == entity_id)
        return await self._page_of_files(user, query, window)

    async def versions(self, user: User, file_id: UUID, window: Window) -> Page[FileView] | None:
        own, other = document.alias("own"), document.alias("other")
        same_slot = (own.c.legal_entity_id == other.c.legal_entity_id) & (own.c.slot == other.c.slot)
        related = sa.select(other.c.stored_file_id).join_from(own, other, same_slot)
        chain = sa.union(
            related.where(own.c.stored_file_id == file_id), sa.select(sa.literal(file_id, sa.Uuid))
        )
        query = _files(user).where(stored_file.c.id.in_(chain)).order_by(*_LATEST_FIRST)
        page = await self._page_of_files(user, query, window)
        return page if page.total else None

    async def _page_of_files(self, user: User, query: Query, window: Window) -> Page[FileView]:
        async with self._database.read_only(snapshot=True) as connection:
            rows, total = await read_window(connection, query, window)
            return Page[FileView](items=await file_views(connection, user, rows), total=total)

    async def file(self, user: User, file_id: UUID) -> FileView | None:
        async with self._database.read_only(snapshot=True) as connection:
            rows = (await connection.execute(_files(user).where(stored_file.c.id == file_id))).all()
            return next(iter(await file_views(connection, user, rows)), None)

    async def documents(self, user: User, window: Window, only: DocumentFilter) -> Updates[DocumentView]:
        wanted = (
            (document.c.legal_entity_id, only.legal_entity_id),
            (document.c.period_end, only.period_end),
            (document.c.status, only.status),
            (document.c.is_current, only.is_current),
            (document.c.held_for, only.held_for),
            (IS_WAITING, only.waiting),
            (document.c.withdrawn_at.is_not(None), only.withdrawn),
        )
        query = (
            _documents(user)
            .join(stored_file, stored_file.c.id == document.c.stored_file_id)
            .where(*(column == value for column, value in wanted if value is not None))
            .order_by(*_LATEST_FIRST, document.c.position)
        )
        if only.period_end_from:
            query = query.where(document.c.period_end >= only.period_end_from)
        if only.period_end_to:
            query = query.where(document.c.period_end <= only.period_end_to)
        subject = change_log.c.document_id
        return await self._updates(document_views, subject, user, only.legal_entity_id, query, window)

    async def _updates(
        self,
        views_of: Callable[[AsyncConnection, User, Sequence[Any]], Awaitable[list[Model]]],
        subject: sa.Column[UUID],
        user: User,
        entity_id: UUID | None,
        query: Query,
        window: Window,
    ) -> Updates[Model]:
        """A page of the query's rows or, with `updated_since`, of those that have changed."""
        if window.updated_since is None:
            async with self._database.read_only(snapshot=True) as connection:
                rows, total = await read_window(connection, query, window)
                return Updates(items=await views_of(connection, user, rows), total=total)
        changed = await changed_since(
            self._database, subject, user, entity_id, window.updated_since, window.limit
        )
        async with self._database.read_only(snapshot=True) as connection:
            rows = (
                await connection.execute(query.where(among(query.selected_columns.id, changed.ids)))
            ).all()
            items = await views_of(connection, user, rows)
        removed = set(changed.ids) - {row.id for row in rows}
        return Updates(
            items=items, total=changed.total, removed=sorted(removed), next_updated_since=changed.next_since
        )

    async def document(self, user: User, document_id: UUID) -> DocumentView | None:
        async with self._database.read_only() as connection:
            rows = (await connection.execute(_documents(user).where(document.c.id == document_id))).all()
            return next(iter(await document_views(connection, user, rows)), None)

    async def entries_json(
        self, user: User, document_id: UUID, window: Window, after_row: int | None
    ) -> bytes | None:
        query = _ENTRIES_JSON.where(visible(document.c.legal_entity_id, user))
        values = {"id": document_id, "after_row": -1 if after_row is None else after_row, **vars(window)}
        async with self._database.read_only() as connection:
            row = (await connection.execute(query, values)).first()
        return None if row is None else b'{"items":[%b],"total":%d}' % (row[1] or b"", row[0])

    async def audit(
        self, user: User, object_id: UUID | None, window: Window, only: AuditFilter
    ) -> Page[AuditView]:
        query = _audit(user)
        if object_id:
            query = query.where(
                (audit_log.c.object_id == object_id) | (audit_log.c.related_object_id == object_id)
            )
            if not user.sees_everything:
                found((await self._page(AuditView, query, Window(1))).total or None)
        return await self._page(AuditView, _filtered(query, only), window)

    async def audit_authors(self, user: User, window: Window) -> Page[Author]:
        query = _audit(user).with_only_columns(_author_id().label("id"), app_user.c.email).distinct()
        return await self._page(Author, query.order_by(app_user.c.email), window)

    async def _page(self, model: type[Model], query: Query, window: Window) -> Page[Model]:
        async with self._database.read_only(snapshot=True) as connection:
            rows, total = await read_window(connection, query, window)
        return Page(items=[model.model_validate(row) for row in rows], total=total)


def _files(user: User) -> Query:
    return stored_file.select().where(visible(stored_file.c.legal_entity_id, user))


def _documents(user: User) -> Query:
    return DOCUMENT_VIEWS.where(visible(document.c.legal_entity_id, user))


def _author_id() -> sa.ColumnElement[UUID]:
    return sa.func.coalesce(audit_log.c.user_id, SYSTEM.id)


def _audit(user: User) -> Query:
    sees_both = visible(audit_log.c.pair_ids[1], user) & visible(audit_log.c.pair_ids[2], user)
    return AUDIT_VIEWS.where(visible(audit_log.c.legal_entity_id, user) | sees_both)


def _filtered(query: Query, only: AuditFilter) -> Query:
    day = sa.cast(sa.func.timezone("UTC", audit_log.c.created_at), sa.Date)
    if only.legal_entity_id:
        in_pair = audit_log.c.pair_ids.contains([only.legal_entity_id])
        query = query.where((audit_log.c.legal_entity_id == only.legal_entity_id) | in_pair)
    if only.actions:
        query = query.where(audit_log.c.action.in_(only.actions))
    if only.date_from:
        query = query.where(day >= only.date_from)
    if only.date_to:
        query = query.where(day <= only.date_to)
    if only.since:
        query = query.where(audit_log.c.created_at >= only.since)
    if only.before:
        query = query.where(audit_log.c.created_at < only.before)
    if only.user_id:
        query = query.where(_author_id() == only.user_id)
    return query.order_by(audit_log.c.sequence.desc() if only.newest_first else audit_log.c.sequence)


async def read_window(connection: AsyncConnection, query: Query, window: Window) -> tuple[Sequence[Any], int]:
    """The window's rows, and how many the query has in all."""
    total = await connection.scalar(sa.select(sa.func.count()).select_from(query.order_by(None).subquery()))
    return (await connection.execute(query.limit(window.limit).offset(window.offset))).all(), total or 0
