"""All that the income and costs between members are computed from."""

import asyncio
from collections.abc import Hashable, Mapping, Sequence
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
from domain.reconciliation.postings.changes import DebtCards
from domain.reconciliation.postings.pairs import rows_naming
from domain.reconciliation.postings.sales import CardIndex
from domain.reconciliation.views import Explanation

_DEALINGS_BYTES = 3000


@dataclass(frozen=True)
class IncomeInputs:
    years: Mapping[UUID, CompanyYear]
    # Those of the day and of last year's end, and the assets bought by the day.
    entered: Sequence[Entered]
    # What was in transit at last year's end.
    opening_explanations: Sequence[Explanation]
    is_last_year_signed: bool
    tax_percent: Decimal
    key: Hashable

    @classmethod
    async def read(cls, uow: UnitOfWork, ledger: Ledger, ownership: Ownership) -> Self:
        """`ledger` has the members and this year's leavers."""
        day, table = ownership.day, await class_table(uow)
        eve, cards = eve_of(year_to(day)), await uow.cards.in_force(ledger.entities, year_to(day))
        keys = {}
        everybody = hash((tuple(ownership.spans.items()), ownership.rates.all))
        for each, of_books in ledger.keys("year of dealings", table, everybody).items():
            keys[each] = of_books, tuple(card for card in cards if card.legal_entity_id == each)
        read = partial(_read_years, ledger, ownership, table, cards)
        years = await uow.cache.get_many(keys, read, lambda own: _DEALINGS_BYTES * len(own.dealings))
        entered = [
            each
            for each in await uow.pair_figures.all()
            if day_of(each) in (day, eve) or (each.kind == "assets" and day_of(each) <= day)
        ]
        explanations = await uow.explanations.of_period(eve)
        is_signed = eve in await uow.closes.signed_periods()
        percent = (await uow.policy.get()).deferred_tax_percent
        key = (
            tuple(keys.values()),
            tuple(entered),
            tuple(each.id for each in explanations),
            is_signed,
            percent,
        )
        return cls(years, entered, explanations, is_signed, percent, key)


async def _read_years(
    ledger: Ledger, ownership: Ownership, table: ClassTable, cards: Sequence[StoredCard], ids: list[UUID]
) -> dict[UUID, CompanyYear]:
    # All companies' stored quarters at once. Each is then found in the cache.
    for quarter in _quarters(year_to(ownership.day)):
        await read_settlements(ledger.only(ids), quarter, table)
    years = {}
    for each in ids:
        years[each] = await _read_year(ledger.only([each]), ownership, each, table)
        await _add_cards(ledger, ownership, each, years[each], cards)
    return years


async def _read_year(ledger: Ledger, ownership: Ownership, entity_id: UUID, table: ClassTable) -> CompanyYear:
    """By the first way that lacks the least. Quarters are stored, and have a rate each, so they may come first."""
    own, rate = ownership.spans[entity_id], _average_rate(ownership, entity_id)
    together = _time_together(ownership, entity_id)
    spans = dict.fromkeys((own, year_to(own.end)))
    ways = [_quarters(span) for span in spans]
    if any(_is_over_quarters(source, own) for source in ledger.sources[entity_id]):
        whole = [[span] for span in spans]
        ways = whole + ways if ledger.entities[entity_id].currency == ROUBLE else ways + whole
    years = []
    for way in ways:
        parts = [(await read_settlements(ledger, span, table))[entity_id] for span in way]
        years.append(CompanyYear(parts, rate, await asyncio.to_thread(from_books, parts, together, rate)))
        if not any(_what_it_lacks(years[-1])):
            break
    return min(years, key=_what_it_lacks)


def _is_over_quarters(source: Source, span: Span) -> bool:
    """Such as a year to date, which may have what was booked into a quarter after that quarter's report."""
    return source.ends_in(span) and (source.opens_on or date.min) < quarter_start(
        source.period_end or span.end
    )


def _what_it_lacks(year: CompanyYear) -> tuple[int, int]:
    """Turnovers, and then corresponding accounts."""
    doubts = sum(len(each.unsplit) + len(each.uncut) for each in year.dealings.values())
    return len(lacking_turnovers(year.parts)), doubts


def _time_together(ownership: Ownership, entity_id: UUID) -> dict[UUID, Span]:
    own, together = ownership.spans[entity_id], {}
    for partner, other in ownership.spans.items():
        both = Span(max(own.start, other.start), min(own.end, other.end))
        if partner != entity_id and both.start <= both.end:
            together[partner] = both
    return together


def _average_rate(ownership: Ownership, entity_id: UUID) -> AverageRate:
    """A rate that is missing has blocked already. A group that is all in one currency is not translated."""
    currency, day, rates = ownership.entities[entity_id].currency, ownership.day, ownership.rates
    if currency == ROUBLE or all(each.currency == currency for each in ownership.entities.values()):
        return lambda _: Decimal(1)
    return lambda on: rates.average(currency, min(quarter_of(on).end, day)) or Decimal(0)


def _quarters(span: Span) -> list[Span]:
    quarters = [quarter_to(end) for end in (*quarter_ends(eve_of(span), span.end), span.end)]
    return [Span(max(each.start, span.start), each.end) for each in quarters]


async def _add_cards(
    ledger: Ledger, ownership: Ownership, entity_id: UUID, year: CompanyYear, cards: Sequence[StoredCard]
) -> None:
    """They are read only where the books do not tell the corresponding accounts, or cannot be cut to the day."""
    last, together, lines = year.parts[-1], _time_together(ownership, entity_id), {}
    for partner, dealings in year.dealings.items():
        if dealings.unsplit or dealings.uncut:
            lines[partner] = [line for part in year.parts for line in part.toward(partner).debts]
    member = Member(ownership.entities[entity_id], last, None, {})
    of_debts = [
        card
        for card in cards
        if card.legal_entity_id == entity_id
        and (last.books.table or last.table.may_hold_debts(card.account or ""))
    ]
    if not (lines and of_debts):
        return
    rows = await rows_naming(ledger, of_debts, member, lines)

    def take() -> None:
        indexes = {card: CardIndex(own_rows) for card, own_rows in rows.items()}
        for partner, own_lines in lines.items():
            names = {str(partner), *(line.counterparty_name for line in own_lines)}
            naming = {card: index.naming(names) for card, index in indexes.items()}
            span, entity = year.span, ownership.entities[partner]
            changes = list(DebtCards(member.entity, entity, span, own_lines, naming, last.table).changes())
            take_from_cards(year.dealings[partner], own_lines, changes, together[partner], year.rate)

    await asyncio.to_thread(take)
