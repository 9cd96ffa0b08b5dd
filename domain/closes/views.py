"""What the checklist and the closes show."""

from collections.abc import Sequence
from datetime import date, datetime
from enum import StrEnum
from typing import Literal, Self
from uuid import UUID

from pydantic import BaseModel, Field

from domain.closes.blockers import Blocker, Waiver
from domain.closes.model import Close
from domain.kernel.findings import Finding
from domain.kernel.periods import quarter_start


class StaleReason(Finding, frozen=True):
    period_end: date = Field(description="Of the earlier period that has changed.")
    legal_entity_id: UUID | None


class CloseView(BaseModel):
    id: UUID
    period_start: date = Field(description="The first day of the quarter.")
    period_end: date
    version: int
    status: Literal["SIGNED", "REOPENED"]
    signed_by_email: str
    signed_at: datetime
    approved_by_email: str | None = Field(description="The second person, if there was one.")
    forced: bool = Field(description="Some of `blockers` were waived only by `force`.")
    has_open_points: bool = Field(
        description="It was signed in spite of `blockers`, so it is not a clean close."
    )
    reason: str | None = Field(description="The reasons and the lists are for those who see the whole group.")
    blockers: list[Blocker]
    waivers: list[Waiver] = Field(description="One for each of `blockers`.")
    remarks: list[Blocker]
    digest: str = Field(description="The SHA-256 of its figures and documents.")
    reopened_by_email: str | None
    reopened_at: datetime | None
    reopen_reason: str | None
    is_stale: bool = Field(
        description="It stands, and an earlier period that it opens from has changed since."
    )
    stale_because: list[StaleReason]

    @classmethod
    def of(cls, close: Close, stale_because: Sequence[StaleReason] = (), *, in_full: bool = True) -> Self:
        derived: dict[str, object] = {
            "period_start": quarter_start(close.period_end),
            "status": "SIGNED" if close.stands else "REOPENED",
            "forced": close.forced,
            "has_open_points": close.has_open_points,
            "waivers": close.waivers,
            "is_stale": bool(stale_because),
            "stale_because": stale_because,
        }
        if not in_full:
            derived |= {"reason": None, "reopen_reason": None}
            derived |= {name: [] for name in ("blockers", "waivers", "remarks", "stale_because")}
        return cls.model_validate(vars(close) | derived)


class Step(StrEnum):
    COLLECT = "collect"
    CHECK = "check"
    RECONCILE = "reconcile"
    CONSOLIDATE = "consolidate"
    SIGN = "sign"


class StepStatus(StrEnum):
    DONE = "DONE"
    # Nothing here stops a sign-off, but something is waived, remarked on, or in doubt because of an earlier step.
    ATTENTION = "ATTENTION"
    BLOCKED = "BLOCKED"
    # The period can be signed.
    READY = "READY"
    # The user does not see the whole group.
    HIDDEN = "HIDDEN"


class StepView(BaseModel):
    step: Step
    status: StepStatus
    blockers: list[Blocker] = Field(
        description="The first `limit`: those of an unknown amount, then the largest. They stop a sign-off."
    )
    blocker_count: int
    waived: list[Blocker] = Field(description="The first `limit`, each with its `waiver`.")
    waived_count: int
    remarks: list[Blocker] = Field(description="The first `limit`. They stop nothing.")
    remark_count: int


class Approval(BaseModel, from_attributes=True):
    id: UUID
    period_end: date
    digest: str = Field(description="The checklist's. The approval holds for no other.")
    author_id: UUID
    author: str = Field(description="An e-mail address.")
    created_at: datetime


class Checklist(BaseModel):
    period_end: date
    can_sign: bool = Field(description="The user may sign it now, without force.")
    close: CloseView | None = Field(
        description="The version that was asked for, or else the one that stands."
    )
    steps: list[StepView]
    digest: str | None = Field(
        description="Of the figures and the points. Send it when signing. Null unless the user sees the whole group."
    )
    waivers: list[Waiver] = Field(description="Those that stand, the largest first.")
    needs_approval: bool = Field(
        description="It holds the user's own waiver or adjustment, and nobody else has approved it."
    )
    approvals: list[Approval] = Field(description="Those of this `digest`.")
    deadline: date | None = Field(default=None, description="The last day for the companies' reports.")
