"""What a close has recorded, and reading it. It never changes, so it is kept for as long as there is room."""

import asyncio
from collections.abc import Hashable, Mapping
from dataclasses import replace
from datetime import date
from typing import TypeVar
from uuid import UUID

import zstandard
from pydantic import BaseModel, TypeAdapter

from domain.books.ledger import Ledger
from domain.books.trial_balance import TrialBalance, trial_balances
from domain.closes.model import SECTIONS, Close, Section
from domain.closes.ports import UnitOfWork
from domain.closes.reports.kinds import GroupReport, Parts
from domain.consolidation.queries import get_consolidation, whole_consolidation
from domain.consolidation.views import Consolidation, ConsolidationRecord
from domain.directory.model import LegalEntity
from domain.directory.queries import members_on
from domain.kernel.access import SYSTEM, User, found
from domain.kernel.periods import quarter_to
from domain.kernel.shapes import Shape
from domain.reconciliation.queries import whole_reconciliation
from domain.reconciliation.views import ReconciliationRecord

Key = TypeVar("Key", bound=Hashable)
T = TypeVar("T")

# How many bytes a value takes in memory for each byte of its JSON.
_PARSED = 5


async def packed(parts: Parts) -> Parts:
    """As they are stored. Sections stay plain JSON, which 0.2.0 reads too."""
    compress = zstandard.ZstdCompressor(level=1).compress
    return await asyncio.to_thread(
        lambda: {name: json if name in SECTIONS else compress(json) for name, json in parts.items()}
    )


def unpacked(part: bytes) -> bytes:
    return zstandard.decompress(part) if part.startswith(zstandard.FRAME_HEADER) else part


async def standing_close(uow: UnitOfWork, period_end: date) -> Close | None:
    return next((each for each in await uow.closes.versions(period_end) if each.stands), None)


async def read_parts(
    uow: UnitOfWork, close: Close, shape: Shape[T], names: Mapping[Key, str], *, keep: bool = True
) -> dict[Key, T]:
    """Those that the close has."""

    def parsed(part: bytes) -> tuple[T, int]:
        json = unpacked(part)
        return shape.validate_json(json), len(json)

    async def read(keys: list[Key]) -> dict[Key, tuple[T, int] | None]:
        parts = await uow.closes.parts(close.id, [names[key] for key in keys])
        values = await asyncio.to_thread(lambda: {name: parsed(part) for name, part in parts.items()})
        return {key: values.get(names[key]) for key in keys}

    if keep:
        keys = {key: ("signed", close.id, name) for key, name in names.items()}
        kept = await uow.cache.get_many(keys, read, lambda each: _PARSED * each[1] if each else 0)
    else:
        kept = await read(list(names))
    return {key: each[0] for key, each in kept.items() if each}


async def recorded(uow: UnitOfWork, close: Close, report: GroupReport[T]) -> T | None:
    """None if the close is older than the report."""
    return (await read_parts(uow, close, report.shape, {report.name: report.name})).get(report.name)


async def section(uow: UnitOfWork, close: Close, report: GroupReport[T]) -> T:
    """One of the four below, which every close has."""
    return found(await recorded(uow, close, report))


class SignedBooks(BaseModel):
    inn: str
    trial_balance: TrialBalance


async def _books(uow: UnitOfWork, day: date) -> list[SignedBooks]:
    members = await Ledger.of(uow, await members_on(uow, day))
    balances = await trial_balances(members, quarter_to(day))
    return [SignedBooks(inn=members.entities[each].inn, trial_balance=own) for each, own in balances.items()]


BOOKS = GroupReport(Section.BOOKS, TypeAdapter(list[SignedBooks]), _books)
RECONCILIATION = GroupReport(Section.RECONCILIATION, TypeAdapter(ReconciliationRecord), whole_reconciliation)
CONSOLIDATION = GroupReport(
    Section.CONSOLIDATION, TypeAdapter(Consolidation), lambda uow, day: get_consolidation(uow, SYSTEM, day)
)
CONSOLIDATION_DETAILS = GroupReport(
    Section.CONSOLIDATION_DETAILS, TypeAdapter(ConsolidationRecord), whole_consolidation
)


COMPANIES = GroupReport("companies", TypeAdapter(list[LegalEntity]), lambda uow, _: uow.directory.entities())


async def signed_companies(uow: UnitOfWork, close: Close) -> dict[UUID, LegalEntity]:
    """The directory as it was, by name. A close that did not record it knows its members' names and INNs."""
    if (entities := await recorded(uow, close, COMPANIES)) is not None:
        return {each.id: each for each in entities}
    today, companies = {each.id: each for each in await uow.directory.entities()}, {}
    for books in await section(uow, close, BOOKS):
        entity_id, name = books.trial_balance.legal_entity_id, books.trial_balance.entity_name
        entity = today.get(entity_id) or LegalEntity(entity_id, name, books.inn, None, [])
        if not entity.is_member_on(close.period_end):
            entity = replace(entity, member_from=None, member_to=None)
        companies[entity_id] = replace(entity, name=name, inn=books.inn)
    return companies


async def companies_seen(uow: UnitOfWork, user: User, close: Close) -> dict[UUID, LegalEntity]:
    """Those of the close that the user sees. Today's branches decide, and a deleted company keeps its last."""
    signed = await signed_companies(uow, close)
    if user.sees_everything:
        return signed
    today = {each.id: each for each in await uow.directory.entities()}
    return {key: each for key, each in signed.items() if today.get(key, each).branch in user.branches}


async def sees_all_of(uow: UnitOfWork, user: User, close: Close) -> bool:
    if user.sees_everything:
        return True
    return bool(close.member_ids) and (await companies_seen(uow, user, close)).keys() >= set(close.member_ids)
