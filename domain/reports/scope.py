"""The entities that a report is about."""

from uuid import UUID

from domain.model.access import User, found
from domain.model.directory import LegalEntity
from domain.ports.reports import Books


async def entities_in_scope(books: Books, user: User, only: UUID | None = None) -> dict[UUID, LegalEntity]:
    """All that the user sees, by name, or the one asked for. Raises NotFound if that is not among them."""
    entities = {entity.id: entity for entity in await books.entities(user)}
    return entities if only is None else {only: found(entities.get(only))}
