"""A company's statements. Each query raises NotFound for a company that the user does not see."""

from functools import partial
from uuid import UUID

from pydantic import TypeAdapter

from domain.books.ledger import Ledger
from domain.books.model import BookLine
from domain.closes.model import Close
from domain.closes.ports import UnitOfWork
from domain.closes.reports.kinds import CompanyReport
from domain.closes.reports.of_books import LINES
from domain.closes.reports.period import Period
from domain.closes.reports.stored import recorded
from domain.closes.signed_statements import MEMBERS_STATEMENTS, ClosesOfStatements
from domain.directory.queries import account_names
from domain.kernel.paging import Window
from domain.kernel.periods import Span, quarter_to
from domain.kernel.shapes import Structs
from domain.statements import drill_down, queries
from domain.statements.reading import has_whole_chart, read_balances, read_table
from domain.statements.table import LineTable
from domain.statements.units import Unit
from domain.statements.views import CompanyStatements, LineDetail, QuarterFigures


async def _todays(uow: UnitOfWork, ledger: Ledger, span: Span) -> dict[UUID, CompanyStatements]:
    return await queries.read_statements(uow, ClosesOfStatements(uow), ledger, span.end)


async def _from_section(uow: UnitOfWork, close: Close, _: Span) -> dict[UUID, CompanyStatements]:
    record = await recorded(uow, close, MEMBERS_STATEMENTS)
    return {each.legal_entity_id: each for each in record.companies} if record else {}


async def _units(uow: UnitOfWork, ledger: Ledger, span: Span) -> dict[UUID, list[Unit]]:
    return {each: list(own.units) for each, own in (await read_balances(uow, ledger, span.end)).items()}


async def _mapped_lines(_: UnitOfWork, ledger: Ledger, span: Span) -> dict[UUID, list[BookLine]]:
    """On the Russian chart. Empty for a company that keeps its books on it."""
    lines = {}
    for each, books in (await ledger.books(span)).items():
        lines[each] = await ledger.on_russian_chart().all_lines(each, span) if books.table else []
    return lines


# It is a section of the close, so it is not recorded again.
_STATEMENTS = CompanyReport("statements", TypeAdapter(CompanyStatements), _todays, _from_section)
UNITS = CompanyReport("statement-units", Structs(list[Unit]), _units)
MAPPED_LINES = CompanyReport("mapped-lines", Structs(list[BookLine]), _mapped_lines, is_large=True)


async def read_statements(period: Period, entity_id: UUID) -> CompanyStatements:
    return await period.of_company(_STATEMENTS, entity_id)


async def list_quarters(period: Period, entity_id: UUID, count: int) -> list[QuarterFigures]:
    """The earlier ones are as their own standing closes have them, or else as they are today."""
    ledger = await Ledger.of(period.uow, await period.companies(entity_id))
    if period.signed and not await recorded(period.uow, period.signed, MEMBERS_STATEMENTS):
        period.derive(period.signed)
    signatures = ClosesOfStatements(period.uow, {period.end: period.signed})
    return await queries.list_quarters(period.uow, signatures, ledger, entity_id, period.end, count)


async def read_line(
    period: Period, entity_id: UUID, code: str, account: str | None, window: Window, *, as_comparative: bool
) -> LineDetail:
    """Raises NotFound for a line that the table lacks."""
    uow, span = period.uow, quarter_to(period.end)
    ledger = await Ledger.of(uow, await period.companies(entity_id))
    record = await recorded(uow, period.signed, MEMBERS_STATEMENTS) if period.signed else None
    table = LineTable(record.lines) if record else await read_table(uow)
    if as_comparative and not record and not has_whole_chart(ledger, entity_id, period.end):
        opened = ledger.as_opened_after(period.end).on_russian_chart()
        units, lines = (
            (await _units(uow, opened, span))[entity_id],
            partial(opened.all_lines, entity_id, span),
        )
    else:
        units, lines = await period.of_company(UNITS, entity_id), partial(_russian_lines, period, entity_id)
    return await drill_down.line_detail(units, lines, table, await account_names(uow), code, account, window)


async def _russian_lines(period: Period, entity_id: UUID) -> list[BookLine]:
    return await period.of_company(MAPPED_LINES, entity_id) or await period.of_company(LINES, entity_id)
