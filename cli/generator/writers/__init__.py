"""One writer for each file format that accountants hand over."""

from collections.abc import Sequence
from dataclasses import replace

from cli.generator.cards import Card
from cli.generator.grid import Grid
from cli.generator.report import Report
from cli.generator.writers.delimited import write_delimited
from cli.generator.writers.html import write_html
from cli.generator.writers.ods import write_ods
from cli.generator.writers.xls import write_xls
from cli.generator.writers.xls95 import write_xls95
from cli.generator.writers.xlsx import write_xlsx

FORMATS = {
    "xlsx": ".xlsx",
    "xls": ".xls",
    "xls95": ".xls",
    "ods": ".ods",
    "html": ".html",
    "csv": ".csv",
    "tsv": ".txt",
}


def sheet_name(number: int, sheets: int) -> str:
    """As 1C names a workbook's sheets."""
    return "TDSheet" if sheets == 1 else f"Лист_{number}"


def write(
    sheets: Report | Card | Grid | Sequence[Report | Card | Grid],
    file_format: str = "xlsx",
    *,
    encoding: str = "utf-8-sig",
    inline_strings: bool = False,
    capital_parts: bool = False,
) -> bytes:
    """The bytes of a file in one of `FORMATS`. Raises ValueError for what the format cannot hold.

    Workbooks take several sheets. `encoding` (utf-8-sig, utf-8, utf-16, cp1251) is for HTML, CSV and TSV.
    `inline_strings` and `capital_parts` (the part is named `xl/SharedStrings.xml`) are for xlsx.
    """
    given = [sheets] if isinstance(sheets, Report | Card | Grid) else sheets
    grids = [sheet if isinstance(sheet, Grid) else sheet.grid() for sheet in given]
    grids = [
        replace(grid, name=grid.name or sheet_name(number, len(grids)))
        for number, grid in enumerate(grids, 1)
    ]
    match file_format, grids:
        case "xlsx", _:
            return write_xlsx(grids, inline_strings=inline_strings, capital_parts=capital_parts)
        case "xls", _:
            return write_xls(grids)
        case "xls95", _:
            return write_xls95(grids)
        case "ods", _:
            return write_ods(grids)
        case "html", [grid]:
            return write_html(grid, encoding)
        case "csv" | "tsv", [grid]:
            return write_delimited(grid, ";" if file_format == "csv" else "\t", encoding)
    if file_format in FORMATS:
        raise ValueError(f"{file_format} holds one sheet")
    raise ValueError(f"the formats are {', '.join(FORMATS)}")
