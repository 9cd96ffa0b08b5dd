"""Reads the xlsx sheets that calamine cannot be given as they are.

calamine allocates the whole rectangle around a sheet's cells, and a stray cell can make that gigabytes.
So the filled cells are copied side by side into a new sheet, calamine reads that, and each value is put
back in its place. The copy is made with an XML parser, which also places cells that have no address.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from io import BytesIO
from itertools import chain
from typing import IO
from xml.sax.saxutils import escape, quoteattr
from zipfile import ZIP_DEFLATED, ZipFile

from lxml import etree

from recognizer.limits import Allowance, check_extent
from recognizer.readers.archive import Package
from recognizer.readers.xlsx_marks import column_index
from recognizer.sheet import Cell

_ADDRESS = re.compile(r"([A-Za-z]{1,3})([1-9]\d{0,9})")
_CELLS_IN_A_ROW = 64


@dataclass(slots=True)
class Places:
    """Where the filled cells of one row belong. `style` is that of the first."""

    index: int
    level: int
    style: bytes
    columns: list[int]


def pack(
    package: Package, sheets: list[str], scattered: list[str], allowance: Allowance
) -> tuple[BytesIO, dict[str, list[Places]]]:
    """A workbook that holds only the `scattered` of the `sheets`, packed, and the places of their cells."""
    left_out = {name.lower() for name in sheets}
    places = {}
    with ZipFile(packed := BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as target:
        for name in package:
            if name.lower() not in left_out and name.lower().endswith((".xml", ".rels")):
                with package.open(name) as part:
                    target.writestr(name, part.read())
        for name in dict.fromkeys(scattered):
            with package.open(name) as part, target.open(name, "w") as copy:
                places[name] = _copy_cells(part, copy, allowance)
    packed.seek(0)
    return packed, places


def unpack(packed: list[list[Cell]], places: list[Places]) -> Iterator[tuple[Places, Mapping[int, Cell]]]:
    """Each row's values by column, from top to bottom, whatever order the file had them in."""
    values = chain.from_iterable(packed)
    rows: dict[int, tuple[Places, dict[int, Cell]]] = {}
    for row in places:
        rows.setdefault(row.index, (row, {}))[1].update(zip(row.columns, values, strict=False))
    return (rows[index] for index in sorted(rows))


def _copy_cells(part: IO[bytes], copy: IO[bytes], allowance: Allowance) -> list[Places]:
    places: list[Places] = []
    pending: list[str] = []
    copy.write(b"<worksheet><sheetData>")
    for index, column, level, cell in _cells(part):
        if not (xml := _without_address(cell)):
            continue
        check_extent(index + 1, column + 1)
        if not places or places[-1].index != index:
            places.append(Places(index, level, cell.get("s", "").encode(), []))
        places[-1].columns.append(column)
        pending.append(xml)
        if len(pending) == _CELLS_IN_A_ROW:
            allowance.spend(0, len(pending))
            copy.write(f"<row>{''.join(pending)}</row>".encode())
            pending.clear()
    copy.write(f"<row>{''.join(pending)}</row></sheetData></worksheet>".encode())
    return places


def _cells(part: IO[bytes]) -> Iterator[tuple[int, int, int, etree._Element]]:
    """Row index, column index, outline level and element. What has no address follows the one before it."""
    index = -1
    for _, row in etree.iterparse(part, tag="{*}row", resolve_entities=False, huge_tree=True):
        index = int(row.get("r") or index + 2) - 1
        level, column = int(row.get("outlineLevel") or 0), -1
        for cell in row.iterchildren("{*}c"):
            if address := _ADDRESS.fullmatch(cell.get("r", "")):
                index, column = int(address[2]) - 1, column_index(address[1].upper().encode())
            else:
                column += 1
            if len(cell):
                yield index, column, level, cell
        row.clear()


def _without_address(cell: etree._Element) -> str | None:
    """None for an empty cell. An error, or a formula never calculated, becomes text that is no amount."""
    kind = cell.get("t", "n")
    parts = {str(child.tag).rpartition("}")[2]: child for child in cell}
    value = parts["v"].text if "v" in parts else None
    if "is" in parts:
        runs = chain(parts["is"].iterfind("{*}t"), parts["is"].iterfind("{*}r/{*}t"))
        text = escape("".join(run.text or "" for run in runs))
        return f'<c t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'
    if not value and "f" in parts and kind not in ("str", "s"):
        kind, value = "str", f"={parts['f'].text or ''}"
    if not value:
        return None
    kind = "str" if kind == "e" else kind
    return f"<c t={quoteattr(kind)} s={quoteattr(cell.get('s', '0'))}><v>{escape(value)}</v></c>"
