"""xlsx: calamine reads the cells, and `xlsx_marks` adds what calamine does not report."""

import posixpath
from datetime import date
from io import BytesIO
from itertools import chain
from typing import Any

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from recognizer.limits import check_extent, check_sheet_count
from recognizer.readers.number_formats import formatted
from recognizer.readers.package import Package
from recognizer.readers.xlsx_marks import SheetMarks, scan_marks
from recognizer.sheet import Cell, Sheet

_BUILT_IN_FORMATS = {"1": "0", "2": "0.00"}
_PLAIN_TYPES = {str, float, int}


def read_xlsx(package: Package) -> list[Sheet]:
    parts = _sheet_parts(package)
    check_sheet_count(len(parts))
    indents, formats = _styles(package)
    sheets = []
    with CalamineWorkbook.from_filelike(BytesIO(package.data)) as workbook:
        for index, about in enumerate(workbook.sheets_metadata):
            if about.typ != SheetTypeEnum.WorkSheet:
                continue
            with package.open(parts[index]) as part:
                marks = scan_marks(part)
            # calamine allocates the whole rectangle, and aborts the process if that fails.
            check_extent(marks.height, marks.width)
            rows = _plain(workbook.get_sheet_by_index(index).to_python(skip_empty_area=False))
            sheet = Sheet(about.name, rows, hidden=about.visible != SheetVisibleEnum.Visible)
            _apply(marks, sheet, indents, formats)
            sheets.append(sheet)
    return sheets


def _sheet_parts(package: Package) -> list[str]:
    links = package.xml("xl/_rels/workbook.xml.rels")
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    return [
        posixpath.normpath(posixpath.join("/xl", targets[str(value)])).lstrip("/")
        for sheet in package.xml("xl/workbook.xml").iterfind("{*}sheets/{*}sheet")
        for key, value in sheet.items()
        if str(key).endswith("}id")
    ]


def _styles(package: Package) -> tuple[dict[bytes, float], dict[bytes, str]]:
    """Indents and number formats, by a style's index as the sheet spells it."""
    indents: dict[bytes, float] = {}
    formats: dict[bytes, str] = {}
    if "xl/styles.xml" in package:
        styles = package.xml("xl/styles.xml")
        codes = _BUILT_IN_FORMATS | {
            code.get("numFmtId", ""): code.get("formatCode", "")
            for code in styles.iterfind("{*}numFmts/{*}numFmt")
        }
        for index, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf")):
            if (alignment := style.find("{*}alignment")) is not None:
                indents[b"%d" % index] = float(alignment.get("indent", "0"))
            if code := codes.get(style.get("numFmtId", "")):
                formats[b"%d" % index] = code
    return indents, formats


def _plain(rows: list[list[Any]]) -> list[list[Cell]]:
    """Turn dates and booleans into text, so that neither passes for an amount."""
    if set(map(type, chain.from_iterable(rows))) <= _PLAIN_TYPES:
        return rows
    for row in rows:
        for column, cell in enumerate(row):
            if type(cell) not in _PLAIN_TYPES:
                row[column] = f"{cell:%d.%m.%Y}" if isinstance(cell, date) else str(cell)
    return rows


def _apply(marks: SheetMarks, sheet: Sheet, indents: dict[bytes, float], formats: dict[bytes, str]) -> None:
    rows = sheet.rows
    for (index, column), text in marks.faults.items():
        rows.extend([] for _ in range(index + 1 - len(rows)))
        rows[index].extend([None] * (column + 1 - len(rows[index])))
        rows[index][column] = text
    missing = len(rows) - len(marks.levels)
    sheet.levels = marks.levels[: len(rows)] + [0] * missing
    sheet.indents = [indents.get(style, 0) for style in marks.styles[: len(rows)]] + [0] * missing
    for row, style in zip(rows, marks.styles, strict=False):
        if style in formats:
            for column, cell in enumerate(row):
                if cell != "":
                    if isinstance(cell, float | int):
                        row[column] = formatted(cell, formats[style])
                    break
