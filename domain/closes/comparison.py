"""What differs between two closes: as a rule, two versions of one period."""

import asyncio
from collections.abc import Callable
from hashlib import sha256
from typing import TypeVar
from uuid import UUID

from msgspec import Raw, Struct, json
from pydantic import BaseModel, Field

from domain.adjustments.model import Adjustment
from domain.books.trial_balance import TrialBalance
from domain.closes.changes import (
    BooksChange,
    ConsolidationChange,
    PairChange,
    PairOutcome,
    books_changes,
    consolidation_changes,
    pair_changes,
)
from domain.closes.listed_documents import ListedDocument, listed
from domain.closes.model import Section
from domain.closes.ports import UnitOfWork
from domain.closes.queries import close_in_full, close_view
from domain.closes.views import CloseView
from domain.consolidation.views import Consolidation
from domain.kernel.access import User
from domain.kernel.errors import NotFound
from domain.kernel.findings import Wording

T = TypeVar("T")

FIRST_VERSION = Wording(
    "NO_EARLIER_VERSION",
    "This is the period's first version, so there is nothing to compare it with.",
    "Это первая версия периода: сравнивать не с чем.",
)


class CloseChanges(BaseModel):
    """Each list holds only what differs. A side is null where that close does not have the thing."""

    before: CloseView
    after: CloseView
    documents_added: list[ListedDocument]
    documents_removed: list[ListedDocument]
    documents_remapped: list[ListedDocument] = Field(description="In both, with other rows or links.")
    books: list[BooksChange]
    consolidation: list[ConsolidationChange]
    pairs: list[PairChange]
    adjustments_added: list[Adjustment]
    adjustments_removed: list[Adjustment]


async def compare_closes(uow: UnitOfWork, user: User, close_id: UUID, against: UUID | None) -> CloseChanges:
    """By default, against the version before. Raises NotFound or Forbidden."""
    after = await close_in_full(uow, user, close_id)
    earlier = [
        each.id for each in await uow.closes.versions(after.period_end) if each.version < after.version
    ]
    if against is None and not earlier:
        raise NotFound(FIRST_VERSION())
    before = await close_in_full(uow, user, against or earlier[0])

    # A section at a time, and only what is compared: a large group's close takes hundreds of megabytes.
    async def both(section: Section, read: Callable[[bytearray], T]) -> list[T]:
        return [
            await asyncio.to_thread(read, await uow.closes.section(each.id, section))
            for each in (before, after)
        ]

    pairs = await asyncio.to_thread(_pair_changes, *await both(Section.RECONCILIATION, _pairs))
    books = await asyncio.to_thread(_books_changes, *await both(Section.BOOKS, _books))
    sheets = await both(Section.CONSOLIDATION, Consolidation.model_validate_json)
    documents, later_documents = [await uow.closes.documents(each.id) for each in (before, after)]
    old, new = (
        {each.document_id: each.entries_digest for each in side} for side in (documents, later_documents)
    )
    remapped = [
        each for each in later_documents if old.get(each.document_id) not in (None, each.entries_digest)
    ]
    entered, still_entered = await both(Section.CONSOLIDATION_DETAILS, _adjustments)
    return CloseChanges(
        before=await close_view(uow, user, before),
        after=await close_view(uow, user, after),
        documents_added=await listed(uow, [each for each in later_documents if each.document_id not in old]),
        documents_removed=await listed(uow, [each for each in documents if each.document_id not in new]),
        documents_remapped=await listed(uow, remapped),
        books=books,
        consolidation=consolidation_changes(*sheets),
        pairs=pairs,
        adjustments_added=[each for each in still_entered if each not in entered],
        adjustments_removed=[each for each in entered if each not in still_entered],
    )


# `Raw` is JSON that is left unparsed, and a field that is not named here is skipped.
class _Reconciliation(Struct):
    pairs: list[Raw]


class _Details(Struct):
    adjustments: list[Raw]


class _Books(Struct):
    trial_balance: Raw


class _Owned(Struct):
    legal_entity_id: UUID


def _pairs(section: bytearray) -> dict[bytes, Raw]:
    """Each by the digest of its JSON."""
    return {sha256(each).digest(): each for each in json.decode(section, type=_Reconciliation).pairs}


def _pair_changes(old: dict[bytes, Raw], new: dict[bytes, Raw]) -> list[PairChange]:
    before = [json.decode(pair, type=PairOutcome) for digest, pair in old.items() if digest not in new]
    after = [json.decode(pair, type=PairOutcome) for digest, pair in new.items() if digest not in old]
    return pair_changes(before, after)


def _adjustments(section: bytearray) -> list[Adjustment]:
    return [
        Adjustment.model_validate_json(bytes(each))
        for each in json.decode(section, type=_Details).adjustments
    ]


def _books(section: bytearray) -> dict[UUID, Raw]:
    balances = [each.trial_balance for each in json.decode(section, type=list[_Books])]
    return {json.decode(each, type=_Owned).legal_entity_id: each for each in balances}


def _books_changes(old: dict[UUID, Raw], new: dict[UUID, Raw]) -> list[BooksChange]:
    def parsed(books: Raw | None) -> list[TrialBalance]:
        return [TrialBalance.model_validate_json(bytes(books))] if books else []

    changes = []
    for each in old | new:
        if old.get(each) != new.get(each):
            changes += books_changes(parsed(old.get(each)), parsed(new.get(each)))
    return changes
