"""Downloading a file as it was uploaded."""

from uuid import UUID

from fastapi import Response
from fastapi.responses import StreamingResponse

from api.backend import Caller, Given
from api.downloads import attachment
from api.routes.router import Router
from api.routes.uploads import upload_store_of
from domain.documents.originals import open_original

router = Router(tags=["exports"])

# Never the file's own type: an uploaded HTML page must not run in the console's origin.
_BYTES = "application/octet-stream"


@router.get("/files/{id}/original", response_class=Response, responses={200: {"content": {_BYTES: {}}}})
async def download_original(id: UUID, user: Caller, backend: Given) -> Response:
    """The bytes as uploaded. If the storage fails midway, the answer ends short of its `Content-Length`."""
    file, chunks = await open_original(backend.uow(), upload_store_of(backend).objects, user, id)
    headers = {**attachment(file.name), "Content-Length": str(file.size_bytes)}
    return StreamingResponse(chunks, media_type=_BYTES, headers=headers)
