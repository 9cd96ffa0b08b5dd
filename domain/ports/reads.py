"""Postgres, as the API reads it. Every answer holds only what the user may see."""

from typing import Protocol
from uuid import UUID

from domain.model.access import User
from domain.model.cards import AuditCard, DocumentCard, EntityCard, FileCard, Page, UserCard, Window
from domain.model.files import FileStatus


class Reads(Protocol):
    """A method about one thing returns None if it is missing or another branch's."""

    async def entities(self, user: User, window: Window, inn: str | None = None) -> Page[EntityCard]: ...

    async def entity(self, user: User, entity_id: UUID) -> EntityCard | None: ...

    async def files(
        self, user: User, entity_id: UUID, statuses: list[FileStatus], window: Window
    ) -> Page[FileCard] | None:
        """The latest in upload order first."""

    async def file(self, user: User, file_id: UUID) -> FileCard | None: ...

    async def document(self, user: User, document_id: UUID) -> DocumentCard | None: ...

    async def entries_json(
        self, user: User, document_id: UUID, window: Window, after_row: int | None
    ) -> bytes | None:
        """A `Page[EntryCard]`, already serialised: building thousands of models would triple its cost."""

    async def audit(self, user: User, object_id: UUID | None, window: Window) -> Page[AuditCard]:
        """Oldest first."""

    async def users(self, window: Window) -> Page[UserCard]: ...
