"""A user uploads files."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import IO
from uuid import UUID, uuid4

from pydantic import BaseModel, Field

from domain.model.access import Role, User, found
from domain.model.directory import LegalEntity
from domain.model.errors import Outage, Refused
from domain.model.findings import Wording
from domain.model.object_keys import display_name
from domain.ports.records import UnitOfWork
from domain.usecases.admission import Claim, Duplicate, Gate, admit, refuse_duplicate, upload_event

NO_STORAGE = Wording(
    "STORAGE_UNAVAILABLE",
    "The file storage is unavailable. Upload this file again later.",
    "Хранилище файлов недоступно. Загрузите этот файл позже.",
)
NO_DATABASE = Wording(
    "DATABASE_UNAVAILABLE",
    "The database did not answer. Upload this file again: if it did get in, it will be refused as a duplicate.",
    "База данных не ответила. Загрузите файл ещё раз: если он всё же принят, повтор будет отклонён как дубликат.",
)


@dataclass(frozen=True)
class SentFile:
    """`content` may stop short of `size` once that is over the limit."""

    name: str
    size: int
    content: IO[bytes]


class Accepted(BaseModel):
    file_id: UUID
    name: str


class Rejected(BaseModel):
    name: str
    code: str
    message: str
    message_ru: str | None
    file_id: UUID | None = Field(
        default=None, description="With `DUPLICATE_FILE`: the file that has these bytes."
    )


class Receipt(BaseModel):
    accepted: list[Accepted] = []
    rejected: list[Rejected] = []


async def entity_to_upload_to(uow: UnitOfWork, user: User, entity_id: UUID) -> LegalEntity:
    """Raises NotFound or Forbidden. Ask this before reading any file."""
    async with uow:
        entity = found(await uow.directory.get(entity_id, visible_to=user))
    user.require(Role.EDITOR)
    return entity


async def upload_files(
    uow: UnitOfWork,
    gate: Gate,
    user: User,
    entity: LegalEntity,
    files: Sequence[SentFile],
    period_end: date | None,
    *,
    skip_known: bool = False,
) -> Receipt:
    """Each file is accepted or rejected alone, and they enter the upload order as sent.

    `skip_known` rejects whatever the company has sent before, so that an old version never comes back.
    """
    receipt, sent_at = Receipt(), uow.now()
    for position, sent in enumerate(files):
        name, uploaded_at = display_name(sent.name), sent_at + timedelta(microseconds=position)
        claim = Claim(uuid4(), entity.id, name, uploaded_at, user.audit_id, period_end)
        try:
            await _upload(uow, gate, entity, claim, sent, skip_known)
        except Refused as refusal:
            original = refusal.file_id if isinstance(refusal, Duplicate) else None
            receipt.rejected.append(Rejected(name=name, file_id=original, **refusal.finding.model_dump()))
        else:
            receipt.accepted.append(Accepted(file_id=claim.file_id, name=name))
    return receipt


async def _upload(
    uow: UnitOfWork, gate: Gate, entity: LegalEntity, claim: Claim, sent: SentFile, skip_known: bool
) -> None:
    try:
        file = await gate.keep(claim, sent.content, sent.size, uow.now())
    except Outage as outage:
        raise Refused(NO_STORAGE()) from outage
    try:
        async with uow:
            await refuse_duplicate(uow, file, skip_known=skip_known)
            await admit(uow, file, gate.objects.bucket)
            await uow.outbox.put(upload_event(file, entity))
            await uow.commit()
    except Duplicate:
        await gate.discard(file)
        raise
    except Outage as outage:
        raise Refused(NO_DATABASE()) from outage
