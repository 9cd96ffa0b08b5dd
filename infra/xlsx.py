"""The xlsx writer. It holds one row at a time, so rows go in from the top down."""

import math
import re
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal
from typing import IO, Any

import xlsxwriter

from domain.kernel.tables import PLAIN, TITLE, Formula, Stamp, Style, Styled, Table, TableRow, Value, value_of

SHEET_ROWS = 1_048_576
# In UTF-16 units, as Excel counts.
_CELL_LENGTH = 32_767
_CUT = "… [обрезано, всего знаков: {}]"
_NOT_ALL_PRINTED = "Напечатаны не все колонки листа"
_NOT_IN_SHEET_NAME = re.compile(r"[\x00-\x1f\[\]:*?/\\']")
# Excel takes 31 characters, and a repeated name gets a number.
_SHEET_NAME_LENGTH = 27
_NUMBER_FORMATS = {
    Decimal: "#,##0.00########",
    Formula: "#,##0.00",
    date: "dd.mm.yyyy",
    "thousands": '#,##0_);(#,##0);"–"_)',
    "percent": "0.00%",
}
# Widths are in characters, and heights in points.
_AMOUNT_WIDTH, _DATE_WIDTH, _WIDEST_TEXT = 19, 11, 60
# Among a table's `printed_columns`, which should go on one page.
_WIDEST_PRINTED_TEXT = 32
_LINE_HEIGHT, _TALLEST_ROW = 15, 409
# LibreOffice does not fit a row to its wrapped text, nor Excel to that of merged cells, so we set the heights.
# XlsxWriter keeps each one in memory, hence the bound.
_ROWS_FITTED = 10_000
_A4 = 9
# Wider tables turn the page, and then take more pages across: print any smaller could not be read.
_PORTRAIT_WIDTH, _LANDSCAPE_WIDTH = 115, 280
# Where each of those pages repeats the columns that name a row, it has this much beside them, in larger print.
_WIDTH_OF_A_PART = 160
# Excel takes 255 characters, and an ampersand is written twice.
_PAGE_TITLE_LENGTH = 125


