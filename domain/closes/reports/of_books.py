"""The reports on each company's books. Each query raises NotFound for a company that the user does not see."""

import asyncio
from collections.abc import Callable, Collection
from datetime import date
from uuid import UUID

from pydantic import TypeAdapter

from domain.books import origins, trial_balance, unlinked
from domain.books.completeness import chasing, grid
from domain.books.completeness.obligations import lacking_turnovers
from domain.books.completeness.views import Completeness, CompletenessRow, MissingReport
from domain.books.continuity.queries import continuity_of, together
from domain.books.continuity.views import Continuity
from domain.books.exports import of_period
from domain.books.exports.of_period import ExportedBooks, ExportHead
from domain.books.ledger import Ledger
from domain.books.model import BookLine
from domain.books.origins import LineKey, Origin
from domain.books.trial_balance import TrialBalance, TrialBalanceLine
from domain.books.unlinked import Outsider, UnlinkedCounterparty
from domain.closes.model import Close
from domain.closes.ports import UnitOfWork
from domain.closes.reports.kinds import CompanyReport
from domain.closes.reports.period import Period
from domain.closes.reports.stored import BOOKS, CONSOLIDATION, section
from domain.consolidation.chasing import with_those_of_the_group
from domain.directory.companies import require_division
from domain.directory.model import LegalEntity
from domain.kernel.access import found
from domain.kernel.errors import NotFound
from domain.kernel.findings import Wording
from domain.kernel.paging import Page, Window
from domain.kernel.periods import Span, quarter_to, span_of, year_to
from domain.kernel.shapes import Structs
from domain.kernel.tables import Table
from domain.statements.reading import needed_reports

NOTHING_TO_EXPORT = Wording(
    "NOTHING_TO_EXPORT",
    "No report of this period is counted yet.",
    "За этот период ещё нет учтённых ведомостей.",
)


async def _signed_trial_balances(uow: UnitOfWork, close: Close, span: Span) -> dict[UUID, TrialBalance]:
    balances = [each.trial_balance for each in await section(uow, close, BOOKS)]
    return {each.legal_entity_id: each for each in balances if each.period_start == span.start}


async def _lines(_: UnitOfWork, ledger: Ledger, span: Span) -> dict[UUID, list[BookLine]]:
    return {each: await ledger.all_lines(each, span) for each in ledger.entities}


async def _completeness(uow: UnitOfWork, ledger: Ledger, span: Span) -> dict[UUID, CompletenessRow]:
    rows = await grid.rows_of(ledger, span.end, await needed_reports(uow, ledger, span.end))
    return {row.legal_entity_id: row for row in rows}


TRIAL_BALANCE = CompanyReport(
    "trial-balance",
    TypeAdapter(TrialBalance),
    lambda _, ledger, span: trial_balance.trial_balances(ledger, span),
    from_sections=_signed_trial_balances,
    with_year=True,
)
DIVISIONS = CompanyReport(
    "divisions",
    TypeAdapter(dict[str, TrialBalance]),
    lambda _, ledger, span: trial_balance.division_balances(ledger, span),
    with_year=True,
)
LINES = CompanyReport("lines", Structs(list[BookLine]), _lines, with_year=True, is_large=True)
COMPLETENESS = CompanyReport("completeness", TypeAdapter(CompletenessRow), _completeness)
CONTINUITY = CompanyReport(
    "continuity", TypeAdapter(Continuity), lambda _, ledger, span: continuity_of(ledger, span)
)
OUTSIDERS = CompanyReport(
    "outsiders", Structs(list[Outsider]), lambda _, ledger, span: unlinked.outsiders_of(ledger, span.end)
)
LACKS_TURNOVERS = CompanyReport(
    "lacks-turnovers", Structs(bool), lambda _, ledger, span: lacking_turnovers(ledger, span), with_year=True
)
EXPORT_HEAD = CompanyReport(
    "export-head",
    Structs(ExportHead),
    lambda _, ledger, span: of_period.export_heads(ledger, span),
    with_year=True,
)
EXPORT = CompanyReport(
    "export",
    Structs(list[ExportedBooks]),
    lambda _, ledger, span: of_period.exported_books(ledger, span),
    with_year=True,
    is_large=True,
)


