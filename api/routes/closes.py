"""Signing and reopening, and what a signed close holds."""

from typing import Annotated
from uuid import UUID

from fastapi import Query, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field

from api.backend import Caller, Given, Paged, Signer, Snapshot
from api.downloads import attachment
from api.heavy import HEAVY
from api.routes.documents import Reason
from api.routes.router import Router
from api.routes.uploads import upload_store_of
from domain.closes import queries
from domain.closes.comparison import CloseChanges, compare_closes
from domain.closes.listed_documents import ListedDocument
from domain.closes.pack import gather_pack, stream_pack
from domain.closes.reopening import Reopening, preview_reopening, reopen_period
from domain.closes.signing import sign_period
from domain.closes.views import CloseView
from domain.consolidation.views import Consolidation
from domain.kernel.entered import Prose
from domain.kernel.paging import Page
from domain.kernel.periods import Day
from domain.reconciliation.views import ReconciledPair

router = Router(tags=["closes"])


class NewClose(BaseModel):
    period_end: Day
    force: bool = Field(default=False, description="Waive every blocker that is left, with one reason.")
    reason: Prose | None = Field(default=None, description="Required with `force`.")
    digest: str | None = Field(
        default=None, description="The checklist's, as it was seen. If it has changed, the answer is 409."
    )


@router.post("/closes", status_code=201, dependencies=[HEAVY])
async def sign(body: NewClose, user: Signer, backend: Given) -> CloseView:
    """Sign the period. While it has blockers the answer is 409, with their list in `blockers`."""
    close = await sign_period(
        backend.uow(),
        backend.snapshot(),
        backend.objects,
        user,
        body.period_end,
        force=body.force,
        reason=body.reason,
        digest=body.digest,
    )
    return CloseView.of(close)


@router.get("/closes")
async def list_closes(
    user: Caller, uow: Snapshot, window: Paged, period_end: Day | None = None
) -> Page[CloseView]:
    """Every version, the latest first."""
    return await queries.list_closes(uow, user, period_end, window)


@router.get("/closes/{id}")
async def get_close(id: UUID, user: Caller, uow: Snapshot) -> CloseView:
    return await queries.get_close(uow, user, id)


@router.get("/closes/{id}/reopening", dependencies=[HEAVY])
async def preview_reopen(id: UUID, user: Signer, backend: Given) -> Reopening:
    """What reopening would let in, and which later closes it would make stale. It changes nothing."""
    return await preview_reopening(backend.uow(), user, id)


@router.post("/closes/{id}/reopen", dependencies=[HEAVY])
async def reopen(id: UUID, body: Reason, user: Signer, backend: Given) -> CloseView:
    """Let the waiting files in. This version keeps its figures, and the next sign-off is a new one."""
    return CloseView.of(await reopen_period(backend.uow(), user, id, body.reason))


@router.get("/closes/{id}/consolidation", response_model=Consolidation)
async def get_signed_consolidation(id: UUID, user: Caller, uow: Snapshot) -> Response:
    """What `/consolidation` gave when the period was signed. It never changes."""
    return Response(await queries.signed_consolidation(uow, user, id), media_type="application/json")


@router.get("/closes/{id}/reconciliation", dependencies=[HEAVY])
async def list_signed_pairs(id: UUID, user: Caller, uow: Snapshot, window: Paged) -> Page[ReconciledPair]:
    return await queries.signed_pairs(uow, user, id, window)


@router.get("/closes/{id}/documents")
async def list_signed_documents(id: UUID, user: Caller, uow: Snapshot, window: Paged) -> Page[ListedDocument]:
    return await queries.signed_documents(uow, user, id, window)


@router.get("/closes/{id}/changes", dependencies=[HEAVY])
async def get_close_changes(
    id: UUID,
    user: Caller,
    uow: Snapshot,
    against: Annotated[
        UUID | None, Query(description="Another close; by default the version before.")
    ] = None,
) -> CloseChanges:
    return await compare_closes(uow, user, id, against)


@router.get(
    "/closes/{id}/pack",
    dependencies=[HEAVY],
    response_class=StreamingResponse,
    responses={200: {"content": {"application/zip": {}}}},
)
async def get_pack(id: UUID, user: Caller, backend: Given) -> Response:
    """For the auditor: the originals with their SHA-256, the books, the reconciliation, the consolidation, the log."""
    objects = upload_store_of(backend).objects
    pack = await gather_pack(backend.snapshot(), objects, user, id)
    return StreamingResponse(
        stream_pack(pack, objects, backend.spreadsheet),
        media_type="application/zip",
        headers=attachment(pack.name),
    )
