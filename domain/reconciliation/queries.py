"""Reading the reconciliation. Whatever goes through all the pairs runs in a thread."""

import asyncio
from collections.abc import Iterable
from datetime import date
from functools import partial

from domain.directory.queries import entities_in_scope
from domain.kernel.access import SYSTEM, User
from domain.kernel.paging import Page, Window, page_shown
from domain.kernel.periods import eve_of, year_to
from domain.reconciliation.entered import PairEntries
from domain.reconciliation.members import read_members
from domain.reconciliation.ports import UnitOfWork
from domain.reconciliation.settings import read_settings
from domain.reconciliation.view import PairFilter, ReconciliationView
from domain.reconciliation.views import (
    Explanation,
    ReconciledPair,
    ReconciliationRecord,
)


async def view_of(
    uow: UnitOfWork, user: User, period_end: date, *, as_opened: bool = False
) -> ReconciliationView:
    members = await read_members(uow, period_end, as_opened=as_opened)
    days = {period_end, eve_of(members.span), eve_of(year_to(period_end))}
    entries = PairEntries(members.table, await explanations_on(uow, days), await uow.adjustments.all())
    policy = await uow.policy.get()
    return ReconciliationView(members, await entities_in_scope(uow, user), entries, policy.tolerance)


async def explanations_on(uow: UnitOfWork, days: Iterable[date]) -> list[Explanation]:
    return [each for day in sorted(days) for each in await uow.explanations.of_period(day)]


async def list_pairs(
    uow: UnitOfWork, user: User, period_end: date, wanted: PairFilter, window: Window, *, brief: bool = False
) -> Page[ReconciledPair]:
    view = await view_of(uow, user, period_end)
    chosen = await asyncio.to_thread(view.select, wanted)
    return await asyncio.to_thread(page_shown, chosen, window, partial(view.pair, brief=brief))


async def whole_reconciliation(uow: UnitOfWork, period_end: date) -> ReconciliationRecord:
    """Applies no access policy."""
    view = await view_of(uow, SYSTEM, period_end)
    pairs = await asyncio.to_thread(lambda: [view.pair(each) for each in view.select(PairFilter())])
    rates = (await uow.rates.all()).until(period_end, {each.currency for each in view.members.sides.values()})
    return ReconciliationRecord(
        period_end=period_end, settings=await read_settings(uow), pairs=pairs, rates=rates
    )
