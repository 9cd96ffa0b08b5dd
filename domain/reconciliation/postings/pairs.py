"""Reading two companies' cards and books, and keeping the result while its pages are turned."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Mapping, Sequence
from dataclasses import replace
from datetime import date
from functools import partial
from uuid import UUID

from domain.books.ledger import Ledger
from domain.books.model import BookLine
from domain.books.namesakes import namesakes_in
from domain.directory.chart_tables import ChartTable
from domain.directory.queries import entities_in_scope
from domain.documents.account_cards.rows import PostingRow
from domain.documents.account_cards.stored import StoredCard
from domain.kernel.access import User, found
from domain.kernel.periods import Span, eve_of, quarter_to, span_of, year_to
from domain.reconciliation.comparison import Comparison
from domain.reconciliation.entered import Entered, PairEntries
from domain.reconciliation.member import Member
from domain.reconciliation.members import read_members, read_settlements
from domain.reconciliation.ports import UnitOfWork
from domain.reconciliation.postings.evidence import Evidence, section_of_other
from domain.reconciliation.postings.matched import MatchedPair
from domain.reconciliation.postings.packed_rows import PackedRows
from domain.reconciliation.postings.tracing import Trace
from domain.reconciliation.queries import explanations_on
from domain.reconciliation.sides import Settlements
from domain.reconciliation.turnovers import opening_of


async def trace_pair(
    uow: UnitOfWork, user: User, period_end: date, a: UUID, b: UUID, start: date | None = None
) -> MatchedPair:
    """Raises NotFound unless the two are different members of the group, and the user sees both."""
    widest = span_of(start, period_end) if start else year_to(period_end)
    visible = await entities_in_scope(uow, user)
    members = await read_members(uow, period_end)
    found((a != b and {a, b} <= visible.keys()) or None)
    sides = found(members.sides.get(a)), found(members.sides.get(b))
    cards = await uow.cards.in_force([a, b], widest)
    ledger = await Ledger.of(uow, {side.id: side.entity for side in sides})
    spans = [widest] if start else _spans(sides, cards, period_end)
    explanations = await explanations_on(uow, map(eve_of, spans))
    entries = PairEntries(members.table, explanations, await uow.adjustments.all())
    earlier = {span: entries.of(eve_of(span), a, b) for span in spans}
    inputs = ledger.version, tuple(cards), repr(earlier), *(side.quarter.key for side in sides)

    async def trace() -> MatchedPair:
        books = {span: await read_settlements(ledger, span, members.table) for span in spans}
        return await _trace(ledger, sides, cards, books, earlier)

    return await uow.cache.get(("trace", *inputs), trace, lambda each: each.size)


async def trace_every_pair(uow: UnitOfWork, period_end: date) -> AsyncIterator[MatchedPair]:
    """As `trace_pair` does with no `start`. A pair with a card is traced both ways round, as either may be A."""
    members = await read_members(uow, period_end)
    ledger = await Ledger.of(uow, {each: side.entity for each, side in members.sides.items()})
    in_force = await uow.cards.in_force(ledger.entities, year_to(period_end))
    pairs = []
    wanted: defaultdict[Span, set[UUID]] = defaultdict(set)
    for (a, b), pair in members.pairs.items():
        cards = [card for card in in_force if card.legal_entity_id in (a, b)]
        spans = _spans((pair.a, pair.b), cards, period_end)
        pairs.append((pair, cards, spans))
        for span in spans:
            wanted[span].update((a, b))
    explanations = await explanations_on(uow, map(eve_of, wanted))
    entries = PairEntries(members.table, explanations, await uow.adjustments.all())
    books = {
        span: await read_settlements(ledger.only(ids), span, members.table) for span, ids in wanted.items()
    }
    for pair, cards, spans in pairs:
        for one, other in [(pair.a, pair.b), (pair.b, pair.a)] if cards else [(pair.a, pair.b)]:
            earlier = {span: entries.of(eve_of(span), one.id, other.id) for span in spans}
            yield await _trace(ledger, (one, other), cards, books, earlier)


async def rows_naming(
    ledger: Ledger, cards: Sequence[StoredCard], owner: Member, lines: Mapping[UUID, Sequence[BookLine]]
) -> Mapping[StoredCard, Sequence[PostingRow]]:
    """Of the owner's cards, on the Russian chart. `lines` are those of its books, by partner."""
    table = owner.quarter.books.table
    names = {line.counterparty_name for own in lines.values() for line in own if line.counterparty_name}
    rows = {}
    for card in cards:
        if card.legal_entity_id == owner.id:
            namesakes = await namesakes_in(ledger, card)
            own = await ledger.uow.cards.postings_naming(card, lines, names)
            if namesakes.inns:
                own = await asyncio.to_thread(namesakes.set_apart, own)
            if table:
                card = replace(card, account=card.account and table.russian(card.account), title=card.account)
                own = await asyncio.to_thread(list, map(partial(_on_russian_chart, table=table), own))
            rows[card] = own
    return rows


