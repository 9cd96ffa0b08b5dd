"""Reading the reconciliation. Whatever goes through all the pairs runs in a thread."""

import asyncio
from datetime import date
from uuid import UUID

from domain.model.access import SYSTEM, User, found
from domain.model.cards import Page, Window
from domain.ports.reports import Table
from domain.reconciliation.cards import (
    Explanation,
    PairRow,
    ReconciledPair,
    ReconciliationRecord,
    ReconciliationSummary,
)
from domain.reconciliation.classes import SettlementClass
from domain.reconciliation.export import pairs_table
from domain.reconciliation.group import Group
from domain.reconciliation.settings import read_settings
from domain.reconciliation.view import PairFilter, ReconciliationView
from domain.reports.cards import windowed


async def view_of(group: Group, user: User, period_end: date) -> ReconciliationView:
    async with group.uow() as uow:
        visible, policy = await uow.group.visible_ids(user), await uow.group.policy()
        explanations = await uow.group.explanations(period_end)
    return ReconciliationView(await group.members(period_end), visible, policy.tolerance, explanations)


async def list_pairs(
    group: Group, user: User, period_end: date, wanted: PairFilter, window: Window, *, brief: bool = False
) -> Page[ReconciledPair]:
    view = await view_of(group, user, period_end)

    def page() -> Page[ReconciledPair]:
        chosen = view.select(wanted)
        cards = [view.card(each, brief=brief) for each in windowed(chosen, window)]
        return Page[ReconciledPair](items=cards, total=len(chosen))

    return await asyncio.to_thread(page)


async def summarize(group: Group, user: User, period_end: date, wanted: PairFilter) -> ReconciliationSummary:
    return await asyncio.to_thread((await view_of(group, user, period_end)).summary, wanted)


async def get_pair(group: Group, user: User, period_end: date, a: UUID, b: UUID) -> ReconciledPair:
    view = await view_of(group, user, period_end)
    return await asyncio.to_thread(view.card, found(view.find(a, b)))


async def list_rows(
    group: Group, user: User, period_end: date, a: UUID, b: UUID, kind: SettlementClass | None, window: Window
) -> Page[PairRow]:
    rows = await asyncio.to_thread((await view_of(group, user, period_end)).rows, a, b, kind)
    return Page[PairRow](items=windowed(rows, window), total=len(rows))


async def list_explanations(group: Group, user: User, period_end: date, window: Window) -> Page[Explanation]:
    explanations = await asyncio.to_thread((await view_of(group, user, period_end)).explanations)
    return Page[Explanation](items=windowed(explanations, window), total=len(explanations))


async def export_pairs(group: Group, user: User, period_end: date, wanted: PairFilter) -> Table:
    view = await view_of(group, user, period_end)
    return pairs_table(period_end, map(view.card, await asyncio.to_thread(view.select, wanted)))


async def whole_reconciliation(group: Group, period_end: date) -> ReconciliationRecord:
    """Applies no access policy."""
    view = await view_of(group, SYSTEM, period_end)
    pairs = await asyncio.to_thread(lambda: [view.card(each) for each in view.select(PairFilter())])
    return ReconciliationRecord(period_end=period_end, settings=await read_settings(group), pairs=pairs)
