"""Tables to download or print. `infra/spreadsheets.py` writes them as xlsx or CSV.

Text always stays text: only a `Formula` becomes a formula.
"""

from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from datetime import date
from decimal import Decimal
from typing import Literal, NamedTuple

AMOUNT_CAPTIONS = (
    "Сальдо на начало, Дт",
    "Сальдо на начало, Кт",
    "Оборот, Дт",
    "Оборот, Кт",
    "Сальдо на конец, Дт",
    "Сальдо на конец, Кт",
)
CONTROL_TOTAL = "Контрольный итог"
UNREADABLE = "не прочитано"

# "csv-ru" is for a Russian Excel: semicolons, decimal commas and dates as 31.03.2026.
ExportFormat = Literal["xlsx", "csv", "csv-ru"]
Value = str | int | Decimal | date | None


class Formula(NamedTuple):
    text: str
    """In English, with commas, as a file stores it. Never build it from a user's text."""
    value: Decimal
    """What it comes to, for CSV and for programs that do not calculate."""


class Style(NamedTuple):
    bold: bool = False
    indent: int = 0
    align: Literal["left", "center", "right"] | None = None
    number: Literal["thousands", "percent"] | None = None
    """By default an amount shows its kopecks.

    "thousands" is for a number of thousands that the caller has rounded, so that the printed lines add up. As on
    the official forms, a negative one is in brackets and zero is a dash. "percent" shows 0.25 as 25.00%.
    """


PLAIN, BOLD, TITLE = Style(), Style(bold=True), Style(bold=True, align="center")


class Styled(NamedTuple):
    content: Value | Formula
    style: Style = PLAIN
    span: int = 1
    """How many columns it takes. The next cell of the row comes after them."""


Cell = Value | Formula | Styled
TableRow = Sequence[Cell]


class OffBalanceRow(list[Value]):
    """In xlsx such rows get a sheet of their own, so that no sum of a column takes them in."""


def styled(row: Iterable[Value | Formula], style: Style) -> TableRow:
    return [Styled(content, style) for content in row]


def value_of(cell: Cell) -> Value:
    content = cell.content if isinstance(cell, Styled) else cell
    return content.value if isinstance(content, Formula) else content


class Stamp(NamedTuple):
    """Whose figures a file holds, where its period is signed."""

    label: str
    """A few words. They go into the file's name, and at the top of each printed page."""
    lines: Sequence[str]
    is_warning: bool
    """It must not pass for the figures of a clean close, so a CSV for Excel carries the lines too, as its last row."""


@dataclass(frozen=True)
class Table:
    """Its sheet has `above`, `upper_header`, `columns`, `rows` and `below`, from row 1 and with no gaps.

    It prints on A4 with its header on every page. One with rows above or below is a form: its cells are boxed,
    and it is always one page wide. CSV has `columns` first, and no `upper_header`.
    """

    name: str
    columns: Sequence[str]
    rows: Iterable[TableRow] | AsyncIterator[Iterable[TableRow]]
    """Read once. A large table gives batches, and each is finished before the next is asked for."""
    control_totals: Callable[[], Iterable[TableRow]] = tuple
    """Called after the last row. In xlsx they get a sheet of their own, where a pivot cannot count them."""
    control_columns: Sequence[str] = ()
    """The columns that the control totals have beyond `columns`."""
    _: KW_ONLY
    above: Sequence[TableRow] = ()
    upper_header: Sequence[TableRow] = ()
    """Captions that span several of `columns`."""
    below: Sequence[TableRow] = ()
    widths: Sequence[int] = ()
    """Of the first columns, in characters. The others are as wide as their contents."""
    frozen_columns: int = 0
    printed_columns: range | None = None
    """Where a page cannot hold them all: the columns that are printed, after the frozen ones or else the first."""
    stamp: Stamp | None = None
    page_title: str = ""
    """At the top of each printed page of a table that is no form. The writer gives it the file's name."""


class Workbook(NamedTuple):
    """Each table's sheet has the table's name. A table that is written alone names the file instead."""

    name: str
    tables: Sequence[Table]
    stamp: Stamp | None = None


def stamped(content: Table | Workbook, stamp: Stamp | None) -> Table | Workbook:
    if stamp is None:
        return content
    name = f"{content.name} ({stamp.label})"
    if isinstance(content, Workbook):
        return Workbook(name, content.tables, stamp)
    return replace(content, name=name, stamp=stamp)


Spreadsheet = Callable[[Table | Workbook, ExportFormat], AsyncIterator[bytes]]
