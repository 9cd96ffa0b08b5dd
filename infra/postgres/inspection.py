"""The operator's read-only queries. No snapshot is held between calls, so vacuum never waits for long."""

from collections import defaultdict
from collections.abc import AsyncIterator, Collection
from dataclasses import fields
from datetime import datetime
from uuid import UUID

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import ARRAY
from sqlalchemy.ext.asyncio import AsyncConnection

from domain.documents.dead_letters import DeadLetter
from domain.documents.files import UNFINISHED, FileStatus, Job, StoredFile, UploadVerdict
from domain.documents.messages import Topic
from domain.documents.model import Document
from domain.documents.versions import RelatedFiles
from domain.kernel.audit import Action, AuditRecord
from domain.operations.census import Census
from domain.operations.invariants.evidence import FileRecord
from domain.operations.ports import FileRows, KnownFile
from infra.postgres.columns import Record, among
from infra.postgres.database import Database
from infra.postgres.documents import PostgresDocuments
from infra.postgres.rows import TABLE_OF_TYPE
from infra.postgres.schema import (
    audit_log,
    dead_letter,
    document,
    osv_entry,
    outbox,
    recognition_job,
    s3_object,
    stored_file,
    upload_verdict,
)

FILES_A_PAGE = 200
# A dead letter may hold megabytes.
LETTERS_A_PAGE = 20

# Asked for each file, and building a statement costs more than running it.
_ANY_ID = sa.any_(sa.bindparam("ids", type_=ARRAY(sa.Uuid)))
_VERDICTS = upload_verdict.select().where(upload_verdict.c.file_id == _ANY_ID)
_FILES = stored_file.select().where(stored_file.c.id == _ANY_ID)
_JOBS = recognition_job.select().where(recognition_job.c.stored_file_id == _ANY_ID)
_DOCUMENTS = document.select().where(document.c.stored_file_id == _ANY_ID)
_AUDIT = (
    audit_log.select()
    .where((audit_log.c.object_id == _ANY_ID) | (audit_log.c.related_object_id == _ANY_ID))
    .order_by(audit_log.c.sequence)
)
_UNSENT = sa.select(outbox.c.key).where(
    outbox.c.topic == Topic.REQUESTS, outbox.c.key.in_(sa.bindparam("keys", expanding=True))
)
_MODIFIED = sa.select(osv_entry.c.document_id).where(
    osv_entry.c.document_id == _ANY_ID, osv_entry.c.is_modified
)


