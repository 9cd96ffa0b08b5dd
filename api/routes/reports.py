"""The reports of a close. They hold only what the caller may see."""

from typing import Annotated
from uuid import UUID

from fastapi import Depends, Query

from api.backend import Caller, Given, Paged, Snapshot, seen_company
from api.routes.periods import AskedPeriod, Live, Version
from api.routes.router import Router
from domain.books import period_list as periods
from domain.books import unlinked
from domain.books.completeness.views import Completeness
from domain.books.continuity.views import Continuity
from domain.books.ledger import Ledger
from domain.books.period_list import Periods
from domain.books.unlinked import UnlinkedCounterparty
from domain.closes.reports import of_books
from domain.closes.reports.period import Period
from domain.documents.views import FileView
from domain.kernel.access import found
from domain.kernel.paging import Page
from domain.kernel.periods import Day

router = Router(tags=["reports"])


@router.get("/periods")
async def list_periods(user: Caller, uow: Snapshot, window: Paged) -> Periods:
    """The dates on which current documents end, the latest first."""
    return await periods.list_periods(uow, user, window)


@router.report("/completeness")
async def get_completeness(period: AskedPeriod, window: Paged) -> Completeness:
    """Entities by name, each with the accounts that it sent or is expected to send."""
    return await of_books.read_completeness(period, window)


@router.get("/pending-files")
async def list_pending_files(
    user: Caller, backend: Given, window: Paged, entity_id: UUID | None = None
) -> Page[FileView]:
    """What no report counts: files in work, in `ERROR`, or with a document that waits or has no period."""
    if entity_id:
        await seen_company(entity_id, user, backend)
    return await backend.reads.pending_files(user, entity_id, window)


@router.report("/continuity")
async def list_continuity_breaks(
    period: AskedPeriod, window: Paged, entity_id: UUID | None = None
) -> Continuity:
    """Opening balances that differ from the previous period's closing ones, the largest difference first."""
    return await of_books.read_continuity(period, entity_id, window)


async def _period_to_open(
    user: Caller,
    uow: Snapshot,
    period_end: Annotated[Day | None, Query(description="By default, the period to open first.")] = None,
    entity_id: UUID | None = None,
    live: Live = False,
    version: Version = None,
) -> Period:
    day = period_end or unlinked.period_to_open(await Ledger.seen_by(uow, user, entity_id))
    return await Period.asked(uow, user, day or uow.now().date(), live=live, version=version)


@router.report("/unlinked-counterparties")
async def list_unlinked_counterparties(
    period: Annotated[Period, Depends(_period_to_open)],
    window: Paged,
    entity_id: UUID | None = None,
    q: Annotated[
        str,
        Query(max_length=200, pattern=r"^[^\x00]*$", description="Part of a name, or the start of an INN."),
    ] = "",
) -> Page[UnlinkedCounterparty]:
    """Counterparties on the settlement accounts that are linked to no company of the group, largest first."""
    return await of_books.list_unlinked(period, entity_id, q, window)


@router.get("/files/{id}/versions")
async def list_file_versions(id: UUID, user: Caller, backend: Given, window: Paged) -> Page[FileView]:
    """The file and all others that report on one of its accounts and periods, the latest upload first."""
    return found(await backend.reads.versions(user, id, window))
