"""What the reports need from outside: the books, a spreadsheet writer and the live outcomes."""

from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Iterable, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from datetime import date
from enum import Enum, auto
from typing import Protocol
from uuid import UUID

from domain.model.access import User
from domain.model.cards import FileCard, Page, Window
from domain.model.directory import LegalEntity
from domain.model.files import FileStatus
from domain.osv.flat_table import Line
from domain.ports.ledger import Expectations, Ledger
from domain.reconciliation.classes import ClassTable
from domain.reports.books import Debt, Seam, SeamFigures, Slice, Source, StoredRow
from domain.reports.cards import ExportFormat, SourceRow, UnlinkedCounterparty
from domain.reports.news import News


class Books(Protocol):
    """Postgres at one moment. Only the methods that take a user apply the access policy."""

    @property
    def settlement_accounts(self) -> Collection[str]: ...

    @property
    def ledger(self) -> Ledger:
        """Takes connections of its own, so call it once this one is given back."""

    @property
    def class_table(self) -> Callable[[], Awaitable[ClassTable]]:
        """The same holds for this."""

    @property
    def expectations(self) -> Expectations: ...

    async def accounts(self) -> dict[str, str]:
        """The chart of accounts: each code's name."""

    async def entities(self, user: User) -> list[LegalEntity]:
        """By name."""

    async def period_sizes(self, user: User) -> list[tuple[date, int, int]]:
        """Each date on which current documents end, with how many documents and entities; the latest first."""

    async def period_ends(self, entity_ids: Collection[UUID]) -> list[tuple[UUID, date]]: ...

    async def current(self, entity_ids: Collection[UUID], period_ends: Collection[date]) -> list[Source]:
        """Those that count in the books, by account."""

    async def source(self, user: User, document_id: UUID) -> Source | None: ...

    async def version_before(self, source: Source) -> Source | None:
        """The document that was current in its slot until it came."""

    async def rows(self, source: Source, after_row: int, limit: int) -> list[StoredRow]:
        """By row number. Empty if the document has been deleted or rewritten since `source` was read."""

    async def accounts_in(self, source: Source) -> list[str]:
        """The account codes of the document's rows."""

    async def slices(self, sources: Sequence[Source]) -> list[Slice]: ...

    async def debts(self, sources: Sequence[Source]) -> list[Debt]: ...

    async def debt_rows(self, debts: Sequence[Debt], window: Window) -> Page[SourceRow]:
        """In the order of `debts`, then by row number."""

    async def seam_figures(self, seams: Sequence[Seam]) -> list[SeamFigures]:
        """In the order of `seams`."""

    async def unlinked(self, slices: Sequence[Slice], window: Window) -> Page[UnlinkedCounterparty]: ...

    async def unfinished_files(self, user: User, period_end: date) -> list[tuple[UUID, FileStatus]]:
        """The entity and status of each file in work or in `ERROR` that does not expect another period."""

    async def stray_documents(self, period_end: date) -> list[UUID]:
        """Those that were sent for the period and need a check, but end on another day or on none."""

    async def pending_files(self, entity_ids: Collection[UUID], window: Window) -> Page[FileCard]: ...

    async def versions(self, user: User, file_id: UUID, window: Window) -> Page[FileCard] | None: ...


# Holds a connection from entry to exit.
OpenBooks = AbstractAsyncContextManager[Books]


@dataclass(frozen=True)
class Table:
    name: str
    columns: Sequence[str]
    # A batch may be lazy and slow to go through. Finish it before asking for the next.
    batches: AsyncIterator[Iterable[Line]]
    # To be called after the last batch.
    control_totals: Callable[[], Iterable[Line]]
    # What the control totals have beyond `columns`.
    control_columns: Sequence[str] = ()


Spreadsheet = Callable[[Table, ExportFormat], AsyncIterator[bytes]]


class Signal(Enum):
    # Events may have been missed; those from now on will not be.
    RESYNC = auto()
    HEARTBEAT = auto()


class Subscription(Protocol):
    async def take(self) -> list[News | Signal]:
        """All that has come, or after a quiet while a heartbeat. Empty once the process is stopping."""


class Live(Protocol):
    def subscribe(self, *, changes: bool = False) -> AbstractAsyncContextManager[Subscription]:
        """To the outcomes of every entity and changes of access; with `changes`, to audit records too.

        `RESYNC` comes first.
        """

    def close(self) -> None:
        """End every subscription, present and future."""
