"""The tables that map other charts of accounts onto the Russian one."""

from fastapi import Response
from pydantic import BaseModel, Field

from api.backend import Admin, Caller, Given, Paged, Snapshot
from api.downloads import AskedDownload
from api.routes.lists import LIST_BODY, Sheets
from api.routes.router import Router
from domain.directory import chart_edits
from domain.directory.chart_edits import ChartTableView
from domain.directory.chart_tables import ChartRule
from domain.kernel.paging import Page, page_of

router = Router(tags=["directory"])


class NewChartTable(BaseModel):
    rules: list[ChartRule] = Field(description="A refusal's `row_number` counts them from 1.")


@router.get("/charts")
async def list_charts(_: Caller, uow: Snapshot, window: Paged) -> Page[ChartTableView]:
    """The tables that map other charts of accounts onto the Russian one, by name."""
    return page_of(await chart_edits.list_tables(uow), window)


@router.get("/charts/{chart}")
async def get_chart(chart: str, _: Caller, uow: Snapshot) -> ChartTableView:
    return await chart_edits.show_table(uow, chart)


@router.put("/charts/{chart}")
async def set_chart(chart: str, body: NewChartTable, user: Admin, backend: Given) -> ChartTableView:
    """Replaces the whole table. A bad one is refused with its row, and changes nothing."""
    return await chart_edits.set_table(backend.uow(), user, chart, dict(enumerate(body.rules, 1)))


@router.delete("/charts/{chart}", status_code=204)
async def reset_chart(chart: str, user: Admin, backend: Given) -> None:
    """Back to the table that ships, or to none. The audit log keeps the one that was in use."""
    await chart_edits.reset_table(backend.uow(), user, chart)


@router.export("/charts/{chart}/export")
async def export_chart(chart: str, _: Caller, uow: Snapshot, download: AskedDownload) -> Response:
    return download.of(chart_edits.as_spreadsheet(await chart_edits.show_table(uow, chart)))


@router.put("/charts/{chart}/file", openapi_extra=LIST_BODY)
async def import_chart(chart: str, sheets: Sheets, user: Admin, backend: Given) -> ChartTableView:
    """Replaces the whole table with a spreadsheet that has the columns of its export."""
    return await chart_edits.set_table(backend.uow(), user, chart, chart_edits.rules_in(sheets))
