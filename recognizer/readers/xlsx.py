"""xlsx: `xlsx_plain` reads a sheet if it can. Else calamine does, and `xlsx_marks` adds what calamine does not report."""

import posixpath
from collections.abc import Container, Iterator, Mapping
from datetime import date
from io import BytesIO
from itertools import chain
from typing import TYPE_CHECKING, Any

from python_calamine import CalamineWorkbook, SheetMetadata, SheetTypeEnum, SheetVisibleEnum

from recognizer.limits import Allowance, check_sheet_count
from recognizer.readers.archive import Package
from recognizer.readers.sheet_builder import SheetBuilder
from recognizer.readers.xlsx_marks import SheetMarks, scan_marks
from recognizer.readers.xlsx_plain import PlainSheets
from recognizer.readers.xlsx_styles import Styles
from recognizer.sheet import Cell, Sheet

if TYPE_CHECKING:
    from recognizer.readers.xlsx_scattered import Places

_Rows = list[list[Cell]]
_CELL_TYPES = {str, float, int}


def read_xlsx(package: Package) -> list[Sheet]:
    parts = _sheet_parts(package)
    check_sheet_count(len(parts))
    styles, allowance = Styles(package), Allowance()
    marks, plain = _measure(package, parts, styles, allowance)
    sheets = {}
    if compact := {name for name in parts if not marks[name].scattered}:
        for number, about, rows in _read_cells(BytesIO(package.data), parts, compact, plain):
            sheets[number] = _compact_sheet(about, rows, marks[parts[number]], styles)
    if scattered := [name for name in parts if marks[name].scattered]:
        from recognizer.readers.xlsx_scattered import pack, unpack

        packed, places = pack(package, parts, scattered, allowance)
        for number, about, rows in _read_cells(packed, parts, places, {}):
            sheets[number] = _scattered_sheet(about, unpack(rows, places[parts[number]]), styles, allowance)
    return [sheets[number] for number in sorted(sheets)]


def _measure(
    package: Package, parts: list[str], styles: Styles, allowance: Allowance
) -> tuple[dict[str, SheetMarks], dict[str, _Rows]]:
    """Every sheet's marks, and the cells of the plain ones.

    This comes first because calamine aborts the process if it cannot allocate a sheet.
    """
    marks, plain, reader = {}, {}, PlainSheets(package, styles)
    for name in parts:
        if found := reader.read(name):
            marks[name], plain[name] = found
        else:
            with package.open(name) as part:
                marks[name] = scan_marks(part)
        allowance.spend(marks[name].height, marks[name].height * marks[name].width)
    return marks, plain


def _read_cells(
    source: BytesIO, parts: list[str], wanted: Container[str], plain: dict[str, _Rows]
) -> Iterator[tuple[int, SheetMetadata, _Rows]]:
    """calamine opens the workbook even if all its sheets are `plain`: it lists them, and finds damage elsewhere."""
    with CalamineWorkbook.from_filelike(source) as workbook:
        for number, about in enumerate(workbook.sheets_metadata):
            if about.typ == SheetTypeEnum.WorkSheet and parts[number] in wanted:
                rows = plain.pop(parts[number], None)
                if rows is None:
                    rows = _as_cells(workbook.get_sheet_by_index(number).to_python(skip_empty_area=False))
                yield number, about, rows


def _sheet_parts(package: Package) -> list[str]:
    links = package.xml("xl/_rels/workbook.xml.rels")
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    return [
        posixpath.normpath(posixpath.join("/xl", targets[str(value)])).lstrip("/")
        for sheet in package.xml("xl/workbook.xml").iterfind("{*}sheets/{*}sheet")
        for key, value in sheet.items()
        if str(key).endswith("}id")
    ]


def _as_cells(rows: list[list[Any]]) -> _Rows:
    """Turn dates and booleans into text, so that neither passes for an amount."""
    if set(map(type, chain.from_iterable(rows))) <= _CELL_TYPES:
        return rows
    for row in rows:
        for column, cell in enumerate(row):
            if type(cell) not in _CELL_TYPES:
                row[column] = f"{cell:%d.%m.%Y}" if isinstance(cell, date) else str(cell)
    return rows


def _compact_sheet(about: SheetMetadata, rows: _Rows, marks: SheetMarks, styles: Styles) -> Sheet:
    for (index, column), text in marks.faults.items():
        rows.extend([] for _ in range(index + 1 - len(rows)))
        rows[index].extend([None] * (column + 1 - len(rows[index])))
        rows[index][column] = text
    for row, style in zip(rows, marks.styles, strict=False):
        if style in styles.formats:
            styles.format_label(row, style)
    missing = len(rows) - len(marks.levels)
    levels = marks.levels[: len(rows)] + [0] * missing
    indents = [styles.indents.get(style, 0) for style in marks.styles[: len(rows)]] + [0] * missing
    return Sheet(about.name, rows, levels, indents, hidden=about.visible != SheetVisibleEnum.Visible)


def _scattered_sheet(
    about: SheetMetadata,
    rows: "Iterator[tuple[Places, Mapping[int, Cell]]]",
    styles: Styles,
    allowance: Allowance,
) -> Sheet:
    builder = SheetBuilder(allowance)
    for place, values in rows:
        row: list[Cell] = [""] * (max(values, default=-1) + 1)
        for column, value in values.items():
            row[column] = value
        if place.style in styles.formats:
            styles.format_label(row, place.style)
        builder.add(place.index, row, place.level, styles.indents.get(place.style, 0))
    return builder.sheet(about.name, hidden=about.visible != SheetVisibleEnum.Visible)