async def _packed(rows: Mapping[StoredCard, Sequence[PostingRow]]) -> dict[StoredCard, PackedRows]:
    return {card: await asyncio.to_thread(PackedRows, own) for card, own in rows.items()}


def _on_russian_chart(row: PostingRow, table: ChartTable) -> PostingRow:
    debit, credit = (each and table.russian(each) for each in (row.debit_account, row.credit_account))
    return row._replace(debit_account=debit, credit_account=credit)


async def _trace(
    ledger: Ledger,
    sides: tuple[Member, Member],
    cards: list[StoredCard],
    books: Mapping[Span, Mapping[UUID, Settlements]],
    earlier: Mapping[Span, Entered | None],
) -> MatchedPair:
    """`earlier` has the spans to try, in order, each with what was entered about the pair on its eve."""
    (a, b), table, spans = sides, sides[0].quarter.table, list(earlier)
    pair, directions = Comparison(a, b, as_kept=True), ((a, b), (b, a))

    def lines(span: Span, own: Member, other: Member) -> list[BookLine]:
        return books[span][own.id].toward(other.id).debts

    rows: dict[Member, dict[StoredCard, PackedRows]] = {}
    for own, other in directions:
        in_any_span = [line for span in spans for line in lines(span, own, other)]
        rows[own] = await _packed(await rows_naming(ledger, cards, own, {other.id: in_any_span}))

    def traced_over(span: Span) -> Trace:
        group = section_of_other([line for each in directions for line in lines(span, *each)], table)
        ours, theirs = (
            Evidence(
                own.entity, other.entity, span, lines(span, own, other), rows[own], books[span][own.id], group
            )
            for own, other in directions
        )
        entered, openings = earlier[span], (opening_of(ours.lines), opening_of(theirs.lines))
        return Trace(pair, ours, theirs, entered.expected(a.id, openings) if entered else ())

    def is_reported(span: Span) -> bool:
        return all(opening_of(lines(span, *each)) is not None for each in directions)

    def best() -> MatchedPair:
        # If nothing is covered yet, ask for the shortest period that can be checked.
        shortest = max(spans, key=lambda span: (is_reported(span), span.start))
        for span in sorted(spans, key=lambda span: not is_reported(span)):
            trace = traced_over(span)
            if trace.cards and not trace.needed:
                break
            if span == shortest:
                uncovered = trace
        else:
            trace = uncovered
        by_id = {card.document_id: own for side in rows.values() for card, own in side.items()}
        trace.match(by_id)
        return MatchedPair.of(trace, by_id)

    return await asyncio.to_thread(best) if cards else best()


def _spans(sides: tuple[Member, Member], cards: Sequence[StoredCard], period_end: date) -> list[Span]:
    """The periods to try, in order: as far back as a card that reaches the end goes, then the quarter and the year."""
    (a, b), quarter, year = sides, quarter_to(period_end), year_to(period_end)
    if not cards and opening_of([*a.quarter.toward(b.id).debts, *b.quarter.toward(a.id).debts]) is not None:
        # With no cards the shortest period that can be checked is asked for.
        return [quarter]
    starts = {max(card.span.start, year.start) for card in cards if card.span.end >= period_end}
    longer = [Span(start, period_end) for start in sorted(starts) if start < quarter.start]
    return list(dict.fromkeys([*longer, quarter, year]))
