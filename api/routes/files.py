"""File cards, retry and deletion."""

from uuid import UUID

from fastapi import APIRouter

from api.backend import Caller, Given, Paged
from api.routes.uploads import gate_of
from domain.model.access import found
from domain.model.cards import FileCard, Page
from domain.model.files import FileStatus
from domain.usecases import review, statuses

router = APIRouter(tags=["files"])


@router.get("/legal-entities/{id}/files")
async def list_files(
    id: UUID,
    user: Caller,
    backend: Given,
    window: Paged,
    include_superseded: bool = False,
    status: FileStatus | None = None,
) -> Page[FileCard]:
    """The latest in upload order first."""
    usual = [each for each in FileStatus if include_superseded or each is not FileStatus.SUPERSEDED]
    return found(await backend.reads.files(user, id, [status] if status else usual, window))


@router.get("/files/{id}")
async def get_file(id: UUID, user: Caller, backend: Given) -> FileCard:
    return found(await backend.reads.file(user, id))


@router.post("/files/{id}/retry", status_code=202)
async def retry_file(id: UUID, user: Caller, backend: Given) -> FileCard:
    """Start a new recognition job for a file in `ERROR`."""
    await statuses.retry_file(backend.uow(), user, id, gate_of(backend).objects.bucket)
    return found(await backend.reads.file(user, id))


@router.delete("/files/{id}", status_code=204)
async def delete_file(id: UUID, user: Caller, backend: Given) -> None:
    """Remove the file with its documents and rows, unless one is confirmed or it has replaced another file."""
    await review.delete_file(backend.uow(), user, id, backend.keep_deleted_objects_for)
