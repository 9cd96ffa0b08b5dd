"""Files, and putting a wrong upload right."""

from typing import Self
from uuid import UUID

from pydantic import BaseModel, Field, model_validator

from api.backend import Caller, Company, Given, Polled
from api.routes.router import Router
from api.routes.uploads import upload_store_of
from domain.documents.files import FileStatus
from domain.documents.jobs import statuses
from domain.documents.uploads.file_division import correct_division
from domain.documents.views import FileView
from domain.filing import corrections
from domain.kernel.access import found
from domain.kernel.entered import Label
from domain.kernel.paging import Updates
from domain.kernel.periods import Day

router = Router(tags=["files"])


class FileChanges(BaseModel, extra="forbid"):
    expected_period_end: Day | None = Field(default=None, description="Null expects no period in particular.")
    division: Label | None = Field(
        default=None, description="`*` is all of them together. Null leaves it to the reports."
    )

    @model_validator(mode="after")
    def _changes_something(self) -> Self:
        if not self.model_fields_set:
            raise ValueError("give expected_period_end or division")
        return self


class Destination(BaseModel):
    legal_entity_id: UUID


def _statuses(status: FileStatus | None, include_superseded: bool) -> list[FileStatus]:
    usual = [each for each in FileStatus if include_superseded or each is not FileStatus.SUPERSEDED]
    return [status] if status else usual


@router.get("/legal-entities/{id}/files")
async def list_files(
    company: Company,
    user: Caller,
    backend: Given,
    window: Polled,
    include_superseded: bool = False,
    status: FileStatus | None = None,
) -> Updates[FileView]:
    """The latest in upload order first."""
    return await backend.reads.files(user, _statuses(status, include_superseded), window, company.id)


@router.get("/files")
async def list_all_files(
    user: Caller,
    backend: Given,
    window: Polled,
    legal_entity_id: UUID | None = None,
    period_end: Day | None = None,
    include_superseded: bool = False,
    status: FileStatus | None = None,
) -> Updates[FileView]:
    """Of all the companies that the caller sees, the latest first.

    A file is of a period if it was expected to be, or has a document that ends on that day.
    """
    wanted = _statuses(status, include_superseded)
    return await backend.reads.files(user, wanted, window, legal_entity_id, period_end)


@router.get("/files/{id}")
async def get_file(id: UUID, user: Caller, backend: Given) -> FileView:
    return found(await backend.reads.file(user, id))


@router.patch("/files/{id}")
async def update_file(id: UUID, body: FileChanges, user: Caller, backend: Given) -> FileView:
    """Correct what the upload said. For a period its unconfirmed documents are judged anew at once, and for a
    division they are mapped again."""
    if "division" in body.model_fields_set:
        await correct_division(backend.uow(), user, id, body.division)
    if "expected_period_end" in body.model_fields_set:
        await corrections.correct_expected_period(backend.uow(), user, id, body.expected_period_end)
    return found(await backend.reads.file(user, id))


@router.post("/files/{id}/move", status_code=202)
async def move_file(id: UUID, body: Destination, user: Caller, backend: Given) -> FileView:
    """Upload the file anew for another company, and delete it here. The answer is the new file."""
    moved = await corrections.move_file(
        backend.uow(),
        upload_store_of(backend),
        user,
        id,
        body.legal_entity_id,
        backend.keep_deleted_objects_for,
    )
    return found(await backend.reads.file(user, moved))


@router.post("/files/{id}/retry", status_code=202)
async def retry_file(id: UUID, user: Caller, backend: Given) -> FileView:
    """Start a new recognition job for a file in `ERROR`."""
    await statuses.retry_file(backend.uow(), user, id, upload_store_of(backend).objects.bucket)
    return found(await backend.reads.file(user, id))


@router.delete("/files/{id}", status_code=204)
async def delete_file(id: UUID, user: Caller, backend: Given) -> None:
    """Remove the file with its documents and rows, unless one is confirmed or it has replaced another file."""
    await corrections.delete_file(backend.uow(), user, id, backend.keep_deleted_objects_for)
