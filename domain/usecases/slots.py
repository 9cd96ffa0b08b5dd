"""Storing a family of files once its slots are settled."""

from collections import defaultdict
from uuid import UUID

from domain.model.audit import replacement
from domain.model.documents import Document
from domain.model.versions import Family
from domain.ports.records import UnitOfWork


async def store_family(uow: UnitOfWork, before: Family, after: Family, cause: UUID) -> None:
    """Write what differs, audit new replacements, and tell of the files other than `cause` that moved."""
    for document in before.documents.values():
        if document.id not in after.documents:
            await uow.documents.remove(document)
    changed = [
        document for document in after.documents.values() if document != before.documents.get(document.id)
    ]
    # The database allows one current document a slot at every moment, so all leave before any enters.
    stored = dict(before.documents)
    for document in changed:
        was = stored.get(document.id)
        if was and was.is_current and (not document.is_current or was.slot != document.slot):
            stored[document.id] = was.stepped_down()
            await uow.documents.save(stored[document.id], was=was)
    for document in changed:
        if document.id in stored:
            await uow.documents.save(document, was=stored[document.id])
        else:
            await uow.documents.add(document)

    touched = {document.stored_file_id for document in changed}
    for file in after.files.values():
        await uow.files.save(file, was=before.files[file.id])
        if file.id != cause and (file.id in touched or file != before.files[file.id]):
            ids = [document.id for document in after.of_file(file.id)]
            await uow.outbox.put(file.outcome("RELINKED", uow.now(), document_ids=ids))
    await _audit_replacements(uow, before, after, changed)


async def _audit_replacements(
    uow: UnitOfWork, before: Family, after: Family, changed: list[Document]
) -> None:
    pairs: defaultdict[tuple[UUID, UUID], list[tuple[Document, Document]]] = defaultdict(list)
    for document in changed:
        was = before.documents.get(document.id, document.stepped_down())
        if document.replaced_by_document_id not in (None, was.replaced_by_document_id):
            successor = after.documents[document.replaced_by_document_id]
            pairs[document.stored_file_id, successor.stored_file_id].append((was, successor))
    for (old, new), links in pairs.items():
        replaced, replacing = map(list, zip(*links, strict=True))
        await uow.audit.record(
            replacement(before.files[old], replaced, after.files[new], replacing, uow.now())
        )
