"""What every reader hands to the table interpreter."""

from dataclasses import dataclass, field

Cell = str | float | int | None


@dataclass(slots=True)
class Sheet:
    """A grid of cells, with whatever the format says about the rows' depth.

    `rows[i]` is row `i + 1` of the sheet. Rows may differ in length, and a merged range holds its
    value in its top left cell. `levels` are outline levels and `indents` are any measure that grows
    with depth (steps, pixels, points), both by row index; None means that the format has none.
    """

    name: str | None
    rows: list[list[Cell]]
    levels: list[int] | None = None
    indents: list[float] | None = None
    scanned: bool = field(default=False, kw_only=True)
