"""What people decide about a document: to confirm it, to take that back, to withdraw or to restore it."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from uuid import UUID

from pydantic import BaseModel

from domain.books.ports import UnitOfWork
from domain.documents.audit import DocumentState
from domain.documents.model import Document
from domain.documents.versions import RelatedFiles
from domain.filing.slots import lock_file, settle, store_related
from domain.kernel.access import Role, User, found
from domain.kernel.audit import Action, deed
from domain.kernel.errors import Conflict, NotFound
from domain.kernel.findings import Finding, Wording

REPLACED = Wording(
    "DOCUMENT_REPLACED",
    "«{name}» has replaced this document meanwhile. Check that version instead.",
    "Этот документ уже заменён файлом «{name}». Проверьте новую версию.",
)

_DONE = {
    Action.DOCUMENT_CONFIRM: Wording("", "Confirmed", "Подтверждён"),
    Action.DOCUMENT_REOPEN: Wording("", "Reopened", "Снято подтверждение:"),
    Action.DOCUMENT_WITHDRAW: Wording("", "Withdrew", "Отозван"),
    Action.DOCUMENT_RESTORE: Wording("", "Restored", "Возвращён"),
}
_ON_ACCOUNT = Wording(
    "", "{done} account {account} of «{file}».", "{done} документ по счёту {account} из файла «{file}»."
)
_ON_CHART = Wording(
    "", "{done} account (all) of «{file}».", "{done} документ по всем счетам из файла «{file}»."
)
_DECISIONS = {Action.DOCUMENT_WITHDRAW: "WITHDRAWN", Action.DOCUMENT_RESTORE: "RESTORED"}


class Replaced(Conflict):
    """A later version has replaced the document. Names the newest one."""

    def __init__(self, finding: Finding, document_id: UUID, file_id: UUID) -> None:
        super().__init__(finding)
        self.document_id = document_id
        self.file_id = file_id


class NotConfirmed(BaseModel):
    document_id: UUID
    code: str
    message: str
    message_ru: str | None


async def confirm_document(
    uow: UnitOfWork, user: User, document_id: UUID, *, if_current: bool = True
) -> Document:
    """Freeze what was read of a document. Raises NotFound, Forbidden or Conflict.

    With `if_current`, one that a later version has replaced is refused.
    """

    def confirm(document: Document, related: RelatedFiles) -> Document:
        if if_current and document.replaced_by_document_id:
            newest = related.newest_version_of(document)
            file = related.files[newest.stored_file_id]
            raise Replaced(REPLACED(name=file.name), newest.id, file.id)
        return document.confirm(user.id, uow.now())

    return await _decide(uow, user, document_id, Action.DOCUMENT_CONFIRM, confirm)


async def confirm_documents(
    uow: UnitOfWork, user: User, document_ids: Iterable[UUID], *, if_current: bool = True
) -> tuple[list[Document], list[NotConfirmed]]:
    """Each is confirmed or refused alone. Raises Forbidden."""
    user.require(Role.EDITOR)
    confirmed, refused = [], []
    for document_id in dict.fromkeys(document_ids):
        try:
            confirmed.append(await confirm_document(uow, user, document_id, if_current=if_current))
        except (NotFound, Conflict) as refusal:
            refused.append(NotConfirmed(document_id=document_id, **refusal.finding.model_dump()))
    return confirmed, refused


async def reopen_document(uow: UnitOfWork, user: User, document_id: UUID, reason: str) -> Document:
    """Take a confirmation back. The document is then mapped again."""
    return await _decide(
        uow, user, document_id, Action.DOCUMENT_REOPEN, lambda document, _: document.reopen(), reason
    )


async def withdraw_document(uow: UnitOfWork, user: User, document_id: UUID, reason: str) -> Document:
    """Take an unconfirmed document out of its slot, so that the one before it is current again."""

    def withdraw(document: Document, _: RelatedFiles) -> Document:
        return document.withdraw(user.id, uow.now(), reason)

    return await _decide(uow, user, document_id, Action.DOCUMENT_WITHDRAW, withdraw, reason)


async def restore_document(uow: UnitOfWork, user: User, document_id: UUID, reason: str) -> Document:
    """Undo a withdrawal: the document takes its old place in the upload order."""
    return await _decide(
        uow, user, document_id, Action.DOCUMENT_RESTORE, lambda document, _: document.restore(), reason
    )


async def _decide(
    uow: UnitOfWork,
    user: User,
    document_id: UUID,
    action: Action,
    decision: Callable[[Document, RelatedFiles], Document],
    reason: str | None = None,
) -> Document:
    """Apply an editor's decision, settle the slots and audit it. Raises NotFound, Forbidden or Conflict."""
    async with uow:
        file_id = found(await uow.documents.get(document_id, visible_to=user)).stored_file_id
        user.require(Role.EDITOR)
        before = await lock_file(uow, file_id)
        was = found(before.documents.get(document_id))
        after = await settle(uow, before, before.updated(decision(was, before)))
        document, file = after.documents[document_id], after.files[file_id]
        wording = replace(_ON_ACCOUNT if document.osv_account_code else _ON_CHART, code=action)
        await uow.audit.record(
            deed(
                wording(done=_DONE[action](), account=document.osv_account_code, file=file.name),
                user,
                uow.now(),
                document_id,
                legal_entity_id=file.legal_entity_id,
                related_object_id=file.id,
                before=DocumentState.model_validate(was),
                after=DocumentState.model_validate(document),
                reason=reason,
            )
        )
        # The outcome below names this document alone, so the file's others need their own if they have moved too.
        is_alone = after.of_file(file.id) == before.updated(document).of_file(file.id)
        await store_related(uow, before, after, *([file.id] if is_alone else []))
        event = "CONFIRMED" if action is Action.DOCUMENT_CONFIRM else "RELINKED"
        await uow.outbox.put(
            file.outcome(event, uow.now(), documents=[document], decision=_DECISIONS.get(action))
        )
        await uow.commit()
    return document
