"""Downloads: flat tables of a document and of a period."""

from typing import Annotated, Literal
from uuid import UUID

from fastapi import Query, Response

from api.backend import Caller, Given
from api.downloads import AskedDownload
from api.routes.periods import AskedPeriod
from api.routes.router import Router
from domain.books.exports.of_document import document_table
from domain.closes.reports.of_books import period_table
from domain.kernel.periods import Day

router = Router(tags=["exports"])

Language = Annotated[Literal["ru"] | None, Query(description="Indicators as «БУ», not as their codes.")]
AllIndicators = Annotated[bool, Query(description="Add НУ, quantity and the other rows that are not money.")]


@router.export("/documents/{id}/export")
async def export_document(
    id: UUID,
    user: Caller,
    backend: Given,
    download: AskedDownload,
    all_indicators: AllIndicators = False,
    lang: Language = None,
) -> Response:
    """The document's leaves, one column per grouping field, with a control total."""
    in_russian = lang == "ru" or download.format == "csv-ru"
    table = await document_table(backend.snapshot, user, id, all_indicators, in_russian=in_russian)
    return download.of(table)


@router.export("/export")
async def export_period(
    period: AskedPeriod,
    backend: Given,
    download: AskedDownload,
    entity_id: UUID | None = None,
    all_indicators: AllIndicators = False,
    lang: Language = None,
    period_start: Annotated[
        Day | None,
        Query(description="One time basis for all. Without it, each account runs as it was reported."),
    ] = None,
    allow_empty: Annotated[bool, Query(description="If false, a period with no report is 404.")] = True,
    entity_ids: Annotated[list[UUID] | None, Query(description="Only these companies; repeat it.")] = None,
) -> Response:
    """The books of every company that the caller sees, with no money twice."""
    table = await period_table(
        period,
        backend.snapshot,
        entity_id,
        entity_ids or (),
        period_start,
        all_indicators=all_indicators,
        in_russian=lang == "ru" or download.format == "csv-ru",
        allow_empty=allow_empty,
    )
    return await download.of_period(period, table)
