"""Excel 97 workbooks (BIFF8)."""

import io
from functools import cache

import xlwt

from cli.generator.grid import Grid, Style

_MOST_ROWS = 65_536


def write_xls(grids: list[Grid]) -> bytes:
    book = xlwt.Workbook(encoding="utf-8")
    for grid in grids:
        if len(grid.rows) > _MOST_ROWS:
            raise ValueError(f"an xls sheet holds {_MOST_ROWS} rows")
        sheet = book.add_sheet(grid.name)
        sheet.outline_below = False
        for column, width in enumerate(grid.widths):
            sheet.col(column).width = round(width * 256)
        for index, row in enumerate(grid.rows):
            sheet.row(index).level = row.level
            sheet.row(index).hidden = row.hidden
            for cell in row.cells:
                value = cell.text if cell.number is None else cell.binary()
                if cell.width > 1 or cell.height > 1:
                    bottom, right = index + cell.height - 1, cell.column + cell.width - 1
                    sheet.write_merge(index, bottom, cell.column, right, value, _format(cell.style))
                else:
                    sheet.write(index, cell.column, value, _format(cell.style))
    packed = io.BytesIO()
    book.save(packed)
    return packed.getvalue()


@cache
def _format(style: Style) -> object:
    description = (
        f"font: name Arial, height {style.size * 20}, bold {style.bold};"
        f"alignment: horizontal {style.align}, vertical top, wrap {style.wrap},"
        f" indent {min(style.indent, 15)};"
    )
    if style.ruled:
        description += "borders: left thin, right thin, top thin, bottom thin;"
    return xlwt.easyxf(description, num_format_str=style.number_format)
