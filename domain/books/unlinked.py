"""Counterparties that are linked to no company of the group. Some of them may lack only an alias."""

import asyncio
from collections import defaultdict
from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from heapq import nlargest
from itertools import chain
from uuid import UUID

from msgspec import Struct
from pydantic import BaseModel, Field

from domain.books.completeness.obligations import books_as_reported
from domain.books.ledger import Ledger
from domain.books.model import BookLine
from domain.books.period_list import default_period
from domain.directory.model import Directory, LegalEntity
from domain.directory.names import legal_form
from domain.directory.queries import class_table
from domain.directory.search import Search
from domain.directory.tax_numbers import valid_inn
from domain.kernel.amounts import ZERO, Money
from domain.kernel.paging import Page, Window, page_shown

_OUTSIDER_BYTES = 600
_LINES_LISTED = 20


class OutsiderLine(BaseModel, from_attributes=True):
    """A line of one company's books."""

    entity_id: UUID
    account: str
    balance: Money
    turnover: Money
    document_id: UUID
    row_number: int


class UnlinkedCounterparty(BaseModel, from_attributes=True):
    name: str
    inn: str | None
    balance: Money = Field(description="Closing balances added up whatever their side, as far as readable.")
    turnover: Money = Field(description="Debit plus credit, as far as readable.")
    has_unreadable_amounts: bool
    entity_count: int
    document_id: UUID = Field(description="With `row_number`: one place where it stands.")
    row_number: int
    suggested_entity_id: UUID | None = Field(
        default=None, description="A company of the group with this name under another legal form."
    )
    currencies: list[str] = Field(description="Of the books that name it. The sums are not translated.")
    line_count: int
    lines: list[OutsiderLine] = Field(description=f"The {_LINES_LISTED} largest of those that it adds up.")


class Outsider(Struct, gc=False):
    """A counterparty of one company's books that is linked to nothing, on the accounts of settlements."""

    name: str
    inn: str | None
    # The normalised name, and the legal form.
    key: str
    form: str | None
    account: str
    # Closing debit less credit, or zero if that is not known.
    net: Decimal
    # Each added up whatever its side, as far as it is known.
    balance: Decimal
    turnover: Decimal
    has_unknown: bool
    entity_id: UUID
    document_id: UUID
    row_number: int


async def outsiders_of(ledger: Ledger, period_end: date) -> dict[UUID, list[Outsider]]:
    classes = await class_table(ledger.uow)

    async def read(ids: list[UUID]) -> dict[UUID, list[Outsider]]:
        outsiders = {}
        for each, books in (await books_as_reported(ledger.only(ids), period_end)).items():
            lines = await ledger.on_russian_chart().all_lines(each, books.span)
            unlinked = [line for line in lines if line.counterparty_key and not line.counterparty_id]
            outsiders[each] = [_outsider(each, line) for line in unlinked if classes.of(line.account)]
        return outsiders

    keys = ledger.keys("outsiders", period_end, classes)
    return await ledger.uow.cache.get_many(keys, read, lambda own: _OUTSIDER_BYTES * len(own))


def _outsider(entity_id: UUID, line: BookLine) -> Outsider:
    amounts = line.closing_debit, line.closing_credit, line.turnover_debit, line.turnover_credit
    sizes = [abs(amount or ZERO) for amount in amounts]
    return Outsider(
        line.counterparty_name or "",
        line.counterparty_inn,
        line.counterparty_key or "",
        line.legal_form,
        line.account,
        net=line.balance or ZERO,
        balance=sizes[0] + sizes[1],
        turnover=sizes[2] + sizes[3],
        has_unknown=any(amount is None for amount in amounts),
        entity_id=entity_id,
        document_id=line.document_id,
        row_number=line.row_number or 0,
    )


def period_to_open(ledger: Ledger) -> date | None:
    """None if no company has a report."""
    ends = {source.period_end for each in ledger.entities for source in ledger.sources[each]}
    return default_period(filter(None, ends), ledger.uow.now().date())


async def ranked_outsiders(ledger: Ledger, day: date) -> list[list[Outsider]]:
    async def ranked() -> list[list[Outsider]]:
        return await asyncio.to_thread(largest_first, await outsiders_of(ledger, day))

    key = "unlinked", ledger.version, day, await class_table(ledger.uow)
    return await ledger.uow.cache.get(key, ranked, lambda each: _OUTSIDER_BYTES * sum(map(len, each)))


def unlinked_page(
    ranked: list[list[Outsider]], directory: Directory, search: str, window: Window
) -> Page[UnlinkedCounterparty]:
    """`search` is a part of a name, or the start of an INN."""
    if search:
        finds = Search(search).finds
        ranked = [own for own in ranked if finds(own[0].name, _inn_of(own))]
    return page_shown(ranked, window, lambda own: _view(own, directory))


def largest_first(outsiders: Mapping[UUID, list[Outsider]]) -> list[list[Outsider]]:
    """Two INNs, or two legal forms, are two counterparties. A row without an INN joins the only one of its name."""
    namesakes: defaultdict[tuple[str, str], list[Outsider]] = defaultdict(list)
    for outsider in chain.from_iterable(outsiders.values()):
        namesakes[outsider.key, outsider.form or ""].append(outsider)
    counterparties = []
    for _, own in sorted(namesakes.items()):
        by_inn: defaultdict[str, list[Outsider]] = defaultdict(list)
        for outsider in own:
            by_inn[outsider.inn or ""].append(outsider)
        if len(by_inn.keys() - {""}) > 1:
            counterparties += [by_inn[inn] for inn in sorted(by_inn)]
        else:
            counterparties.append(own)
    return sorted(counterparties, key=_size, reverse=True)


def _size(own: list[Outsider]) -> tuple[Decimal, Decimal]:
    return sum((each.balance for each in own), ZERO), sum((each.turnover for each in own), ZERO)


def _inn_of(own: list[Outsider]) -> str | None:
    return next((each.inn for each in own if each.inn), None)


def _view(own: list[Outsider], directory: Directory) -> UnlinkedCounterparty:
    name, inn, (balance, turnover) = min(each.name for each in own), _inn_of(own), _size(own)
    namesakes = [directory.entities[each] for each in directory.answering_to(name, any_form=True)]
    companies = [directory.entities.get(each.entity_id) for each in own]
    largest = nlargest(_LINES_LISTED, own, key=lambda each: (each.balance, each.turnover))
    return UnlinkedCounterparty(
        name=name,
        inn=inn,
        balance=balance,
        turnover=turnover,
        has_unreadable_amounts=any(each.has_unknown for each in own),
        entity_count=len({each.entity_id for each in own}),
        document_id=own[0].document_id,
        row_number=own[0].row_number,
        suggested_entity_id=_suggestion(name, inn, namesakes),
        currencies=sorted({each.currency for each in companies if each}),
        line_count=len(own),
        lines=[OutsiderLine.model_validate(each) for each in largest],
    )


def _suggestion(name: str, inn: str | None, namesakes: list[LegalEntity]) -> UUID | None:
    """An INN of its own settles that it is someone else."""
    if len(namesakes) != 1 or valid_inn(inn or ""):
        return None
    return namesakes[0].id if legal_form(name) not in (None, legal_form(namesakes[0].name)) else None
