"""Checking and recording an upload, whether it came over HTTP or as an event."""

import asyncio
import hashlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime
from typing import IO
from uuid import UUID

from domain.directory.model import LegalEntity
from domain.documents.audit import FileState
from domain.documents.files import StoredFile, UploadVerdict, job_id
from domain.documents.messages import UploadEvent
from domain.documents.object_keys import upload_key
from domain.documents.ports.objects import ObjectStore
from domain.documents.ports.recognizer import HEAD_BYTES, Identify
from domain.documents.ports.records import UnitOfWork
from domain.kernel.access import SYSTEM
from domain.kernel.audit import Action, AuditRecord, deed
from domain.kernel.errors import Conflict, Outage, Refused
from domain.kernel.findings import Wording

TOO_LARGE = Wording(
    "FILE_TOO_LARGE",
    "The file is larger than {mib:g} MiB. Export the report by account or by sub-account.",
    "Файл больше {mib:g} МиБ. Выгрузите отчёт по отдельным счетам или субсчетам.",
)
DUPLICATE = Wording(
    "DUPLICATE_FILE",
    "This file is already uploaded, as «{name}».",
    "Этот файл уже загружен под именем «{name}».",
)
REPLACED_SINCE = Wording(
    DUPLICATE.code,
    "This file was uploaded before, as «{name}», and a later one has replaced it. "
    "To return to it, withdraw the later one.",
    "Этот файл уже загружался под именем «{name}» и заменён более поздним. "
    "Чтобы вернуться к нему, отзовите более поздний.",
)
WITHDRAWN_SINCE = Wording(
    DUPLICATE.code,
    "This file is already uploaded, as «{name}», but a document of it is withdrawn and does not count. "
    "To make it count, restore it.",
    "Этот файл уже загружен под именем «{name}», но его документ отозван и не учитывается. "
    "Чтобы учесть его, верните документ.",
)

_CHUNK = 1 << 20
_UPLOADED = Wording(Action.FILE_UPLOAD, "Uploaded «{file}»{sender}.", "Загружен файл «{file}»{sender}.")
_SENT_BY = Wording("", ", sent by «{name}»", ", отправитель «{name}»")


class Duplicate(Conflict):
    def __init__(self, original: StoredFile, wording: Wording = DUPLICATE) -> None:
        super().__init__(wording(name=original.name))
        self.file_id = original.id


@dataclass(frozen=True)
class DeclaredFile:
    """What the sender says about a file."""

    file_id: UUID
    legal_entity_id: UUID
    name: str
    uploaded_at: datetime
    uploaded_by: UUID | None
    period_end: date | None
    request_id: str | None
    division: str | None = None
    drop_id: str | None = None

    @property
    def object_key(self) -> str:
        return upload_key(self.file_id, job_id(self.file_id, 1), self.name)


@dataclass(frozen=True)
class UploadStore:
    """Checks an upload's size and format, and stores it."""

    objects: ObjectStore
    identify: Identify
    max_file_bytes: int

    def too_large(self) -> Refused:
        return Refused(TOO_LARGE(mib=self.max_file_bytes / 2**20))

    async def keep(self, declared: DeclaredFile, content: IO[bytes], size: int, now: datetime) -> StoredFile:
        """Check the bytes and put our own copy into the bucket. Raises Refused."""
        if size > self.max_file_bytes:
            raise self.too_large()
        pipeline = self.identify(declared.name, content.read(HEAD_BYTES))
        sha256 = await asyncio.to_thread(_sha256, content) if size > _CHUNK else _sha256(content)
        await self.objects.put(declared.object_key, content)
        return StoredFile(
            id=declared.file_id,
            legal_entity_id=declared.legal_entity_id,
            name=declared.name,
            size_bytes=size,
            sha256=sha256,
            object_key=declared.object_key,
            pipeline=pipeline,
            uploaded_at=declared.uploaded_at,
            uploaded_by=declared.uploaded_by,
            expected_period_end=declared.period_end,
            accepted_at=now,
            current_recognition_job_id=job_id(declared.file_id, 1),
            request_id=declared.request_id,
            division=(declared.division or "").strip() or None,
            drop_id=declared.drop_id,
        )

    async def discard(self, file: StoredFile) -> None:
        """Drop the copy of a refused file. If that fails, `purge` finds it."""
        with suppress(Outage):
            await self.objects.delete(file.object_key)


def _sha256(content: IO[bytes]) -> str:
    content.seek(0)
    digest = hashlib.sha256()
    while chunk := content.read(_CHUNK):
        digest.update(chunk)
    content.seek(0)
    return digest.hexdigest()


async def refuse_duplicate(uow: UnitOfWork, file: StoredFile) -> None:
    """Raises Duplicate. Otherwise nobody else can admit these bytes until the transaction ends."""
    if duplicate := (await duplicates_among(uow, [file])).get(file.id):
        raise duplicate


async def duplicates_among(
    uow: UnitOfWork, files: Sequence[StoredFile], *, skip_known: bool = False
) -> dict[UUID, Duplicate]:
    """`refuse_duplicate` for files of one entity. A file may also repeat an earlier one of them.

    With `skip_known`, a copy that is superseded is a duplicate too. One that failed never is.
    """
    entity_id, duplicates = files[0].legal_entity_id, {}
    known = {}
    for sha256, original in (await uow.files.lock_contents(entity_id, {f.sha256 for f in files})).items():
        withdrawn = any(each.is_withdrawn for each in await uow.documents.of_file(original.id))
        known[sha256] = Duplicate(original, WITHDRAWN_SINCE if withdrawn else DUPLICATE)
    for file in files:
        if file.sha256 in known:
            duplicates[file.id] = known[file.sha256]
        elif skip_known and (superseded := await uow.files.superseded_copy(entity_id, file.sha256)):
            duplicates[file.id] = Duplicate(superseded, REPLACED_SINCE)
        else:
            known[file.sha256] = Duplicate(file)
    return duplicates


def upload_event(file: StoredFile, entity: LegalEntity) -> UploadEvent:
    """Our own record of an HTTP upload, which the intake agent will find already decided.

    It is there so that a database restored from an older dump can take the file in again from the log.
    """
    return UploadEvent(
        file_id=file.id,
        request_id=file.request_id,
        legal_entity_inn=entity.inn,
        name=file.name,
        object_key=file.object_key,
        uploaded_at=file.uploaded_at,
        period_end=file.expected_period_end,
        division=file.division,
        drop_id=file.drop_id,
        uploaded_by=file.uploaded_by,
    )


async def admit(uow: UnitOfWork, files: Sequence[StoredFile], bucket: str, sender: str | None = None) -> None:
    """Record the files and request their recognition, in the caller's transaction.

    `sender` is the system that announced them, as its upload event names it.
    """
    jobs = [file.new_job(1, file.accepted_at) for file in files]
    await uow.files.add_verdict(
        *(UploadVerdict(f.id, f.name, f.legal_entity_id, f.accepted_at) for f in files)
    )
    await uow.files.add(*files)
    await uow.jobs.add(*jobs)
    await uow.audit.record(*(_upload_record(file, sender) for file in files))
    await uow.outbox.put(*(file.request(job, bucket) for file, job in zip(files, jobs, strict=True)))


def _upload_record(file: StoredFile, sender: str | None) -> AuditRecord:
    told = _UPLOADED(file=file.name, sender=_SENT_BY(name=sender) if sender else "")
    state = FileState.of(file).model_copy(update={"sender": sender})
    record = deed(told, SYSTEM, file.accepted_at, file.id, legal_entity_id=file.legal_entity_id, after=state)
    return replace(record, user_id=file.uploaded_by)
