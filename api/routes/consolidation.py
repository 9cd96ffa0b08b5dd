"""The consolidated trial balance and its journal. All of it is for those who see every company of the group."""

from typing import Annotated
from uuid import UUID

from fastapi import Query, Response

from api.backend import Given, Paged
from api.downloads import MEDIA_TYPES, Download
from api.heavy import HEAVY
from api.routes.periods import AskedPeriod
from api.routes.router import Router
from domain.closes.reports import of_group
from domain.consolidation.queries import EntryFilter
from domain.consolidation.views import Consolidation, EntryKind, GroupEntry, GroupLine
from domain.consolidation.workbook import workbook_of
from domain.kernel.entered import Label
from domain.kernel.paging import Page

router = Router(tags=["consolidation"])

Account = Annotated[Label | None, Query(description="An account or a sub-account.")]


@router.report("/consolidation")
async def get_consolidation(period: AskedPeriod) -> Consolidation:
    """One item for each top-level account that has a balance or an entry."""
    return await of_group.read_consolidation(period)


@router.report("/consolidation/entries")
async def list_group_entries(
    period: AskedPeriod,
    window: Paged,
    kind: EntryKind | None = None,
    account: Account = None,
    entity_id: UUID | None = None,
    line: Annotated[
        Label | None, Query(description="A line or a total of the statements that they change.")
    ] = None,
) -> Page[GroupEntry]:
    """The journal that the consolidation sums, in the order of posting. A filter takes whole entries."""
    return await of_group.list_entries(period, EntryFilter(kind, account, entity_id, line), window)


@router.report("/consolidation/eliminations")
async def list_eliminations(
    period: AskedPeriod, window: Paged, account: Account = None, entity_id: UUID | None = None
) -> Page[GroupLine]:
    """The entries posted, pair by pair, each with the row of the report that it eliminates."""
    return await of_group.list_eliminations(period, account, entity_id, window)


@router.report("/consolidation/unreconciled")
async def list_unreconciled(
    period: AskedPeriod, window: Paged, account: Account = None, entity_id: UUID | None = None
) -> Page[GroupLine]:
    """The balances between included companies that stay: differences, and what a share cost above the capital."""
    return await of_group.list_unreconciled(period, account, entity_id, window)


@router.get(
    "/consolidation/export",
    response_class=Response,
    responses={200: {"content": {MEDIA_TYPES["xlsx"]: {}}}},
    dependencies=[HEAVY],
)
async def export_consolidation(period: AskedPeriod, backend: Given) -> Response:
    """A workbook whose sums are formulas."""
    return await Download(backend.spreadsheet, "xlsx").of_period(
        period, workbook_of(await of_group.read_details(period))
    )
