"""One card's postings: a page of them, or all as a flat table."""

import datetime
from collections.abc import AsyncIterator, Callable, Iterable
from decimal import Decimal
from uuid import UUID

from pydantic import BaseModel, Field

from domain.documents.account_cards.flat_table import (
    POSTING_COLUMNS,
    PRINTED_COLUMNS,
    posting_lines,
    posting_totals,
)
from domain.documents.account_cards.rows import PostingRow, PostingSide
from domain.documents.account_cards.stored import StoredCard
from domain.documents.ports.records import UnitOfWork
from domain.documents.result import Header, Posting, RecognizedCard
from domain.kernel.access import User, found
from domain.kernel.amounts import Money, total
from domain.kernel.paging import Window
from domain.kernel.tables import Table, TableRow

_BATCH = Window(limit=2000)


class CardPosting(BaseModel):
    row_number: int
    date: datetime.date | None
    document: str | None = Field(description="Its kind, number and date; further lines describe the posting.")
    debit_account: str | None
    credit_account: str | None
    debit_analytics: list[str]
    credit_analytics: list[str]
    debit: Money | None = Field(description="On the card's own account. Null if it could not be read.")
    credit: Money | None
    balance: Money | None = Field(description="The running balance as printed, debit less credit.")
    currency: str | None
    currency_debit: Money | None
    currency_credit: Money | None
    counterparty_id: UUID | None = Field(description="The company that the side on the card's account names.")
    debit_counterparty_id: UUID | None
    credit_counterparty_id: UUID | None


def shown(card: StoredCard, row: PostingRow) -> CardPosting:
    def counterparty(side: PostingSide) -> UUID | None:
        link = next(iter(side.counterparties(str(card.legal_entity_id))), None) or next(
            filter(None, side.links), None
        )
        return UUID(link) if link else None

    debited, credited = row.sides
    # Between two sub-accounts of the card's own account, both sides may carry the amount.
    own = [side for side, amount in ((debited, row.debit), (credited, row.credit)) if amount != 0]
    return CardPosting(
        **row._asdict(),
        counterparty_id=next(
            filter(None, (counterparty(side) for side in own if card.is_on(side.account))), None
        ),
        debit_counterparty_id=counterparty(debited),
        credit_counterparty_id=counterparty(credited),
    )


async def postings_table(snapshots: Callable[[], UnitOfWork], user: User, document_id: UUID) -> Table:
    """In the columns of `oborotka parse --table postings`. Raises NotFound."""
    async with snapshots() as uow:
        card = found(await uow.cards.card(user, document_id))

    async def rows_after(after_row: int) -> list[PostingRow]:
        async with snapshots() as uow:
            return await uow.cards.postings(card, after_row, _BATCH)

    header = Header(
        organization_name=card.organization_name,
        account_code_raw=card.account,
        period_start=card.period_start,
        period_end=card.period_end,
    )
    turnover = Posting(0, None, None, None, None, Decimal("0.00"), Decimal("0.00"))

    def card_with(postings: list[Posting]) -> RecognizedCard:
        return RecognizedCard.model_construct(locator=card.locator, header=header, postings=postings)

    async def batches() -> AsyncIterator[Iterable[TableRow]]:
        after_row = -1
        while rows := await rows_after(after_row):
            after_row = rows[-1].row_number
            turnover.debit = total([turnover.debit, *(row.debit for row in rows)])
            turnover.credit = total([turnover.credit, *(row.credit for row in rows)])
            yield posting_lines(card_with([row.as_posting() for row in rows]))

    parts = ("Карточка счета", card.account, card.organization_name[:80], card.period_end)
    name = " ".join(str(part) for part in (*parts, card.is_set_aside and "НЕ ДЕЙСТВУЕТ") if part)
    return Table(
        name,
        POSTING_COLUMNS,
        batches(),
        lambda: posting_totals([card_with([turnover])]),
        printed_columns=PRINTED_COLUMNS,
    )
