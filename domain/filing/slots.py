"""Locking a file with the others that share its slots, deciding which documents are current, and storing that."""

from collections import defaultdict
from collections.abc import Mapping
from uuid import UUID

from domain.books.loading import Composer
from domain.books.ports import UnitOfWork
from domain.documents.audit import replacement
from domain.documents.model import Document
from domain.documents.rows import AnyRow
from domain.documents.versions import RelatedFiles
from domain.filing.cross_checks import cross_checked
from domain.filing.holding import settle_around_closes
from domain.filing.relinking import request_remap
from domain.kernel.access import found

# More than a person would wait for: they go by the bulk lane.
_PROMPT_REMAPS = 5


async def lock_file(uow: UnitOfWork, file_id: UUID) -> RelatedFiles:
    """Lock the file and its company's slots. Raises NotFound."""
    await uow.files.lock(file_id)
    return await uow.documents.lock_related(found(await uow.files.get(file_id)))


async def settle(
    uow: UnitOfWork,
    before: RelatedFiles,
    changed: RelatedFiles,
    new_rows: Mapping[UUID, list[AnyRow]] = {},
) -> RelatedFiles:
    """`changed` with every slot decided, and nothing let into a signed period. Writes nothing."""
    unsaved = {
        (d.id, d.entries_digest): new_rows[d.id] for d in changed.documents.values() if d.id in new_rows
    }
    composer = Composer(uow, unsaved.get)
    return await cross_checked(
        uow, before, await settle_around_closes(uow, before, changed, composer), composer
    )


async def store_related(uow: UnitOfWork, before: RelatedFiles, after: RelatedFiles, *causes: UUID) -> None:
    """Write what differs, audit new replacements, and tell of the files that moved, other than `causes`."""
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
    if added := [document for document in changed if document.id not in stored]:
        await uow.documents.add(*added)

    touched = {document.stored_file_id for document in changed}
    await uow.files.save_all([(file, before.files[file.id]) for file in after.files.values()])
    for file in after.files.values():
        if file.id not in causes and (file.id in touched or file != before.files[file.id]):
            await uow.outbox.put(file.outcome("RELINKED", uow.now(), documents=after.of_file(file.id)))
    await _audit_replacements(uow, before, after, changed)
    await _catch_up_with_directory(uow, before, changed)


async def _catch_up_with_directory(uow: UnitOfWork, before: RelatedFiles, changed: list[Document]) -> None:
    """Edits of the directory pass over signed and set-aside documents, so one that comes back is mapped again.

    So is one that is no longer confirmed: it takes whatever a later recognition has read otherwise.
    """

    def passed_over(document: Document) -> bool:
        return bool(document.signed_for) or document.is_set_aside

    back = []
    for document in changed:
        was = before.documents.get(document.id, document)
        is_unconfirmed = was.is_confirmed and not document.is_confirmed
        if (passed_over(was) or is_unconfirmed) and not passed_over(document):
            back.append(document)
    if back:
        # An edit under way cannot see that they are back, so it must commit before they are mapped.
        await uow.directory.hold_version()
        await request_remap(uow, back, bulk=len(back) > _PROMPT_REMAPS)


async def _audit_replacements(
    uow: UnitOfWork, before: RelatedFiles, after: RelatedFiles, changed: list[Document]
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
