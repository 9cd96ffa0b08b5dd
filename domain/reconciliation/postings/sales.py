"""Sales within the group, from the sellers' cards. They are with VAT, as a reconciliation act has them."""

import asyncio
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from decimal import Decimal
from uuid import UUID

from domain.books.ledger import Ledger
from domain.books.model import BookLine, Figure
from domain.directory.classes import OTHER, TRADE, ClassTable
from domain.directory.queries import class_table, require_whole_group
from domain.documents.account_cards.stored import StoredCard
from domain.kernel.access import User
from domain.kernel.accounts import root_of
from domain.kernel.amounts import ZERO
from domain.kernel.paging import Window, windowed
from domain.kernel.periods import Span, quarter_of, quarter_to, year_to
from domain.reconciliation.matching.entries import sales_in
from domain.reconciliation.member import Member
from domain.reconciliation.members import read_members, read_settlements
from domain.reconciliation.ports import UnitOfWork
from domain.reconciliation.postings.changes import CardIndex
from domain.reconciliation.postings.evidence import DebtGroup, Evidence
from domain.reconciliation.postings.pairs import rows_naming
from domain.reconciliation.postings.views import GroupSales, Sale
from domain.reconciliation.sides import Settlements

# Revenue is debited to customers or to sundry debtors.
RECEIVABLES = ("62", "76")


def receivables(lines: Iterable[BookLine], table: ClassTable) -> list[BookLine]:
    """The cards that may hold a sale."""
    trade = (line for line in lines if table.of(line.account) in (TRADE, OTHER))
    return [line for line in trade if root_of(line.account) in RECEIVABLES and line.turnover_debit != 0]


async def group_sales(uow: UnitOfWork, user: User, period_end: date, window: Window) -> GroupSales:
    """One item for each member that may have sold to another. Raises Forbidden unless the user sees them all."""
    await require_whole_group(uow, user, period_end)
    members, table = (await read_members(uow, period_end)).sides, await class_table(uow)
    ledger = await Ledger.of(uow, {each: side.entity for each, side in members.items()})
    year = year_to(period_end)
    in_force = await uow.cards.in_force(members, year)
    years = await read_settlements(ledger.only([card.legal_entity_id for card in in_force]), year, table)
    buyers = await _buyers(ledger.only(members.keys() - years.keys()), period_end, table)
    sales: list[Sale] = []
    for seller in members.values():
        if seller.id in years:
            books = {year: years[seller.id], quarter_to(period_end): seller.quarter}
            sales += await _by_cards(ledger, in_force, seller, members, books)
        else:
            own = buyers[seller.id] - {seller.id}
            sales += [_sale(seller, buyer, year.start) for buyer in members.values() if buyer.id in own]
    added = [sale for sale in sales if sale.amount is not None and members[sale.seller_id].currency is None]
    is_added_whole = bool(members) and sum(sale.period_start == year.start for sale in added) == len(sales)
    return GroupSales(
        period_end=period_end,
        amount=sum((sale.amount or ZERO for sale in added), ZERO),
        is_complete=is_added_whole and await _is_reported(ledger, year, table),
        items=windowed(sales, window),
        total=len(sales),
    )


async def _buyers(sellers: Ledger, period_end: date, table: ClassTable) -> dict[UUID, set[UUID | None]]:
    """The buyers that any quarter of the year to date names. Stored quarters are quicker to read than a composed year."""
    buyers: dict[UUID, set[UUID | None]] = {each: set() for each in sellers.entities}
    for month in range(1, period_end.month + 1, 3):
        span = quarter_to(min(quarter_of(date(period_end.year, month, 1)).end, period_end))
        for each, books in (await sellers.on_russian_chart().books(span)).items():
            buyers[each].update(line.counterparty_id for line in receivables(books.lines, table))
        # A sale may have been booked after the earlier report was made.
        for each, openings in (await sellers.openings(span)).items():
            buyers[each].update(
                b.counterparty_id for b in openings.breaks if root_of(b.account) in RECEIVABLES
            )
    return buyers


async def _is_reported(ledger: Ledger, year: Span, table: ClassTable) -> bool:
    books = await read_settlements(ledger, year, table)
    return all("62" in each.shown(Figure.TURNOVER) for each in books.values())


def _sale(seller: Member, buyer: Member, start: date, amount: Decimal | None = None) -> Sale:
    names = {"seller_name": seller.entity.name, "buyer_name": buyer.entity.name}
    return Sale(seller_id=seller.id, buyer_id=buyer.id, period_start=start, amount=amount, **names)


async def _by_cards(
    ledger: Ledger,
    in_force: Sequence[StoredCard],
    seller: Member,
    members: Mapping[UUID, Member],
    books: Mapping[Span, Settlements],
) -> list[Sale]:
    """`books` are the seller's, the longest span first."""
    lines: dict[UUID, list[BookLine]] = {}
    for own in books.values():
        for buyer in members:
            if sold := receivables(own.toward(buyer).debts, own.table):
                lines.setdefault(buyer, []).extend(sold)
    if not lines:
        return []
    index = await asyncio.to_thread(CardIndex, await rows_naming(ledger, in_force, seller, lines))
    buyers = [each for each in members.values() if each.id in lines]
    return await asyncio.to_thread(_sales, seller, buyers, books, index)


def _sales(
    seller: Member, buyers: list[Member], books: Mapping[Span, Settlements], index: CardIndex
) -> list[Sale]:
    def over_the_longest_span(buyer: Member) -> Sale:
        for span, own in books.items():
            lines = own.toward(buyer.id).debts
            evidence = Evidence(seller.entity, buyer.entity, span, lines, index.naming(buyer.id, lines), own)
            doubted = [card.account for card in evidence.missing(DebtGroup.TRADE)]
            doubted += [each.account for each in evidence.disagreements(DebtGroup.TRADE)]
            if evidence.used[DebtGroup.TRADE] and not any(root_of(each) in RECEIVABLES for each in doubted):
                return _sale(seller, buyer, span.start, sales_in(evidence.movements[DebtGroup.TRADE]))
        return _sale(seller, buyer, min(books).start)

    return [over_the_longest_span(buyer) for buyer in buyers]
