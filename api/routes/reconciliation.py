"""The intercompany reconciliation. A caller who sees one side of a pair learns nothing of the other's figures."""

from typing import Annotated
from uuid import UUID

from fastapi import Depends, Query, Response

from api.backend import Admin, Caller, Given, Paged, Snapshot, Why
from api.downloads import AskedDownload
from api.heavy import HEAVY
from api.routes.periods import AskedPeriod
from api.routes.router import Router
from domain.closes.reports import of_pairs
from domain.directory.classes import SettlementClass
from domain.kernel.entered import Label
from domain.kernel.paging import Page
from domain.reconciliation import explanations, settings
from domain.reconciliation.settings import SettingsChanges
from domain.reconciliation.view import PairFilter
from domain.reconciliation.views import (
    Explanation,
    NewExplanation,
    PairRow,
    PairStatus,
    ReconciledPair,
    ReconciliationSettings,
    ReconciliationSummary,
)

router = Router(prefix="/reconciliation", tags=["reconciliation"])


async def _pair_filter(
    entity_id: UUID | None = None,
    status: PairStatus | None = None,
    search: Annotated[
        Label | None, Query(description="Words of either company's names, INN or branch.")
    ] = None,
    needs_check: bool | None = None,
    unresolved: Annotated[
        bool | None, Query(description="Neither matched, nor resolved, nor hidden.")
    ] = None,
) -> PairFilter:
    return PairFilter(entity_id, status, search, needs_check, unresolved)


Wanted = Annotated[PairFilter, Depends(_pair_filter)]


@router.report("")
async def list_reconciliation(
    period: AskedPeriod,
    window: Paged,
    wanted: Wanted,
    brief: Annotated[
        bool, Query(description="Leave out classes, contracts, currencies and explanations.")
    ] = False,
) -> Page[ReconciledPair]:
    """Each pair of the group's companies of which either names the other, once, by name."""
    return await of_pairs.list_pairs(period, wanted, window, brief=brief)


@router.report("/summary")
async def summarize_reconciliation(period: AskedPeriod, wanted: Wanted) -> ReconciliationSummary:
    """How many pairs there are of each kind."""
    return await of_pairs.summarize(period, wanted)


@router.report("/pair")
async def get_pair(period: AskedPeriod, entity_a_id: UUID, entity_b_id: UUID) -> ReconciledPair:
    """One pair, with A and B as the request names them, for whoever sees either."""
    return await of_pairs.get_pair(period, entity_a_id, entity_b_id)


@router.report("/rows")
async def list_reconciliation_rows(
    period: AskedPeriod,
    entity_a_id: UUID,
    entity_b_id: UUID,
    window: Paged,
    kind: Annotated[
        SettlementClass | None, Query(alias="class", description="By default all but `INVESTMENT`.")
    ] = None,
) -> Page[PairRow]:
    """The rows that make up both balances of a pair, A's first. A side that the caller does not see is left out."""
    return await of_pairs.list_rows(period, entity_a_id, entity_b_id, kind, window)


@router.export("/export")
async def export_reconciliation(period: AskedPeriod, download: AskedDownload, wanted: Wanted) -> Response:
    """The pairs that the list gives with the same filters."""
    return await download.of_period(period, await of_pairs.export_pairs(period, wanted))


@router.report("/explanations")
async def list_explanations(period: AskedPeriod, window: Paged) -> Page[Explanation]:
    """The oldest first, lapsed ones too, of the pairs whose two sides the caller sees."""
    return await of_pairs.list_explanations(period, window)


@router.post("/explanations", status_code=201, dependencies=[HEAVY])
async def add_explanation(body: NewExplanation, user: Caller, backend: Given) -> Explanation:
    """Explains a difference or a part of it, until either balance changes. For an editor who sees both sides."""
    return await explanations.explain(backend.uow(), user, body)


@router.delete("/explanations/{id}", status_code=204)
async def remove_explanation(id: UUID, user: Caller, backend: Given, reason: Why = None) -> None:
    await explanations.remove_explanation(backend.uow(), user, id, reason)


@router.get("/settings")
async def get_reconciliation_settings(uow: Snapshot) -> ReconciliationSettings:
    return await settings.read_settings(uow)


@router.patch("/settings")
async def change_reconciliation_settings(
    body: SettingsChanges, user: Admin, backend: Given
) -> ReconciliationSettings:
    """Changes the fields that are sent. `classes` replaces the whole table, and null brings the standard one back."""
    return await settings.change_settings(backend.uow(), user, body)
