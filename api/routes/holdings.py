"""Who owns whom. All of it is for those who see every company."""

from decimal import Decimal
from typing import Annotated
from uuid import UUID

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, with_config
from typing_extensions import TypedDict

from api.backend import Caller, Given, Paged, Snapshot, Why
from api.routes.router import Router
from domain.consolidation import holding_edits
from domain.consolidation.holdings import Holding, Stake
from domain.directory.rates import Price
from domain.kernel.entered import EnteredAmount
from domain.kernel.paging import Page, page_of
from domain.kernel.periods import Day

router = Router(prefix="/holdings", tags=["consolidation"])


def _as_typed(value: object) -> object:
    """«75,5 %»."""
    return value.replace(",", ".").strip().removesuffix("%").strip() if isinstance(value, str) else value


Percent = Annotated[
    Decimal, Field(gt=0, le=100, max_digits=13, decimal_places=10), BeforeValidator(_as_typed)
]
Paid = Annotated[EnteredAmount, Field(ge=0)]


class NewHolding(BaseModel, extra="forbid"):
    owner_id: UUID
    company_id: UUID
    percent: Percent
    date_from: Day = Field(description="The first day on which the owner has it.")
    cost: Paid
    net_assets: EnteredAmount | None = Field(
        default=None,
        description="The whole company's at the purchase, in its own currency. Without them its books of the day "
        "before are owed.",
    )
    rate: Price | None = Field(
        default=None, description="Roubles for one unit of that currency, on that day."
    )
    date_to: Day | None = Field(default=None, description="The day on which the owner booked its sale.")
    proceeds: Paid | None = None


@with_config(ConfigDict(extra="forbid"))
class HoldingChanges(TypedDict, total=False):
    owner_id: UUID
    company_id: UUID
    percent: Percent
    date_from: Day
    cost: Paid
    net_assets: EnteredAmount | None
    rate: Price | None
    date_to: Day | None
    proceeds: Paid | None


@router.get("")
async def list_holdings(user: Caller, uow: Snapshot, window: Paged) -> Page[Holding]:
    """The earliest purchase first, sold ones too."""
    return page_of(await holding_edits.list_holdings(uow, user), window)


@router.post("", status_code=201)
async def add_holding(body: NewHolding, user: Caller, backend: Given) -> Holding:
    """One purchase of shares. To sell a part of one, split it in two with the same `date_from`."""
    return await holding_edits.add_holding(backend.uow(), user, Stake(**dict(body)))


@router.get("/{id}")
async def get_holding(id: UUID, user: Caller, uow: Snapshot) -> Holding:
    return await holding_edits.get_holding(uow, user, id)


@router.patch("/{id}")
async def change_holding(
    id: UUID, body: HoldingChanges, user: Caller, backend: Given, reason: Why = None
) -> Holding:
    """Changes the fields that are sent. A signed period keeps its figures."""
    return await holding_edits.change_holding(backend.uow(), user, id, body, reason)


@router.delete("/{id}", status_code=204)
async def remove_holding(id: UUID, user: Caller, backend: Given, reason: Why = None) -> None:
    await holding_edits.remove_holding(backend.uow(), user, id, reason)
