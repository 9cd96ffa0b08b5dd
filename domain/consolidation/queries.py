"""Reading the consolidation. Each that takes a user raises Forbidden unless they see the whole group."""

import asyncio
from collections.abc import Callable
from datetime import date
from functools import partial
from typing import NamedTuple
from uuid import UUID

from domain.consolidation.journal import Entry
from domain.consolidation.ports import UnitOfWork
from domain.consolidation.presenting import (
    balance_shown,
    effects_of,
    entry_shown,
    record_of,
    removal_shown,
    removals,
)
from domain.consolidation.steps import read_consolidated
from domain.consolidation.views import Consolidation, ConsolidationRecord, EntryKind, GroupEntry, GroupLine
from domain.directory.queries import account_names, require_whole_group
from domain.kernel.access import User
from domain.kernel.accounts import canonical, is_within
from domain.kernel.paging import Page, Window, page_shown, windowed
from domain.statements.units import Unit


class EntryFilter(NamedTuple):
    kind: EntryKind | None = None
    account: str | None = None
    entity_id: UUID | None = None
    # The code of a line or a total of the statements.
    line: str | None = None

    def takes(self, entity_id: UUID | None, account: str) -> bool:
        """Whether a line is of the company and on the account."""
        return self.entity_id in (None, entity_id) and (
            not self.account or is_within(account, canonical(self.account))
        )


async def get_consolidation(uow: UnitOfWork, user: User, period_end: date) -> Consolidation:
    await require_whole_group(uow, user, period_end)
    return (await read_consolidated(uow, period_end)).sums.trial_balance(await account_names(uow))


async def list_entries(
    uow: UnitOfWork, user: User, period_end: date, wanted: EntryFilter, window: Window
) -> Page[GroupEntry]:
    await require_whole_group(uow, user, period_end)
    consolidated = await read_consolidated(uow, period_end)
    journal, table = consolidated.journal, consolidated.lines

    def is_wanted(entry: Entry) -> bool:
        lines = (wanted.takes(unit.legal_entity_id, unit.account) for unit in entry.units)
        if wanted.kind not in (None, entry.kind) or not any(lines):
            return False
        return not wanted.line or wanted.line in effects_of(entry.units, table)

    def page() -> Page[GroupEntry]:
        chosen = [(number, entry) for number, entry in enumerate(journal.entries, 1) if is_wanted(entry)]
        items = [entry_shown(consolidated, number, entry) for number, entry in windowed(chosen, window)]
        return Page[GroupEntry](items=items, total=len(chosen))

    return await asyncio.to_thread(page)


async def list_eliminations(
    uow: UnitOfWork, user: User, period_end: date, account: str | None, entity_id: UUID | None, window: Window
) -> Page[GroupLine]:
    await require_whole_group(uow, user, period_end)
    journal = (await read_consolidated(uow, period_end)).journal
    wanted = EntryFilter(None, account, entity_id)
    return await asyncio.to_thread(
        lambda: _page(removals(journal), partial(removal_shown, journal), wanted, window)
    )


async def list_unreconciled(
    uow: UnitOfWork, user: User, period_end: date, account: str | None, entity_id: UUID | None, window: Window
) -> Page[GroupLine]:
    await require_whole_group(uow, user, period_end)
    journal = (await read_consolidated(uow, period_end)).journal
    wanted = EntryFilter(None, account, entity_id)
    return await asyncio.to_thread(_page, journal.left, partial(balance_shown, journal), wanted, window)


async def whole_consolidation(uow: UnitOfWork, period_end: date) -> ConsolidationRecord:
    """Applies no access policy."""
    return await asyncio.to_thread(
        record_of, await read_consolidated(uow, period_end), await account_names(uow)
    )


def _page(
    units: list[Unit], show: Callable[[Unit], GroupLine], wanted: EntryFilter, window: Window
) -> Page[GroupLine]:
    if wanted.account or wanted.entity_id:
        units = [unit for unit in units if wanted.takes(unit.legal_entity_id, unit.account)]
    return page_shown(units, window, show)
