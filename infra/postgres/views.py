"""Files and documents as REST shows them."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any
from uuid import UUID, uuid4

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from domain.directory.model import Directory, LegalEntity
from domain.documents.messages import explained
from domain.documents.model import Check, DocumentStatus
from domain.documents.result import OSV_DOCUMENT
from domain.documents.signed_periods import opens_from
from domain.documents.views import DocumentView, FileView, JobView, LaterClose
from domain.kernel.access import User
from domain.kernel.periods import quarter_of
from infra.postgres.counting import COUNTS
from infra.postgres.schema import document, legal_entity, period_close, recognition_job, stored_file
from infra.postgres.visibility import visible

IS_WAITING = (
    (document.c.slot.is_not(None) | document.c.awaits_division)
    & ~document.c.is_current
    & document.c.replaced_by_document_id.is_(None)
    & document.c.withdrawn_at.is_(None)
)

_older, _older_file = document.alias("older"), stored_file.alias("older_file")
# Of the documents that one has replaced, the first was current and the rest waited behind it.
VERSION_BEFORE = (
    sa.select(_older.c.id)
    .join(_older_file, _older_file.c.id == _older.c.stored_file_id)
    .where(_older.c.replaced_by_document_id == document.c.id)
    .order_by(_older_file.c.uploaded_at, _older_file.c.id)
    .limit(1)
    .scalar_subquery()
)

_REPLACES_CONFIRMED = sa.exists().where(
    _older.c.replaced_by_document_id == document.c.id, _older.c.status == DocumentStatus.CONFIRMED
)

_holder = document.alias("holder")
_HOLDER_OF_SLOT = (
    sa.select(_holder.c.id)
    .where(
        _holder.c.legal_entity_id == document.c.legal_entity_id,
        _holder.c.slot == document.c.slot,
        _holder.c.is_current,
    )
    .scalar_subquery()
)

_STANDING_CLOSES = (
    sa.select(*period_close.c["id", "period_end", "version"])
    .where(period_close.c.reopened_at.is_(None))
    .order_by(period_close.c.period_end)
)

DOCUMENT_VIEWS = sa.select(
    *(column for column in document.c if column.name in DocumentView.model_fields),
    COUNTS.label("counts"),
    IS_WAITING.label("is_waiting"),
    sa.case((IS_WAITING, _HOLDER_OF_SLOT)).label("would_replace_document_id"),
    VERSION_BEFORE.label("replaces_document_id"),
    _REPLACES_CONFIRMED.label("replaces_confirmed"),
)


async def file_views(connection: AsyncConnection, user: User, files: Sequence[Any]) -> list[FileView]:
    """Views of rows of `stored_file`."""
    ids = [file.id for file in files]
    jobs: dict[UUID, JobView] = {}
    latest: dict[UUID, UUID] = {}
    job_query = recognition_job.select().where(recognition_job.c.stored_file_id.in_(ids))
    for job in await connection.execute(job_query.order_by(recognition_job.c.ordinal)):
        jobs[job.id] = JobView.model_validate({**job._mapping, **explained(job.error)})
        latest[job.stored_file_id] = job.id
    documents: defaultdict[UUID, list[DocumentView]] = defaultdict(list)
    document_query = DOCUMENT_VIEWS.where(document.c.stored_file_id.in_(ids))
    rows = (await connection.execute(document_query.order_by(document.c.position))).all()
    for view in await document_views(connection, user, rows):
        documents[view.stored_file_id].append(view)
    return [
        FileView(
            **file._mapping,
            job=jobs[file.current_recognition_job_id],
            rerecognition=None
            if latest[file.id] == file.current_recognition_job_id
            else jobs[latest[file.id]],
            documents=documents[file.id],
        )
        for file in files
    ]


async def document_views(connection: AsyncConnection, user: User, rows: Sequence[Any]) -> list[DocumentView]:
    """Views of rows of `DOCUMENT_VIEWS`. One whose header names another company gets its `named_entity_id`."""
    views = [DocumentView.model_validate(row) for row in rows]
    if misplaced := [view for view in views if view.counterparty_check is Check.MISMATCH]:
        entities = await connection.execute(legal_entity.select().where(visible(legal_entity.c.id, user)))
        directory = Directory(uuid4(), [LegalEntity(**row._mapping) for row in entities], ())
        for view in misplaced:
            named = directory.resolve(view.organization_name, view.organization_inn)
            view.named_entity_id = None if named == view.legal_entity_id else named
    if changing := [view for view in views if _may_change_books(view)]:
        closes = list(map(LaterClose.model_validate, await connection.execute(_STANDING_CLOSES)))
        for view in changing:
            changed = {quarter_of(day).end for day in (view.held_for, view.period_end) if day}
            later = [each for each in closes if each.period_end != view.held_for]
            view.later_closes = [
                each for each in later if not changed.isdisjoint(opens_from(each.period_end))
            ]
    return views


def _may_change_books(view: DocumentView) -> bool:
    if view.held_for:
        return view.would_change != []
    return view.document_type == OSV_DOCUMENT and not view.signed_for and (view.counts or view.is_waiting)
