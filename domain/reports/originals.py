"""A file as it was uploaded, a chunk at a time."""

from collections.abc import AsyncIterator
from uuid import UUID

from domain.model.access import User, found
from domain.model.errors import NotFound
from domain.model.files import StoredFile
from domain.ports.objects import ObjectMissing, ObjectStore, ObjectTooLarge
from domain.ports.records import UnitOfWork
from domain.reports.exports import ORIGINAL_LOST


async def open_original(
    uow: UnitOfWork, objects: ObjectStore, user: User, file_id: UUID
) -> tuple[StoredFile, AsyncIterator[bytes]]:
    """Reads the first chunk, so that NotFound or an Outage is raised before an answer has begun."""
    async with uow:
        file = found(await uow.files.get(file_id, visible_to=user))
    rest = objects.chunks(file.object_key, file.size_bytes)
    try:
        first = await anext(rest, b"")
    except (ObjectMissing, ObjectTooLarge):
        raise NotFound(ORIGINAL_LOST()) from None
    return file, _joined(first, rest)


async def _joined(chunk: bytes, rest: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    while chunk:
        yield chunk
        chunk = await anext(rest, b"")
