"""Freshly mapped documents set against the stored ones: what to write, and what to report."""

from dataclasses import dataclass, replace
from uuid import UUID

from domain.model.changes import DocumentChange, change_of, entry_changes, field_changes
from domain.model.documents import Document, MappedDocument
from domain.model.files import StoredFile
from domain.model.versions import Family
from domain.osv.entry import Entry
from domain.ports.records import UnitOfWork

_DECIDED_LATER = ("id", "status", "is_current", "replaced_by_document_id", "confirmed_by", "confirmed_at")


@dataclass(frozen=True)
class Revision:
    before: Family
    after: Family
    rewrites: dict[UUID, list[Entry]]
    changes: list[DocumentChange]

    @property
    def has_news(self) -> bool:
        return self.after != self.before or bool(self.rewrites)


async def revise(
    uow: UnitOfWork, before: Family, file: StoredFile, fresh: list[MappedDocument], compare_rows: bool
) -> Revision:
    """Reads, and writes nothing. A confirmed document stays as it is, and its difference is drift."""
    confirmed = [document for document in before.of_file(file.id) if document.is_confirmed]
    documents = list(confirmed)
    rewrites: dict[UUID, list[Entry]] = {}
    row_changes: dict[UUID, list[str]] = {}
    instead_of_confirmed: dict[UUID, Document] = {}
    for document, entries in fresh:
        frozen = next((other for other in confirmed if _same_report(document, other)), None)
        stored = frozen or before.documents.get(document.id)
        if stored and (compare_rows or stored.entries_digest != document.entries_digest):
            row_changes[stored.id] = entry_changes(await uow.documents.entries(stored.id), entries)
        if frozen:
            instead_of_confirmed[frozen.id] = document
        elif stored and not row_changes.get(stored.id):
            documents.append(replace(document, recognition_job_id=stored.recognition_job_id))
        else:
            documents.append(document)
            rewrites[document.id] = entries
    after = before.including(file, documents).settled()

    changes = [change_of(d, "removed", []) for d in before.documents.values() if d.id not in after.documents]
    for document in after.documents.values():
        if (stored := before.documents.get(document.id)) is None:
            changes.append(change_of(document, "added", [f"{document.entry_count} rows"]))
        elif document != stored or document.id in rewrites:
            rows = row_changes.get(document.id, []) if document.id in rewrites else []
            changes.append(
                change_of(document, "changed", field_changes(stored, document) + rows or ["wording"])
            )
    for document in confirmed:
        if (today := instead_of_confirmed.get(document.id)) is None:
            changes.append(change_of(document, "drift", ["the file no longer gives this document"]))
        elif drift := field_changes(document, after.judged(today), _DECIDED_LATER) + row_changes.get(
            document.id, []
        ):
            changes.append(change_of(document, "drift", drift))
    return Revision(before, after, rewrites, changes)


def _same_report(one: Document, other: Document) -> bool:
    same_account = (one.document_type, one.osv_account_code) == (other.document_type, other.osv_account_code)
    return same_account or one.id == other.id