class XlsxWriter:
    """For each table call `begin`, `write` and `end`. `target` is complete after `close`."""

    def __init__(self, target: IO[bytes], scratch: str, stamp: Stamp | None = None) -> None:
        self._stamp = stamp
        options = {"constant_memory": True, "use_zip64": True, "tmpdir": scratch}
        self._book = xlsxwriter.Workbook(target, options)
        self._formats: dict[tuple[Style, type, bool, bool], Any] = {}

    def begin(self, table: Table) -> None:
        self._table = table
        self._is_form = bool(table.above or table.below)
        self._sheet = self._book.add_worksheet(self._sheet_name(table.name))
        self._row = 0
        self._widths = widths_for(table)
        for row in table.above:
            self._write_row(row, boxed=False)
        for row in (*table.upper_header, table.columns):
            captions = [cell if isinstance(cell, Styled) else Styled(cell) for cell in row]
            self._write_row(
                [caption._replace(style=TITLE) for caption in captions], boxed=True, is_header=True
            )
        self._sheet.repeat_rows(len(table.above), self._row - 1)
        if not self._is_form:
            self._sheet.freeze_panes(self._row, table.frozen_columns)

    def write(self, rows: Iterable[TableRow]) -> None:
        """Rows past Excel's limit go on to a further sheet."""
        for row in rows:
            if self._row + len(self._table.below) >= SHEET_ROWS:
                self._set_up_page()
                self.begin(self._table)
            self._write_row(row, boxed=self._is_form)

    def end(self, rows_elsewhere: int = 0) -> None:
        """`rows_elsewhere` is the length of a sheet whose rows another writer puts in the place of these."""
        table = self._table
        self._row = rows_elsewhere or self._row
        for row in table.below:
            self._write_row(row, boxed=False)
        self._set_up_page()
        if totals := list(table.control_totals()):
            columns = [*table.columns, *table.control_columns]
            self.begin(
                replace(
                    table,
                    name="Контроль",
                    columns=columns,
                    above=(),
                    below=(),
                    widths=(),
                    printed_columns=None,
                )
            )
            self.write(totals)
            self._set_up_page()

    def close(self) -> None:
        if stamp := self._stamp:
            self.begin(Table("Внимание" if stamp.is_warning else "Подпись", [stamp.label], (), widths=[100]))
            self.write([line] for line in stamp.lines)
            self.end()
        self._book.close()

    def _sheet_name(self, wanted: str) -> str:
        name = first = _cut(_NOT_IN_SHEET_NAME.sub(" ", wanted), _SHEET_NAME_LENGTH).strip() or "Лист"
        taken = {sheet.get_name().lower() for sheet in self._book.worksheets()}
        number = 1
        while name.lower() in taken:
            number += 1
            name = f"{first} {number}"
        return name

    def _set_up_page(self) -> None:
        sheet = self._sheet
        for column, own in enumerate(self._widths):
            sheet.set_column(column, column, own)
        sheet.set_paper(_A4)
        sheet.set_margins(left=0.6, right=0.4, top=0.5, bottom=0.7)
        if title := self._page_title():
            sheet.set_header(f"&C{title.replace('&', '&&')}", {"margin": 0.2})
        if self._stamp and self._stamp.is_warning:
            sheet.set_tab_color("red")
        sheet.hide_gridlines(2 if self._is_form else 0)
        self._lay_out_pages()

    def _lay_out_pages(self) -> None:
        """A table that no page holds loses the columns that it need not print, and then takes more pages across."""
        sheet, table, widths = self._sheet, self._table, self._widths
        repeated = max(table.frozen_columns, 1)
        is_wide = sum(widths) > _LANDSCAPE_WIDTH and not self._is_form
        printed = table.printed_columns if is_wide else None
        others = widths[printed.start : printed.stop] if printed else widths[repeated:]
        width = sum(widths[:repeated]) + sum(others)
        pages_across = math.ceil(width / _LANDSCAPE_WIDTH) if is_wide else 1
        if pages_across > 1 and table.frozen_columns:
            pages_across = _pages_for(others, table)
        elif pages_across > 1:
            # The first column need not tell the rows apart, so their numbers tie the pages together.
            sheet.print_row_col_headers()
        if is_wide:
            sheet.repeat_columns(0, repeated - 1)
        if printed:
            sheet.print_area(0, printed.start, self._row - 1, printed.stop - 1)
        if width > _PORTRAIT_WIDTH:
            sheet.set_landscape()
        sheet.set_footer(f"&L&F, &A&C{_NOT_ALL_PRINTED if printed else ''}&R&P / &N")
        sheet.fit_to_pages(pages_across, 0)

    def _page_title(self) -> str:
        """A form has a title of its own. The name of a stamped file ends with the stamp's label."""
        if self._table.page_title and not self._is_form:
            return _NOT_IN_SHEET_NAME.sub(" ", self._table.page_title)[-_PAGE_TITLE_LENGTH:]
        return self._stamp.label if self._stamp else ""

    def _write_row(self, row: TableRow, *, boxed: bool, is_header: bool = False) -> None:
        column, lines = 0, 1
        for cell in row:
            content, style, span = cell if isinstance(cell, Styled) else (cell, PLAIN, 1)
            if span > 1:
                blank = self._format(style, str, boxed, True)
                self._sheet.merge_range(self._row, column, self._row, column + span - 1, "", blank)
            if content is not None or boxed:
                wraps = is_header or span > 1 or self._make_room(column, content, style.indent)
                self._write_cell(column, content, self._format(style, type(content), boxed, wraps))
                if wraps and isinstance(content, str) and self._row < _ROWS_FITTED:
                    width = sum(self._widths[column : column + span]) - style.indent
                    lines = max(lines, _lines_of(content, width))
            column += span
        for rest in range(column, len(self._widths) if boxed else 0):
            self._write_cell(rest, None, self._format(PLAIN, str, boxed, False))
        if lines > 1:
            self._sheet.set_row(self._row, min(lines * _LINE_HEIGHT, _TALLEST_ROW))
        self._row += 1

    def _make_room(self, column: int, content: Value | Formula, indent: int = 0) -> bool:
        """Widens the column, unless the table sets its width. True if the content must wrap all the same."""
        needed = _width_of(content, indent)
        if needed > self._widths[column] and column >= len(self._table.widths):
            self._widths[column] = max(self._widths[column], min(needed, _widest(self._table, column)))
        return isinstance(content, str) and (needed > self._widths[column] or "\n" in content)

    def _write_cell(self, column: int, content: Value | Formula, cell_format: Any) -> None:
        sheet, row = self._sheet, self._row
        if isinstance(content, str):
            text = fitted(content)
            if text.startswith("<r>") and text.endswith("</r>"):
                # Some releases of XlsxWriter would take it for their own markup, and write it unescaped.
                sheet.write_rich_string(row, column, text[0], text[1], text[2:], cell_format)
            else:
                sheet.write_string(row, column, text, cell_format)
        elif isinstance(content, Formula):
            sheet.write_formula(row, column, content.text, cell_format, content.value)
        elif isinstance(content, date):
            sheet.write_datetime(row, column, content, cell_format)
        elif content is None:
            sheet.write_blank(row, column, None, cell_format)
        else:
            sheet.write_number(row, column, content, cell_format)

    def _format(self, style: Style, kind: type, boxed: bool, wraps: bool) -> Any:
        key = (style, kind, boxed, wraps)
        if key not in self._formats:
            properties = {
                "bold": style.bold,
                "indent": style.indent,
                # At the right edge, a row's number would read as the beginning of the account beside it.
                "align": style.align or ("center" if kind in (int, date) and not style.number else None),
                "num_format": _NUMBER_FORMATS.get(style.number or kind),
                "border": int(boxed),
                "text_wrap": wraps,
                "valign": "top",
            }
            self._formats[key] = self._book.add_format({name: on for name, on in properties.items() if on})
        return self._formats[key]


