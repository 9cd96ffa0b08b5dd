"""Downloads: flat tables, the reconciliation and the original upload."""

import re
from typing import Annotated, Any
from urllib.parse import quote
from uuid import UUID

from fastapi import APIRouter, Query, Response
from fastapi.responses import StreamingResponse

from api.backend import Backend, Caller, Given, PeriodEnd
from api.routes.uploads import gate_of
from domain.ports.reports import Table
from domain.reports import exports
from domain.reports.cards import ExportFormat

router = APIRouter(tags=["exports"])

_BYTES = "application/octet-stream"
_MEDIA_TYPES: dict[ExportFormat, str] = {
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "csv": "text/csv",
}
_TABLE: dict[int | str, dict[str, Any]] = {200: {"content": {kind: {} for kind in _MEDIA_TYPES.values()}}}

AllIndicators = Annotated[bool, Query(description="Add НУ, quantity and the other rows that are not money.")]


@router.get("/documents/{id}/export", response_class=StreamingResponse, responses=_TABLE)
async def export_document(
    id: UUID,
    user: Caller,
    backend: Given,
    format: ExportFormat = "xlsx",
    all_indicators: AllIndicators = False,
) -> Response:
    """The document's leaves, one column per grouping field, with a control total."""
    return _download(backend, await exports.document_table(backend.books, user, id, all_indicators), format)


@router.get("/export", response_class=StreamingResponse, responses=_TABLE)
async def export_period(
    period_end: PeriodEnd,
    user: Caller,
    backend: Given,
    entity_id: UUID | None = None,
    format: ExportFormat = "xlsx",
    all_indicators: AllIndicators = False,
) -> Response:
    """The leaves of the whole period, each sub-account of each entity once."""
    table = await exports.period_table(backend.books, user, period_end, entity_id, all_indicators)
    return _download(backend, table, format)


@router.get("/reconciliation/export", response_class=StreamingResponse, responses=_TABLE)
async def export_reconciliation(
    period_end: PeriodEnd, user: Caller, backend: Given, format: ExportFormat = "xlsx"
) -> Response:
    return _download(backend, await exports.reconciliation_table(backend.books(), user, period_end), format)


@router.get("/files/{id}/original", response_class=Response, responses={200: {"content": {_BYTES: {}}}})
async def download_original(id: UUID, user: Caller, backend: Given) -> Response:
    """The bytes as uploaded."""
    name, content = await exports.original(backend.uow(), gate_of(backend).objects, user, id)
    # Never its own type: an uploaded HTML page must not run in the console's origin.
    return Response(content, media_type=_BYTES, headers=_attachment(name))


def _download(backend: Backend, table: Table, format: ExportFormat) -> Response:
    return StreamingResponse(
        backend.spreadsheet(table, format),
        media_type=_MEDIA_TYPES[format],
        headers=_attachment(f"{table.name}.{format}"),
    )


def _attachment(name: str) -> dict[str, str]:
    """RFC 6266: the real name, after a plain one for clients that know no better."""
    name = re.sub(r'[\x00-\x1f\x7f"*/:<>?\\|]', "_", name)
    plain = re.sub(r"[^A-Za-z0-9. -]+", "_", name)
    return {
        "Content-Disposition": f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(name, safe='')}",
        "X-Content-Type-Options": "nosniff",
        "Cache-Control": "no-store",
    }
