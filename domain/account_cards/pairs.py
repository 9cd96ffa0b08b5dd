"""Reading two companies' cards and books, and keeping the result while its pages are turned."""

import asyncio
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from uuid import UUID

from cachetools import LRUCache

from domain.account_cards.card import CardStore, StoredCard
from domain.account_cards.evidence import CardRows, Evidence, opening_of, section_of_other
from domain.account_cards.kept_buyers import KeptBuyers
from domain.account_cards.tracing import Trace
from domain.books.model import BookLine, Span
from domain.books.periods import quarter_to, year_to
from domain.model.access import User, found
from domain.model.errors import Refused
from domain.model.findings import Wording
from domain.ports.ledger import Ledger, WhichLines
from domain.reconciliation.classes import ClassTable
from domain.reconciliation.comparison import Comparison
from domain.reconciliation.group import Group
from domain.reconciliation.sides import Expected, Settlements, Side

STARTS_LATE = Wording("INVALID_PERIOD", "The period starts after it ends.", "Начало периода позже его конца.")

# In postings, at about 3 kB each.
_KEPT = 250_000


@dataclass(frozen=True)
class Traced:
    trace: Trace
    rows: CardRows

    @property
    def size(self) -> int:
        return 1000 + sum(map(len, self.rows.values()))


class AccountCards:
    """What the routes of cards are given: one object a process. Call it holding no database connection."""

    def __init__(self, store: CardStore, group: Group, ledger: Ledger) -> None:
        self.store, self.group, self._ledger = store, group, ledger
        self.buyers = KeptBuyers(ledger)
        self._kept: LRUCache[object, tuple[object, Traced]] = LRUCache(_KEPT, lambda each: each[1].size)

    async def trace(
        self, user: User, period_end: date, a: UUID, b: UUID, start: date | None = None
    ) -> Traced:
        """Raises NotFound unless the two are different members of the group, and the user sees both."""
        if start and start > period_end:
            raise Refused(STARTS_LATE())
        async with self.group.uow() as uow:
            found((a != b and {a, b} <= await uow.group.visible_ids(user)) or None)
        members = await self.group.members(period_end)
        sides = found(members.sides.get(a)), found(members.sides.get(b))
        widest = Span(start, period_end) if start else year_to(period_end)
        cards = await self.store.in_force([a, b], widest)

        # `Members` gives new sides whenever the quarter's books, the directory or the classes change.
        request, state = (
            (period_end, a, b, start),
            (sides, cards, await self._ledger.versions([a, b], widest)),
        )
        if (kept := self._kept.get(request)) and kept[0] == state:
            return kept[1]
        traced = await self._trace(sides, cards, [widest] if start else _spans(cards, period_end))
        if traced.size <= _KEPT:
            self._kept[request] = state, traced
        return traced

    async def settlements(
        self, ids: Collection[UUID], span: Span, table: ClassTable, lines: WhichLines = "group"
    ) -> dict[UUID, Settlements]:
        books = await self._ledger.books(ids, span, lines) if ids else {}
        return {each: Settlements(books[each], table, Expected()) for each in ids}

    async def rows_naming(
        self, cards: Sequence[StoredCard], owner: UUID, lines: Mapping[UUID, Sequence[BookLine]]
    ) -> CardRows:
        """Of the owner's cards. `lines` are those of its books, by partner."""
        names = {line.counterparty_name for own in lines.values() for line in own if line.counterparty_name}
        own_cards = (card for card in cards if card.legal_entity_id == owner)
        return {card: await self.store.postings_naming(card, lines, names) for card in own_cards}

    async def _trace(self, sides: tuple[Side, Side], cards: list[StoredCard], spans: list[Span]) -> Traced:
        (a, b), table = sides, sides[0].quarter.table
        directions = (a, b), (b, a)
        books = {span: await self.settlements([a.id, b.id], span, table) for span in spans}

        def lines(span: Span, own: Side, other: Side) -> list[BookLine]:
            return books[span][own.id].toward(other.id).debts

        rows = {
            own: await self.rows_naming(
                cards, own.id, {other.id: [line for span in spans for line in lines(span, own, other)]}
            )
            for own, other in directions
        }

        def traced_over(span: Span) -> Trace:
            section = section_of_other([line for each in directions for line in lines(span, *each)], table)
            evidence = (
                Evidence(own.entity, other.entity, span, lines(span, own, other), rows[own], table, section)
                for own, other in directions
            )
            return Trace(Comparison(a, b).brief, *evidence)

        def best() -> Trace:
            def is_reported(span: Span) -> bool:
                return all(opening_of(lines(span, *each)) is not None for each in directions)

            tried = []
            for span in sorted(spans, key=lambda span: not is_reported(span)):
                tried.append(trace := traced_over(span))
                if trace.cards and not trace.needed:
                    break
            else:
                # Nothing is covered yet, so ask for the shortest period that can be checked.
                trace = max(tried, key=lambda each: (is_reported(each.span), each.span.start))
            trace.match()
            return trace

        return Traced(await asyncio.to_thread(best), {**rows[a], **rows[b]})


def _spans(cards: Sequence[StoredCard], period_end: date) -> list[Span]:
    """The periods to try, in order: as far back as a card that reaches the end goes, then the quarter and the year."""
    quarter, year = quarter_to(period_end), year_to(period_end)
    starts = {max(card.span.start, year.start) for card in cards if card.span.end >= period_end}
    longer = [Span(start, period_end) for start in sorted(starts) if start < quarter.start]
    return list(dict.fromkeys([*longer, quarter, year]))
