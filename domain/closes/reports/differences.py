"""How today's figures differ from a close's."""

import asyncio
from dataclasses import replace

from pydantic import BaseModel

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
from domain.closes.reports.period import Period
from domain.closes.reports.stored import BOOKS, CONSOLIDATION, RECONCILIATION, section
from domain.directory.queries import entities_in_scope
from domain.kernel.access import SYSTEM
from domain.kernel.paging import EVERYTHING
from domain.kernel.periods import quarter_to
from domain.reconciliation.queries import list_pairs
from domain.reconciliation.view import PairFilter


class Differences(BaseModel):
    """From the signed version (`before`) to today (`after`), as far as the user sees. The first hundred of each."""

    books: list[BooksChange]
    pairs: list[PairChange] = []
    consolidation: list[ConsolidationChange] = []


async def differences_since(period: Period, close: Close) -> Differences:
    uow, signed = period.uow, replace(period, is_live=False)
    today = await entities_in_scope(uow, period.user, period.company_id)
    if period.company_id:
        return Differences(books=await _of_books(uow, close, await Ledger.of(uow, today)))
    seen = {**await signed.companies(), **today}
    # One that has been deleted is no member today.
    gone = {key: replace(each, member_to=period.end.min) for key, each in seen.items() if key not in today}
    differences = Differences(books=await _of_books(uow, close, await Ledger.of(uow, seen | gone)))

    before = (await section(uow, close, RECONCILIATION)).pairs
    after = (await list_pairs(uow, SYSTEM, period.end, PairFilter(), EVERYTHING, brief=True)).items
    pairs = await asyncio.to_thread(pair_changes, before, after, by_balances_too=True)
    differences.pairs = [each for each in pairs if {each.entity_a_id, each.entity_b_id} <= seen.keys()]
    if await period.sees_whole_group() and await signed.sees_whole_group():
        was, now = await section(uow, close, CONSOLIDATION), await CONSOLIDATION.today(uow, period.end)
        differences.consolidation = consolidation_changes(was, now)
    return differences


async def _of_books(uow: UnitOfWork, close: Close, ledger: Ledger) -> list[BooksChange]:
    """Of the ledger's companies. One that is not a member, in the close or today, has no books on that side."""
    members = ledger.only(
        [each.id for each in ledger.entities.values() if each.is_member_on(close.period_end)]
    )
    signed = [each.trial_balance for each in await section(uow, close, BOOKS)]
    before = [each for each in signed if each.legal_entity_id in ledger.entities]
    after = await trial_balances(members, quarter_to(close.period_end))
    return await asyncio.to_thread(books_changes, before, after.values())
