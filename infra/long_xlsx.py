"""A long flat table as an xlsx that is sent while its rows are still being made.

`XlsxWriter` gives no byte until it has every row. So it writes the workbook around a few sample rows, which
show the style of each kind of cell, and the table's own rows go into the zip in their place.
"""

import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal
from functools import lru_cache
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile

from domain.kernel.tables import Stamp, Styled, Table, TableRow, value_of
from domain.kernel.zip_sink import ZipSink
from infra import xlsx

_SAMPLES: list[TableRow] = [["a"], [0], ["a\nb"], [Decimal(0)], [date(2000, 1, 1)]]
_SAMPLE_STYLE = re.compile(r'<c r="A\d+" s="(\d+)"')
_DIMENSION = re.compile("<dimension [^>]*/>")
# What XML cannot hold is written as _x0001_, so text that looks like that is escaped too.
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9a-fA-F]{4}_)")
_DAY_ZERO = date(1899, 12, 30).toordinal()
# A larger member would need Zip64, which Excel does not read from a stream.
_SHEET_BYTES = 1_800_000_000


class LongXlsxWriter:
    """For a table with one row of captions and nothing above or below. Each call returns the next bytes."""

    def __init__(self, table: Table, scratch: str, stamp: Stamp | None) -> None:
        """The table must give the width of every column."""
        self._table, self._scratch, self._stamp = table, scratch, stamp
        self._sink = ZipSink()
        self._zip = ZipFile(self._sink, "w", ZIP_DEFLATED, compresslevel=3)
        self._text = lru_cache(maxsize=4096)(_text)
        self._sheets = 0
        self._lengths: dict[int, int] = {}
        self._begin_sheet()

    def write(self, rows: Iterable[TableRow]) -> bytes:
        for row in rows:
            if self._row == xlsx.SHEET_ROWS or self._bytes > _SHEET_BYTES:
                self._end_sheet()
                self._begin_sheet()
            self._row += 1
            self._bytes += self._sheet.write(f'<row r="{self._row}">{self._cells(row)}</row>'.encode())
        return self._sink.take()

    def close(self, later_tables: Sequence[Table]) -> bytes:
        """The rows of `later_tables` must be at hand."""
        self._end_sheet()
        with self._around_samples(self._table, later_tables) as book:
            sent = set(self._zip.namelist())
            for name in book.namelist():
                if name not in sent:
                    self._zip.writestr(name, book.read(name))
        self._zip.close()
        return self._sink.take()

    def abandon(self) -> None:
        """For a download that was broken off. It does nothing after `close`."""
        self._sheet.close()
        self._zip.close()

    def _around_samples(self, table: Table, later_tables: Sequence[Table] = ()) -> ZipFile:
        """The samples always come first, so their styles have the same numbers each time."""
        writer = xlsx.XlsxWriter(file := io.BytesIO(), self._scratch, self._stamp)
        for number in range(1, self._sheets + 1):
            writer.begin(table if number == self._sheets else replace(table, control_totals=tuple))
            writer.write(_SAMPLES)
            writer.end(self._lengths.get(number, 0))
        for later in later_tables:
            assert isinstance(later.rows, Iterable)
            writer.begin(later)
            writer.write(later.rows)
            writer.end()
        writer.close()
        return ZipFile(file)

    def _begin_sheet(self) -> None:
        self._sheets += 1
        name = f"xl/worksheets/sheet{self._sheets}.xml"
        with self._around_samples(replace(self._table, control_totals=tuple)) as book:
            head, _, rest = book.read(name).decode().partition('<row r="2"')
        samples, _, self._foot = rest.partition("</sheetData>")
        self._plain, self._whole, self._wrapped, self._amount, self._date = _SAMPLE_STYLE.findall(samples)
        self._sheet = self._zip.open(name, "w")
        self._row, self._bytes = 1, self._sheet.write(_DIMENSION.sub("", head).encode())

    def _end_sheet(self) -> None:
        self._lengths[self._sheets] = self._row
        self._sheet.write(f"</sheetData>{self._foot}".encode())
        self._sheet.close()

    def _cells(self, row: TableRow) -> str:
        """A cell has no address here, so each takes the next column."""
        cells: list[str] = []
        for cell in row:
            value = value_of(cell) if isinstance(cell, tuple) else cell
            if value is None:
                cells.append("<c/>")
            elif isinstance(value, str):
                wraps = len(value) + 2 > self._table.widths[len(cells)] or "\n" in value
                cells.append(self._text(value, self._wrapped if wraps else self._plain))
            elif isinstance(value, Decimal):
                cells.append(f'<c s="{self._amount}"><v>{value:f}</v></c>')
            elif isinstance(value, date):
                cells.append(f'<c s="{self._date}"><v>{value.toordinal() - _DAY_ZERO}</v></c>')
            else:
                cells.append(f'<c s="{self._whole}"><v>{value:d}</v></c>')
            if isinstance(cell, Styled):
                cells += ["<c/>"] * (cell.span - 1)
        return "".join(cells)


def _text(text: str, style: str) -> str:
    safe = _NOT_IN_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", escape(xlsx.fitted(text)))
    return f'<c s="{style}" t="inlineStr"><is><t xml:space="preserve">{safe}</t></is></c>'
