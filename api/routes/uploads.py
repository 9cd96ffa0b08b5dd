"""Uploading files."""

import logging
from datetime import date
from typing import Annotated
from uuid import UUID

from fastapi import Query, Request
from pydantic import TypeAdapter, ValidationError
from starlette.datastructures import FormData, UploadFile

from api.backend import Backend, Caller, Given, Snapshot
from api.errors import INVALID, NoneAccepted, Unconfigured
from api.multipart import read_form
from api.routes.router import Router
from domain.documents.uploads import upload
from domain.documents.uploads.admission import UploadStore
from domain.documents.uploads.upload import Receipt, SentFile
from domain.documents.uploads.verdicts import UploadView, upload_view
from domain.kernel.entered import Label
from domain.kernel.errors import Refused
from domain.kernel.findings import Wording
from domain.kernel.periods import YEARS, Day

NO_FILE_ACCEPTED = Wording("NO_FILE_ACCEPTED", "No file was accepted.", "Ни один файл не принят.")
NO_STORAGE = Wording(
    "STORAGE_UNAVAILABLE", "No file storage is configured.", "Хранилище файлов не настроено."
)

router = Router(tags=["files"])

Division = Annotated[
    Label | None,
    Query(description="The division whose books the files are of, or `*` for all of them together."),
]

_DATE: TypeAdapter[date] = TypeAdapter(Day)
# Declared by hand: a body parameter would have FastAPI read every file before the caller's access is checked.
_FORM = {
    "type": "object",
    "required": ["files"],
    "properties": {
        "files": {"type": "array", "minItems": 1, "items": {"type": "string", "format": "binary"}},
        "period_end": {**_DATE.json_schema(), "description": "The same as the query parameter."},
    },
}
FORM_BODY = {"requestBody": {"required": True, "content": {"multipart/form-data": {"schema": _FORM}}}}
_logger = logging.getLogger(__name__)


def upload_store_of(backend: Backend) -> UploadStore:
    if backend.upload_store is None:
        raise Unconfigured(NO_STORAGE())
    return backend.upload_store


@router.post(
    "/legal-entities/{id}/files", status_code=202, openapi_extra=FORM_BODY, response_model_exclude_none=True
)
async def upload_files(
    id: UUID,
    request: Request,
    user: Caller,
    backend: Given,
    period_end: Day | None = None,
    skip_known: Annotated[
        bool, Query(description="Reject bytes that the company has sent before, superseded or not.")
    ] = False,
    division: Division = None,
) -> Receipt:
    """Each file is accepted or rejected alone. `period_end` is the last day that the reports should cover."""
    entity = await upload.entity_to_upload_to(backend.uow(), user, id)
    upload_store = upload_store_of(backend)
    async with read_form(request, backend.max_request_files, upload_store.max_file_bytes) as form:
        expected = form_period_end(form) or period_end
        receipt = await upload.upload_files(
            backend.uow(),
            upload_store,
            user,
            entity,
            sent_files(form),
            expected,
            skip_known=skip_known,
            request_id=request.state.request_id,
            division=division,
        )
    if not receipt.accepted:
        raise NoneAccepted(NO_FILE_ACCEPTED(), receipt.rejected)
    for file in receipt.accepted:
        _logger.info("accepted «%s»", file.name, extra={"file_id": str(file.file_id), "stage": "upload"})
    return receipt


@router.get("/uploads/{id}")
async def get_upload(id: UUID, user: Caller, uow: Snapshot) -> UploadView:
    """What became of the upload event with this `file_id`. 404 means that it has not been read yet."""
    return await upload_view(uow, user, id)


def sent_files(form: FormData) -> list[SentFile]:
    parts = form.getlist("files")
    files = [
        SentFile(part.filename or "", part.size or 0, part.file)
        for part in parts
        if isinstance(part, UploadFile)
    ]
    strays = any(isinstance(part, UploadFile) and field != "files" for field, part in form.multi_items())
    if not files or len(files) < len(parts) or strays:
        raise Refused(INVALID(problem="body.files: send every file, with its name, in the field «files»"))
    return files


def form_period_end(form: FormData) -> date | None:
    try:
        return _DATE.validate_python(value) if (value := form.get("period_end")) else None
    except ValidationError:
        raise Refused(
            INVALID(problem=f"body.period_end: write it as YYYY-MM-DD, in {YEARS[0]} to {YEARS[-1]}")
        ) from None
