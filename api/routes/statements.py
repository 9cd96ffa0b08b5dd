"""A company's balance sheet and P&L, and what people enter for them."""

from typing import Annotated
from uuid import UUID

from fastapi import Path, Query, Response
from pydantic import BaseModel, Field

from api.backend import SEEN_COMPANY, Admin, Caller, Given, Paged, PeriodEnd, Snapshot
from api.downloads import AskedDownload
from api.heavy import HEAVY
from api.routes.lists import LIST_BODY, Sheets
from api.routes.periods import AskedPeriod
from api.routes.router import Router
from domain.books.reformation import mark_before_reformation
from domain.closes.reports import of_statements
from domain.kernel.entered import Label
from domain.kernel.paging import Page, page_of
from domain.kernel.periods import YEARS, Day
from domain.statements import editing, forms, input_lists, lists
from domain.statements.inputs import CompanyInputs, DueDate, ItemMapping, Loan
from domain.statements.table import TableLine, TableOfLines
from domain.statements.views import (
    CompanyStatements,
    ItemKind,
    ItemOf91,
    LineDetail,
    LoanContract,
    QuarterFigures,
)

router = Router(tags=["statements"])

Year = Annotated[int, Path(ge=YEARS[0], le=YEARS[-1])]


class NewTable(BaseModel):
    lines: list[TableLine] = Field(description="In their order. A refusal's `row_number` counts them from 1.")


class ItemChange(BaseModel):
    name: Label
    kind: ItemKind | None = Field(description="Null removes what was said of it.")


class ItemChanges(BaseModel):
    items: list[ItemChange] = Field(min_length=1)


class DateChange(Loan, frozen=True):
    due_on: Day | None = Field(description="Null removes the date.")


class DateChanges(BaseModel):
    items: list[DateChange] = Field(min_length=1)


@router.report("/legal-entities/{id}/statements")
async def get_statements(id: UUID, period: AskedPeriod) -> CompanyStatements:
    """The balance sheet and the P&L, with comparatives and with what any provisional line waits for."""
    return await of_statements.read_statements(period, id)


@router.export("/legal-entities/{id}/statements/export")
async def export_statements(id: UUID, period: AskedPeriod, download: AskedDownload) -> Response:
    """A workbook like the forms, in thousands; CSV is one flat table with kopecks."""
    statements = await of_statements.read_statements(period, id)
    layout = forms.statements_workbook if download.format == "xlsx" else forms.flat_table
    return await download.of_period(period, layout(statements, forms.heading_of(statements)))


@router.report("/legal-entities/{id}/statements/quarters")
async def list_quarters(
    id: UUID, period: AskedPeriod, count: Annotated[int, Query(ge=1, le=20)] = 8
) -> Page[QuarterFigures]:
    """Revenue, profit, cash and debt of the last quarters, the earliest first."""
    quarters = await of_statements.list_quarters(period, id, count)
    return Page[QuarterFigures](items=quarters, total=len(quarters))


@router.report("/legal-entities/{id}/statements/lines/{code}")
async def get_line(
    id: UUID,
    code: str,
    period: AskedPeriod,
    window: Paged,
    account: Annotated[Label | None, Query(description="Only the rows of this account.")] = None,
    as_comparative: Annotated[
        bool, Query(description="If no whole chart ends on that day, take the next day's opening balances.")
    ] = False,
) -> LineDetail:
    """The accounts that a line or a total takes, and the reports' rows behind them."""
    return await of_statements.read_line(period, id, code, account, window, as_comparative=as_comparative)


@router.get("/statement-lines")
async def get_table_of_lines(_: Caller, uow: Snapshot) -> TableOfLines:
    return await editing.show_table(uow)


@router.put("/statement-lines")
async def set_table_of_lines(body: NewTable, user: Admin, backend: Given) -> TableOfLines:
    """Replaces the whole table. A bad one is refused with its row, and changes nothing."""
    return await editing.set_table(backend.uow(), user, dict(enumerate(body.lines, 1)))


@router.delete("/statement-lines")
async def reset_table_of_lines(user: Admin, backend: Given) -> TableOfLines:
    """Back to the standard table. The audit log keeps the one that was in use."""
    return await editing.set_table(backend.uow(), user, None)


@router.export("/statement-lines/export")
async def export_table_of_lines(_: Caller, uow: Snapshot, download: AskedDownload) -> Response:
    return download.of(lists.lines_table((await editing.show_table(uow)).lines))


@router.put("/statement-lines/file", openapi_extra=LIST_BODY)
async def import_table_of_lines(sheets: Sheets, user: Admin, backend: Given) -> TableOfLines:
    """Replaces the whole table with a spreadsheet that has the columns of its export."""
    return await editing.set_table(backend.uow(), user, lists.lines_in(sheets))


@router.get("/legal-entities/{id}/items-of-91", dependencies=[HEAVY])
async def list_items(
    id: UUID, period_end: PeriodEnd, user: Caller, uow: Snapshot, window: Paged
) -> Page[ItemOf91]:
    """The items of other income and costs in the year to date. Those that wait for a kind come first."""
    return page_of(await input_lists.list_items(uow, user, id, period_end), window)


@router.export("/legal-entities/{id}/items-of-91/export")
async def export_items(
    id: UUID, period_end: PeriodEnd, user: Caller, uow: Snapshot, download: AskedDownload
) -> Response:
    return download.of(lists.items_table(await input_lists.list_items(uow, user, id, period_end)))


@router.patch("/legal-entities/{id}/items-of-91")
async def map_items(id: UUID, body: ItemChanges, user: Caller, backend: Given) -> CompanyInputs:
    """Say what these items are. For an admin."""
    mappings = [ItemMapping(name=each.name, kind=each.kind) for each in body.items if each.kind]
    removed = [each.name for each in body.items if each.kind is None]
    return await editing.map_items(backend.uow(), user, id, mappings, removed)


@router.patch("/legal-entities/{id}/items-of-91/file", openapi_extra=LIST_BODY, dependencies=[SEEN_COMPANY])
async def import_items(id: UUID, sheets: Sheets, user: Admin, backend: Given) -> CompanyInputs:
    """The same from a spreadsheet with the columns «Статья» and «Вид»."""
    return await editing.map_items(backend.uow(), user, id, lists.items_in(sheets))


@router.get("/legal-entities/{id}/loans", dependencies=[HEAVY])
async def list_loans(
    id: UUID, period_end: PeriodEnd, user: Caller, uow: Snapshot, window: Paged
) -> Page[LoanContract]:
    """The loans and deposits whose line depends on their date. Those without one come first."""
    return page_of(await input_lists.list_loans(uow, user, id, period_end), window)


@router.patch("/legal-entities/{id}/loans")
async def enter_dates(id: UUID, body: DateChanges, user: Caller, backend: Given) -> CompanyInputs:
    """Say when these contracts are due."""
    dates = [DueDate(**dict(each)) for each in body.items if each.due_on]
    return await editing.enter_dates(
        backend.uow(), user, id, dates, [each for each in body.items if not each.due_on]
    )


@router.put("/legal-entities/{id}/before-reformation/{year}", status_code=204)
async def mark_as_before_reformation(id: UUID, year: Year, user: Caller, backend: Given) -> None:
    """The company's reports to 31 December of that year were made before the reformation."""
    await mark_before_reformation(backend.uow(), user, id, year, is_before=True)


@router.delete("/legal-entities/{id}/before-reformation/{year}", status_code=204)
async def unmark_as_before_reformation(id: UUID, year: Year, user: Caller, backend: Given) -> None:
    await mark_before_reformation(backend.uow(), user, id, year, is_before=False)
