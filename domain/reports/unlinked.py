"""Counterparties that are linked to no company of the group. Some of them may lack only an alias."""

from datetime import date
from uuid import UUID

from domain.model.access import User
from domain.model.cards import Page, Window
from domain.ports.reports import OpenBooks
from domain.reports.cards import UnlinkedCounterparty
from domain.reports.periods import default_period
from domain.reports.scope import entities_in_scope
from domain.reports.selection import for_debts, select
from domain.reports.settlements import holds_debts, may_hold_debts


async def list_unlinked(
    opened: OpenBooks,
    user: User,
    period_end: date | None,
    today: date,
    entity_id: UUID | None,
    window: Window,
) -> Page[UnlinkedCounterparty]:
    """Over the rows that the reconciliation counts. Raises NotFound for an entity that the user does not see."""
    async with opened as books:
        accounts = books.settlement_accounts
        entities = await entities_in_scope(books, user, entity_id)
        period_end = period_end or default_period(
            (end for _, end in await books.period_ends(entities)), today
        )
        sources = await books.current(entities, [period_end] if period_end else [])
        slices = await books.slices([source for source in sources if may_hold_debts(source, accounts)])
        selection = select((part for part in slices if holds_debts(part.account, accounts)), for_debts)
        return await books.unlinked(selection.counted, window)
