"""A period's export to xlsx: its processor time beside XlsxWriter alone, and a large one's first byte."""

import time
from datetime import date
from io import BytesIO
from itertools import pairwise
from uuid import UUID

import xlsxwriter
from python_calamine import CalamineWorkbook

from benchmarks.copies import copy_file
from benchmarks.deployment import deployed
from benchmarks.figures import Series, heading, require_equal, show, show_ratio, show_time
from benchmarks.workload import ACCOUNTS, company, sample, some_quarter_files
from domain.closes.reports.of_books import period_table
from domain.closes.reports.period import Period
from domain.kernel.access import SYSTEM
from domain.kernel.tables import AMOUNT_CAPTIONS
from infra.spreadsheets import stream_spreadsheet

_FIRST_QUARTER, _SECOND_QUARTER = date(2000, 3, 31), date(2000, 6, 30)
_PATIENCE_SECONDS = 2


async def run(bench):
    async with deployed(bench.services) as deployment:
        await _beside_xlsxwriter(deployment, bench.size)
        await _first_byte(deployment, bench.size)


async def _beside_xlsxwriter(deployment, size):
    ours, alone, snapshot = Series(), Series(), deployment.wiring.snapshot
    requests = [files[: len(ACCOUNTS)] for files in some_quarter_files(size)]
    await deployment.add_entities(company(number) for number in range(size.entities))
    await deployment.upload_all(requests)
    await deployment.all_finished()
    await deployment.books_ready()
    for _ in range(size.long_rounds):
        with ours.timing(clock=time.process_time):
            async with snapshot() as uow:
                table = await period_table(await Period.asked(uow, SYSTEM, _FIRST_QUARTER), snapshot)
            content = b"".join([chunk async for chunk in stream_spreadsheet(table, "xlsx")])
        captions, *rows = _rows_of(content)
        ready = [[(at, cell) for at, cell in enumerate(row) if cell != ""] for row in rows]
        with alone.timing(clock=time.process_time):
            _write(ready)
    _require_turnover(
        captions, rows, sum(each.leaf_totals.turnover_debit for files in requests for each in files)
    )
    heading(f"{len(rows):,} rows of {len(captions)} columns, from {len(requests)} companies")
    show_time("ours, from Postgres to the file's last byte", ours)
    show_time("XlsxWriter alone", alone)
    show_ratio("our time against XlsxWriter's", ours / alone, at_most=1)


async def _first_byte(deployment, size):
    """Every company has a copy of one report, in a quarter of which the API has read nothing yet."""
    given = sample(size.file_rows * 33 // 4, ordinal=len(ACCOUNTS))
    await copy_file(deployment.connection, await deployment.process(given), size.entities - 1)
    for entity in deployment.entities.values():
        await deployment.wiring.book_keeper.refresh(UUID(entity["id"]))
    await _download(deployment, size, given)


async def _download(deployment, size, given):
    chunks, times = [], [time.perf_counter()]
    async with deployment.rest.stream(
        "GET", "/export", params={"period_end": str(_SECOND_QUARTER)}
    ) as response:
        async for chunk in response.aiter_raw():
            chunks.append(chunk)
            times.append(time.perf_counter())
    first, *pauses = (later - earlier for earlier, later in pairwise(times))
    captions, *rows = _rows_of(b"".join(chunks))
    _require_turnover(captions, rows, given.leaf_totals.turnover_debit * size.entities)
    heading(f"{len(rows):,} rows over HTTP, from {size.entities} companies")
    show("the first byte", f"{first:.2f} s", f"within {_PATIENCE_SECONDS} s", first <= _PATIENCE_SECONDS)
    show_time("the longest pause after it", Series([max(pauses, default=0)]))
    show_time("the last byte", Series([times[-1] - times[0]]))


def _rows_of(content):
    return CalamineWorkbook.from_filelike(BytesIO(content)).get_sheet_by_index(0).to_python()


def _require_turnover(captions, rows, debit):
    at = captions.index(AMOUNT_CAPTIONS[2])
    require_equal("the debit turnover, in kopecks", sum(round(row[at] * 100) for row in rows), debit * 100)


def _write(rows):
    """In the mode that ours uses, with no formats, and with the empty cells left out beforehand."""
    with xlsxwriter.Workbook(BytesIO(), {"constant_memory": True}) as book:
        sheet = book.add_worksheet()
        writers = {str: sheet.write_string, float: sheet.write_number, date: sheet.write_datetime}
        for index, cells in enumerate(rows):
            for column, cell in cells:
                writers[type(cell)](index, column, cell)
