"""The books of all the group's members on one date, and the pairs among them."""

import asyncio
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from uuid import UUID

from domain.books.completeness.obligations import Obligations, obligations
from domain.books.ledger import Ledger
from domain.books.ports import UnitOfWork
from domain.directory.classes import ClassTable
from domain.directory.queries import class_table, members_on
from domain.kernel.periods import Span, quarter_to, year_to
from domain.reconciliation.comparison import Comparison
from domain.reconciliation.member import Member
from domain.reconciliation.sides import Expected, Settlements

_PAIR_BYTES = 1000
# Without its lines, which the cache counts with the books.
_POSITION_BYTES = 300


@dataclass(frozen=True, eq=False)
class Members:
    span: Span
    table: ClassTable
    # In the order of the companies' names.
    sides: Mapping[UUID, Member]
    # Each pair in which either company names the other, in the order of `sides`.
    pairs: Mapping[tuple[UUID, UUID], Comparison]

    @classmethod
    def of(cls, span: Span, table: ClassTable, sides: Sequence[Member]) -> "Members":
        place = {side.id: number for number, side in enumerate(sides)}
        places = set()
        for own, side in enumerate(sides):
            for party_id in side.quarter.positions.keys() & place.keys():
                other = place[party_id]
                places.add((own, other) if own < other else (other, own))
        pairs = {(sides[a].id, sides[b].id): Comparison(sides[a], sides[b]) for a, b in sorted(places)}
        return cls(span, table, {side.id: side for side in sides}, pairs)

    @property
    def size(self) -> int:
        """About as many bytes as it keeps alive."""
        spans = [own for side in self.sides.values() for own in (side.quarter, side.year) if own]
        return _PAIR_BYTES * len(self.pairs) + sum(own.books.size for own in spans)


async def read_members(uow: UnitOfWork, period_end: date, *, as_opened: bool = False) -> Members:
    """Applies no access policy. With `as_opened`, from the reports that open on the next day."""
    ledger = await Ledger.of(uow, await members_on(uow, period_end))
    ledger = ledger.as_opened_after(period_end) if as_opened else ledger
    table, pack = await class_table(uow), await uow.expectations.pack()
    marks = frozenset(await uow.expectations.marks(ledger.entities, period_end))
    rates = (await uow.rates.all()).closing_rates(period_end)
    # `consolidation/inputs_key.py` must hold each of these too.
    key = (
        "members",
        period_end,
        ledger.version,
        table,
        pack.model_dump_json(),
        marks,
        frozenset(rates.items()),
    )
    return await uow.cache.get(
        key, lambda: _members(ledger, period_end, table, rates, as_opened), lambda each: each.size
    )


async def _members(
    ledger: Ledger, period_end: date, table: ClassTable, rates: Mapping[str, Decimal], as_opened: bool
) -> Members:
    owing = await obligations(ledger, period_end)
    expected = {each: _expected(own) for each, own in owing.items()}
    quarter, year = quarter_to(period_end), year_to(period_end)
    quarters = await read_settlements(ledger, quarter, table, expected)
    # Opening balances give no turnovers for the year either.
    by_year = [] if year == quarter or as_opened else _compared_by_year(quarters)
    years = await read_settlements(ledger.only(by_year), year, table, expected)
    sides = [
        Member(entity, quarters[each], years.get(each), rates) for each, entity in ledger.entities.items()
    ]
    return await asyncio.to_thread(Members.of, quarter, table, sides)


def _expected(own: Obligations) -> Expected:
    """On the Russian chart."""
    table = own.books.table

    def russian(accounts: Iterable[str | None]) -> frozenset[str | None]:
        return frozenset(table.russian(each) if each and table else each for each in accounts)

    return Expected(russian(own.missing), russian(own.marks))


async def read_settlements(
    ledger: Ledger, span: Span, table: ClassTable, expected: Mapping[UUID, Expected] = {}
) -> dict[UUID, Settlements]:
    """Each company's are kept, so a new file costs only its own company's again."""
    books = await ledger.on_russian_chart().books(span)
    owing = {each: expected.get(each, Expected()) for each in books}
    inputs = ledger.keys("settlements", span, table)
    keys = {each: (inputs[each], own.version, owing[each]) for each, own in books.items()}

    async def settle(ids: list[UUID]) -> dict[UUID, Settlements]:
        return await asyncio.to_thread(
            lambda: {each: Settlements(books[each], table, owing[each]) for each in ids}
        )

    return await ledger.uow.cache.get_many(keys, settle, lambda own: _POSITION_BYTES * len(own.positions))


def _compared_by_year(quarters: Mapping[UUID, Settlements]) -> list[UUID]:
    """Those whose turnovers for the quarter are not all known, and their partners."""
    lacking = {each for each, own in quarters.items() if own.lacks_turnovers}
    named = {party for each in lacking for party in quarters[each].positions}
    return [
        each
        for each, own in quarters.items()
        if each in lacking or each in named or any(party in own.positions for party in lacking)
    ]
