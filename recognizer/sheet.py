"""What every reader hands to the table interpreter."""

import re
from dataclasses import dataclass, field
from unicodedata import normalize

Cell = str | float | int | None

_CONTROLS = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\ufeff\ud800-\udfff]")


class Formatted(float):
    """A number together with the text that its cell shows, such as 8 shown as account `08`."""

    __slots__ = ("text",)
    text: str

    def __new__(cls, value: float, text: str) -> "Formatted":
        number = super().__new__(cls, value)
        number.text = text
        return number


def cell_text(cell: Cell) -> str:
    """What a cell shows, trimmed, on one line, without control characters, and with й as one character."""
    if isinstance(cell, str):
        return normalize(
            "NFC", cell.strip() if cell.isprintable() else " ".join(_CONTROLS.sub("", cell).split())
        )
    if isinstance(cell, Formatted):
        return cell.text
    if cell is None:
        return ""
    return f"{cell:.0f}" if cell % 1 == 0 else f"{cell:.15g}"


def cell_name(row: int, column: int) -> str:
    """The A1 name of the cell at these zero-based indexes."""
    letters = ""
    column += 1
    while column:
        column, letter = divmod(column - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return f"{letters}{row + 1}"


@dataclass(slots=True)
class Sheet:
    """A grid of cells, with whatever the format says about the rows' depth.

    `rows[i]` is row `i + 1` of the sheet. Rows may differ in length, and a merged range holds its
    value in its top left cell. `levels` are outline levels and `indents` are any measure that grows
    with depth (steps, pixels, points), both by row index; None means that the format has none.
    An empty cell is None or the empty string.
    """

    name: str | None
    rows: list[list[Cell]]
    levels: list[int] | None = None
    indents: list[float] | None = None
    scanned: bool = field(default=False, kw_only=True)
    hidden: bool = field(default=False, kw_only=True)
