"""Account cards: their postings, a pair's postings ticked off against each other, and sales within the group."""

from typing import Annotated
from uuid import UUID

from fastapi import Query, Response

from api.backend import AfterRow, Caller, FullPage, Given, Paged, Snapshot
from api.downloads import AskedDownload
from api.routes.periods import AskedPeriod
from api.routes.router import Router
from domain.books import namesakes
from domain.closes.reports import of_group, of_postings
from domain.documents.account_cards import queries
from domain.documents.account_cards.queries import CardPosting
from domain.kernel.paging import Page
from domain.kernel.periods import Day
from domain.reconciliation.postings.views import GroupSales, PairPostings

router = Router(tags=["account cards"])


PeriodStart = Annotated[
    Day | None,
    Query(description="By default the quarter's start, or as far back in the year as the cards go."),
]


@router.get("/documents/{id}/postings")
async def list_postings(
    id: UUID, user: Caller, uow: Snapshot, window: FullPage, after_row: AfterRow = None
) -> Page[CardPosting]:
    """By `row_number`; `total` counts the whole card. A document that is no account card is not found."""
    return await namesakes.list_postings(uow, user, id, window, after_row)


@router.export("/documents/{id}/postings/export")
async def export_postings(id: UUID, user: Caller, backend: Given, download: AskedDownload) -> Response:
    """A card as a flat table: one line a posting."""
    return download.of(await queries.postings_table(backend.snapshot, user, id))


@router.report("/reconciliation/postings")
async def match_postings(
    period: AskedPeriod,
    entity_a_id: UUID,
    entity_b_id: UUID,
    window: FullPage,
    period_start: PeriodStart = None,
    unmatched: Annotated[bool, Query(description="Leave out the `MATCHED` items.")] = False,
) -> PairPostings:
    """The documents behind a pair's difference, or the cards still needed to tell. For whoever sees both companies."""
    return await of_postings.match_postings(
        period, entity_a_id, entity_b_id, period_start, window, unmatched=unmatched
    )


@router.export("/reconciliation/postings/export")
async def export_reconciliation_act(
    period: AskedPeriod,
    entity_a_id: UUID,
    entity_b_id: UUID,
    download: AskedDownload,
    period_start: PeriodStart = None,
) -> Response:
    """The reconciliation act (акт сверки). Without the cards it is by balances, or 409 if the pair is unresolved."""
    act = await of_postings.read_act(period, entity_a_id, entity_b_id, period_start)
    return await download.of_period(period, act)


@router.report("/consolidation/sales")
async def list_group_sales(period: AskedPeriod, window: Paged) -> GroupSales:
    """Sales within the group, from the sellers' cards, for those who see the whole group."""
    return await of_group.list_sales(period, window)
