"""The group's statements, and what they are made of. All of it is for those who see every company of the group."""

from fastapi import Response

from api.downloads import AskedDownload
from api.routes.periods import AskedPeriod
from api.routes.router import Router
from domain.closes.reports import of_group_statements as reports
from domain.consolidation.sheets import heading_of, statements_workbook
from domain.consolidation.views import GroupStatements, GroupStructure, Worksheet
from domain.statements.forms import flat_table

router = Router(prefix="/consolidation", tags=["consolidation"])


@router.report("/statements")
async def get_group_statements(period: AskedPeriod) -> GroupStatements:
    """The balance sheet and the P&L, with comparatives and with what any provisional line waits for."""
    return await reports.read_statements(period)


@router.export("/statements/export")
async def export_group_statements(period: AskedPeriod, download: AskedDownload) -> Response:
    """The forms in thousands, and the worksheet with formulas; CSV is one flat table with kopecks."""
    if download.format == "xlsx":
        return await download.of_period(period, statements_workbook(await reports.read_figures(period)))
    statements = await reports.read_statements(period)
    return await download.of_period(period, flat_table(statements, heading_of(statements)))


@router.report("/worksheet")
async def get_worksheet(period: AskedPeriod) -> Worksheet:
    """Each line of the statements by company and by kind of entry."""
    return await reports.read_worksheet(period)


@router.report("/structure")
async def get_structure(period: AskedPeriod) -> GroupStructure:
    """Who owns whom, with each company's goodwill and outside owners, and proposals for the holdings that lack."""
    return await reports.read_structure(period)
