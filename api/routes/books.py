"""A company's books, and what is expected of it."""

from datetime import UTC, date, datetime
from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Query, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field

from api.backend import Caller, Given, Label, Paged, PeriodEnd
from api.heavy import HEAVY
from api.routes.tables import TABLE, download
from domain.books import expectations
from domain.books.pack import AccountCode, NothingToReport, RequiredPack
from domain.model.access import found
from domain.model.cards import Page
from domain.reports import chasing, trial_balance
from domain.reports.cards import ExportFormat, MissingReport, windowed
from domain.reports.trial_balance import TrialBalance, TrialBalanceLine, span_of

router = APIRouter(tags=["books"])

PeriodStart = Annotated[date | None, Query(description="The first day; by default, that of the quarter.")]


class NewMark(BaseModel):
    period_end: date
    account: AccountCode | None = Field(description="Null for the report on the whole chart.")
    reason: Label


@router.get("/legal-entities/{id}/trial-balance", dependencies=[HEAVY])
async def get_trial_balance(
    id: UUID, period_end: PeriodEnd, user: Caller, backend: Given, period_start: PeriodStart = None
) -> TrialBalance:
    """The company's books by account and sub-account, composed from all the reports that count."""
    return await trial_balance.read_trial_balance(
        backend.books(), user, id, span_of(period_start, period_end)
    )


@router.get("/legal-entities/{id}/trial-balance/lines", dependencies=[HEAVY])
async def list_trial_balance_lines(
    id: UUID,
    period_end: PeriodEnd,
    user: Caller,
    backend: Given,
    window: Paged,
    period_start: PeriodStart = None,
    account: Annotated[str | None, Query(description="With its sub-accounts; by default, all.")] = None,
) -> Page[TrialBalanceLine]:
    """What an account is made of: a line for each counterparty, with the report's row that it stands in."""
    span = span_of(period_start, period_end)
    return await trial_balance.list_lines(backend.books(), user, id, span, account, window)


@router.get(
    "/legal-entities/{id}/trial-balance/export",
    response_class=StreamingResponse,
    responses=TABLE,
    dependencies=[HEAVY],
)
async def export_trial_balance(
    id: UUID,
    period_end: PeriodEnd,
    user: Caller,
    backend: Given,
    period_start: PeriodStart = None,
    format: ExportFormat = "xlsx",
) -> Response:
    balance = await get_trial_balance(id, period_end, user, backend, period_start)
    return download(backend, trial_balance.trial_balance_table(balance), format)


@router.get("/missing-reports", dependencies=[HEAVY])
async def list_missing_reports(
    period_end: PeriodEnd, user: Caller, backend: Given, window: Paged, entity_id: UUID | None = None
) -> Page[MissingReport]:
    """The list to chase: what each company still owes, for which dates and why."""
    reports = await chasing.missing_reports(backend.books(), user, period_end, entity_id)
    return Page[MissingReport](items=windowed(reports, window), total=len(reports))


@router.get(
    "/missing-reports/export", response_class=StreamingResponse, responses=TABLE, dependencies=[HEAVY]
)
async def export_missing_reports(
    period_end: PeriodEnd,
    user: Caller,
    backend: Given,
    entity_id: UUID | None = None,
    format: ExportFormat = "xlsx",
) -> Response:
    reports = await chasing.missing_reports(backend.books(), user, period_end, entity_id)
    return download(backend, chasing.chase_table(reports, period_end), format)


@router.get("/required-pack")
async def get_required_pack(user: Caller, backend: Given) -> RequiredPack:
    return await expectations.read_pack(backend.books(), user)


@router.put("/required-pack")
async def set_required_pack(pack: RequiredPack, user: Caller, backend: Given) -> RequiredPack:
    """Replaces the whole pack. For an admin."""
    editing = found(backend.edit_expectations)()
    return await expectations.set_pack(backend.books(), editing, user, pack, datetime.now(UTC))


@router.post("/legal-entities/{id}/nothing-to-report", status_code=201)
async def mark_nothing_to_report(id: UUID, body: NewMark, user: Caller, backend: Given) -> NothingToReport:
    """The company no longer owes this report for this period. Refused if its books have something there."""
    mark = NothingToReport(id, body.period_end, body.account, body.reason, user.email, datetime.now(UTC))
    editing = found(backend.edit_expectations)()
    return await expectations.mark_nothing_to_report(backend.books(), editing, user, mark)


@router.delete("/legal-entities/{id}/nothing-to-report", status_code=204)
async def remove_nothing_to_report(
    id: UUID,
    period_end: PeriodEnd,
    user: Caller,
    backend: Given,
    account: AccountCode | None = None,
    reason: Label | None = None,
) -> None:
    editing, now = found(backend.edit_expectations)(), datetime.now(UTC)
    await expectations.remove_mark(backend.books(), editing, user, id, period_end, account, reason, now)
