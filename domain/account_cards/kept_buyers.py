"""Reading each seller's buyers, and keeping them until its documents change."""

import asyncio
from collections.abc import Sequence
from datetime import date
from uuid import UUID

from cachetools import LRUCache

from domain.account_cards.buyers import buyers_by_quarter, buyers_in, reports_by_quarter
from domain.books.model import Span
from domain.books.periods import quarter_of, quarter_to
from domain.ports.ledger import Ledger
from domain.reconciliation.classes import ClassTable
from domain.reconciliation.sides import Expected, Settlements, Side

_SELLERS_KEPT = 1000
# Their lines for a whole year are in memory together.
_SELLERS_AT_ONCE = 25


class KeptBuyers:
    """One a process."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._kept: LRUCache[object, frozenset[UUID]] = LRUCache(_SELLERS_KEPT)

    async def of(self, sellers: Sequence[Side], year: Span, table: ClassTable) -> dict[UUID, frozenset[UUID]]:
        """Those in the seller's books for the year to date, or for its last quarter."""
        versions = await self._ledger.versions([side.id for side in sellers], year) if sellers else {}
        keys = {
            side: (side.id, year, table, versions[side.id], side.quarter.books.version) for side in sellers
        }
        buyers = {side.id: self._kept[key] for side, key in keys.items() if key in self._kept}
        stale = [side for side in sellers if side.id not in buyers]
        for start in range(0, len(stale), _SELLERS_AT_ONCE):
            some = stale[start : start + _SELLERS_AT_ONCE]
            is_longer = year != quarter_to(year.end)
            in_the_year = (
                await self._in_the_year([side.id for side in some], year, table) if is_longer else {}
            )
            for side in some:
                own = _named_in(side.quarter).union(in_the_year.get(side.id, ())) - {side.id}
                buyers[side.id] = self._kept[keys[side]] = frozenset(own)
        return buyers

    async def _in_the_year(self, ids: list[UUID], year: Span, table: ClassTable) -> dict[UUID, set[UUID]]:
        spans = [quarter_of(date(year.end.year, month, 1)) for month in range(1, year.end.month + 1, 3)]
        spans[-1] = quarter_to(year.end)
        sources = await self._ledger.sources(ids, year)
        plain = [each for each in ids if reports_by_quarter(sources[each], spans)]
        quarters = [await self._ledger.books(plain, span, "all") for span in spans if plain]
        told = await asyncio.to_thread(
            lambda: {each: buyers_by_quarter([books[each] for books in quarters], table) for each in plain}
        )
        buyers = {each: own for each, own in told.items() if own is not None}
        if rest := [each for each in ids if each not in buyers]:
            for each, books in (await self._ledger.books(rest, year, "group")).items():
                buyers[each] = _named_in(Settlements(books, table, Expected()))
        return buyers


def _named_in(own: Settlements) -> set[UUID]:
    return buyers_in((line for position in own.positions.values() for line in position.debts), own.table)
