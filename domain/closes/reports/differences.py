"""How today's figures differ from a close's. Nothing here applies an access policy."""

import asyncio

from domain.books.ledger import Ledger
from domain.books.trial_balance import trial_balances
from domain.closes.changes import (
    BooksChange,
    ConsolidationChange,
    PairChange,
    books_changes,
    consolidation_changes,
    pair_changes,
)
from domain.closes.model import Close
from domain.closes.ports import UnitOfWork
from domain.closes.reports.stored import BOOKS, CONSOLIDATION, RECONCILIATION, section
from domain.kernel.access import SYSTEM
from domain.kernel.paging import EVERYTHING
from domain.kernel.periods import quarter_to
from domain.reconciliation.queries import list_pairs
from domain.reconciliation.view import PairFilter


async def books_since(uow: UnitOfWork, close: Close, ledger: Ledger) -> list[BooksChange]:
    """Of the ledger's companies. One that is not a member, in the close or today, has no books on that side."""
    members = ledger.only(
        [each.id for each in ledger.entities.values() if each.is_member_on(close.period_end)]
    )
    signed = [each.trial_balance for each in await section(uow, close, BOOKS)]
    before = [each for each in signed if each.legal_entity_id in ledger.entities]
    after = await trial_balances(members, quarter_to(close.period_end))
    return await asyncio.to_thread(books_changes, before, after.values())


async def pairs_since(uow: UnitOfWork, close: Close) -> list[PairChange]:
    before = (await section(uow, close, RECONCILIATION)).pairs
    after = (await list_pairs(uow, SYSTEM, close.period_end, PairFilter(), EVERYTHING, brief=True)).items
    return await asyncio.to_thread(pair_changes, before, after, by_balances_too=True)


async def consolidation_since(uow: UnitOfWork, close: Close) -> list[ConsolidationChange]:
    before = await section(uow, close, CONSOLIDATION)
    return consolidation_changes(before, await CONSOLIDATION.today(uow, close.period_end))
