"""The closes in Postgres, within a unit of work."""

from collections.abc import Collection, Mapping, Sequence
from datetime import date
from typing import Protocol
from uuid import UUID

from domain.books.model import BookLine
from domain.closes.blockers import Waiver
from domain.closes.model import Close, LedgerBooks, Section, SignedDocument
from domain.closes.views import Approval
from domain.consolidation import ports as consolidation
from domain.documents.ports.records import SignedPeriods
from domain.kernel.ports import PeriodRecords
from domain.kernel.views import AuditView


class Closes(SignedPeriods, Protocol):
    async def get(self, close_id: UUID) -> Close | None: ...

    async def versions(self, period_end: date | None = None) -> list[Close]:
        """Of one period or of all, the latest first."""

    async def add(
        self, close: Close, parts: Mapping[str, bytes], documents: Sequence[SignedDocument]
    ) -> None:
        """Also adds the period to each document's `signed_for`."""

    async def save(self, close: Close, was: Close) -> None: ...

    async def section(self, close_id: UUID, name: Section) -> bytearray:
        """Its JSON, read with no more memory than it takes. Empty if the close lacks it."""

    async def parts(self, close_id: UUID, names: Collection[str]) -> dict[str, bytes]:
        """Those that it has. A section is a part too."""

    async def part_digests(self, close_id: UUID) -> dict[str, str]:
        """The SHA-256 of each part, by name."""

    async def add_ledger(self, close_id: UUID, books: LedgerBooks, lines: Sequence[BookLine]) -> None: ...

    async def ledger_lines(self, close_id: UUID, entity_id: UUID) -> list[BookLine]: ...

    async def documents(self, close_id: UUID) -> list[SignedDocument]:
        """By company, account and date."""

    async def history(self, close: Close, object_ids: Collection[UUID]) -> list[AuditView]:
        """Audit records, oldest first: of these objects, of the period, and of earlier edits of the set-up."""


class UnitOfWork(consolidation.UnitOfWork, Protocol):
    @property
    def closes(self) -> Closes: ...

    @property
    def waivers(self) -> PeriodRecords[Waiver]: ...

    @property
    def approvals(self) -> PeriodRecords[Approval]: ...
