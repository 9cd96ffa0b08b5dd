"""Excel 95 workbooks (BIFF5) as older 1C writes them: Windows-1251 text, and no record that says so.

The format has outline levels, but neither indents nor merged cells.
"""

import io
from collections import defaultdict
from itertools import count
from struct import pack

from xlwt.CompoundDoc import XlsDoc

from cli.generator.grid import GENERAL, Grid, Style

_MOST_ROWS = 16_384
_FIRST_CELL_FORMAT = 16
_FIRST_OWN_PATTERN = 164
_ALIGNMENTS = {"left": 1, "center": 2, "right": 3}
_BOF, _EOF, _WINDOW, _FONT, _FORMAT, _XF, _SHEET = 0x809, 0x0A, 0x3D, 0x31, 0x41E, 0xE0, 0x85
_COLUMN, _DIMENSION, _ROW, _BLANK, _NUMBER, _LABEL = 0x7D, 0x200, 0x208, 0x201, 0x203, 0x204


def write_xls95(grids: list[Grid]) -> bytes:
    styles: dict[Style, int] = defaultdict(count(_FIRST_CELL_FORMAT).__next__)
    sheets = [_sheet(grid, styles) for grid in grids]
    names = [_string(grid.name or "") for grid in grids]
    stream = _record(_BOF, pack("<4H", 0x500, 0x05, 0, 1995))
    stream += _record(_WINDOW, pack("<9H", 0, 0, 11400, 5895, 0x38, 0, 0, 1, 600)) + _formats(list(styles))
    offset = len(stream) + sum(10 + len(name) for name in names) + len(_record(_EOF))
    for name, sheet in zip(names, sheets, strict=True):
        stream += _record(_SHEET, pack("<IH", offset, 0) + name)
        offset += len(sheet)
    packed = io.BytesIO()
    XlsDoc().save(packed, stream + _record(_EOF) + b"".join(sheets))
    return packed.getvalue().replace(_directory_name("Workbook"), _directory_name("Book"))


def _record(kind: int, body: bytes = b"") -> bytes:
    return pack("<HH", kind, len(body)) + body


def _string(text: str, length: str = "B") -> bytes:
    data = text.encode("cp1251")[:255]
    return pack(f"<{length}", len(data)) + data


def _directory_name(name: str) -> bytes:
    return pack("<64sH", name.encode("utf-16-le"), 2 * len(name) + 2)


def _formats(styles: list[Style]) -> bytes:
    patterns = dict.fromkeys(style.number_format for style in styles if style.number_format != GENERAL)
    ids = {pattern: number for number, pattern in enumerate(patterns, _FIRST_OWN_PATTERN)}
    records = [_record(_FONT, pack("<5H4B", 180, 0, 0x7FFF, 400, 0, 0, 0, 204, 0) + _string("Arial"))] * 4
    records += [_record(_FORMAT, pack("<H", number) + _string(pattern)) for pattern, number in ids.items()]
    records += [_record(_XF, pack("<3H2B8x", 0, 0, 0xFFF5, 0x20, 0))] * (_FIRST_CELL_FORMAT - 1)
    records += [
        _record(_XF, pack("<3H2B8x", 0, ids.get(style.number_format, 0), 1, _ALIGNMENTS[style.align], 0xFC))
        for style in (Style(), *styles)
    ]
    return b"".join(records)


def _sheet(grid: Grid, styles: dict[Style, int]) -> bytes:
    if len(grid.rows) > _MOST_ROWS:
        raise ValueError(f"an Excel 95 sheet holds {_MOST_ROWS} rows")
    records = [_record(_BOF, pack("<4H", 0x500, 0x10, 0, 1995))]
    for column, width in enumerate(grid.widths):
        records.append(_record(_COLUMN, pack("<6H", column, column, round(width * 256), 15, 0, 0)))
    records.append(_record(_DIMENSION, pack("<5H", 0, len(grid.rows), 0, len(grid.widths), 0)))
    for index, row in enumerate(grid.rows):
        flags = 0x100 | row.hidden << 5 | row.level
        records.append(_record(_ROW, pack("<8H", index, 0, len(grid.widths), 255, 0, 0, flags, 15)))
        for cell in row.cells:
            place = pack("<3H", index, cell.column, styles[cell.style])
            if cell.number is not None:
                records.append(_record(_NUMBER, place + pack("<d", cell.binary())))
            elif cell.text:
                records.append(_record(_LABEL, place + _string(cell.text, "H")))
            else:
                records.append(_record(_BLANK, place))
    return b"".join([*records, _record(_EOF)])
