"""Sales within the group, from the sellers' cards. The consolidation leaves them on 90, to be adjusted by hand."""

import asyncio
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from decimal import Decimal
from typing import NamedTuple
from uuid import UUID

from domain.account_cards.answers import GroupSales, Sale
from domain.account_cards.buyers import RECEIVABLES, receivables
from domain.account_cards.card import StoredCard
from domain.account_cards.evidence import CardRows, Evidence, Section
from domain.account_cards.pairs import AccountCards
from domain.account_cards.rows import PostingRow
from domain.books.amounts import ZERO
from domain.books.model import Figure, Span
from domain.books.periods import quarter_to, year_to
from domain.model.access import User
from domain.model.cards import Window
from domain.postings.entries import sales_in
from domain.reconciliation.classes import ClassTable
from domain.reconciliation.sides import Settlements, Side
from domain.reports.books import root_of
from domain.reports.cards import windowed


class _Sold(NamedTuple):
    seller: Side
    buyer: Side
    start: date
    amount: Decimal | None


async def group_sales(cards: AccountCards, user: User, period_end: date, window: Window) -> GroupSales:
    """One item for each member that may have sold to another. Raises Forbidden unless the user sees them all."""
    await cards.group.require_whole(user, period_end)
    members, table = (await cards.group.members(period_end)).sides, await cards.group.class_table()
    year = year_to(period_end)
    in_force = await cards.store.in_force(members, year)
    with_cards = {card.legal_entity_id for card in in_force}
    years = await cards.settlements([each for each in members if each in with_cards], year, table)
    # Without cards there are no amounts, so all that is wanted of the year's books is the buyers.
    buyers = await cards.buyers.of(
        [side for side in members.values() if side.id not in with_cards], year, table
    )

    sales: list[_Sold] = []
    for seller in members.values():
        if seller.id in with_cards:
            books = {quarter_to(period_end): seller.quarter, year: years[seller.id]}
            sales += await _by_cards(cards, in_force, seller, members, dict(sorted(books.items())))
        else:
            own = buyers[seller.id]
            sales += [_Sold(seller, buyer, year.start, None) for buyer in members.values() if buyer.id in own]

    added = [sale for sale in sales if sale.amount is not None and sale.seller.currency is None]
    is_added_whole = bool(members) and sum(sale.start == year.start for sale in added) == len(sales)
    return GroupSales(
        period_end=period_end,
        amount=sum((sale.amount or ZERO for sale in added), ZERO),
        is_complete=is_added_whole and await _is_reported(cards, list(members), year, table),
        items=list(map(_card, windowed(sales, window))),
        total=len(sales),
    )


async def _is_reported(cards: AccountCards, ids: Sequence[UUID], year: Span, table: ClassTable) -> bool:
    books = await cards.settlements(ids, year, table, lines="none")
    return all("62" in each.shown(Figure.TURNOVER) for each in books.values())


def _card(sale: _Sold) -> Sale:
    return Sale(
        seller_id=sale.seller.id,
        seller_name=sale.seller.entity.name,
        buyer_id=sale.buyer.id,
        buyer_name=sale.buyer.entity.name,
        period_start=sale.start,
        amount=sale.amount,
    )


async def _by_cards(
    cards: AccountCards,
    in_force: Sequence[StoredCard],
    seller: Side,
    members: Mapping[UUID, Side],
    books: Mapping[Span, Settlements],
) -> list[_Sold]:
    """`books` are the seller's, the longest span first."""
    lines = {
        buyer: found
        for buyer in members
        if (
            found := [
                line for own in books.values() for line in receivables(own.toward(buyer).debts, own.table)
            ]
        )
    }
    if not lines:
        return []
    rows = await cards.rows_naming(in_force, seller.id, lines)
    return await asyncio.to_thread(_sales, seller, [members[buyer] for buyer in lines], books, rows)


def _sales(
    seller: Side, buyers: list[Side], books: Mapping[Span, Settlements], rows: CardRows
) -> list[_Sold]:
    indexes = {card: _Index(own) for card, own in rows.items()}

    def over_the_longest_span(buyer: Side) -> _Sold:
        for span, own in books.items():
            lines = own.toward(buyer.id).debts
            names = {str(buyer.id), *(line.counterparty_name for line in lines)}
            own_rows = {card: index.naming(names) for card, index in indexes.items()}
            evidence = Evidence(seller.entity, buyer.entity, span, lines, own_rows, own.table)
            doubted = [card.account for card in evidence.missing(Section.TRADE)]
            doubted += [each.account for each in evidence.disagreements(Section.TRADE)]
            if evidence.used[Section.TRADE] and not any(root_of(each) in RECEIVABLES for each in doubted):
                return _Sold(seller, buyer, span.start, sales_in(evidence.movements[Section.TRADE]))
        return _Sold(seller, buyer, min(books).start, None)

    return [over_the_longest_span(buyer) for buyer in buyers]


class _Index:
    """A card's postings by their analytics and links, so that a buyer's are found without reading every buyer's."""

    def __init__(self, rows: Sequence[PostingRow]) -> None:
        self._rows = rows
        self._places: defaultdict[str | None, list[int]] = defaultdict(list)
        dated = 0
        for at, row in enumerate(rows):
            # A posting with no date takes that of the one above, which must therefore come with it.
            dated = at if row.date else dated
            for name in {*row.debit_analytics, *row.credit_analytics, *row.debit_links, *row.credit_links}:
                if name is not None:
                    self._places[name] += (dated, at)

    def naming(self, names: Iterable[str | None]) -> list[PostingRow]:
        """In the card's order."""
        return [self._rows[at] for at in sorted({at for name in names for at in self._places.get(name, ())})]
