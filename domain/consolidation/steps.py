"""The order of the consolidation.

To add a step, write a function that calls `journal.post` and `journal.block`, give its entries an
`EntryKind`, and put it in `STEPS`. The statements, the trial balance, the worksheet and the workbook then have it.
"""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from datetime import date
from decimal import Decimal
from typing import NamedTuple
from uuid import UUID

from domain.adjustments.model import Adjustment
from domain.books.ledger import Ledger
from domain.consolidation.disposals import post_disposals
from domain.consolidation.eliminations import eliminate_debts, eliminate_shares
from domain.consolidation.entered import post_in_transit, post_other_adjustments, post_pair_adjustments
from domain.consolidation.income.steps import block_balances_left, eliminate_income
from domain.consolidation.inputs import Inputs
from domain.consolidation.inputs_key import inputs_key
from domain.consolidation.journal import Journal
from domain.consolidation.outside_owners import (
    days_around_changes,
    give_outsiders_their_share,
    proved_eliminations,
)
from domain.consolidation.ownership import Ownership
from domain.consolidation.ports import UnitOfWork
from domain.consolidation.purchases import eliminate_purchases
from domain.consolidation.stakes import match_holdings
from domain.consolidation.time_in_group import cut_to_time_in_group
from domain.consolidation.translation import translate
from domain.consolidation.trial_balance import Sums
from domain.statements.reading import has_whole_chart
from domain.statements.table import LineTable

STEPS: tuple[Callable[[Journal, Inputs], None], ...] = (
    match_holdings,
    cut_to_time_in_group,
    translate,
    post_in_transit,
    post_pair_adjustments,
    eliminate_debts,
    eliminate_income,
    eliminate_shares,
    eliminate_purchases,
    post_disposals,
    give_outsiders_their_share,
    post_other_adjustments,
    block_balances_left,
)

_UNIT_BYTES = 500


class Consolidated(NamedTuple):
    """It is shared: never change it."""

    journal: Journal
    sums: Sums
    lines: LineTable
    adjustments: list[Adjustment]

    @property
    def size(self) -> int:
        units = sum(len(entry.units) for entry in self.journal.entries)
        return self.journal.members.size + _UNIT_BYTES * units


async def read_consolidated(uow: UnitOfWork, period_end: date) -> Consolidated:
    """Applies no access policy."""
    key = "consolidated", await inputs_key(uow, period_end)
    return await uow.cache.get(key, lambda: consolidate(uow, period_end), lambda each: each.size)


async def consolidate(uow: UnitOfWork, period_end: date, *, as_opened: bool = False) -> Consolidated:
    """It is not kept. With `as_opened`, from the reports that open on the next day."""
    inputs = await Inputs.read(uow, period_end, as_opened=as_opened)
    if not as_opened:
        inputs = replace(inputs, eliminated_earlier=await _eliminated_earlier(uow, inputs.ownership))
    return await asyncio.to_thread(_take_steps, inputs)


def _take_steps(inputs: Inputs) -> Consolidated:
    journal = Journal(inputs.reconciliation.members, inputs.ownership)
    for step in STEPS:
        step(journal, inputs)
    return Consolidated(journal, Sums(journal), inputs.lines, inputs.adjustments)


async def _eliminated_earlier(uow: UnitOfWork, ownership: Ownership) -> dict[tuple[UUID, date], Decimal]:
    known = {}
    for day, company_ids in days_around_changes(ownership).items():
        ledger = await Ledger.of(uow, ownership.entities)
        # Within a quarter it is usual that only the company itself has reported.
        if sum(has_whole_chart(ledger, each, day) for each in ledger.entities) > 1:
            journal = (await read_consolidated(uow, day)).journal
            for each in company_ids:
                if (amount := proved_eliminations(journal, each)) is not None:
                    known[each, day] = amount
    return known
