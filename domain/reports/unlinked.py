"""Counterparties that are linked to no company of the group. Some of them may lack only an alias."""

from collections import defaultdict
from datetime import date
from uuid import UUID

from domain.books.expected import books_as_reported
from domain.model.access import SYSTEM, User
from domain.model.cards import Page, Window
from domain.model.directory import LegalEntity
from domain.model.names import legal_form, normalize_name, valid_inn
from domain.ports.reports import OpenBooks
from domain.reports.cards import UnlinkedCounterparty
from domain.reports.periods import default_period
from domain.reports.scope import entities_in_scope


async def list_unlinked(
    opened: OpenBooks,
    user: User,
    period_end: date | None,
    today: date,
    entity_id: UUID | None,
    window: Window,
    search: str = "",
) -> Page[UnlinkedCounterparty]:
    """On the accounts that the reconciliation reads. Raises NotFound for a company that the user does not see."""
    async with opened as stored:
        entities = await entities_in_scope(stored, user, entity_id)
        period_end = period_end or default_period(
            (end for _, end in await stored.period_ends(entities)), today
        )
        group = await stored.entities(SYSTEM)
    if period_end is None:
        return Page[UnlinkedCounterparty](items=[], total=0)
    books, classes = (
        await books_as_reported(stored.ledger, list(entities), period_end),
        await stored.class_table(),
    )
    closed = (item for own in books.values() for item in own.summary.items)
    accounts = {item.account for item in closed if classes.of(item.account)}
    spans = {each: own.span for each, own in books.items()}
    page = await stored.ledger.unlinked(spans, accounts, search, window)
    namesakes: defaultdict[str, list[LegalEntity]] = defaultdict(list)
    for entity in group:
        for key in {normalize_name(name) for name in (entity.name, *entity.aliases)}:
            namesakes[key].append(entity)
    for item in page.items:
        item.suggested_entity_id = _suggestion(item, namesakes[normalize_name(item.name)])
    return page


def _suggestion(item: UnlinkedCounterparty, namesakes: list[LegalEntity]) -> UUID | None:
    """An INN of its own settles that it is someone else."""
    if len(namesakes) != 1 or valid_inn(item.inn or ""):
        return None
    return namesakes[0].id if legal_form(item.name) not in (None, legal_form(namesakes[0].name)) else None
