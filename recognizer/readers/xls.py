"""xls, as Excel 97 and Excel 95 wrote it."""

from io import StringIO

import xlrd
from xlrd.biffh import XLRDError
from xlrd.book import Book
from xlrd.sheet import Sheet as XlsSheet

from domain.model.errors import Refused
from recognizer.limits import check_sheet_count
from recognizer.readers.damage import NOT_A_WORKBOOK, PASSWORD, refusing_damage
from recognizer.readers.number_formats import formatted
from recognizer.sheet import Cell, Sheet

_ENCRYPTED_XLSX = "EncryptedPackage".encode("utf-16-le")


def read_xls(data: bytes) -> list[Sheet]:
    if _ENCRYPTED_XLSX in data:
        raise Refused(PASSWORD())
    with refusing_damage():
        try:
            book = xlrd.open_workbook(
                file_contents=data,
                formatting_info=True,
                ragged_rows=True,
                logfile=StringIO(),
                # Applies to Excel 95 alone, where 1C names no code page or a wrong one.
                encoding_override="cp1251",
                # 1C's container reuses sectors in a way that Excel accepts.
                ignore_workbook_corruption=True,
            )
        except XLRDError as error:
            if "encrypted" in str(error):
                raise Refused(PASSWORD()) from error
            if "Can't find workbook" in str(error):
                raise Refused(NOT_A_WORKBOOK()) from error
            raise
        check_sheet_count(book.nsheets)
        return [_read_sheet(book, sheet) for sheet in book.sheets()]


def _read_sheet(book: Book, source: XlsSheet) -> Sheet:
    rows: list[list[Cell]] = []
    indents: list[float] = []
    for index in range(source.nrows):
        row: list[Cell] = list(source.row_values(index))
        indent = None
        for column, kind in enumerate(source.row_types(index)):
            cell = row[column]
            if cell == "":
                continue
            if kind == xlrd.XL_CELL_ERROR:
                row[column] = xlrd.error_text_from_code.get(int(cell or 0), "#N/A")
            elif kind == xlrd.XL_CELL_BOOLEAN:
                row[column] = str(bool(cell))
            elif kind == xlrd.XL_CELL_DATE and isinstance(cell, float) and 0 <= cell < 2_900_000:
                row[column] = f"{xlrd.xldate_as_datetime(cell, book.datemode):%d.%m.%Y}"
            if indent is None:
                style = book.xf_list[source.cell_xf_index(index, column)]
                indent = style.alignment.indent_level if style.alignment else 0
                number_format = book.format_map.get(style.format_key)
                if kind == xlrd.XL_CELL_NUMBER and isinstance(cell, float) and number_format:
                    row[column] = formatted(cell, number_format.format_str or "")
        rows.append(row)
        indents.append(indent or 0)
    about = source.rowinfo_map
    levels = [(about[index].outline_level or 0) if index in about else 0 for index in range(source.nrows)]
    return Sheet(source.name, rows, levels, indents, hidden=source.visibility != 0)
