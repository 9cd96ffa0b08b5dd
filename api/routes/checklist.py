"""The checklist of a close, and people's answers to it: waivers and approvals."""

from typing import Annotated
from uuid import UUID

from fastapi import Query
from pydantic import BaseModel, Field

from api.backend import Given, Paged, Signer, Snapshot, Why
from api.heavy import HEAVY
from api.routes.periods import AskedPeriod
from api.routes.router import Router
from domain.chasing.arrangements import read_deadline
from domain.closes import approvals, waivers
from domain.closes.blockers import Waiver
from domain.closes.checklist import read_checklist
from domain.closes.views import Approval, Checklist
from domain.kernel.entered import Prose
from domain.kernel.paging import Page
from domain.kernel.periods import Day

router = Router(tags=["closes"])


class NewWaiver(BaseModel):
    period_end: Day
    blocker_id: UUID
    reason: Prose
    cause: str | None = Field(
        default=None, description="The blocker's, as it was seen. If it has changed, the answer is 409."
    )


class NewApproval(BaseModel):
    period_end: Day
    digest: str = Field(description="The checklist's, as it was seen.")


@router.report("/checklist")
async def get_checklist(
    period: AskedPeriod,
    uow: Snapshot,
    backend: Given,
    entity_id: Annotated[UUID | None, Query(description="Only the points that concern this company.")] = None,
    limit: Annotated[int, Query(ge=0, le=100_000, description="Of each step's blockers and remarks.")] = 100,
) -> Checklist:
    """The five steps of the close, for the companies that the caller sees."""
    checklist = await read_checklist(period, backend.objects, entity_id=entity_id, limit=limit)
    checklist.deadline = (await read_deadline(uow, period.end)).due_on
    return checklist


@router.post("/waivers", status_code=201, dependencies=[HEAVY])
async def add_waiver(body: NewWaiver, user: Signer, backend: Given) -> Waiver:
    """Accept one blocker, until its amount or its cause changes."""
    return await waivers.waive(
        backend.uow(),
        backend.snapshot(),
        backend.objects,
        user,
        body.period_end,
        body.blocker_id,
        body.reason,
        body.cause,
    )


@router.report("/waivers")
async def list_waivers(period: AskedPeriod, backend: Given, window: Paged) -> Page[Waiver]:
    """The oldest first, lapsed ones too."""
    return await waivers.list_waivers(period, backend.objects, window)


@router.delete("/waivers/{id}", status_code=204)
async def remove_waiver(id: UUID, user: Signer, backend: Given, reason: Why = None) -> None:
    await waivers.remove_waiver(backend.uow(), user, id, reason)


@router.post("/approvals", status_code=201, dependencies=[HEAVY])
async def add_approval(body: NewApproval, user: Signer, backend: Given) -> Approval:
    """As the second person, approve the checklist as it stands, so that someone else may sign it."""
    return await approvals.approve(
        backend.uow(), backend.snapshot(), backend.objects, user, body.period_end, body.digest
    )


@router.delete("/approvals/{id}", status_code=204)
async def remove_approval(id: UUID, user: Signer, backend: Given, reason: Why = None) -> None:
    await approvals.remove_approval(backend.uow(), user, id, reason)
