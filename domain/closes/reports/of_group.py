"""The consolidation. Each query raises Forbidden unless the user sees every member."""

from datetime import date
from uuid import UUID

from pydantic import TypeAdapter

from domain.adjustments.carrying import in_force
from domain.adjustments.model import Adjustment
from domain.closes.model import Close
from domain.closes.ports import UnitOfWork
from domain.closes.reports.kinds import GroupReport
from domain.closes.reports.period import Period
from domain.closes.reports.stored import CONSOLIDATION, CONSOLIDATION_DETAILS, section
from domain.consolidation import queries
from domain.consolidation.queries import EntryFilter
from domain.consolidation.views import Consolidation, ConsolidationRecord, GroupEntry, GroupLine
from domain.kernel.access import SYSTEM
from domain.kernel.paging import EVERYTHING, Page, Window, page_of, windowed
from domain.reconciliation.postings.sales import group_sales
from domain.reconciliation.postings.views import GroupSales


async def _entries(uow: UnitOfWork, day: date) -> list[GroupEntry]:
    return (await queries.list_entries(uow, SYSTEM, day, EntryFilter(), EVERYTHING)).items


async def _adjustments(uow: UnitOfWork, day: date) -> list[Adjustment]:
    return in_force(await uow.adjustments.all(), day)


async def _signed_adjustments(uow: UnitOfWork, close: Close) -> list[Adjustment]:
    return (await section(uow, close, CONSOLIDATION_DETAILS)).adjustments


ENTRIES = GroupReport("entries", TypeAdapter(list[GroupEntry]), _entries)
ADJUSTMENTS = GroupReport("adjustments", TypeAdapter(list[Adjustment]), _adjustments, _signed_adjustments)
SALES = GroupReport(
    "sales", TypeAdapter(GroupSales), lambda uow, day: group_sales(uow, SYSTEM, day, EVERYTHING)
)


async def read_consolidation(period: Period) -> Consolidation:
    await period.require_whole_group()
    return await period.of_group(CONSOLIDATION)


async def read_details(period: Period) -> ConsolidationRecord:
    await period.require_whole_group()
    return await period.of_group(CONSOLIDATION_DETAILS)


async def list_entries(period: Period, wanted: EntryFilter, window: Window) -> Page[GroupEntry]:
    if not period.signed:
        return await queries.list_entries(period.uow, period.user, period.end, wanted, window)
    await period.require_whole_group()
    chosen = []
    for entry in await period.of_group(ENTRIES):
        lines = (wanted.takes(line.legal_entity_id, line.account) for line in entry.lines)
        if (
            wanted.kind in (None, entry.kind)
            and any(lines)
            and (not wanted.line or wanted.line in entry.effects)
        ):
            chosen.append(entry)
    return page_of(chosen, window)


async def list_eliminations(
    period: Period, account: str | None, entity_id: UUID | None, window: Window
) -> Page[GroupLine]:
    if not period.signed:
        return await queries.list_eliminations(
            period.uow, period.user, period.end, account, entity_id, window
        )
    return _lines_on((await read_details(period)).eliminations, account, entity_id, window)


async def list_unreconciled(
    period: Period, account: str | None, entity_id: UUID | None, window: Window
) -> Page[GroupLine]:
    if not period.signed:
        return await queries.list_unreconciled(
            period.uow, period.user, period.end, account, entity_id, window
        )
    return _lines_on((await read_details(period)).unreconciled, account, entity_id, window)


def _lines_on(
    lines: list[GroupLine], account: str | None, entity_id: UUID | None, window: Window
) -> Page[GroupLine]:
    wanted = EntryFilter(None, account, entity_id)
    return page_of([line for line in lines if wanted.takes(line.legal_entity_id, line.account_code)], window)


async def list_adjustments(period: Period, account: str | None, window: Window) -> Page[Adjustment]:
    await period.require_whole_group()
    wanted, adjustments = EntryFilter(account=account), await period.of_group(ADJUSTMENTS)
    return page_of(
        [each for each in adjustments if any(wanted.takes(None, line.account) for line in each.lines)], window
    )


async def list_sales(period: Period, window: Window) -> GroupSales:
    if not period.signed:
        return await group_sales(period.uow, period.user, period.end, window)
    await period.require_whole_group()
    sales = await period.of_group(SALES)
    return sales.model_copy(update={"items": windowed(sales.items, window)})
