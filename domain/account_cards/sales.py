"""Sales within the group, from the sellers' cards. The consolidation leaves them on 90, to be adjusted by hand."""

import asyncio
from datetime import date
from decimal import Decimal

from domain.account_cards.answers import GroupSales, Sale
from domain.account_cards.evidence import CardRows, Evidence, Section
from domain.account_cards.pairs import AccountCards
from domain.books.amounts import ZERO
from domain.books.model import BookLine, Figure, Span
from domain.books.periods import quarter_to, year_to
from domain.model.access import User
from domain.model.cards import Window
from domain.postings.entries import sales_in
from domain.reconciliation.sides import Settlements, Side
from domain.reports.books import root_of
from domain.reports.cards import windowed

# Revenue is debited to customers or to sundry debtors.
_RECEIVABLES = ("62", "76")


async def group_sales(cards: AccountCards, user: User, period_end: date, window: Window) -> GroupSales:
    """One item for each member that may have sold to another. Raises Forbidden unless the user sees them all."""
    await cards.group.require_whole(user, period_end)
    members, table = (await cards.group.members(period_end)).sides, await cards.group.class_table()
    year = year_to(period_end)
    books = {
        span: await cards.settlements(list(members), span, table)
        for span in sorted({year, quarter_to(period_end)})
    }
    in_force = await cards.store.in_force(members, year)

    sales: list[Sale] = []
    for seller in members.values():
        own = {span: each[seller.id] for span, each in books.items()}
        lines = {
            buyer: [line for each in own.values() for line in _receivables(each, members[buyer])]
            for buyer in members
            if any(buyer in each.positions for each in own.values())
        }
        if lines := {buyer: each for buyer, each in lines.items() if each}:
            rows = await cards.rows_naming(in_force, seller.id, lines)
            sales += await asyncio.to_thread(_sales, seller, [members[buyer] for buyer in lines], own, rows)

    added = [sale for sale in sales if sale.amount is not None and members[sale.seller_id].currency is None]
    is_reported = all("62" in each.shown(Figure.TURNOVER) for each in books[year].values())
    return GroupSales(
        period_end=period_end,
        amount=sum((sale.amount or ZERO for sale in added), ZERO),
        is_complete=bool(members)
        and is_reported
        and sum(s.period_start == year.start for s in added) == len(sales),
        items=windowed(sales, window),
        total=len(sales),
    )


def _receivables(books: Settlements, buyer: Side) -> list[BookLine]:
    lines = books.toward(buyer.id).debts
    trade = (line for line in lines if books.table.of(line.account) in ("TRADE", "OTHER"))
    return [line for line in trade if root_of(line.account) in _RECEIVABLES and line.turnover_debit != 0]


def _sales(seller: Side, buyers: list[Side], books: dict[Span, Settlements], rows: CardRows) -> list[Sale]:
    def sale(buyer: Side, start: date, amount: Decimal | None) -> Sale:
        names = {"seller_name": seller.entity.name, "buyer_name": buyer.entity.name}
        return Sale(seller_id=seller.id, buyer_id=buyer.id, period_start=start, amount=amount, **names)

    def over_the_longest_span(buyer: Side) -> Sale:
        for span, own in books.items() if rows else ():
            evidence = Evidence(
                seller.entity, buyer.entity, span, own.toward(buyer.id).debts, rows, own.table
            )
            doubted = [card.account for card in evidence.missing(Section.TRADE)]
            doubted += [each.account for each in evidence.disagreements(Section.TRADE)]
            if evidence.used[Section.TRADE] and not any(root_of(each) in _RECEIVABLES for each in doubted):
                return sale(buyer, span.start, sales_in(evidence.movements[Section.TRADE]))
        return sale(buyer, min(books).start, None)

    return [over_the_longest_span(buyer) for buyer in buyers]
