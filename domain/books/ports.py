"""The books in Postgres, with the documents that they are composed from."""

from collections.abc import Collection, Sequence
from datetime import date
from typing import Literal, NamedTuple, Protocol
from uuid import UUID

from domain.books.completeness.pack import NothingToReport, RequiredPack
from domain.books.model import Books, Openings
from domain.books.sources import Source, StoredRow
from domain.documents.files import FileStatus
from domain.documents.ports import records as documents
from domain.kernel.access import User
from domain.kernel.periods import Span

# "group" is the lines that are linked to a company of the directory, each as its report has it.
# With "all" come the others too, added up by account and counterparty, debits and credits apart.
WhichLines = Literal["group", "all"]


class UnfinishedFile(NamedTuple):
    id: UUID
    legal_entity_id: UUID
    name: str
    status: FileStatus


class Sources(Protocol):
    """The trial balances. Only the methods that take a user apply the access policy."""

    async def digests(self, entity_ids: Collection[UUID]) -> dict[UUID, str]:
        """Of all that `counted` gives for each company that has any. Cheap."""

    async def counted(self, entity_ids: Collection[UUID]) -> list[Source]:
        """Those that count and have a last day, by account."""

    async def get(self, document_id: UUID, visible_to: User) -> Source | None: ...

    async def version_before(self, source: Source) -> Source | None:
        """The document that was current in its slot until it came."""

    async def rows(self, source: Source, after_row: int, limit: int) -> list[StoredRow]:
        """By row number. Empty if the document has been deleted or rewritten since `source` was read."""

    async def rows_numbered(self, source: Source, numbers: Collection[int]) -> list[StoredRow]:
        """For a snapshot, in which the document cannot have changed."""

    async def accounts_in(self, source: Source) -> list[str]:
        """The account codes of the document's rows."""

    async def period_sizes(self, visible_to: User) -> list[tuple[date, int, int]]:
        """Each date on which counted documents end, with how many documents and companies; the latest first."""

    async def unfinished_files(self, period_end: date) -> list[UnfinishedFile]:
        """Those in work or in `ERROR` that do not expect another period, the oldest first."""

    async def has_files_in_work(self, entity_id: UUID) -> bool: ...

    async def stray_documents(self, period_end: date) -> list[UUID]:
        """Those that were sent for the period and need a check, but end on another day or on none."""


class StoredBooks(Protocol):
    """Each company's calendar quarters. All of it can be composed again from the documents."""

    async def lock(self, entity_id: UUID) -> None:
        """Writers take it. Mapping does not."""

    async def versions(self, entity_ids: Collection[UUID]) -> dict[tuple[UUID, Span], str]: ...

    async def read(self, entity_ids: Collection[UUID], span: Span, lines: WhichLines) -> list[Books]:
        """Those that are stored. Outside a snapshot, hold a lock that keeps their documents as they are."""

    async def openings(self, entity_ids: Collection[UUID], span: Span) -> dict[UUID, Openings]: ...

    async def put(self, books: Books, openings: Openings, inputs: Sequence[Source]) -> None:
        """By the documents in `inputs`, SQL can tell that the books have gone stale."""

    async def drop(self, entity_id: UUID, span: Span) -> None: ...


class Expectations(Protocol):
    """What people have said that the companies owe."""

    async def lock(self) -> None:
        """Take it last."""

    async def pack(self) -> RequiredPack: ...

    async def put_pack(self, pack: RequiredPack) -> None: ...

    async def marks(self, entity_ids: Collection[UUID], period_end: date) -> Sequence[NothingToReport]: ...

    async def dormant_divisions(self, entity_ids: Collection[UUID]) -> Sequence[NothingToReport]:
        """The marks on a division's whole chart, of every period and in one order."""

    async def add_mark(self, mark: NothingToReport) -> None: ...

    async def remove_mark(self, mark: NothingToReport) -> None: ...

    async def before_reformation(self, entity_ids: Collection[UUID], year: int) -> set[UUID]:
        """Those whose reports to 31 December of that year are marked as made before the reformation."""

    async def set_before_reformation(self, entity_id: UUID, year: int, *, is_before: bool) -> None: ...


class UnitOfWork(documents.UnitOfWork, Protocol):
    @property
    def sources(self) -> Sources: ...

    @property
    def books(self) -> StoredBooks: ...

    @property
    def expectations(self) -> Expectations: ...
