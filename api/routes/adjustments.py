"""People's entries in the consolidation. All of it is for those who see every company of the group."""

from decimal import Decimal
from typing import Annotated
from uuid import UUID

from fastapi import Request
from pydantic import BaseModel, ConfigDict, Field, with_config
from typing_extensions import TypedDict

from api.backend import Caller, Given, Paged, PeriodEnd, Snapshot, Why
from api.routes.consolidation import Account
from api.routes.lists import LIST_BODY, sheets_sent
from api.routes.periods import AskedPeriod
from api.routes.router import Router
from domain.adjustments import entering, importing
from domain.adjustments.checking import MAX_LINES
from domain.adjustments.model import Adjustment, AdjustmentKind, AdjustmentLine
from domain.closes.reports import of_group
from domain.kernel.entered import EnteredAmount, Label, Prose
from domain.kernel.paging import Page
from domain.kernel.periods import Day

router = Router(prefix="/adjustments", tags=["consolidation"])


class NewLine(BaseModel, extra="forbid"):
    account: Label
    debit: Annotated[EnteredAmount, Field(ge=0)] | None = None
    credit: Annotated[EnteredAmount, Field(ge=0)] | None = None
    increase: bool = Field(
        default=False, description="Add to this side of the account, and leave its opposite balance as it is."
    )
    legal_entity_id: UUID | None = Field(default=None, description="The member whose balance it changes.")
    counterparty_id: UUID | None = Field(
        default=None, description="Another member. On an account of debts it clears that pair's difference."
    )

    def as_line(self) -> AdjustmentLine:
        return AdjustmentLine(
            **{**dict(self), "debit": self.debit or Decimal(0), "credit": self.credit or Decimal(0)}
        )


NewLines = Annotated[list[NewLine], Field(min_length=2, max_length=MAX_LINES)]


class NewAdjustment(BaseModel):
    period_end: Day
    description: Prose
    lines: NewLines
    kind: AdjustmentKind | None = Field(
        default=None, description="Without one it is for this period, and the next close asks for it."
    )
    last_period_end: Day | None = Field(default=None, description="A `STANDING` one is not carried past it.")


@with_config(ConfigDict(extra="forbid"))
class AdjustmentChanges(TypedDict, total=False):
    description: Prose
    lines: NewLines
    kind: AdjustmentKind
    last_period_end: Day | None


class Copy(BaseModel):
    period_end: Day | None = Field(default=None, description="By default, the end of the next period.")


@router.report("", is_heavy=False)
async def list_adjustments(period: AskedPeriod, window: Paged, account: Account = None) -> Page[Adjustment]:
    """Those carried into the period, and then its own, the oldest first."""
    return await of_group.list_adjustments(period, account, window)


@router.post("", status_code=201)
async def add_adjustment(body: NewAdjustment, user: Caller, backend: Given) -> Adjustment:
    """A balanced manual entry. It changes the consolidation, and no company's books."""
    draft = entering.Draft(
        body.description, [line.as_line() for line in body.lines], body.kind, body.last_period_end
    )
    return await entering.add_adjustment(backend.uow(), user, body.period_end, draft)


@router.post("/import", status_code=201, openapi_extra=LIST_BODY)
async def import_adjustments(
    request: Request, period_end: PeriodEnd, user: Caller, backend: Given, kind: AdjustmentKind | None = None
) -> Page[Adjustment]:
    """All of a spreadsheet's, or none. A refusal has the `row_number`. `kind` is for those that name none."""
    async with backend.snapshot() as uow:
        await entering.require_editor(uow, user, period_end)
    sheets = await sheets_sent(request, backend)
    added = await importing.import_adjustments(backend.uow(), user, period_end, sheets, kind)
    return Page[Adjustment](items=added, total=len(added))


@router.get("/{id}")
async def get_adjustment(id: UUID, user: Caller, uow: Snapshot) -> Adjustment:
    """As it was entered."""
    return await entering.get_adjustment(uow, user, id)


@router.patch("/{id}")
async def change_adjustment(
    id: UUID, body: AdjustmentChanges, user: Caller, backend: Given, reason: Why = None
) -> Adjustment:
    """Changes the fields that are sent. 409 if that would change what a signed period posts."""
    changes = {**body, "lines": [line.as_line() for line in body["lines"]]} if "lines" in body else body
    return await entering.change_adjustment(backend.uow(), user, id, changes, reason)


@router.post("/{id}/copy", status_code=201)
async def copy_adjustment(id: UUID, user: Caller, backend: Given, body: Copy | None = None) -> Adjustment:
    """In a new year, its lines on 90, 91 and 99 move to 84. The copy takes the place of a standing original."""
    return await entering.copy_adjustment(backend.uow(), user, id, body.period_end if body else None)


@router.delete("/{id}", status_code=204)
async def remove_adjustment(id: UUID, user: Caller, backend: Given, reason: Why = None) -> None:
    await entering.remove_adjustment(backend.uow(), user, id, reason)
