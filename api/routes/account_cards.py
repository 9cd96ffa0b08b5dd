"""Account cards: their postings, a pair's postings ticked off against each other, and sales within the group."""

import asyncio
from datetime import date
from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Depends, Query, Response
from fastapi.responses import StreamingResponse

from api.backend import MAX_PAGE, Caller, Given, Paged, PeriodEnd
from api.errors import Unconfigured
from api.heavy import HEAVY
from api.routes.entered import NO_GROUP
from api.routes.tables import TABLE, download
from domain.account_cards import reading
from domain.account_cards.act import act_of
from domain.account_cards.answers import CardPosting, GroupSales, PairPostings
from domain.account_cards.pairs import AccountCards
from domain.account_cards.presenting import pair_postings
from domain.account_cards.sales import group_sales
from domain.model.cards import Page, Window
from domain.reports.cards import ExportFormat

router = APIRouter(tags=["account cards"])


async def _cards(backend: Given) -> AccountCards:
    if backend.cards is None:
        raise Unconfigured(NO_GROUP())
    return backend.cards


async def _full_page(
    limit: Annotated[int, Query(ge=1, le=MAX_PAGE)] = MAX_PAGE,
    offset: Annotated[int, Query(ge=0, lt=2**31)] = 0,
) -> Window:
    return Window(limit, offset)


Cards = Annotated[AccountCards, Depends(_cards)]
FullPage = Annotated[Window, Depends(_full_page)]
PeriodStart = Annotated[
    date | None,
    Query(description="By default the quarter's start, or as far back in the year as the cards go."),
]


@router.get("/documents/{id}/postings")
async def list_postings(
    id: UUID,
    user: Caller,
    cards: Cards,
    window: FullPage,
    after_row: Annotated[int | None, Query(ge=0, lt=2**31, description="The last `row_number` seen.")] = None,
) -> Page[CardPosting]:
    """By `row_number`; `total` counts the whole card. A document that is no account card is not found."""
    return await reading.list_postings(cards.store, user, id, window, after_row)


@router.get(
    "/documents/{id}/postings/export", response_class=StreamingResponse, responses=TABLE, dependencies=[HEAVY]
)
async def export_postings(
    id: UUID, user: Caller, backend: Given, cards: Cards, format: ExportFormat = "xlsx"
) -> Response:
    """A card as a flat table: one line a posting."""
    return download(backend, await reading.postings_table(cards.store, user, id), format)


@router.get("/reconciliation/postings", dependencies=[HEAVY])
async def match_postings(
    period_end: PeriodEnd,
    entity_a_id: UUID,
    entity_b_id: UUID,
    user: Caller,
    cards: Cards,
    window: FullPage,
    period_start: PeriodStart = None,
    unmatched: Annotated[bool, Query(description="Leave out the `MATCHED` items.")] = False,
) -> PairPostings:
    """The documents behind a pair's difference, or the cards still needed to tell. For whoever sees both companies."""
    traced = await cards.trace(user, period_end, entity_a_id, entity_b_id, period_start)
    return await asyncio.to_thread(pair_postings, traced, window, unmatched=unmatched)


@router.get(
    "/reconciliation/postings/export", response_class=StreamingResponse, responses=TABLE, dependencies=[HEAVY]
)
async def export_reconciliation_act(
    period_end: PeriodEnd,
    entity_a_id: UUID,
    entity_b_id: UUID,
    user: Caller,
    backend: Given,
    cards: Cards,
    period_start: PeriodStart = None,
    format: ExportFormat = "xlsx",
) -> Response:
    """The same as a reconciliation act (акт сверки). 409 while a card is needed."""
    traced = await cards.trace(user, period_end, entity_a_id, entity_b_id, period_start)
    return download(backend, act_of(traced.trace), format)


@router.get("/consolidation/sales", dependencies=[HEAVY])
async def list_group_sales(period_end: PeriodEnd, user: Caller, cards: Cards, window: Paged) -> GroupSales:
    """Sales within the group, from the sellers' cards, for those who see the whole group."""
    return await group_sales(cards, user, period_end, window)