def widths_for(table: Table, rows: Iterable[TableRow] = ()) -> list[int]:
    """Those that the table sets, and else wide enough for these rows of plain cells and for a caption's words."""
    widths = [max(map(len, caption.split()), default=0) + 3 for caption in table.columns]
    for row in rows:
        for column, cell in enumerate(row):
            widths[column] = max(widths[column], min(_width_of(value_of(cell)), _widest(table, column)))
    widths[: len(table.widths)] = table.widths
    return widths


def _widest(table: Table, column: int) -> int:
    return _WIDEST_PRINTED_TEXT if column in (table.printed_columns or ()) else _WIDEST_TEXT


def _pages_for(widths: Sequence[int], table: Table) -> int:
    """A spreadsheet shares the columns out evenly, so it takes as many pages as part no debit from its credit."""
    spans = [cell.span for row in table.upper_header for cell in row if isinstance(cell, Styled)]
    fewest = math.ceil(sum(widths) / _WIDTH_OF_A_PART)
    counts = range(fewest, len(widths))
    return next(
        (pages for pages in counts if math.ceil(len(widths) / pages) % max(spans, default=1) == 0), fewest
    )


def _width_of(content: Value | Formula, indent: int = 0) -> int:
    if isinstance(content, str):
        return len(content) + indent + 2
    if isinstance(content, date):
        return _DATE_WIDTH
    return _AMOUNT_WIDTH if isinstance(content, (Decimal, Formula)) else len(str(content)) + 1


def _lines_of(text: str, width: int) -> int:
    paragraphs = text[:_CELL_LENGTH].split("\n")
    return sum(len(textwrap.wrap(paragraph, max(width - 2, 1))) or 1 for paragraph in paragraphs)


def fitted(text: str) -> str:
    """Text past what a cell holds is cut, and says so."""
    if len(text) <= _CELL_LENGTH // 2 or len(text.encode("utf-16-le", "replace")) <= 2 * _CELL_LENGTH:
        return text
    mark = _CUT.format(len(text))
    return _cut(text, _CELL_LENGTH - len(mark)) + mark


def _cut(text: str, units: int) -> str:
    return text.encode("utf-16-le", "replace")[: 2 * units].decode("utf-16-le", "ignore")
