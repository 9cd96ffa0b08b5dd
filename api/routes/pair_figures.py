"""What no report tells of the dealings between members. All of it is for those who see the whole group.

A finding's `estimate` can be posted as it is. Posting again replaces the figures on the same subject.
"""

from decimal import Decimal
from typing import Annotated, Literal
from uuid import UUID

from fastapi import APIRouter
from pydantic import BaseModel, Field

from api.backend import Caller, Given, Paged, PeriodEnd, Snapshot, Why
from domain.consolidation.income.edits import enter_figures, list_figures, remove_figures
from domain.consolidation.income.figures import (
    AssetAccount,
    CostLine,
    EnteredAsset,
    EnteredLease,
    EnteredSales,
    EnteredStock,
)
from domain.kernel.amounts import ZERO
from domain.kernel.entered import EnteredAmount, Prose
from domain.kernel.paging import Page, page_of
from domain.kernel.periods import Day

router = APIRouter(tags=["consolidation"])

Held = Annotated[EnteredAmount, Field(ge=0)]
Margin = Annotated[
    Decimal,
    Field(
        ge=-1000, le=100, max_digits=14, decimal_places=10, description="In percent of the price without VAT."
    ),
]


class _OfPair(BaseModel, extra="forbid"):
    seller_id: UUID
    buyer_id: UUID


class NewSales(_OfPair):
    """Since the year began, without VAT, by what the buyer debited."""

    kind: Literal["sales"] = "sales"
    period_end: Day
    turnover: EnteredAmount = Field(
        description="The estimate's. The figures lapse when the books show another."
    )
    stock: EnteredAmount = ZERO
    cost_of_sales: EnteredAmount = ZERO
    selling: EnteredAmount = ZERO
    administrative: EnteredAmount = ZERO
    other_costs: EnteredAmount = ZERO
    capitalised: EnteredAmount = ZERO
    other_income: Held = Field(default=ZERO, description="The part of all these that the seller has on 91.")
    other_income_vat: Held = ZERO


class NewStock(_OfPair):
    kind: Literal["stock"] = "stock"
    period_end: Day
    amount: Held = Field(
        description="All that the buyer still holds from the seller, at its price without VAT."
    )
    margin: Margin


class NewLease(_OfPair):
    """The seller is the lessor."""

    kind: Literal["leases"] = "leases"
    period_end: Day
    liability: EnteredAmount = Field(
        description="The estimate's. The figures lapse when the books show another."
    )
    asset: Held
    accumulated_depreciation: Held
    depreciation: Held = Field(description="The year's, to date.")
    line: CostLine


class NewAsset(_OfPair):
    kind: Literal["assets"] = "assets"
    name: Prose
    bought_on: Day
    price: Annotated[EnteredAmount, Field(gt=0)] = Field(description="Without VAT.")
    margin: Margin
    months: Annotated[int, Field(ge=1, le=1200)] | None = Field(
        description="Null while it is not depreciated."
    )
    line: CostLine = Field(description="The line that bears the depreciation.")
    account: AssetAccount = "01"
    in_use_on: Day | None = Field(default=None, description="Depreciation starts in the month after it.")
    disposed_on: Day | None = None


@router.get("/group-sales")
async def list_entered_sales(
    period_end: PeriodEnd, user: Caller, uow: Snapshot, window: Paged
) -> Page[EnteredSales]:
    return page_of(await list_figures(uow, user, EnteredSales, period_end), window)


@router.post("/group-sales", status_code=201)
async def enter_group_sales(body: NewSales, user: Caller, backend: Given) -> EnteredSales:
    """Used only where cards and «Обороты счета» do not tell."""
    return await enter_figures(backend.uow(), user, EnteredSales, dict(body))


@router.delete("/group-sales/{id}", status_code=204)
async def remove_group_sales(id: UUID, user: Caller, backend: Given, reason: Why = None) -> None:
    await remove_figures(backend.uow(), user, EnteredSales, id, reason)


@router.get("/group-stock")
async def list_entered_stock(
    period_end: PeriodEnd, user: Caller, uow: Snapshot, window: Paged
) -> Page[EnteredStock]:
    return page_of(await list_figures(uow, user, EnteredStock, period_end), window)


@router.post("/group-stock", status_code=201)
async def enter_group_stock(body: NewStock, user: Caller, backend: Given) -> EnteredStock:
    """Last year's is released by itself."""
    return await enter_figures(backend.uow(), user, EnteredStock, dict(body))


@router.delete("/group-stock/{id}", status_code=204)
async def remove_group_stock(id: UUID, user: Caller, backend: Given, reason: Why = None) -> None:
    await remove_figures(backend.uow(), user, EnteredStock, id, reason)


@router.get("/group-leases")
async def list_entered_leases(
    period_end: PeriodEnd, user: Caller, uow: Snapshot, window: Paged
) -> Page[EnteredLease]:
    return page_of(await list_figures(uow, user, EnteredLease, period_end), window)


@router.post("/group-leases", status_code=201)
async def enter_group_lease(body: NewLease, user: Caller, backend: Given) -> EnteredLease:
    """Used only where the books do not tell."""
    return await enter_figures(backend.uow(), user, EnteredLease, dict(body))


@router.delete("/group-leases/{id}", status_code=204)
async def remove_group_lease(id: UUID, user: Caller, backend: Given, reason: Why = None) -> None:
    await remove_figures(backend.uow(), user, EnteredLease, id, reason)


@router.get("/group-assets")
async def list_entered_assets(
    period_end: PeriodEnd, user: Caller, uow: Snapshot, window: Paged
) -> Page[EnteredAsset]:
    """Those bought by that day."""
    return page_of(await list_figures(uow, user, EnteredAsset, period_end), window)


@router.post("/group-assets", status_code=201)
async def enter_group_asset(body: NewAsset, user: Caller, backend: Given) -> EnteredAsset:
    """Once, for all later periods."""
    return await enter_figures(backend.uow(), user, EnteredAsset, dict(body))


@router.delete("/group-assets/{id}", status_code=204)
async def remove_group_asset(id: UUID, user: Caller, backend: Given, reason: Why = None) -> None:
    await remove_figures(backend.uow(), user, EnteredAsset, id, reason)
