"""Getting the companies to send what they owe."""

from typing import Annotated
from uuid import UUID

from fastapi import Query, Response
from pydantic import BaseModel, Field

from api.backend import Admin, Caller, Given, Paged, PeriodEnd, Snapshot
from api.downloads import AskedDownload
from api.heavy import HEAVY
from api.routes.periods import AskedPeriod
from api.routes.router import Router
from domain.chasing import arrangements, chase_list
from domain.chasing.model import ReminderDays
from domain.chasing.reminding import Reminders, list_letters
from domain.chasing.views import DeadlineView, LetterView, ListedReport, Reminded, Responsible
from domain.kernel.entered import Label
from domain.kernel.paging import Page, page_of
from domain.kernel.periods import Day

router = Router(tags=["books"])

_EVERYTHING = (
    "All that a program should export: also the cards that pairs ask for, the reports that have come, "
    "and those that `in_use` foresees."
)
_IN_USE = "With `everything`: the accounts of the whole chart that is about to be sent."


class NewDeadline(BaseModel):
    period_end: Day
    due_on: Day | None = Field(description="Null for no deadline, and so no scheduled letters.")
    remind_days_before: ReminderDays = []


class NewReminders(BaseModel):
    period_end: Day
    legal_entity_id: UUID | None = Field(default=None, description="By default, all that the caller sees.")


@router.report("/missing-reports")
async def list_missing_reports(
    period: AskedPeriod,
    window: Paged,
    entity_id: UUID | None = None,
    everything: Annotated[bool, Query(description=_EVERYTHING)] = False,
    in_use: Annotated[list[Label] | None, Query(max_length=2000, description=_IN_USE)] = None,
) -> Page[ListedReport]:
    """The list to chase: what each company still owes, why, and with which settings in 1C."""
    if everything:
        reports = await chase_list.list_everything(period, entity_id, in_use or ())
    else:
        reports = await chase_list.list_missing(period, entity_id)
    return page_of(reports, window)


@router.export("/missing-reports/export")
async def export_missing_reports(
    period: AskedPeriod, download: AskedDownload, entity_id: UUID | None = None
) -> Response:
    reports = await chase_list.list_missing(period, entity_id)
    return await download.of_period(period, chase_list.chase_table(reports, period.end))


@router.get("/legal-entities/{id}/responsible")
async def get_responsible(id: UUID, user: Caller, uow: Snapshot) -> Responsible:
    """The people who get the company's reminders."""
    return await arrangements.read_people(uow, user, id)


@router.put("/legal-entities/{id}/responsible")
async def set_responsible(id: UUID, body: Responsible, user: Caller, backend: Given) -> Responsible:
    """Replaces the list. Their letters tell of the company's blockers and differences."""
    return await arrangements.set_people(backend.uow(), user, id, body.people)


@router.get("/deadline")
async def get_deadline(period_end: PeriodEnd, user: Caller, uow: Snapshot) -> DeadlineView:
    """The period's own, or else the last quarter's, as many days after its end."""
    return await arrangements.read_deadline(uow, period_end)


@router.put("/deadline")
async def set_deadline(body: NewDeadline, user: Admin, backend: Given) -> DeadlineView:
    """Set the day by which the reports are due, and the days of reminders. Later quarters take after it."""
    return await arrangements.set_deadline(
        backend.uow(), user, body.period_end, body.due_on, body.remind_days_before
    )


@router.post("/reminders", status_code=202, dependencies=[HEAVY])
async def send_reminders(body: NewReminders, user: Caller, backend: Given) -> Reminded:
    """Write now to each person whose company has something to do. 409 without a mail server."""
    reminders = Reminders(backend.uow, backend.snapshot, backend.objects, backend.link_in_letters)
    return await reminders.send_now(user, body.period_end, body.legal_entity_id)


@router.get("/reminders")
async def list_reminders(
    period_end: PeriodEnd, user: Caller, uow: Snapshot, window: Paged
) -> Page[LetterView]:
    """The period's letters, the latest first, and what the mail server made of each."""
    return await list_letters(uow, user, period_end, window)
