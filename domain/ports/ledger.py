"""The companies' books: as the reports read them, and as they are stored."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from datetime import date
from typing import Literal, Protocol
from uuid import UUID

from domain.books.model import Books, Span
from domain.books.pack import NothingToReport, RequiredPack
from domain.model.audit import AuditRecord
from domain.model.cards import Page, Window
from domain.reports.books import Source, StoredRow
from domain.reports.cards import UnlinkedCounterparty

# "group" is the lines that are linked to a company of the directory, each as its report has it.
# With "all" come the others too, added up by account and counterparty, debits and credits apart.
WhichLines = Literal["none", "group", "all"]


class Ledger(Protocol):
    """Never lacks a file that was `PROCESSED` before the call. Applies no access policy. Raises Outage.

    Do not hold a database connection while calling it: it takes its own.
    """

    async def versions(self, entity_ids: Collection[UUID], span: Span) -> dict[UUID, str]:
        """The `version` that each company's books have now. Cheap: it composes nothing."""

    async def books(
        self, entity_ids: Collection[UUID], span: Span, lines: WhichLines = "none"
    ) -> dict[UUID, Books]:
        """Of every company asked for. Those of one that sent nothing are empty."""

    async def sources(self, entity_ids: Collection[UUID], span: Span) -> dict[UUID, list[Source]]:
        """The documents that each company's books are composed from."""

    async def unlinked(
        self, spans: Mapping[UUID, Span], accounts: Collection[str], search: str, window: Window
    ) -> Page[UnlinkedCounterparty]:
        """Over books that were just read, each company's for its own span. `search` is a name or an INN."""


class CompanyShelf(Protocol):
    """One company's stored books, under its lock. Changes are kept if the block ends without an error."""

    async def sources(self) -> list[Source]:
        """All its documents that count, as they are now."""

    async def rows(self, source: Source, after_row: int, limit: int) -> list[StoredRow]:
        """Empty if the document has been deleted or rewritten since `source` was read."""

    async def kept(self) -> dict[Span, str]:
        """The versions of what is stored, the longest stored first."""

    async def get(self, span: Span) -> Books | None: ...

    async def put(self, books: Books) -> None: ...

    async def drop(self, span: Span) -> None: ...


class BookStore(Protocol):
    async def sources(self, entity_ids: Collection[UUID] | None, span: Span | None) -> list[Source]:
        """The documents that count. With `span`, at least those that are `relevant` to it."""

    async def kept(self, entity_ids: Collection[UUID] | None) -> dict[tuple[UUID, Span], str]: ...

    async def read(self, entity_ids: Collection[UUID], span: Span, lines: WhichLines) -> list[Books]:
        """Those that are stored, all as of one moment."""

    async def unlinked(
        self, spans: Mapping[UUID, Span], accounts: Collection[str], search: str, window: Window
    ) -> Page[UnlinkedCounterparty]: ...

    async def has_files_in_work(self, entity_id: UUID) -> bool: ...

    def locked(self, entity_id: UUID) -> AbstractAsyncContextManager[CompanyShelf]: ...


class Expectations(Protocol):
    """What people have said that the companies owe."""

    async def pack(self) -> RequiredPack: ...

    async def marks(self, entity_ids: Collection[UUID], period_end: date) -> Sequence[NothingToReport]: ...


class ExpectationsEdit(Expectations, Protocol):
    """One transaction, and one at a time. Changes are kept if the block ends without an error."""

    async def is_signed(self, period_end: date) -> bool:
        """If it is not, nobody can sign it until this transaction ends."""

    async def put_pack(self, pack: RequiredPack) -> None: ...

    async def add_mark(self, mark: NothingToReport) -> None: ...

    async def remove_mark(self, mark: NothingToReport) -> None: ...

    async def record(self, record: AuditRecord) -> None: ...


EditExpectations = AbstractAsyncContextManager[ExpectationsEdit]
