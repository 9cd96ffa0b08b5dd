"""Documents and their entries."""

from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Query, Response

from api.backend import MAX_PAGE, Caller, Given
from domain.model.access import found
from domain.model.cards import DocumentCard, EntryCard, Page, Window
from domain.usecases import review

router = APIRouter(tags=["documents"])


@router.get("/documents/{id}")
async def get_document(id: UUID, user: Caller, backend: Given) -> DocumentCard:
    return found(await backend.reads.document(user, id))


@router.get("/documents/{id}/entries", response_model=Page[EntryCard])
async def list_entries(
    id: UUID,
    user: Caller,
    backend: Given,
    limit: Annotated[int, Query(ge=1, le=MAX_PAGE)] = MAX_PAGE,
    offset: Annotated[int, Query(ge=0, lt=2**31)] = 0,
    after_row: Annotated[int | None, Query(ge=0, lt=2**31, description="The last `row_number` seen.")] = None,
) -> Response:
    """By `row_number`; `total` counts the whole document. Unlike `offset`, `after_row` pages at constant cost."""
    page = found(await backend.reads.entries_json(user, id, Window(limit, offset), after_row))
    return Response(page, media_type="application/json")


@router.post("/documents/{id}/confirm")
async def confirm_document(id: UUID, user: Caller, backend: Given) -> DocumentCard:
    """Freeze the document: no re-map changes it, though a later file can replace it."""
    return DocumentCard.model_validate(await review.confirm_document(backend.uow(), user, id))
