"""The key under which a date's consolidation and statements are kept.

It is made without reading any books, and a report on a later period leaves it as it is. So the comparatives, each of
which is a whole consolidation, stay known after their books have left the memory.
"""

import hashlib
from collections.abc import Hashable, Sequence
from datetime import date
from uuid import UUID

from domain.books.ledger import Ledger
from domain.consolidation.holdings import DAY, Holding
from domain.consolidation.ownership import in_the_group_this_year, quarter_ends
from domain.consolidation.ports import UnitOfWork
from domain.directory.queries import class_table
from domain.kernel.periods import Span, eve_of, quarter_to, year_to
from domain.reconciliation.queries import explanations_on
from domain.statements.reading import read_table


async def inputs_key(uow: UnitOfWork, day: date, *, as_opened: bool = False) -> Hashable:
    """Of all that `Inputs` are read from."""
    ledger = await Ledger.of(uow, await in_the_group_this_year(uow, day))
    holdings, policy = await uow.holdings.all(), await uow.policy.get()
    days, last_year_end = _days_consolidated(holdings, day), eve_of(year_to(day))
    explanations = await explanations_on(uow, {*days, eve_of(quarter_to(day)), last_year_end})
    marks = [mark for each in days for mark in await uow.expectations.marks(ledger.entities, each)]
    of_companies = await uow.statement_inputs.of_companies(ledger.entities)
    return (
        (day, as_opened),
        repr(await uow.directory.entities()),
        tuple((await _reports_begun_by(ledger, day + DAY)).values()),
        frozenset(await uow.cards.in_force(ledger.entities, Span(date.min, day))),
        tuple(table.version for table in ledger.tables.values()),
        frozenset((*ledger.dormant, *marks)),
        (await uow.expectations.pack()).model_dump_json(),
        (await class_table(uow), policy.tolerance, policy.deferred_tax_percent),
        await read_table(uow),
        tuple(of_companies[each].model_dump_json() for each in ledger.entities),
        tuple(holdings),
        frozenset(each for each in (await uow.rates.all()).all if each.period_end <= day),
        await uow.pair_figures.digest([*days, last_year_end]),
        frozenset(each.id for each in explanations),
        tuple(each.model_dump_json() for each in await uow.adjustments.all() if each.period_end <= day),
        frozenset(each for each in await uow.closes.signed_periods() if each < day),
    )


def _days_consolidated(holdings: Sequence[Holding], day: date) -> list[date]:
    """With the earlier ones that a change of share may call for."""
    year = year_to(day)
    eves = {each.date_to for each in holdings} | {each.date_from - DAY for each in holdings}
    earlier = {each for each in eves if each and year.start <= each < day}
    return sorted({day, *earlier, *quarter_ends(eve_of(year), day)}) if earlier else [day]


async def _reports_begun_by(ledger: Ledger, day: date) -> dict[UUID, str]:
    async def digests(ids: list[UUID]) -> dict[UUID, str]:
        found = {}
        for each in ids:
            begun = [source for source in ledger.sources[each] if (source.opens_on or date.min) <= day]
            is_all = len(begun) == len(ledger.sources[each])
            found[each] = ledger.digests[each] if is_all else hashlib.sha256(repr(begun).encode()).hexdigest()
        return found

    return await ledger.uow.cache.get_many(ledger.keys("reports begun", day), digests, len)
