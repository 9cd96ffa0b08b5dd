"""Files that the browser should save."""

import re
from dataclasses import dataclass
from typing import Annotated
from urllib.parse import quote

from fastapi import Depends, Response
from fastapi.responses import StreamingResponse

from api.backend import Given
from domain.closes.reports.basis import basis_of
from domain.closes.reports.period import Period
from domain.kernel.tables import ExportFormat, Spreadsheet, Table, Workbook, stamped

MEDIA_TYPES = {"xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", "csv": "text/csv"}


@dataclass(frozen=True)
class Download:
    spreadsheet: Spreadsheet
    format: ExportFormat

    def of(self, table: Table | Workbook) -> Response:
        extension = self.format.partition("-")[0]
        headers = attachment(f"{table.name}.{extension}")
        return StreamingResponse(self.spreadsheet(table, self.format), 200, headers, MEDIA_TYPES[extension])

    async def of_period(self, period: Period, table: Table | Workbook) -> Response:
        """If the period is signed, the file says whose figures it holds."""
        basis = await basis_of(period)
        return self.of(stamped(table, basis.stamp if basis else None))


async def _download(backend: Given, format: ExportFormat = "xlsx") -> Download:
    return Download(backend.spreadsheet, format)


AskedDownload = Annotated[Download, Depends(_download)]


def attachment(name: str) -> dict[str, str]:
    """RFC 6266: the real name, after a plain one for clients that know no better."""
    name = re.sub(r'[\x00-\x1f\x7f"*/:<>?\\|]', "_", name)
    plain = re.sub(r"[^A-Za-z0-9. -]+", "_", name)
    return {
        "Content-Disposition": f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(name, safe='')}",
        "X-Content-Type-Options": "nosniff",
        "Cache-Control": "no-store",
    }
