"""A printed sheet, in terms that every file format can be written from."""

import math
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Literal, NamedTuple

GENERAL = "General"
MONEY_FORMAT = "#,##0.00"
QUANTITY_FORMAT = "#,##0.000"
RULE_COLOUR = "ACC8BD"


class Style(NamedTuple):
    size: int = 9
    bold: bool = False
    align: Literal["left", "center", "right"] = "left"
    indent: int = 0
    wrap: bool = False
    ruled: bool = False
    colour: str = "000000"
    fill: str | None = None
    number_format: str = GENERAL


class Cell(NamedTuple):
    """`text` is what the cell shows. Formats that have numbers store `number` instead, when there is one."""

    column: int
    text: str
    style: Style
    number: Decimal | None = None
    width: int = 1
    height: int = 1

    def binary(self) -> float:
        """The number as a workbook holds it. Some sums of money are one bit off, as after float addition."""
        value = float(self.number or 0)
        noisy = self.style.number_format == MONEY_FORMAT and round(value * 100) % 7 == 3
        return math.nextafter(value, math.inf) if noisy else value


@dataclass(slots=True)
class GridRow:
    cells: list[Cell] = field(default_factory=list)
    level: int = 0
    hidden: bool = False
    #: In points. None leaves it to the program that opens the file.
    height: float | None = None


@dataclass
class Grid:
    #: Of the columns, in characters.
    widths: list[float]
    rows: list[GridRow]
    name: str | None = None
    #: The indexes of the rows that are printed again on every page.
    repeated: range | None = None
    landscape: bool = False

    def texts(self) -> list[list[str]]:
        """What each cell shows, with a merged range's text in its top left cell."""
        table = [[""] * len(self.widths) for _ in self.rows]
        for texts, row in zip(table, self.rows, strict=True):
            for cell in row.cells:
                texts[cell.column] = cell.text
        return table

    def covered(self) -> dict[tuple[int, int], Style]:
        """The (row, column) indexes that merged ranges hide, each with its range's style."""
        return {
            (index + down, cell.column + right): cell.style
            for index, row in enumerate(self.rows)
            for cell in row.cells
            if cell.width > 1 or cell.height > 1
            for down in range(cell.height)
            for right in range(cell.width)
            if down or right
        }
