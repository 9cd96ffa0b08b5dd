"""Tables as files: CSV here, and xlsx through `xlsx.py` and `long_xlsx.py`. One batch of rows is in memory at a time."""

import asyncio
import codecs
import csv
import io
import re
import tempfile
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Iterable, Sequence
from contextlib import aclosing
from dataclasses import replace
from datetime import date
from decimal import Decimal
from itertools import islice
from typing import IO

from domain.kernel.tables import (
    ExportFormat,
    Formula,
    OffBalanceRow,
    Stamp,
    Styled,
    Table,
    TableRow,
    Value,
    Workbook,
    value_of,
)
from infra.long_xlsx import LongXlsxWriter
from infra.xlsx import XlsxWriter, widths_for

# Where a formula could begin. A Russian Excel splits lines at semicolons, and then ignores our quotes.
_FORMULA_START = re.compile(r'^(?=[\t\r])|(?:^|(?<=[;\t\r\n]))(?=[ "]*[=+@-])')
# Excel would take account 10.01 for a date, and drop the zero of account 08 or of an INN. An invisible
# character after such a code keeps it text, and needs no formula.
_CODE = re.compile(r"0\d+|\d{12,}|\d{1,2}\.\d{1,2}(\.\d+)?")
_CHUNK_BYTES = 1 << 18
_BATCH_ROWS = 2000
LONG_ROWS = 2000


def stream_spreadsheet(content: Table | Workbook, format: ExportFormat) -> AsyncIterator[bytes]:
    """The file, chunk by chunk. Rows are made and written in a thread."""
    tables = content.tables if isinstance(content, Workbook) else [replace(content, name="Данные")]
    tables = [replace(table, page_title=content.name) for table in tables]
    if format == "xlsx":
        return _stream_xlsx(tables, content.stamp)
    return _stream_csv(tables, content.stamp, in_russian=format == "csv-ru")


def save_spreadsheet(content: Table | Workbook, format: ExportFormat, target: IO[bytes]) -> None:
    """For a thread that runs no event loop."""

    async def save() -> None:
        async for chunk in stream_spreadsheet(content, format):
            target.write(chunk)

    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        runner.run(save())


async def _batches(table: Table) -> AsyncIterator[list[TableRow]]:
    """Of a bounded length, whatever the table gives."""
    if isinstance(table.rows, AsyncIterator):
        async for given in table.rows:
            async for batch in _batches(replace(table, rows=given)):
                yield batch
    else:
        rows = iter(table.rows)
        while batch := await asyncio.to_thread(lambda: list(islice(rows, _BATCH_ROWS))):
            yield batch


async def _stream_xlsx(tables: Sequence[Table], stamp: Stamp | None) -> AsyncIterator[bytes]:
    """A long flat table is sent as it is made. Any other workbook exists only when it is whole."""
    first = tables[0]
    off_balance: list[TableRow] = []
    batches = _without_off_balance(first, off_balance)
    head: list[TableRow] = []
    async for batch in batches:
        head += batch
        if len(head) > LONG_ROWS:
            break

    async def all_rows() -> AsyncIterator[Iterable[TableRow]]:
        yield head
        async for batch in batches:
            yield batch

    def later_tables() -> list[Table]:
        apart = Table(
            "Забалансовые счета",
            first.columns,
            off_balance,
            printed_columns=first.printed_columns,
            page_title=first.page_title,
        )
        return [apart, *tables[1:]] if off_balance else list(tables[1:])

    is_long = len(tables) == 1 and len(head) > LONG_ROWS and _is_flat(first, head)
    table = replace(first, rows=all_rows(), widths=widths_for(first, head) if is_long else first.widths)
    stream = _stream_long_xlsx if is_long else _stream_whole_xlsx
    with tempfile.TemporaryDirectory(prefix="oborotka-export-", ignore_cleanup_errors=True) as scratch:
        async with aclosing(stream(table, later_tables, scratch, stamp)) as chunks:
            async for chunk in chunks:
                yield chunk


async def _without_off_balance(table: Table, apart: list[TableRow]) -> AsyncIterator[list[TableRow]]:
    async for batch in _batches(table):
        apart += [row for row in batch if isinstance(row, OffBalanceRow)]
        yield [row for row in batch if not isinstance(row, OffBalanceRow)]


def _is_flat(table: Table, head: Iterable[TableRow]) -> bool:
    is_styled = any(isinstance(cell, (Styled, Formula)) for row in head for cell in row)
    return not (table.above or table.upper_header or table.below or is_styled)


async def _stream_long_xlsx(
    table: Table, later_tables: Callable[[], list[Table]], scratch: str, stamp: Stamp | None
) -> AsyncGenerator[bytes]:
    writer = await asyncio.to_thread(LongXlsxWriter, table, scratch, stamp)
    try:
        async for rows in _batches(table):
            yield await asyncio.to_thread(writer.write, rows)
        yield await asyncio.to_thread(writer.close, later_tables())
    finally:
        writer.abandon()


async def _stream_whole_xlsx(
    first: Table, later_tables: Callable[[], list[Table]], scratch: str, stamp: Stamp | None
) -> AsyncGenerator[bytes]:
    async def write(table: Table) -> None:
        writer.begin(table)
        async for rows in _batches(table):
            await asyncio.to_thread(writer.write, rows)
        await asyncio.to_thread(writer.end)

    with tempfile.TemporaryFile() as file:
        writer = XlsxWriter(file, scratch, stamp)
        await write(first)
        for table in later_tables():
            await write(table)
        await asyncio.to_thread(writer.close)
        file.seek(0)
        while chunk := await asyncio.to_thread(file.read, _CHUNK_BYTES):
            yield chunk


async def _stream_csv(
    tables: Sequence[Table], stamp: Stamp | None, *, in_russian: bool
) -> AsyncIterator[bytes]:
    """RFC 4180 in UTF-8 with a BOM, which Excel needs to read Cyrillic. An empty line goes between tables."""
    start = codecs.BOM_UTF8
    for table in tables:
        columns = [*table.columns, *table.control_columns]
        yield start + _csv_lines([columns, *table.above], len(columns), in_russian)
        async for rows in _batches(table):
            yield await asyncio.to_thread(_csv_lines, rows, len(columns), in_russian)
        yield _csv_lines([*table.below, *table.control_totals()], len(columns), in_russian)
        start = b"\r\n"
        # A program takes the last line of a plain CSV for the control line.
        if in_russian and stamp and stamp.is_warning and table is tables[-1]:
            yield _csv_lines([[" ".join(stamp.lines)]], len(columns), in_russian)


def _csv_lines(rows: Iterable[TableRow], width: int, in_russian: bool) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, delimiter=";" if in_russian else ",")
    spell = _russian_cell if in_russian else _csv_cell
    for row in rows:
        cells: list[Value] = []
        for cell in row:
            cells.append(spell(value_of(cell)))
            if isinstance(cell, Styled):
                cells += [None] * (cell.span - 1)
        writer.writerow(cells + [None] * (width - len(cells)))
    return text.getvalue().encode()


def _csv_cell(value: Value) -> Value:
    if isinstance(value, Decimal):
        return f"{value:f}"
    return _FORMULA_START.sub("'", value) if isinstance(value, str) else value


def _russian_cell(value: Value) -> Value:
    if isinstance(value, Decimal):
        return f"{value:f}".replace(".", ",")
    if isinstance(value, date):
        return f"{value.day:02}.{value.month:02}.{value.year:04}"
    if isinstance(value, str) and _CODE.fullmatch(value):
        return f"{value}\N{WORD JOINER}"
    return _csv_cell(value)
