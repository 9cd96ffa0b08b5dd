"""Uploading files and zip archives that may be any company's."""

import logging
from dataclasses import replace
from datetime import UTC, datetime
from typing import Annotated
from uuid import UUID

from fastapi import Query, Request

from api.backend import Backend, Caller, Given
from api.multipart import read_form
from api.routes.router import Router
from api.routes.uploads import FORM_BODY, Division, form_period_end, sent_files, upload_store_of
from domain.directory.model import LegalEntity
from domain.documents.uploads import sorting, upload
from domain.documents.uploads.receipt import DropReceipt
from domain.kernel.access import Role, User
from domain.kernel.entered import Label
from domain.kernel.periods import Day, Moment

router = Router(tags=["files"])

_logger = logging.getLogger(__name__)


@router.post("/files", openapi_extra=FORM_BODY)
async def drop_files(
    request: Request,
    user: Caller,
    backend: Given,
    legal_entity_id: Annotated[
        UUID | None, Query(description="Without it, each file goes to the company that its header names.")
    ] = None,
    period_end: Day | None = None,
    skip_known: Annotated[bool, Query(description="Refuse bytes that the company has sent before.")] = True,
    member: Annotated[list[str] | None, Query(description="Of an archive, take only these paths.")] = None,
    dropped_at: Annotated[
        Moment | None,
        Query(
            description="The file's place in the upload order, within the last day. Give files that are dropped "
            "together times a millisecond apart, and one that is sent again its first time."
        ),
    ] = None,
    drop_id: Annotated[
        Label | None,
        Query(
            description="The same for files that came together in no sure order, such as a folder's. Of two "
            "versions of a report among them, the later needs a check. An archive is such a drop by itself."
        ),
    ] = None,
    division: Division = None,
) -> DropReceipt:
    """Each file, and each member of a zip archive, is accepted or refused alone. The answer is 200 either way."""
    find_owner = await _owner_finder(backend, user, legal_entity_id)
    upload_store, receipt = upload_store_of(backend), DropReceipt(items=[])
    async with read_form(request, backend.max_request_files, upload_store.max_file_bytes) as form:
        expected = form_period_end(form) or period_end

        async def upload_one(entity: LegalEntity, file: upload.SentFile) -> upload.Receipt:
            return await upload.upload_files(
                backend.uow(),
                upload_store,
                user,
                entity,
                [file],
                expected,
                skip_known=skip_known,
                request_id=request.state.request_id,
                division=division,
            )

        sorter = sorting.Sorter(upload_store, find_owner, upload_one)
        files = [replace(file, drop_id=drop_id) for file in sent_files(form)]
        receipt.items = await sorter.take_all(files, member or (), dropped_at, datetime.now(UTC))
    for item in receipt.items:
        if item.file_id:
            _logger.info("accepted «%s»", item.name, extra={"file_id": str(item.file_id), "stage": "upload"})
    return receipt


async def _owner_finder(backend: Backend, user: User, entity_id: UUID | None) -> sorting.FindOwner:
    if entity_id:
        return sorting.given(await upload.entity_to_upload_to(backend.uow(), user, entity_id))
    user.require(Role.EDITOR)
    async with backend.snapshot() as uow:
        return sorting.by_header(backend.recognizer, await uow.directory.entities(user))
