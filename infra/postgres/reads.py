"""The API's queries."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, TypeVar
from uuid import UUID

import sqlalchemy as sa
from pydantic import BaseModel
from sqlalchemy.dialects.postgresql import JSONB, aggregate_order_by
from sqlalchemy.ext.asyncio import AsyncConnection

from domain.model.access import User
from domain.model.cards import (
    AuditCard,
    DocumentCard,
    EntityCard,
    EntryCard,
    FileCard,
    JobCard,
    Page,
    UserCard,
    Window,
)
from domain.model.files import FileStatus
from domain.model.messages import explained
from domain.model.recognition import AMOUNT_FIELDS
from infra.postgres.database import Database
from infra.postgres.schema import (
    app_user,
    audit_log,
    document,
    legal_entity,
    osv_entry,
    recognition_job,
    stored_file,
)
from infra.postgres.visibility import visible

Model = TypeVar("Model", bound=BaseModel)

DOCUMENT_CARDS = sa.select(*document.c[tuple(DocumentCard.model_fields)])

_ENTRY_PAGE = (
    sa.select(
        *(
            sa.cast(column, sa.Text).label(column.name) if column.name in AMOUNT_FIELDS else column
            for column in osv_entry.c[tuple(EntryCard.model_fields)]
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
    document.c.entry_count,
    sa.select(
        sa.func.convert_to(
            sa.func.string_agg(_ENTRY_JSON, aggregate_order_by(sa.literal(","), _ENTRY_PAGE.c.row_number)),
            sa.literal_column("'UTF8'"),
        )
    ).scalar_subquery(),
).where(document.c.id == sa.bindparam("id"))


class PostgresReads:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def entities(self, user: User, window: Window, inn: str | None = None) -> Page[EntityCard]:
        query = legal_entity.select().where(visible(legal_entity.c.id, user))
        if inn is not None:
            query = query.where(legal_entity.c.inn == inn)
        return await self._page(EntityCard, query.order_by(legal_entity.c.name, legal_entity.c.id), window)

    async def entity(self, user: User, entity_id: UUID) -> EntityCard | None:
        return await self._card(EntityCard, _entity(user, entity_id))

    async def files(
        self, user: User, entity_id: UUID, statuses: list[FileStatus], window: Window
    ) -> Page[FileCard] | None:
        query = (
            stored_file.select()
            .where(stored_file.c.legal_entity_id == entity_id, stored_file.c.status.in_(statuses))
            .order_by(stored_file.c.uploaded_at.desc(), stored_file.c.id.desc())
        )
        async with self._database.reading(snapshot=True) as connection:
            if await connection.scalar(_entity(user, entity_id)) is None:
                return None
            rows, total = await read_window(connection, query, window)
            return Page[FileCard](items=await file_cards(connection, rows), total=total)

    async def file(self, user: User, file_id: UUID) -> FileCard | None:
        query = stored_file.select().where(
            stored_file.c.id == file_id, visible(stored_file.c.legal_entity_id, user)
        )
        async with self._database.reading(snapshot=True) as connection:
            cards = await file_cards(connection, (await connection.execute(query)).all())
        return cards[0] if cards else None

    async def document(self, user: User, document_id: UUID) -> DocumentCard | None:
        query = DOCUMENT_CARDS.where(document.c.id == document_id, visible(document.c.legal_entity_id, user))
        return await self._card(DocumentCard, query)

    async def entries_json(
        self, user: User, document_id: UUID, window: Window, after_row: int | None
    ) -> bytes | None:
        query = _ENTRIES_JSON.where(visible(document.c.legal_entity_id, user))
        values = {"id": document_id, "after_row": -1 if after_row is None else after_row, **vars(window)}
        async with self._database.reading() as connection:
            row = (await connection.execute(query, values)).first()
        return None if row is None else b'{"items":[%b],"total":%d}' % (row[1] or b"", row[0])

    async def audit(self, user: User, object_id: UUID | None, window: Window) -> Page[AuditCard]:
        # The states are shown as they were written, whatever their model has become since.
        columns = (
            sa.type_coerce(column, JSONB).label(column.name) if column.name.endswith("_value") else column
            for column in audit_log.c
        )
        query = sa.select(*columns).where(visible(audit_log.c.legal_entity_id, user))
        if object_id:
            query = query.where(
                (audit_log.c.object_id == object_id) | (audit_log.c.related_object_id == object_id)
            )
        return await self._page(AuditCard, query.order_by(audit_log.c.sequence), window)

    async def users(self, window: Window) -> Page[UserCard]:
        query = sa.select(app_user, app_user.c.token_hash.is_not(None).label("has_token"))
        return await self._page(UserCard, query.order_by(app_user.c.email), window)

    async def _card(self, model: type[Model], query: sa.Executable) -> Model | None:
        async with self._database.reading() as connection:
            row = (await connection.execute(query)).first()
        return None if row is None else model.model_validate(row)

    async def _page(
        self, model: type[Model], query: "sa.Select[*tuple[Any, ...]]", window: Window
    ) -> Page[Model]:
        async with self._database.reading(snapshot=True) as connection:
            rows, total = await read_window(connection, query, window)
        return Page(items=[model.model_validate(row) for row in rows], total=total)


def _entity(user: User, entity_id: UUID) -> sa.Executable:
    return legal_entity.select().where(legal_entity.c.id == entity_id, visible(legal_entity.c.id, user))


async def read_window(
    connection: AsyncConnection, query: "sa.Select[*tuple[Any, ...]]", window: Window
) -> tuple[Sequence[Any], int]:
    """The window's rows, and how many the query has in all."""
    total = await connection.scalar(sa.select(sa.func.count()).select_from(query.order_by(None).subquery()))
    return (await connection.execute(query.limit(window.limit).offset(window.offset))).all(), total or 0


async def file_cards(connection: AsyncConnection, files: Sequence[Any]) -> list[FileCard]:
    """Cards for rows of `stored_file`."""
    ids = [file.id for file in files]
    jobs: dict[UUID, JobCard] = {}
    latest: dict[UUID, UUID] = {}
    job_query = recognition_job.select().where(recognition_job.c.stored_file_id.in_(ids))
    for job in await connection.execute(job_query.order_by(recognition_job.c.ordinal)):
        jobs[job.id] = JobCard.model_validate({**job._mapping, **explained(job.error)})
        latest[job.stored_file_id] = job.id
    documents: defaultdict[UUID, list[DocumentCard]] = defaultdict(list)
    document_query = DOCUMENT_CARDS.where(document.c.stored_file_id.in_(ids))
    for row in await connection.execute(document_query.order_by(document.c.position)):
        documents[row.stored_file_id].append(DocumentCard.model_validate(row))
    return [
        FileCard(
            **file._mapping,
            job=jobs[file.current_recognition_job_id],
            rerecognition=None
            if latest[file.id] == file.current_recognition_job_id
            else jobs[latest[file.id]],
            documents=documents[file.id],
        )
        for file in files
    ]
