"""A close's stored figures as values."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from pydantic import BaseModel, TypeAdapter

from domain.closes.model import Close, Part, SignedDocument
from domain.consolidation.cards import ConsolidationRecord
from domain.model.access import found
from domain.ports.records import UnitOfWork
from domain.reconciliation.cards import ReconciliationRecord
from domain.reports.trial_balance import TrialBalance


class SignedBooks(BaseModel):
    inn: str
    trial_balance: TrialBalance


BOOKS = TypeAdapter(list[SignedBooks])


@dataclass(frozen=True)
class Figures:
    close: Close
    documents: list[SignedDocument]
    parts: Mapping[Part, bytes]
    books: list[SignedBooks]
    reconciliation: ReconciliationRecord
    consolidation: ConsolidationRecord

    @classmethod
    async def read(cls, uow: UnitOfWork, close: Close) -> Self:
        """In a transaction of its own."""
        async with uow:
            parts = {part: found(await uow.closes.part(close.id, part)) for part in Part}
            documents = await uow.closes.documents(close.id)
        return await asyncio.to_thread(
            lambda: cls(
                close,
                documents,
                parts,
                BOOKS.validate_json(parts[Part.BOOKS]),
                ReconciliationRecord.model_validate_json(parts[Part.RECONCILIATION]),
                ConsolidationRecord.model_validate_json(parts[Part.CONSOLIDATION_DETAILS]),
            )
        )
