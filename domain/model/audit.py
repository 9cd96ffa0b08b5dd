"""The audit log: who did what, with the state before and after."""

from dataclasses import dataclass, field
from datetime import date, datetime
from enum import StrEnum
from typing import Self
from uuid import UUID, uuid4, uuid5

from pydantic import BaseModel, JsonValue, TypeAdapter
from pydantic_core import to_jsonable_python

from domain.model.access import Role
from domain.model.directory import LegalEntity
from domain.model.documents import Document, DocumentStatus
from domain.model.files import FileStatus, StoredFile


class Action(StrEnum):
    FILE_UPLOAD = "FILE_UPLOAD"
    FILE_RETRY = "FILE_RETRY"
    FILE_REPLACE = "FILE_REPLACE"
    FILE_DELETE = "FILE_DELETE"
    DOCUMENT_CONFIRM = "DOCUMENT_CONFIRM"
    ENTITY_CREATE = "ENTITY_CREATE"
    ENTITY_UPDATE = "ENTITY_UPDATE"
    CHART_IMPORT = "CHART_IMPORT"
    USER_CREATE = "USER_CREATE"
    USER_UPDATE = "USER_UPDATE"
    DOCUMENT_REOPEN = "DOCUMENT_REOPEN"
    DOCUMENT_WITHDRAW = "DOCUMENT_WITHDRAW"
    DOCUMENT_RESTORE = "DOCUMENT_RESTORE"
    FILE_UPDATE = "FILE_UPDATE"
    ENTITY_DELETE = "ENTITY_DELETE"
    LINK_SET = "LINK_SET"
    LINK_REMOVE = "LINK_REMOVE"
    CLOSE_SIGN = "CLOSE_SIGN"
    CLOSE_REOPEN = "CLOSE_REOPEN"
    EXPLANATION_ADD = "EXPLANATION_ADD"
    EXPLANATION_REMOVE = "EXPLANATION_REMOVE"
    ADJUSTMENT_ADD = "ADJUSTMENT_ADD"
    ADJUSTMENT_REMOVE = "ADJUSTMENT_REMOVE"
    POLICY_UPDATE = "POLICY_UPDATE"
    NOTHING_TO_REPORT = "NOTHING_TO_REPORT"


class DocumentState(BaseModel, from_attributes=True):
    id: UUID
    osv_account_code: str | None
    slot: str | None
    status: DocumentStatus
    is_current: bool
    entry_count: int
    entries_digest: str
    is_withdrawn: bool = False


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

    @classmethod
    def of(cls, file: StoredFile, documents: list[Document] | None = None) -> "FileState":
        state = cls.model_validate(file)
        state.documents = [DocumentState.model_validate(document) for document in documents or []]
        state.was_confirmed = any(document.is_confirmed for document in documents or [])
        return state


class UserState(BaseModel, from_attributes=True):
    email: str
    role: Role
    branches: list[str]
    has_token: bool
    all_branches: bool = False
    token_expires_at: datetime | None = None


class Details(BaseModel):
    """The state of anything that has no model of its own here."""

    kind: str
    value: JsonValue

    @classmethod
    def of(cls, kind: str, value: object) -> Self:
        """From a model, a dataclass or plain data. Amounts become strings."""
        return cls(kind=kind, value=to_jsonable_python(value))


State = FileState | DocumentState | LegalEntity | UserState | Details
STATE: TypeAdapter[State] = TypeAdapter(State)


@dataclass(frozen=True)
class AuditRecord:
    """Found under `object_id` and under `related_object_id`; seen by those who see its entity."""

    action: Action
    user_id: UUID | None
    object_id: UUID | None
    description: str
    created_at: datetime
    legal_entity_id: UUID | None = None
    related_object_id: UUID | None = None
    before_value: State | None = None
    after_value: State | None = None
    id: UUID = field(default_factory=uuid4)
    description_ru: str | None = None
    # In the words of the person who did it.
    reason: str | None = None


def replacement(
    old: StoredFile, replaced: list[Document], new: StoredFile, replacing: list[Document], now: datetime
) -> AuditRecord:
    """Its id derives from the documents, so a link that is made, undone and made again is logged once."""
    was_confirmed = any(document.is_confirmed for document in replaced)
    confirmed = " A confirmed document was replaced." if was_confirmed else ""
    confirmed_ru = " Заменён подтверждённый документ." if was_confirmed else ""
    return AuditRecord(
        Action.FILE_REPLACE,
        user_id=None,
        object_id=new.id,
        description=f"«{new.name}» replaced {len(replaced)} document(s) of «{old.name}».{confirmed}",
        description_ru=f"«{new.name}» заменил документы файла «{old.name}»: {len(replaced)}.{confirmed_ru}",
        created_at=now,
        legal_entity_id=new.legal_entity_id,
        related_object_id=old.id,
        before_value=FileState.of(old, replaced),
        after_value=FileState.of(new, replacing),
        id=uuid5(new.id, "replace/" + ",".join(sorted(str(document.id) for document in replaced))),
    )
