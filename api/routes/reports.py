"""The reports of a close. All are over current documents, and hold only what the caller may see."""

from datetime import UTC, date, datetime
from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Query

from api.backend import Caller, Given, Paged, PeriodEnd
from api.heavy import HEAVY
from api.routes.changes import list_document_changes as list_document_changes
from api.routes.reconciliation import list_reconciliation as list_reconciliation
from api.routes.reconciliation import list_reconciliation_rows as list_reconciliation_rows
from domain.model.cards import FileCard, Page
from domain.reports import changes, completeness, continuity, periods, unlinked
from domain.reports.cards import (
    Completeness,
    Continuity,
    Periods,
    UnlinkedCounterparty,
)

router = APIRouter(tags=["reports"])


@router.get("/periods")
async def list_periods(user: Caller, backend: Given, window: Paged) -> Periods:
    """The dates on which current documents end, the latest first."""
    return await periods.list_periods(backend.books(), user, datetime.now(UTC).date(), window)


@router.get("/completeness", dependencies=[HEAVY])
async def get_completeness(
    period_end: PeriodEnd, user: Caller, backend: Given, window: Paged
) -> Completeness:
    """Entities by name, each with the accounts that it sent or is expected to send."""
    return await completeness.grid(backend.books(), user, period_end, window)


@router.get("/pending-files")
async def list_pending_files(
    user: Caller, backend: Given, window: Paged, entity_id: UUID | None = None
) -> Page[FileCard]:
    """What no report counts: files in work, in `ERROR`, or with a document that waits or has no period."""
    return await completeness.pending_files(backend.books(), user, entity_id, window)


@router.get("/continuity", dependencies=[HEAVY])
async def list_continuity_breaks(
    period_end: PeriodEnd, user: Caller, backend: Given, window: Paged, entity_id: UUID | None = None
) -> Continuity:
    """Opening balances that differ from the previous period's closing ones, the largest difference first."""
    return await continuity.list_breaks(backend.books(), user, period_end, entity_id, window)


@router.get("/unlinked-counterparties", dependencies=[HEAVY])
async def list_unlinked_counterparties(
    user: Caller,
    backend: Given,
    window: Paged,
    period_end: Annotated[date | None, Query(description="By default, the period to open first.")] = None,
    entity_id: UUID | None = None,
    q: Annotated[
        str,
        Query(max_length=200, pattern=r"^[^\x00]*$", description="Part of a name, or the start of an INN."),
    ] = "",
) -> Page[UnlinkedCounterparty]:
    """Counterparties on the settlement accounts that are linked to no company of the group, largest first."""
    today = datetime.now(UTC).date()
    return await unlinked.list_unlinked(backend.books(), user, period_end, today, entity_id, window, q)


@router.get("/files/{id}/versions")
async def list_file_versions(id: UUID, user: Caller, backend: Given, window: Paged) -> Page[FileCard]:
    """The file and all others that report on one of its accounts and periods, the latest upload first."""
    return await changes.list_versions(backend.books(), user, id, window)
