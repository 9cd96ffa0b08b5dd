"""Taking in a file that an upstream system has put into the bucket and announced by an event."""

import logging
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from io import BytesIO

from domain.directory.model import LegalEntity
from domain.directory.views import UNKNOWN_ENTITY
from domain.documents.files import StoredFile, UploadVerdict
from domain.documents.jobs.results import has_results
from domain.documents.messages import Outcome, UploadEvent, explained
from domain.documents.object_keys import INCOMING, display_name, is_under, upload_prefix
from domain.documents.ports.objects import ObjectForbidden, ObjectMissing, ObjectTooLarge
from domain.documents.ports.records import UnitOfWork
from domain.documents.uploads.admission import DeclaredFile, Duplicate, UploadStore, admit, refuse_duplicate
from domain.documents.uploads.awaiting_company import await_company
from domain.kernel.errors import Refused
from domain.kernel.findings import Wording

CLOCK_SKEW = timedelta(minutes=5)
# Anything earlier is some language's zero time, and year 1 does not survive the trip through Postgres.
_EARLIEST = datetime(1971, 1, 1, tzinfo=UTC)
_logger = logging.getLogger(__name__)

KEY_NOT_ALLOWED = Wording(
    "OBJECT_KEY_NOT_ALLOWED",
    "The object key «{key}» is not under incoming/.",
    "Ключ объекта «{key}» находится вне incoming/.",
)
NO_OBJECT = Wording(
    "OBJECT_MISSING",
    "The bucket has no object «{key}». Put it there before producing the event.",
    "В хранилище нет объекта «{key}». Запишите его до отправки события.",
)
FORBIDDEN_OBJECT = Wording(
    "OBJECT_FORBIDDEN",
    "We are not allowed to read the object «{key}». Check its owner, its ACL and its encryption key.",
    "Нет прав на чтение объекта «{key}». Проверьте его владельца, ACL и ключ шифрования.",
)
TIME_UNSET = Wording(
    "UPLOADED_AT_UNSET",
    "uploaded_at is {at}, which is a time that was never set.",
    "uploaded_at равно {at}: похоже, время не заполнено.",
)
FROM_THE_FUTURE = Wording(
    "UPLOADED_AT_IN_FUTURE",
    "uploaded_at is {at}, which is ahead of our clock: the file would outrank every upload until then.",
    "uploaded_at равно {at}, это время ещё не наступило: файл вытеснял бы все загрузки до этого момента.",
)


async def take_in(
    uow: UnitOfWork, upload_store: UploadStore, events: Sequence[UploadEvent], *, wait: bool = True
) -> list[bool | None]:
    """Accept or refuse each file, once: the same `file_id` again changes nothing. True where this call accepted it.

    Most have their verdict already, as every HTTP upload has. Without `wait`, the others are left out, as None.
    """
    async with uow:
        decided = await uow.files.verdicts([event.file_id for event in events])
    answers: list[bool | None] = []
    for event in events:
        if event.file_id in decided:
            answers.append(False)
        else:
            answers.append(await _decide(uow, upload_store, event) if wait else None)
    return answers


async def _decide(uow: UnitOfWork, upload_store: UploadStore, event: UploadEvent) -> bool:
    inn = "".join(event.legal_entity_inn.split())
    async with uow:
        entity = await uow.directory.by_inn(inn)
    if entity is None and await _was_accepted(upload_store, event):
        if await await_company(uow, event, inn):
            return False
        return await _decide(uow, upload_store, event)
    file = None
    try:
        file = await _fetch(uow, upload_store, event, entity)
        async with uow:
            if not await _still_undecided(uow, event):
                return False
            try:
                await refuse_duplicate(uow, file)
            except Duplicate:
                # An HTTP upload, or a file with a result, is only met here after a restore. It has passed
                # this check once, against statuses that the catch-up may not have reached yet.
                if file.uploaded_by is None and not await has_results(upload_store.objects, file.id):
                    raise
            await admit(uow, [file], upload_store.objects.bucket, event.sender)
            await uow.commit()
    except Refused as refusal:
        if await _refuse(uow, event, entity, refusal) and file:
            await upload_store.discard(file)
        return False
    return True


async def _was_accepted(upload_store: UploadStore, event: UploadEvent) -> bool:
    """We copy no file of an unknown company, so a copy shows that the database has been restored since."""
    return bool([listed async for listed in upload_store.objects.under(upload_prefix(event.file_id))])


async def _fetch(
    uow: UnitOfWork, upload_store: UploadStore, event: UploadEvent, entity: LegalEntity | None
) -> StoredFile:
    if entity is None:
        raise Refused(UNKNOWN_ENTITY(inn=event.legal_entity_inn))
    is_own = is_under(event.object_key, upload_prefix(event.file_id))
    if not is_own and not is_under(event.object_key, INCOMING):
        raise Refused(KEY_NOT_ALLOWED(key=event.object_key))
    if event.uploaded_at > uow.now() + CLOCK_SKEW:
        raise Refused(FROM_THE_FUTURE(at=event.uploaded_at.isoformat()))
    if event.uploaded_at < _EARLIEST:
        raise Refused(TIME_UNSET(at=event.uploaded_at.isoformat()))
    uploader = event.uploaded_by if is_own else None
    declared = DeclaredFile(
        event.file_id,
        entity.id,
        display_name(event.name),
        event.uploaded_at,
        uploader,
        event.period_end,
        event.request_id,
        event.division,
        event.drop_id,
    )
    # Our copy comes first: when an event is met again, its producer may have reused or removed the key.
    for key in (declared.object_key, event.object_key):
        try:
            content = await upload_store.objects.get(key, upload_store.max_file_bytes)
        except ObjectMissing:
            continue
        except ObjectForbidden as answer:
            if key == declared.object_key:
                raise
            # The store has just answered us about our own key, so the fault is this object's.
            _logger.warning("the object %s cannot be read: %s", key, answer)
            raise Refused(FORBIDDEN_OBJECT(key=key)) from None
        except ObjectTooLarge:
            raise upload_store.too_large() from None
        return await upload_store.keep(declared, BytesIO(content), len(content), uow.now())
    raise Refused(NO_OBJECT(key=event.object_key))


async def _still_undecided(uow: UnitOfWork, event: UploadEvent) -> bool:
    await uow.files.lock(event.file_id)
    return not await uow.files.verdicts([event.file_id])


async def _refuse(uow: UnitOfWork, event: UploadEvent, entity: LegalEntity | None, refusal: Refused) -> bool:
    entity_id = entity.id if entity else None
    async with uow:
        if not await _still_undecided(uow, event):
            return False
        await uow.files.add_verdict(
            UploadVerdict(event.file_id, event.name, entity_id, uow.now(), refusal.finding)
        )
        await uow.outbox.put(
            Outcome(
                file_id=event.file_id,
                request_id=event.request_id,
                event="REFUSED",
                status="REFUSED",
                legal_entity_id=entity_id,
                duplicate_of=refusal.file_id if isinstance(refusal, Duplicate) else None,
                occurred_at=uow.now(),
                **explained(refusal.finding),
            )
        )
        await uow.commit()
    return True
