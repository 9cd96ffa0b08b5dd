"""Reading the consolidation. Each raises Forbidden for a user who does not see the whole group."""

import asyncio
from collections.abc import Callable
from datetime import date
from uuid import UUID

from domain.consolidation.cards import Adjustment, Consolidation, ConsolidationRecord, GroupLine
from domain.consolidation.drift import drift_of
from domain.consolidation.eliminations import Part
from domain.consolidation.sheet import Combination, combination_of
from domain.consolidation.workbook import workbook_of
from domain.model.access import User
from domain.model.cards import Page, Window
from domain.reconciliation.classes import canonical
from domain.reconciliation.group import Group
from domain.reports.books import is_within
from domain.reports.cards import windowed


async def get_consolidation(group: Group, user: User, period_end: date) -> Consolidation:
    await group.require_whole(user, period_end)
    combination = await _combination(group, period_end)
    sheet = combination.sheet(*await _entered(group, period_end))
    sheet.findings[:0] = await drift_of(group.uow(), sheet)
    return sheet


async def list_eliminations(
    group: Group, user: User, period_end: date, account: str | None, entity_id: UUID | None, window: Window
) -> Page[GroupLine]:
    await group.require_whole(user, period_end)
    combination = await _combination(group, period_end)
    removed = await asyncio.to_thread(lambda: combination.removed)
    return await asyncio.to_thread(_page, removed, combination.entry, account, entity_id, window)


async def list_unreconciled(
    group: Group, user: User, period_end: date, account: str | None, entity_id: UUID | None, window: Window
) -> Page[GroupLine]:
    await group.require_whole(user, period_end)
    combination = await _combination(group, period_end)
    return await asyncio.to_thread(_page, combination.left, combination.balance, account, entity_id, window)


async def list_adjustments(
    group: Group, user: User, period_end: date, account: str | None, window: Window
) -> Page[Adjustment]:
    await group.require_whole(user, period_end)
    async with group.uow() as uow:
        adjustments = await uow.group.adjustments(period_end)
    if account:
        code = canonical(account)
        adjustments = [
            each for each in adjustments if any(is_within(line.account, code) for line in each.lines)
        ]
    return Page[Adjustment](items=windowed(adjustments, window), total=len(adjustments))


async def export_consolidation(group: Group, user: User, period_end: date) -> tuple[str, bytes]:
    """The file's name and bytes."""
    await group.require_whole(user, period_end)
    record = await whole_consolidation(group, period_end)
    record.sheet.findings[:0] = await drift_of(group.uow(), record.sheet)
    workbook = workbook_of(record)
    return f"{workbook.name}.xlsx", await asyncio.to_thread(group.write_workbook, workbook)


async def whole_consolidation(group: Group, period_end: date) -> ConsolidationRecord:
    """Applies no access policy."""
    combination = await _combination(group, period_end)
    return await asyncio.to_thread(combination.record, *await _entered(group, period_end))


async def _combination(group: Group, period_end: date) -> Combination:
    return await asyncio.to_thread(combination_of, await group.members(period_end))


async def _entered(group: Group, period_end: date) -> tuple[list[Adjustment], dict[str, str]]:
    async with group.uow() as uow:
        return await uow.group.adjustments(period_end), await uow.group.account_names()


def _page(
    parts: list[Part],
    show: Callable[[Part], GroupLine],
    account: str | None,
    entity_id: UUID | None,
    window: Window,
) -> Page[GroupLine]:
    if account:
        code = canonical(account)
        parts = [part for part in parts if is_within(part.line.account, code)]
    if entity_id:
        parts = [part for part in parts if part.entity_id == entity_id]
    return Page[GroupLine](items=list(map(show, windowed(parts, window))), total=len(parts))
