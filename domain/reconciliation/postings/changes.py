"""The postings in one company's cards that change its debt to another."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from functools import cache
from typing import NamedTuple
from uuid import UUID

from domain.books.amounts import Sides
from domain.books.model import BookLine
from domain.directory.classes import DEBT_CLASSES, ClassTable
from domain.directory.model import LegalEntity
from domain.documents.account_cards.rows import PostingRow, PostingSide
from domain.documents.account_cards.stored import StoredCard
from domain.kernel.accounts import overlap
from domain.kernel.amounts import ZERO
from domain.kernel.periods import Span

CardRows = Mapping[StoredCard, Iterable[PostingRow]]
"""A company's cards, the latest first, each with those of its postings that may name the partner."""


class Change(NamedTuple):
    """One side of a posting that changes the debt."""

    card: StoredCard
    row: PostingRow
    day: date
    account: str
    # The line of its analytics that names the partner.
    name: str
    amounts: Sides
    is_debit: bool


class DebtCards:
    """Cards may overlap in accounts and days. Each posting is taken once, from the latest card that must hold it."""

    def __init__(
        self,
        owner: LegalEntity,
        partner: LegalEntity,
        span: Span,
        lines: Sequence[BookLine],
        rows: CardRows,
        table: ClassTable,
    ) -> None:
        self.owner, self.partner, self.span, self.lines = owner, partner, span, lines
        self._rows, self._table, self._ids = rows, table, (str(owner.id), str(partner.id))
        # A trial balance can link a name by its INN, which no card prints.
        self._names = {line.counterparty_name for line in lines}
        near = (card for card in rows if card.span.start <= span.end and card.span.end >= span.start)
        self.cards = sorted(near, key=lambda card: card.is_partial)

    def changes(self) -> Iterator[Change]:
        in_partial_cards: Counter[object] = Counter()
        for number, card in enumerate(self.cards):
            in_this_card, is_partial = Counter[object](), card.is_partial
            # Two accounts of another chart may be one of ours, and their cards share no posting.
            alike = [
                c
                for c in self.cards[:number]
                if self._is_of(c, card.division) and overlap(c.title, card.title)
            ]
            for change in self._changes_in(card):
                if any(_holds(other, change) for other in alike):
                    continue
                if is_partial:
                    # Two such cards may share postings, which only the postings themselves can show.
                    row = change.row
                    key = (
                        row.document,
                        row.debit_account,
                        row.credit_account,
                        change.day,
                        change.name,
                        change.amounts,
                    )
                    in_this_card[key] += 1
                    if in_this_card[key] <= in_partial_cards[key]:
                        continue
                yield change
            in_partial_cards |= in_this_card

    def _changes_in(self, card: StoredCard) -> Iterator[Change]:
        day, is_on_card = card.span.start, cache(card.is_on)
        for row in self._rows[card]:
            # A card runs in order of dates, so a posting whose date is unreadable follows the one above.
            day = row.date or day
            if self.span.start <= day <= self.span.end:
                debit, credit = row.sides
                if row.debit != 0 and is_on_card(debit.account) and (name := self._name_in(debit)):
                    yield Change(card, row, day, debit.account, name, Sides(row.debit, ZERO), is_debit=True)
                if row.credit != 0 and is_on_card(credit.account) and (name := self._name_in(credit)):
                    yield Change(
                        card, row, day, credit.account, name, Sides(ZERO, row.credit), is_debit=False
                    )

    def _is_of(self, card: StoredCard, division: str | None) -> bool:
        """A card of the whole company holds the postings of each of its divisions."""
        key = self.owner.division_key
        return card.division is None or key(card.division) == key(division or "")

    def _name_in(self, side: PostingSide) -> str | None:
        """The line that names the partner, on an account that holds debts."""
        if self._table.of(side.account) not in DEBT_CLASSES:
            return None
        owner, partner = self._ids
        if linked := side.counterparties(owner):
            link, line = next(iter(linked.items()))
            if link == partner:
                return line
        return next((line for line in side.analytics if line in self._names), None)


def _holds(card: StoredCard, change: Change) -> bool:
    return card.span.start <= change.day <= card.span.end and card.holds_all_of(change.account, change.name)


class CardIndex:
    """Postings by their analytics and links, so that one partner's are found without reading every partner's."""

    def __init__(self, cards: Mapping[StoredCard, Sequence[PostingRow]]) -> None:
        self._cards = cards
        self._places = {card: _places_by_name(rows) for card, rows in cards.items()}

    def naming(self, partner_id: UUID, lines: Sequence[BookLine]) -> CardRows:
        names, found = {str(partner_id), *(line.counterparty_name for line in lines)}, {}
        for card, rows in self._cards.items():
            places = {at for name in names for at in self._places[card].get(name, ())}
            found[card] = [rows[at] for at in sorted(places)]
        return found


def _places_by_name(rows: Sequence[PostingRow]) -> dict[str | None, list[int]]:
    places: dict[str | None, list[int]] = defaultdict(list)
    dated = 0
    for at, row in enumerate(rows):
        # A posting with no date takes that of the one above, which must therefore come with it.
        dated = at if row.date else dated
        names = {*row.debit_analytics, *row.credit_analytics, *row.debit_links, *row.credit_links}
        for name in names - {None}:
            places[name] += (dated, at)
    return places
