"""All that the income and costs between members are computed from."""

import asyncio
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import partial
from typing import Self
from uuid import UUID

from domain.books.ledger import Ledger
from domain.books.sources import Source
from domain.consolidation.income.dealings import (
    AverageRate,
    CompanyYear,
    from_books,
    lacking_turnovers,
    take_from_cards,
)
from domain.consolidation.income.edits import day_of
from domain.consolidation.income.figures import Entered
from domain.consolidation.ownership import Ownership, quarter_ends
from domain.consolidation.ports import UnitOfWork
from domain.directory.classes import ClassTable
from domain.directory.countries import ROUBLE
from domain.directory.queries import class_table
from domain.documents.account_cards.stored import StoredCard
from domain.kernel.periods import Span, eve_of, quarter_of, quarter_start, quarter_to, year_to
from domain.reconciliation.member import Member
from domain.reconciliation.members import read_settlements
from domain.reconciliation.postings.changes import CardIndex, DebtCards
from domain.reconciliation.postings.pairs import rows_naming
from domain.reconciliation.sides import Settlements
from domain.reconciliation.views import Explanation

_DEALINGS_BYTES = 1000


@dataclass(frozen=True)
class IncomeInputs:
    years: Mapping[UUID, CompanyYear]
    # Those of the day and of last year's end, and the assets bought by the day.
    entered: Sequence[Entered]
    # What was in transit at last year's end.
    opening_explanations: Sequence[Explanation]
    is_last_year_signed: bool
    tax_percent: Decimal

    @classmethod
    async def read(cls, uow: UnitOfWork, ledger: Ledger, ownership: Ownership) -> Self:
        """`ledger` has the members and this year's leavers."""
        day, table = ownership.day, await class_table(uow)
        eve, cards = eve_of(year_to(day)), await uow.cards.in_force(ledger.entities, year_to(day))
        keys, cards_of = {}, defaultdict(list)
        for card in cards:
            cards_of[card.legal_entity_id].append(card)
        everybody = hash((tuple(ownership.spans.items()), ownership.rates.all))
        for each, of_books in ledger.keys("year of dealings", table, everybody).items():
            keys[each] = of_books, tuple(cards_of[each])
        read = partial(_read_years, ledger, ownership, table, cards_of)
        years = await uow.cache.get_many(keys, read, lambda own: _DEALINGS_BYTES * len(own.dealings))
        entered = [each for each in await uow.pair_figures.of_periods([eve, day]) if day_of(each) <= day]
        explanations = await uow.explanations.of_period(eve)
        is_signed = eve in await uow.closes.signed_periods()
        percent = (await uow.policy.get()).deferred_tax_percent
        return cls(years, entered, explanations, is_signed, percent)


async def _read_years(
    ledger: Ledger,
    ownership: Ownership,
    table: ClassTable,
    cards: Mapping[UUID, list[StoredCard]],
    ids: list[UUID],
) -> dict[UUID, CompanyYear]:
    """Each by the first way that lacks the least. Those who take the same way are read together."""
    ways = {each: _ways(ledger, each, ownership.spans[each]) for each in ids}
    years: dict[UUID, CompanyYear] = {}
    while ways:
        taking = defaultdict(list)
        for each, own in ways.items():
            taking[own.pop(0)].append(each)
        for way, alike in taking.items():
            parts = [await read_settlements(ledger.only(alike), span, table) for span in way]
            for each, year in (await asyncio.to_thread(_years_of, ownership, parts)).items():
                years[each] = min(years[each], year, key=_what_it_lacks) if each in years else year
        ways = {each: own for each, own in ways.items() if own and any(_what_it_lacks(years[each]))}
    for each, year in years.items():
        if cards[each]:
            await _add_cards(ledger, ownership, each, year, cards[each])
    return years


def _ways(ledger: Ledger, entity_id: UUID, own: Span) -> list[tuple[Span, ...]]:
    """To cover its days in the group. Quarters are stored, and have a rate each, so they may come first."""
    spans = dict.fromkeys((own, year_to(own.end)))
    ways = [_quarters(span) for span in spans]
    if any(_is_over_quarters(source, own) for source in ledger.sources[entity_id]):
        whole = [(span,) for span in spans]
        return [*whole, *ways] if ledger.entities[entity_id].currency == ROUBLE else [*ways, *whole]
    return ways


def _years_of(ownership: Ownership, parts: Sequence[Mapping[UUID, Settlements]]) -> dict[UUID, CompanyYear]:
    years = {}
    for each in parts[0]:
        own, rate = [part[each] for part in parts], _average_rate(ownership, each)
        years[each] = CompanyYear(own, rate, from_books(own, partial(ownership.time_together, each), rate))
    return years


def _is_over_quarters(source: Source, span: Span) -> bool:
    """Such as a year to date, which may have what was booked into a quarter after that quarter's report."""
    return source.ends_in(span) and (source.opens_on or date.min) < quarter_start(
        source.period_end or span.end
    )


def _what_it_lacks(year: CompanyYear) -> tuple[int, int]:
    """Turnovers, and then corresponding accounts."""
    doubts = sum(len(each.unsplit) + len(each.uncut) for each in year.dealings.values())
    return len(lacking_turnovers(year.parts)), doubts


def _average_rate(ownership: Ownership, entity_id: UUID) -> AverageRate:
    """A rate that is missing has blocked already. A group that is all in one currency is not translated."""
    currency, day, rates = ownership.entities[entity_id].currency, ownership.day, ownership.rates
    if currency == ROUBLE or all(each.currency == currency for each in ownership.entities.values()):
        return lambda _: None
    return lambda on: rates.average(currency, min(quarter_of(on).end, day)) or Decimal(0)


def _quarters(span: Span) -> tuple[Span, ...]:
    quarters = [quarter_to(end) for end in (*quarter_ends(eve_of(span), span.end), span.end)]
    return tuple(Span(max(each.start, span.start), each.end) for each in quarters)


async def _add_cards(
    ledger: Ledger, ownership: Ownership, entity_id: UUID, year: CompanyYear, cards: Sequence[StoredCard]
) -> None:
    """They are read only where the books do not tell the corresponding accounts, or cannot be cut to the day."""
    last, lines = year.parts[-1], {}
    for partner, dealings in year.dealings.items():
        if dealings.unsplit or dealings.uncut:
            lines[partner] = [line for part in year.parts for line in part.toward(partner).debts]
    member = Member(ownership.entities[entity_id], last, None, {})
    of_debts = [card for card in cards if last.books.table or last.table.may_hold_debts(card.account or "")]
    if not (lines and of_debts):
        return
    rows = await rows_naming(ledger, of_debts, member, lines)

    def take() -> None:
        index = CardIndex(rows)
        for partner, own_lines in lines.items():
            naming = index.naming(partner, own_lines)
            span, entity = year.span, ownership.entities[partner]
            changes = list(DebtCards(member.entity, entity, span, own_lines, naming, last.table).changes())
            if together := ownership.time_together(entity_id, partner):
                take_from_cards(year.dealings[partner], own_lines, changes, together, year.rate)

    await asyncio.to_thread(take)
