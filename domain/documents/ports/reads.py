"""Postgres, as the API reads it. Every answer holds only what the user may see."""

from datetime import date
from typing import Protocol
from uuid import UUID

from domain.documents.files import FileStatus
from domain.documents.views import DocumentFilter, DocumentView, FileView
from domain.kernel.access import User
from domain.kernel.paging import Page, Updates, Window
from domain.kernel.views import AuditFilter, AuditView, Author


class Reads(Protocol):
    """A method about one thing returns None if it is missing or another branch's."""

    async def files(
        self,
        user: User,
        statuses: list[FileStatus],
        window: Window,
        entity_id: UUID | None = None,
        period_end: date | None = None,
    ) -> Updates[FileView]:
        """The latest first. A file is of a period if it was expected to be, or has a document that ends then."""

    async def documents(self, user: User, window: Window, only: DocumentFilter) -> Updates[DocumentView]:
        """The latest upload first."""

    async def pending_files(self, user: User, entity_id: UUID | None, window: Window) -> Page[FileView]:
        """Those in work or in `ERROR`, and those with a document that does not count yet. The latest first."""

    async def versions(self, user: User, file_id: UUID, window: Window) -> Page[FileView] | None:
        """The file and those that share a slot with it, the latest first."""

    async def file(self, user: User, file_id: UUID) -> FileView | None: ...

    async def document(self, user: User, document_id: UUID) -> DocumentView | None: ...

    async def entries_json(
        self, user: User, document_id: UUID, window: Window, after_row: int | None
    ) -> bytes | None:
        """A `Page[EntryView]`, already serialised: building thousands of models would triple its cost."""

    async def audit(
        self, user: User, object_id: UUID | None, window: Window, only: AuditFilter
    ) -> Page[AuditView]:
        """Oldest first. Records of no one company are for those who see the whole group.

        Raises NotFound if the user does not, and sees no record of `object_id`.
        """

    async def audit_authors(self, user: User, window: Window) -> Page[Author]:
        """Of the records that the user sees, by address."""
