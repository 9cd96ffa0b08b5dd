"""Tables as CSV and xlsx, written line by line. Text stays text: no cell becomes a formula."""

import codecs
import csv
from collections.abc import Iterable, Sequence
from datetime import date
from decimal import Decimal
from typing import IO

import xlsxwriter

from domain.flat_table import Value

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_SHEET_ROWS = 1_048_576


class CsvWriter:
    """RFC 4180 in UTF-8 with a BOM, which Excel needs to read Cyrillic."""

    def __init__(self, target: IO[bytes], columns: Sequence[str]) -> None:
        self._csv = csv.writer(codecs.getwriter("utf-8-sig")(target))
        self.write(columns)

    def write(self, line: Sequence[Value]) -> None:
        self._csv.writerow([_csv_cell(value) for value in line])

    def finish(self, control_totals: Iterable[Sequence[Value]] = ()) -> None:
        for line in control_totals:
            self.write(line)


def _csv_cell(value: Value) -> Value:
    if isinstance(value, Decimal):
        return f"{value:f}"
    if isinstance(value, str) and value.lstrip(" ").startswith(_FORMULA_STARTS):
        return f"'{value}"
    return value


class XlsxWriter:
    """Lines past Excel's row limit go on to a further sheet. `target` is complete after `finish`."""

    def __init__(self, target: IO[bytes], columns: Sequence[str]) -> None:
        self._book = xlsxwriter.Workbook(target, {"constant_memory": True, "use_zip64": True})
        self._columns = columns
        self._caption = self._book.add_format({"bold": True, "text_wrap": True, "valign": "top", "bottom": 1})
        self._money = self._book.add_format({"num_format": "#,##0.00########"})
        self._date = self._book.add_format({"num_format": "dd.mm.yyyy"})
        self._open_sheet("Данные")

    def _open_sheet(self, name: str) -> None:
        self._sheet = self._book.add_worksheet(name)
        self._sheet.set_column(0, len(self._columns) - 1, 20)
        self._sheet.freeze_panes(1, 0)
        for column, caption in enumerate(self._columns):
            self._sheet.write_string(0, column, caption, self._caption)
        self._row = 1

    def write(self, line: Sequence[Value]) -> None:
        if self._row == _SHEET_ROWS:
            self._open_sheet(f"Данные {len(self._book.worksheets()) + 1}")
        for column, value in enumerate(line):
            if isinstance(value, str):
                self._sheet.write_string(self._row, column, value)
            elif isinstance(value, date):
                self._sheet.write_datetime(self._row, column, value, self._date)
            elif value is not None:
                style = self._money if isinstance(value, Decimal) else None
                self._sheet.write_number(self._row, column, value, style)
        self._row += 1

    def finish(self, control_totals: Iterable[Sequence[Value]] = ()) -> None:
        """The totals get a sheet of their own, where a pivot over the data cannot count them."""
        if lines := list(control_totals):
            self._open_sheet("Контроль")
            for line in lines:
                self.write(line)
        self._book.close()


WRITERS: dict[str, type[CsvWriter | XlsxWriter]] = {"csv": CsvWriter, "xlsx": XlsxWriter}
