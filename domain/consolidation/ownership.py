"""Who has been in the group this year and since when, with the books of each day that this makes matter."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from typing import Self
from uuid import UUID

from domain.books.ledger import Ledger
from domain.consolidation.holdings import DAY, Holding, Structure
from domain.consolidation.ports import UnitOfWork
from domain.directory.countries import ROUBLE
from domain.directory.model import LegalEntity
from domain.directory.rates import Rates
from domain.kernel.accounts import is_within
from domain.kernel.periods import Span, quarter_of, year_to
from domain.statements.reading import read_balances
from domain.statements.units import Balances, Unknown

SHARES = "58.01"


@dataclass(frozen=True)
class Ownership:
    day: date
    # The members and this year's leavers, by name.
    entities: Mapping[UUID, LegalEntity]
    # Their days in the group this year.
    spans: Mapping[UUID, Span]
    # Those of one of these companies in another, later ones too.
    holdings: list[Holding]
    # The same up to the day.
    entered: Structure
    # In each company's own currency. An earlier day for which it has no books is absent.
    balances: Mapping[UUID, Mapping[date, Balances]]
    # For each leaver without a holding, the members on whose 58.01 it has stood this year.
    former_holders: Mapping[UUID, list[UUID]]
    rates: Rates

    @classmethod
    async def read(cls, uow: UnitOfWork, ledger: Ledger, day: date) -> Self:
        """`ledger` has the companies of `in_the_group_this_year`."""
        entities = ledger.entities
        holdings = [
            each for each in await uow.holdings.all() if {each.owner_id, each.company_id} <= entities.keys()
        ]
        entered = Structure(each for each in holdings if each.date_from <= day)
        spans = {each: _span_of(entity, entered, day) for each, entity in entities.items()}
        wanted: defaultdict[date, list[UUID]] = defaultdict(list)
        for each in entities:
            for needed in _days_needed(ledger, each, spans[each], entered):
                wanted[needed].append(each)

        balances: dict[UUID, dict[date, Balances]] = {each: {} for each in entities}
        for needed, ids in sorted(wanted.items()):
            found = await read_balances(uow, ledger.only(ids), needed)
            if needed < day and (lacking := [each for each in ids if not has_books(found[each])]):
                found |= await read_balances(uow, ledger.only(lacking).as_opened_after(needed), needed)
            for each in ids:
                if needed == day or has_books(found[each]):
                    balances[each][needed] = found[each]
        leavers = [each for each in entities if spans[each].end < day and not entered.stakes_in(each)]
        holders, rates = await _former_holders(ledger, leavers, day), await uow.rates.all()
        return cls(day, entities, spans, holdings, entered, balances, holders, rates)

    def time_together(self, a: UUID, b: UUID) -> Span | None:
        """The days of this year on which two companies were both in the group."""
        one, other = self.spans.get(a), self.spans.get(b)
        if one is None or other is None or a == b:
            return None
        if one == other:
            return one
        both = Span(max(one.start, other.start), min(one.end, other.end))
        return both if both.start <= both.end else None

    def is_gone(self, entity_id: UUID) -> bool:
        """One that is sold on the very day is a member until its end, and is no longer in the closing balances."""
        if self.spans[entity_id].end < self.day:
            return True
        if self.entities[entity_id].member_to != self.day:
            return False
        related = entity_id, *self.entered.owners_of(entity_id)
        return any(stake.date_to == self.day for each in related for stake in self.entered.stakes_in(each))


async def in_the_group_this_year(uow: UnitOfWork, day: date) -> dict[UUID, LegalEntity]:
    """Applies no access policy."""
    return {
        each.id: each
        for each in await uow.directory.entities()
        if (each.member_from or date.min) <= day and year_to(day).start <= (each.member_to or date.max)
    }


def has_books(balances: Balances) -> bool:
    return all(gap.unknown is not Unknown.EVERYTHING for gap in balances.gaps)


def quarter_ends(after: date, before: date) -> list[date]:
    ends = []
    end = quarter_of(after + DAY).end
    while end < before:
        ends.append(end)
        end = quarter_of(end + DAY).end
    return ends


def _span_of(entity: LegalEntity, entered: Structure, day: date) -> Span:
    end = min(day, entity.member_to or day)
    start = max(year_to(day).start, entity.member_from or date.min, entered.bought_on(entity.id) or date.min)
    return Span(min(start, end), end)


def _days_needed(ledger: Ledger, entity_id: UUID, span: Span, entered: Structure) -> set[date]:
    days = {span.end, *(each - DAY for each in entered.changes(entity_id, span.start, span.end))}
    if span.start > year_to(span.end).start:
        days.add(span.start - DAY)
    bought = entered.bought_on(entity_id)
    if bought and all(
        each.net_assets is None for each in entered.stakes_in(entity_id) if each.date_from == bought
    ):
        days.add(bought - DAY)
    if ledger.entities[entity_id].currency != ROUBLE:
        openings = [source.opens_on for source in ledger.sources[entity_id] if source.opens_on]
        days.update(quarter_ends(min(openings, default=span.end) - 2 * DAY, span.end))
    return days


async def _former_holders(ledger: Ledger, leavers: list[UUID], day: date) -> dict[UUID, list[UUID]]:
    holders: dict[UUID, list[UUID]] = {each: [] for each in leavers}
    for holder, books in (await ledger.books(year_to(day))).items() if leavers else ():
        for issuer in {line.counterparty_id for line in books.lines if is_within(line.account, SHARES)}:
            if issuer and issuer in holders:
                holders[issuer].append(holder)
    return holders
