"""The closes in Postgres, within a unit of work."""

from collections.abc import Collection, Mapping, Sequence
from datetime import date
from typing import Protocol
from uuid import UUID

from domain.closes.model import Close, Part, SignedDocument
from domain.model.cards import AuditCard


class Closes(Protocol):
    async def lock(self, *, shared: bool) -> None:
        """Signing and reopening hold it alone. Whatever could change a period's figures shares it."""

    async def signed_periods(self) -> list[date]:
        """The ends of the periods that are signed now, the earliest first."""

    async def get(self, close_id: UUID) -> Close | None: ...

    async def versions(self, period_end: date | None = None) -> list[Close]:
        """Of one period or of all, the latest first."""

    async def add(
        self, close: Close, parts: Mapping[Part, bytes], documents: Sequence[SignedDocument]
    ) -> None:
        """Also adds the period to each document's `signed_for`."""

    async def save(self, close: Close, was: Close) -> None: ...

    async def part(self, close_id: UUID, part: Part) -> bytes | None: ...

    async def documents(self, close_id: UUID) -> list[SignedDocument]:
        """By company, account and date."""

    async def has_file(self, file_id: UUID) -> bool:
        """Whether any version of any close, reopened or not, records a document of the file."""

    async def history(self, close: Close, object_ids: Collection[UUID]) -> list[AuditCard]:
        """Audit records, oldest first: of these objects, of the period, and of the directory and settings before it."""
