"""A company's books, and what is expected of it."""

from datetime import UTC, datetime
from typing import Annotated
from uuid import UUID

from fastapi import Query, Response
from pydantic import BaseModel, Field

from api.backend import Caller, Given, Paged, PeriodEnd, Snapshot
from api.downloads import AskedDownload
from api.routes.periods import AskedPeriod
from api.routes.router import Router
from domain.books import trial_balance
from domain.books.completeness import marks as expectations
from domain.books.completeness.pack import AccountCode, NothingToReport, RequiredPack
from domain.books.model import LineKind
from domain.books.origins import LineKey, Origin
from domain.books.trial_balance import TrialBalance, TrialBalanceLine
from domain.closes.reports import of_books
from domain.kernel.entered import Label
from domain.kernel.paging import Page, page_of
from domain.kernel.periods import Day

router = Router(tags=["books"])

PeriodStart = Annotated[Day | None, Query(description="The first day; by default, that of the quarter.")]
OneDivision = Annotated[Label | None, Query(description="Its own books, in place of the sum of them all.")]


class NewMark(BaseModel):
    period_end: Day
    account: AccountCode | None = Field(description="Null for the report on the whole chart.")
    reason: Label
    division: Label | None = Field(default=None, description="Null for the company, with all its divisions.")


@router.report("/legal-entities/{id}/trial-balance")
async def get_trial_balance(
    id: UUID, period: AskedPeriod, period_start: PeriodStart = None, division: OneDivision = None
) -> TrialBalance:
    """The company's books by account and sub-account, composed from all the reports that count."""
    return await of_books.read_trial_balance(period, id, period_start, division)


@router.report("/legal-entities/{id}/trial-balance/lines")
async def list_trial_balance_lines(
    id: UUID,
    period: AskedPeriod,
    window: Paged,
    period_start: PeriodStart = None,
    account: Annotated[str | None, Query(description="With its sub-accounts; by default, all.")] = None,
) -> Page[TrialBalanceLine]:
    """What an account is made of: a line for each counterparty, with the report's row that it stands in."""
    return await of_books.list_lines(period, id, period_start, account, window)


@router.report("/legal-entities/{id}/trial-balance/origins")
async def list_line_origins(
    id: UUID,
    period: AskedPeriod,
    window: Paged,
    account: str,
    kind: LineKind,
    document_id: UUID,
    row_number: int | None = None,
    period_start: PeriodStart = None,
) -> Page[Origin]:
    """The rows of reports that one of `/lines` is added up from, such as those of a quarter's three months."""
    line = LineKey(account, kind, document_id, row_number)
    return page_of(await of_books.list_origins(period, id, period_start, line), window)


@router.export("/legal-entities/{id}/trial-balance/export")
async def export_trial_balance(
    id: UUID,
    period: AskedPeriod,
    download: AskedDownload,
    period_start: PeriodStart = None,
    division: OneDivision = None,
    sub_accounts: Annotated[bool, Query(description="If false, a line for each top-level account.")] = True,
) -> Response:
    balance = await of_books.read_trial_balance(period, id, period_start, division)
    table = trial_balance.trial_balance_table(balance, sub_accounts=sub_accounts)
    return await download.of_period(period, table)


@router.get("/required-pack")
async def get_required_pack(user: Caller, uow: Snapshot) -> RequiredPack:
    return await expectations.read_pack(uow, user)


@router.put("/required-pack")
async def set_required_pack(pack: RequiredPack, user: Caller, backend: Given) -> RequiredPack:
    """Replaces the whole pack. For an admin."""
    return await expectations.set_pack(backend.uow(), user, pack)


@router.post("/legal-entities/{id}/nothing-to-report", status_code=201)
async def mark_nothing_to_report(id: UUID, body: NewMark, user: Caller, backend: Given) -> NothingToReport:
    """The company no longer owes this report for this period. Refused if its books have something there."""
    mark = NothingToReport(
        id, body.period_end, body.account, body.reason, user.email, datetime.now(UTC), body.division
    )
    return await expectations.mark_nothing_to_report(backend.uow(), backend.snapshot(), user, mark)


@router.delete("/legal-entities/{id}/nothing-to-report", status_code=204)
async def remove_nothing_to_report(
    id: UUID,
    period_end: PeriodEnd,
    user: Caller,
    backend: Given,
    account: AccountCode | None = None,
    reason: Label | None = None,
    division: Label | None = None,
) -> None:
    await expectations.remove_mark(backend.uow(), user, id, period_end, account, reason, division)
