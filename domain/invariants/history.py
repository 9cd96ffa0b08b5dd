"""A file exists exactly if it was accepted and not deleted, and the audit log says each thing once."""

from collections import Counter
from collections.abc import Iterator
from uuid import UUID

from domain.invariants.evidence import Dossier, Violation, differences
from domain.model.audit import Action, DocumentState, FileState
from domain.model.files import MAPPED, FileStatus
from domain.model.findings import Finding, Wording

LOST = Wording(
    "FILE_LOST",
    "The upload was accepted and never deleted, but the file is gone.",
    "Загрузка была принята и не удалялась, но файла нет.",
)
CAME_BACK = Wording(
    "DELETED_FILE_EXISTS",
    "The file was deleted or refused, yet it exists.",
    "Файл был удалён или отклонён, но существует.",
)
NO_REASON = Wording(
    "ERROR_WITHOUT_REASON",
    "The file is in ERROR with no reason on it or on its job.",
    "У файла статус ERROR, но причина не указана в нём или в его задании.",
)
PARTLY_STORED = Wording(
    "FILE_NOT_WHOLE",
    "The file is {status} and has {count} document(s).",
    "У файла статус {status}, а документов: {count}.",
)
NO_JOB = Wording("FILE_NOT_WHOLE", "The file's job {job} is gone.", "Нет задания {job} этого файла.")
UNCONFIRMED = Wording(
    "CONFIRMED_DOCUMENT_CHANGED",
    "The document was confirmed, and is now gone or unconfirmed.",
    "Документ был подтверждён, а теперь его нет или он не подтверждён.",
)
CHANGED = Wording(
    "CONFIRMED_DOCUMENT_CHANGED",
    "The document is not as it was confirmed (stored ≠ confirmed): {details}.",
    "Документ отличается от подтверждённого (в базе ≠ подтверждено): {details}.",
)
MISCOUNTED = Wording(
    "AUDIT_NOT_ONCE",
    "The audit log has {found} {action} record(s) for this, and should have {due}.",
    "В журнале аудита записей {action} об этом: {found}, а должно быть {due}.",
)

_CONFIRMED_CONTENT = ("osv_account_code", "slot", "entry_count", "entries_digest")


def check_history(dossier: Dossier) -> Iterator[Violation]:
    yield from (Violation(finding, dossier.file_id) for finding in _existence(dossier))
    yield from _confirmations(dossier)
    yield from _replacements(dossier)


def _existence(dossier: Dossier) -> Iterator[Finding]:
    verdict, file = dossier.verdict, dossier.file
    due = {Action.FILE_UPLOAD: not verdict.refusal, Action.FILE_DELETE: bool(verdict.deleted_at)}
    for action, happened in due.items():
        if (found := len(dossier.records(action))) != happened:
            yield MISCOUNTED(action=action, found=found, due=int(happened))
    gone = verdict.refusal or verdict.deleted_at or dossier.records(Action.FILE_DELETE)
    if file is None:
        if not gone:
            yield LOST()
        return
    if gone:
        yield CAME_BACK()
    if (file.status in MAPPED) != bool(dossier.documents):
        yield PARTLY_STORED(status=file.status, count=len(dossier.documents))
    needed = {file.current_recognition_job_id, *(each.recognition_job_id for each in dossier.documents)}
    yield from (NO_JOB(job=job_id) for job_id in needed - set(dossier.jobs))
    job = dossier.current_job
    if file.status is FileStatus.ERROR and not (file.error_code and file.error_message and job and job.error):
        yield NO_REASON()


def _confirmations(dossier: Dossier) -> Iterator[Violation]:
    confirmed = {document.id: document for document in dossier.documents if document.is_confirmed}
    records = dossier.records(Action.DOCUMENT_CONFIRM)
    counts = Counter(record.object_id for record in records)
    for document_id in confirmed:
        if counts[document_id] != 1:
            miscounted = MISCOUNTED(action=Action.DOCUMENT_CONFIRM, found=counts[document_id], due=1)
            yield Violation(miscounted, dossier.file_id, document_id)
    for signed in (record.after_value for record in records):
        if not isinstance(signed, DocumentState):
            continue
        if signed.id not in confirmed:
            yield Violation(UNCONFIRMED(), dossier.file_id, signed.id)
        elif details := differences(confirmed[signed.id], signed, _CONFIRMED_CONTENT):
            yield Violation(CHANGED(details=details), dossier.file_id, signed.id)


def _replacements(dossier: Dossier) -> Iterator[Violation]:
    """Records outlive their links: a file that arrives late relinks the chain, and adds its own."""
    logged: Counter[frozenset[UUID]] = Counter()
    for record in dossier.records(Action.FILE_REPLACE):
        old, new = record.before_value, record.after_value
        if isinstance(old, FileState) and isinstance(new, FileState) and old.id == dossier.file_id:
            logged[frozenset(document.id for document in (*old.documents, *new.documents))] += 1
    for count in logged.values():
        if count > 1:
            yield Violation(MISCOUNTED(action=Action.FILE_REPLACE, found=count, due=1), dossier.file_id)
    for document in dossier.documents:
        if document.replaced_by_document_id and not any(document.id in named for named in logged):
            unlogged = MISCOUNTED(action=Action.FILE_REPLACE, found=0, due=1)
            yield Violation(unlogged, dossier.file_id, document.id)
