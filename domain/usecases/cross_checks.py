"""Checking documents against their company's documents of other types, in the transaction that changes either."""

from collections.abc import Mapping
from dataclasses import replace
from uuid import UUID

from domain.model.documents import Document
from domain.model.mapping import DOCUMENT_TYPES
from domain.model.rows import AnyRow
from domain.model.versions import Family
from domain.ports.records import UnitOfWork


async def cross_checked(
    uow: UnitOfWork, before: Family, after: Family, new_rows: Mapping[UUID, list[AnyRow]]
) -> Family:
    """`after` with a new verdict on each document that has changed, or whose evidence has. Writes nothing.

    A confirmed document is checked too, since a correction may have come after it. A signed one is not.
    """
    changed = [
        document
        for one, other in ((before, after), (after, before))
        for document in one.documents.values()
        if document != other.documents.get(document.id)
    ]
    due = [
        (document, check)
        for document in after.documents.values()
        if (check := DOCUMENT_TYPES[document.document_type].cross_check)
        and not document.signed_for
        and any(other.id == document.id or check.depends_on(document, other) for other in changed)
    ]
    if not due:
        return after

    stored = await uow.documents.whole_family(due[0][0].legal_entity_id)
    files = {**stored.files, **after.files}
    outside = [each for each in stored.documents.values() if each.stored_file_id not in before.files]
    counted = [each for each in (*outside, *after.documents.values()) if each.counts]
    rows = dict(new_rows)

    async def read_rows(document: Document) -> list[AnyRow]:
        if document.id not in rows:
            rows[document.id] = await uow.documents.entries(document.id)
        return rows[document.id]

    for document, check in due:
        evidence = [
            (each, files[each.stored_file_id]) for each in counted if check.depends_on(document, each)
        ]
        after = after.updated(await check.run(document, evidence, read_rows))
    return after


def with_verdict_of(stored: Document, fresh: Document) -> Document:
    """`fresh` with the cross-check of `stored`, which mapping alone does not give."""
    if (check := DOCUMENT_TYPES[stored.document_type].cross_check) is None:
        return fresh
    warning = next((each for each in stored.warnings if each.code == check.warning.code), None)
    return replace(fresh, cross_check=stored.cross_check).warned(check.warning, warning)