class PostgresInspection:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def file_records(self, entity_id: UUID | None) -> AsyncIterator[FileRecord]:
        first = upload_verdict.select().order_by(upload_verdict.c.file_id).limit(FILES_A_PAGE)
        if entity_id:
            first = first.where(upload_verdict.c.legal_entity_id == entity_id)
        query = first
        while True:
            async with self._database.read_only(snapshot=True) as connection:
                page = await _file_records(connection, await _all(connection, UploadVerdict, query))
            if not page:
                return
            for file_record in page:
                yield file_record
            query = first.where(upload_verdict.c.file_id > page[-1].file_id)

    async def file_record(self, file_id: UUID) -> FileRecord | None:
        async with self._database.read_only(snapshot=True) as connection:
            return await _file_record(connection, file_id)

    async def rows(self, file_id: UUID) -> FileRows | None:
        async with self._database.read_only(snapshot=True) as connection:
            if (file_record := await _file_record(connection, file_id)) is None:
                return None
            entries = {
                each.id: await TABLE_OF_TYPE[each.document_type].read(connection, each.id)
                for each in file_record.documents
            }
            return FileRows(
                file_record, entries, set(await connection.scalars(_MODIFIED, {"ids": list(entries)}))
            )

    async def related_files(self, entity_id: UUID) -> RelatedFiles:
        async with self._database.read_only(snapshot=True) as connection:
            return await PostgresDocuments(connection).all_of_company(entity_id)

    async def known_only_to_audit(self, entity_id: UUID | None) -> list[UUID]:
        query = sa.select(audit_log.c.object_id).where(
            audit_log.c.action == Action.FILE_UPLOAD,
            ~sa.exists().where(upload_verdict.c.file_id == audit_log.c.object_id),
        )
        if entity_id:
            query = query.where(audit_log.c.legal_entity_id == entity_id)
        async with self._database.read_only() as connection:
            return list(await connection.scalars(query))

    async def known_files(self, file_ids: Collection[UUID]) -> dict[UUID, KnownFile]:
        file_id = upload_verdict.c.file_id
        query = (
            sa.select(
                file_id, stored_file.c.id.is_not(None), upload_verdict.c.refusal, s3_object.c.expires_at
            )
            .outerjoin(stored_file, stored_file.c.id == file_id)
            .outerjoin(s3_object, s3_object.c.file_id == file_id)
            .where(among(file_id, file_ids))
        )
        async with self._database.read_only() as connection:
            return {row[0]: KnownFile(*row[1:]) for row in await connection.execute(query)}

    async def census(self) -> Census:
        retried = sa.select(sa.func.max(audit_log.c.created_at)).where(
            audit_log.c.object_id == stored_file.c.id, audit_log.c.action == Action.FILE_RETRY
        )
        since = sa.func.coalesce(retried.scalar_subquery(), stored_file.c.accepted_at)
        oldest = (
            sa.select(stored_file.c.id, since).where(stored_file.c.status.in_(UNFINISHED)).order_by(since)
        )
        by_status = sa.select(stored_file.c.status, sa.func.count()).group_by(stored_file.c.status)
        waiting = sa.select(sa.func.count(), sa.func.min(outbox.c.created_at), sa.func.now())
        unresolved = sa.select(sa.func.count()).where(dead_letter.c.resolved_at.is_(None))
        async with self._database.read_only(snapshot=True) as connection:
            files = {status: count for status, count in await connection.execute(by_status)}  # noqa: C416
            file_id, in_work_since = (await connection.execute(oldest.limit(1))).first() or (None, None)
            messages, waiting_since, now = (await connection.execute(waiting)).one()
            letters = (await connection.execute(unresolved)).scalar_one()
        return Census(
            {status: files.get(status, 0) for status in FileStatus},
            file_id,
            _age(in_work_since, now),
            messages,
            _age(waiting_since, now),
            letters,
        )

    async def dead_letters(self, ids: Collection[UUID] | None = None) -> AsyncIterator[DeadLetter]:
        order = dead_letter.c.created_at, dead_letter.c.id
        first = dead_letter.select().where(dead_letter.c.resolved_at.is_(None))
        first = first.order_by(*order).limit(LETTERS_A_PAGE)
        if ids is not None:
            first = first.where(among(dead_letter.c.id, ids))
        query = first
        while True:
            async with self._database.read_only() as connection:
                page = await _all(connection, DeadLetter, query)
            if not page:
                return
            for letter in page:
                yield letter
            query = first.where(sa.tuple_(*order) > (page[-1].created_at, page[-1].id))


def _age(since: datetime | None, now: datetime) -> float:
    return max(0, (now - since).total_seconds()) if since else 0


async def _all(
    connection: AsyncConnection, kind: type[Record], query: sa.Executable, **values: object
) -> list[Record]:
    names = [field.name for field in fields(kind)]
    rows = (await connection.execute(query, values)).mappings()
    return [kind(**{name: row[name] for name in names}) for row in rows]


async def _file_record(connection: AsyncConnection, file_id: UUID) -> FileRecord | None:
    verdicts = await _all(connection, UploadVerdict, _VERDICTS, ids=[file_id])
    return next(iter(await _file_records(connection, verdicts)), None)


async def _file_records(connection: AsyncConnection, verdicts: list[UploadVerdict]) -> list[FileRecord]:
    ids = [verdict.file_id for verdict in verdicts]

    async def by_file(
        kind: type[Record], query: sa.Executable, *keys: str
    ) -> defaultdict[UUID, list[Record]]:
        grouped: defaultdict[UUID, list[Record]] = defaultdict(list)
        for record in await _all(connection, kind, query, ids=ids):
            for file_id in {getattr(record, key) for key in keys}:
                grouped[file_id].append(record)
        return grouped

    files = await by_file(StoredFile, _FILES, "id")
    jobs = await by_file(Job, _JOBS, "stored_file_id")
    documents = await by_file(Document, _DOCUMENTS, "stored_file_id")
    audit = await by_file(AuditRecord, _AUDIT, "object_id", "related_object_id")
    unsent = set(await connection.scalars(_UNSENT, {"keys": [str(file_id).encode() for file_id in ids]}))
    return [
        FileRecord(
            verdict,
            next(iter(files[file_id]), None),
            {job.id: job for job in jobs[file_id]},
            documents[file_id],
            audit[file_id],
            in_outbox=str(file_id).encode() in unsent,
        )
        for file_id, verdict in zip(ids, verdicts, strict=True)
    ]
