"""What people decide about documents and files: confirm, delete."""

from datetime import timedelta
from uuid import UUID

from domain.model.access import Role, User, found
from domain.model.audit import Action, AuditRecord, DocumentState, FileState
from domain.model.documents import Document
from domain.model.errors import Conflict
from domain.model.findings import Wording
from domain.model.versions import Family
from domain.ports.records import UnitOfWork
from domain.usecases.slots import store_family

HAS_CONFIRMED = Wording(
    "FILE_HAS_CONFIRMED_DOCUMENTS",
    "The file has a confirmed document. Upload a corrected file to replace it.",
    "В файле есть подтверждённый документ. Чтобы заменить его, загрузите исправленный файл.",
)
SUPERSEDES = Wording(
    "FILE_SUPERSEDES_OTHERS",
    "The file has replaced an earlier one. Upload the right file to replace it in turn.",
    "Этот файл заменил более ранний. Загрузите нужный файл, и он заменит этот.",
)


async def confirm_document(uow: UnitOfWork, user: User, document_id: UUID) -> Document:
    """Freeze a document against re-mapping. Raises NotFound, Forbidden or Conflict."""
    async with uow:
        file_id = found(await uow.documents.get(document_id, visible_to=user)).stored_file_id
        user.require(Role.EDITOR)
        before = await _lock(uow, file_id)
        document = found(before.documents.get(document_id))
        after = Family(
            before.files, {**before.documents, document_id: document.confirm(user.id, uow.now())}
        ).settled()
        confirmed, file = after.documents[document_id], after.files[file_id]
        await uow.audit.record(
            AuditRecord(
                Action.DOCUMENT_CONFIRM,
                user.id,
                document_id,
                f"Confirmed account {document.osv_account_code or '(all)'} of «{file.name}».",
                uow.now(),
                file.legal_entity_id,
                related_object_id=file.id,
                before_value=DocumentState.model_validate(document),
                after_value=DocumentState.model_validate(confirmed),
            )
        )
        await store_family(uow, before, after, cause=file.id)
        await uow.outbox.put(file.outcome("CONFIRMED", uow.now(), document_ids=[document_id]))
        await uow.commit()
    return confirmed


async def delete_file(uow: UnitOfWork, user: User, file_id: UUID, keep_objects_for: timedelta) -> None:
    """Remove a file and its rows for good. Raises NotFound, Forbidden or Conflict."""
    async with uow:
        found(await uow.files.get(file_id, visible_to=user))
        user.require(Role.EDITOR)
        before = await _lock(uow, file_id)
        file, documents = before.files[file_id], before.of_file(file_id)
        if any(document.is_confirmed for document in documents):
            raise Conflict(HAS_CONFIRMED())
        if {other.replaced_by_document_id for other in before.documents.values()} & {d.id for d in documents}:
            raise Conflict(SUPERSEDES())
        await store_family(uow, before, before.without(file_id).settled(), cause=file_id)
        await uow.files.remove(file, objects_expire_at=uow.now() + keep_objects_for)
        await uow.audit.record(
            AuditRecord(
                Action.FILE_DELETE,
                user.id,
                file_id,
                f"Deleted «{file.name}».",
                uow.now(),
                file.legal_entity_id,
                before_value=FileState.of(file, documents),
            )
        )
        await uow.outbox.put(file.outcome("DELETED", uow.now(), status="DELETED"))
        await uow.commit()


async def _lock(uow: UnitOfWork, file_id: UUID) -> Family:
    await uow.files.lock(file_id)
    return await uow.documents.lock_family(found(await uow.files.get(file_id)))
