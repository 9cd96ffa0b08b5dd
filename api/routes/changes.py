"""What changed between two versions of a document."""

from typing import Annotated
from uuid import UUID

from fastapi import Query

from api.backend import Caller, Paged, Snapshot
from api.heavy import HEAVY
from api.routes.router import Router
from domain.books.changes.queries import DocumentChanges, compare_documents

router = Router(tags=["reports"])


@router.get("/documents/{id}/changes", dependencies=[HEAVY])
async def list_document_changes(
    id: UUID,
    user: Caller,
    uow: Snapshot,
    window: Paged,
    against: Annotated[UUID | None, Query(description="A document; by default, the version before.")] = None,
) -> DocumentChanges:
    """The rows that were added, removed or changed, in the order of the tree, and any change of «Итого»."""
    return await compare_documents(uow, user, id, against, window)
