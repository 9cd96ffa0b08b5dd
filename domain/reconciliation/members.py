"""The books of all the group's members on one date, kept between requests.

A request asks only for the books' versions. When a company sends a file, its own books are read again and its own
pairs compared again; the rest stay as they are.
"""

import asyncio
from collections import OrderedDict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from uuid import UUID

from domain.books.model import Span
from domain.books.periods import quarter_to, year_to
from domain.model.directory import LegalEntity
from domain.ports.ledger import Ledger
from domain.reconciliation.classes import ClassTable
from domain.reconciliation.comparison import Comparison
from domain.reconciliation.sides import Expected, Settlements, Side

_PERIODS_KEPT = 3


@dataclass(frozen=True, eq=False)
class Members:
    """It never changes, so whatever is computed from it can be kept under it."""

    span: Span
    # By name.
    sides: Mapping[UUID, Side]
    # Each pair of which either names the other, once. Their order depends on no figure.
    pairs: Mapping[tuple[UUID, UUID], Comparison]

    @classmethod
    def of(cls, span: Span, sides: Sequence[Side], before: "Members | None" = None) -> "Members":
        place = {side.id: number for number, side in enumerate(sides)}
        later: list[set[int]] = [set() for _ in sides]
        for own, side in enumerate(sides):
            for other in map(place.__getitem__, place.keys() & side.quarter.positions.keys()):
                if own < other:
                    later[own].add(other)
                else:
                    later[other].add(own)
        pairs, known = {}, before.pairs if before else {}
        for a, others in zip(sides, later, strict=True):
            for b in map(sides.__getitem__, sorted(others)):
                kept = known.get(key := (a.id, b.id))
                pairs[key] = kept if kept and kept.a is a and kept.b is b else Comparison(a, b)
        return cls(span, {side.id: side for side in sides}, pairs)


class MembersCache:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._kept: OrderedDict[date, Members] = OrderedDict()
        # Those who ask at once wait for one reading, and then find it kept.
        self._turn = asyncio.Lock()

    async def on(
        self,
        period_end: date,
        entities: Sequence[LegalEntity],
        table: ClassTable,
        expected: Mapping[UUID, Expected],
    ) -> Members:
        async with self._turn:
            members = await self._read(period_end, entities, table, expected, self._kept.get(period_end))
            self._kept[period_end] = members
            self._kept.move_to_end(period_end)
            if len(self._kept) > _PERIODS_KEPT:
                self._kept.popitem(last=False)
        return members

    async def _read(
        self,
        period_end: date,
        entities: Sequence[LegalEntity],
        table: ClassTable,
        expected: Mapping[UUID, Expected],
        before: Members | None,
    ) -> Members:
        kept = before.sides if before else {}

        async def settlements(
            span: Span, ids: Collection[UUID], known: Mapping[UUID, Settlements | None]
        ) -> dict[UUID, Settlements]:
            read_before = [each for each in ids if known.get(each)]
            versions = await self._ledger.versions(read_before, span) if read_before else {}
            fresh = {
                each: old
                for each, version in versions.items()
                if (old := known.get(each)) and old.is_of(version, table, expected.get(each, Expected()))
            }
            if stale := [each for each in ids if each not in fresh]:
                books = await self._ledger.books(stale, span, "group")
                fresh |= await asyncio.to_thread(
                    lambda: {
                        each: Settlements(books[each], table, expected.get(each, Expected()))
                        for each in stale
                    }
                )
            return fresh

        quarter, year = quarter_to(period_end), year_to(period_end)
        ids = [entity.id for entity in entities]
        quarters = await settlements(quarter, ids, {each: side.quarter for each, side in kept.items()})
        by_year = [] if year == quarter else _compared_by_year(quarters)
        years = await settlements(year, by_year, {each: side.year for each, side in kept.items()})

        def side_of(entity: LegalEntity) -> Side:
            old, new = kept.get(entity.id), Side(entity, quarters[entity.id], years.get(entity.id))
            return (
                old if old and (old.entity, old.quarter, old.year) == (entity, new.quarter, new.year) else new
            )

        sides = [side_of(entity) for entity in entities]
        if before and sides == list(kept.values()):
            return before
        return await asyncio.to_thread(Members.of, quarter, sides, before)


def _compared_by_year(quarters: Mapping[UUID, Settlements]) -> list[UUID]:
    """Those whose turnovers for the quarter are not all known, and their partners."""
    lacking = {each for each, own in quarters.items() if own.lacks_turnovers}
    named = {party for each in lacking for party in quarters[each].positions}
    return [
        each
        for each, own in quarters.items()
        if each in lacking or each in named or any(party in own.positions for party in lacking)
    ]
