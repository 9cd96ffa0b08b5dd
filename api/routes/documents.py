"""Documents and their entries."""

from typing import Annotated
from uuid import UUID

from fastapi import Depends, Query, Response
from pydantic import BaseModel, Field

from api.backend import AfterRow, Caller, FullPage, Given, Polled
from api.routes.router import Router
from domain.documents.views import DocumentFilter, DocumentView, EntryView
from domain.filing import review
from domain.kernel.access import found
from domain.kernel.entered import Prose
from domain.kernel.paging import Page, Updates

router = Router(tags=["documents"])


MAX_CONFIRMED_AT_ONCE = 500

IfCurrent = Annotated[bool, Query(description="Refuse if a later version has replaced the document.")]


class Reason(BaseModel):
    reason: Prose = Field(description="Why, for the audit log.")


class ToConfirm(BaseModel):
    document_ids: list[UUID] = Field(min_length=1, max_length=MAX_CONFIRMED_AT_ONCE)
    if_current: bool = Field(default=True, description="Refuse those that a later version has replaced.")


class Confirmations(BaseModel):
    confirmed: list[DocumentView]
    refused: list[review.NotConfirmed]


@router.get("/documents")
async def list_documents(
    user: Caller, backend: Given, window: Polled, only: Annotated[DocumentFilter, Depends()]
) -> Updates[DocumentView]:
    """Of all the companies that the caller sees, the latest upload first."""
    return await backend.reads.documents(user, window, only)


@router.post("/documents/confirm")
async def confirm_documents(body: ToConfirm, user: Caller, backend: Given) -> Confirmations:
    """Each document is confirmed or refused alone."""
    confirmed, refused = await review.confirm_documents(
        backend.uow(), user, body.document_ids, if_current=body.if_current
    )
    return Confirmations(
        confirmed=[await get_document(each.id, user, backend) for each in confirmed], refused=refused
    )


@router.get("/documents/{id}")
async def get_document(id: UUID, user: Caller, backend: Given) -> DocumentView:
    return found(await backend.reads.document(user, id))


@router.get("/documents/{id}/entries", response_model=Page[EntryView])
async def list_entries(
    id: UUID, user: Caller, backend: Given, window: FullPage, after_row: AfterRow = None
) -> Response:
    """By `row_number`; `total` counts the whole document. Unlike `offset`, `after_row` pages at constant cost."""
    page = found(await backend.reads.entries_json(user, id, window, after_row))
    return Response(page, media_type="application/json")


@router.post("/documents/{id}/confirm")
async def confirm_document(
    id: UUID, user: Caller, backend: Given, if_current: IfCurrent = True
) -> DocumentView:
    """Freeze what was read. Its links still follow the directory, and a later file can replace it."""
    await review.confirm_document(backend.uow(), user, id, if_current=if_current)
    return await get_document(id, user, backend)


@router.post("/documents/{id}/reopen")
async def reopen_document(id: UUID, body: Reason, user: Caller, backend: Given) -> DocumentView:
    """Take a confirmation back. The document is then mapped again."""
    await review.reopen_document(backend.uow(), user, id, body.reason)
    return await get_document(id, user, backend)


@router.post("/documents/{id}/withdraw")
async def withdraw_document(id: UUID, body: Reason, user: Caller, backend: Given) -> DocumentView:
    """Take an unconfirmed document out of its slot: the one before it is current again. Its rows stay."""
    await review.withdraw_document(backend.uow(), user, id, body.reason)
    return await get_document(id, user, backend)


@router.post("/documents/{id}/restore")
async def restore_document(id: UUID, body: Reason, user: Caller, backend: Given) -> DocumentView:
    """Undo a withdrawal."""
    await review.restore_document(backend.uow(), user, id, body.reason)
    return await get_document(id, user, backend)
