"""What the audit log records of files and documents."""

from dataclasses import replace
from datetime import date, datetime
from uuid import UUID, uuid5

from pydantic import BaseModel

from domain.documents.files import FileStatus, StoredFile
from domain.documents.model import YEAR_TO_DATE, Document, DocumentStatus
from domain.kernel.access import SYSTEM
from domain.kernel.audit import Action, AuditRecord, deed
from domain.kernel.findings import Wording

_RELINKED = Wording(
    Action.DOCUMENT_RELINK,
    "In a document of «{file}», {count} name(s) now mean somebody else: {names}.",
    "В документе из файла «{file}» изменилась связь названий ({count}): {names}.",
)
_REPLACED = Wording(
    Action.FILE_REPLACE,
    "«{new}» replaced {count} document(s) of «{old}».{remark}",
    "«{new}» заменил документы файла «{old}»: {count}.{remark}",
)
_WAS_CONFIRMED = Wording("", " A confirmed document was replaced.", " Заменён подтверждённый документ.")
_NAMES_TOLD = 10


class DocumentState(BaseModel, from_attributes=True):
    id: UUID
    osv_account_code: str | None
    slot: str | None
    status: DocumentStatus
    is_current: bool
    entry_count: int
    entries_digest: str
    is_withdrawn: bool = False

    @property
    def mapped_slot(self) -> str | None:
        return self.slot and self.slot.removesuffix(YEAR_TO_DATE)


class FileState(BaseModel, from_attributes=True):
    id: UUID
    name: str
    sha256: str
    size_bytes: int
    object_key: str
    status: FileStatus
    version_no: int
    uploaded_at: datetime
    uploaded_by: UUID | None
    documents: list[DocumentState] = []
    was_confirmed: bool = False
    expected_period_end: date | None = None
    sender: str | None = None
    division: str | None = None

    @classmethod
    def of(cls, file: StoredFile, documents: list[Document] | None = None) -> "FileState":
        state = cls.model_validate(file)
        state.documents = [DocumentState.model_validate(document) for document in documents or []]
        state.was_confirmed = any(document.is_confirmed for document in documents or [])
        return state


def replacement(
    old: StoredFile, replaced: list[Document], new: StoredFile, replacing: list[Document], now: datetime
) -> AuditRecord:
    """Its id derives from the documents, so a link that is made, undone and made again is logged once."""
    remark = _WAS_CONFIRMED() if any(document.is_confirmed for document in replaced) else ""
    record = deed(
        _REPLACED(new=new.name, old=old.name, count=len(replaced), remark=remark),
        SYSTEM,
        now,
        new.id,
        legal_entity_id=new.legal_entity_id,
        related_object_id=old.id,
        before=FileState.of(old, replaced),
        after=FileState.of(new, replacing),
    )
    return replace(record, id=uuid5(new.id, "replace/" + ",".join(sorted(str(each.id) for each in replaced))))


def relinking(
    file: StoredFile, was: Document, document: Document, names: list[str], now: datetime
) -> AuditRecord:
    """Its two digests lead from the rows that were confirmed to those that are stored."""
    told = [f"«{name}»" for name in names[:_NAMES_TOLD]] + ["…"] * (len(names) > _NAMES_TOLD)
    return deed(
        _RELINKED(file=file.name, count=len(names), names=", ".join(told)),
        SYSTEM,
        now,
        document.id,
        legal_entity_id=file.legal_entity_id,
        related_object_id=file.id,
        before=DocumentState.model_validate(was),
        after=DocumentState.model_validate(document),
    )