async def read_trial_balance(
    period: Period, entity_id: UUID, start: date | None, division: str | None = None
) -> TrialBalance:
    """Raises Refused for a division that the company does not have."""
    span = span_of(start, period.end)
    if not division:
        return await period.of_company(TRIAL_BALANCE, entity_id, span)
    balances, entity = (
        await period.of_company(DIVISIONS, entity_id, span),
        (await period.companies(entity_id))[entity_id],
    )
    return balances.get(division) or balances[require_division(entity, division)]


async def list_lines(
    period: Period, entity_id: UUID, start: date | None, account: str | None, window: Window
) -> Page[TrialBalanceLine]:
    balance = await read_trial_balance(period, entity_id, start)
    lines = await period.of_company(LINES, entity_id, span_of(start, period.end))
    return trial_balance.lines_on(account, balance, lines, window)


async def list_origins(period: Period, entity_id: UUID, start: date | None, line: LineKey) -> list[Origin]:
    """No close records them."""
    ledger = await Ledger.of(period.uow, await period.companies(entity_id))
    if period.signed:
        period.derive(period.signed)
    return await origins.list_origins(ledger, entity_id, span_of(start, period.end), line)


async def read_completeness(period: Period, window: Window) -> Completeness:
    rows = await period.of_companies(COMPLETENESS, await period.companies())
    return grid.grid(list(rows.values()), window)


async def missing_reports(period: Period, entity_id: UUID | None) -> list[MissingReport]:
    """By company, then by account."""
    rows = await period.of_companies(COMPLETENESS, await period.companies(entity_id))
    owed = [report for row in rows.values() for report in chasing.missing_in(row, period.end)]
    return with_those_of_the_group(owed, rows, (await period.of_group(CONSOLIDATION)).findings)


async def read_continuity(period: Period, entity_id: UUID | None, window: Window) -> Continuity:
    return together(
        (await period.of_companies(CONTINUITY, await period.companies(entity_id))).values(), window
    )


async def list_unlinked(
    period: Period, entity_id: UUID | None, search: str, window: Window
) -> Page[UnlinkedCounterparty]:
    companies = await period.companies(entity_id)
    if period.signed:
        ranked = await asyncio.to_thread(
            unlinked.largest_first, await period.of_companies(OUTSIDERS, companies)
        )
    else:
        ranked = await unlinked.ranked_outsiders(await Ledger.of(period.uow, companies), period.end)
    return unlinked.unlinked_page(ranked, await period.uow.directory.snapshot(), search, window)


async def period_table(
    period: Period,
    snapshots: Callable[[], UnitOfWork],
    entity_id: UUID | None = None,
    only: Collection[UUID] = (),
    start: date | None = None,
    *,
    all_indicators: bool = False,
    in_russian: bool = False,
    allow_empty: bool = True,
) -> Table:
    """Without `start`, all are for the quarter, or all for the year to date if more is known of that."""
    companies = await period.companies(entity_id)
    if only:
        wanted = {found(companies.get(each)).id for each in only}
        companies = {key: each for key, each in companies.items() if key in wanted}
    span = span_of(start, period.end) if start else await _common_span(period, companies)
    heads = await period.of_companies(EXPORT_HEAD, companies, span)
    name = of_period.export_name(heads[entity_id].name if entity_id else None, start, period.end)
    if start is None:
        heads = {each: head for each, head in heads.items() if head.has_reports_to_the_end}
    if not (allow_empty or any(head.has_reports for head in heads.values())):
        raise NotFound(NOTHING_TO_EXPORT())

    async def books_of(each: UUID) -> list[ExportedBooks]:
        async with snapshots() as uow:
            return (await period.on(uow).of_companies(EXPORT, {each: companies[each]}, span))[each]

    return of_period.flat_table(name, heads, books_of, all_indicators=all_indicators, in_russian=in_russian)


async def _common_span(period: Period, companies: dict[UUID, LegalEntity]) -> Span:
    async def lacking(span: Span) -> int:
        return sum((await period.of_companies(LACKS_TURNOVERS, companies, span)).values())

    quarter, year = quarter_to(period.end), year_to(period.end)
    in_the_quarter = await lacking(quarter)
    return year if in_the_quarter and await lacking(year) < in_the_quarter else quarter
