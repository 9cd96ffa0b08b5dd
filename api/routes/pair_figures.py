"""What no report tells of the dealings between members. All of it is for those who see the whole group.

A finding's `estimate` can be posted as it is. Posting again replaces the figures on the same subject.
"""

from decimal import Decimal
from typing import Annotated, Any, Literal
from uuid import UUID

from pydantic import BaseModel, Field

from api.backend import Caller, Given, Paged, PeriodEnd, Snapshot, Why
from api.routes.router import Router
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

router = Router(tags=["consolidation"])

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


def _add_routes(kind: str, new: Any, entered: Any, about: str) -> None:
    """`new` and `entered` are the models of the request and of the answer."""

    @router.get(f"/group-{kind}", name=f"list_entered_{kind}")
    async def list_all(period_end: PeriodEnd, user: Caller, uow: Snapshot, window: Paged) -> Page[entered]:
        return page_of(await list_figures(uow, user, entered, period_end), window)

    @router.post(f"/group-{kind}", name=f"enter_group_{kind}", status_code=201, description=about)
    async def enter(body: new, user: Caller, backend: Given) -> entered:
        return await enter_figures(backend.uow(), user, entered, dict(body))

    @router.delete(f"/group-{kind}/{{id}}", name=f"remove_group_{kind}", status_code=204)
    async def remove(id: UUID, user: Caller, backend: Given, reason: Why = None) -> None:
        await remove_figures(backend.uow(), user, entered, id, reason)


_add_routes("sales", NewSales, EnteredSales, "Used only where cards and «Обороты счета» do not tell.")
_add_routes("stock", NewStock, EnteredStock, "Last year's is released by itself.")
_add_routes("leases", NewLease, EnteredLease, "Used only where the books do not tell.")
_add_routes("assets", NewAsset, EnteredAsset, "Once: it is listed for every period from its purchase on.")
