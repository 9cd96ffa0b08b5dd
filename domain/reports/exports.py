"""The tables that can be downloaded, and the original upload."""

from uuid import UUID

from domain.model.access import User, found
from domain.model.errors import NotFound
from domain.model.findings import Wording
from domain.ports.objects import ObjectMissing, ObjectStore, ObjectTooLarge
from domain.ports.records import UnitOfWork
from domain.reports.document_export import document_table as document_table
from domain.reports.period_export import period_table as period_table
from domain.reports.reconciliation import reconciliation_table as reconciliation_table

ORIGINAL_LOST = Wording(
    "ORIGINAL_MISSING",
    "The storage no longer holds this file as it was uploaded.",
    "В хранилище больше нет этого файла в том виде, в каком он был загружен.",
)


async def original(uow: UnitOfWork, objects: ObjectStore, user: User, file_id: UUID) -> tuple[str, bytes]:
    """The file's name and bytes. Raises NotFound."""
    async with uow:
        file = found(await uow.files.get(file_id, visible_to=user))
    try:
        return file.name, await objects.get(file.object_key, file.size_bytes)
    except (ObjectMissing, ObjectTooLarge):
        raise NotFound(ORIGINAL_LOST()) from None
