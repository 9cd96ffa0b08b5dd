"""Reads in one pass a sheet that holds only numbers and shared strings, spelled as 1C and Excel spell them.

calamine and `xlsx_marks` together take three times as long. Here one pattern must account for every byte
of the rows. At anything else (a formula, a date, an error, a cell out of place) the sheet is left to those
two, so this module refuses nothing, and what it gives is what they would.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from string import ascii_uppercase
from typing import IO, Any

from lxml import etree

from recognizer import limits
from recognizer.readers.archive import Package, parse_xml
from recognizer.readers.xlsx_marks import LONGEST_GAP, SheetMarks, is_sparse, whole_rows
from recognizer.readers.xlsx_strings import plain_strings
from recognizer.readers.xlsx_styles import Styles
from recognizer.sheet import Cell

# The rows are kept before they are counted, so a workbook that may be far past the limits is measured first.
_MOST_UNPACKED_BYTES = 128 * 1024**2
# A label and six amounts.
_FEWEST_COLUMNS = 7
_START, _END = b"<sheetData>", b"</sheetData>"
_DIMENSION = re.compile(r"[A-Z]{1,2}[1-9][0-9]{0,5}(?::[A-Z]{1,2}[1-9][0-9]{0,5})?")
_COLUMN = re.compile(rb'<c r="([A-Z])[0-9]')
_ROW_ATTRIBUTES = re.compile(rb'(?: (?!r=)[\w:]++="[\w:. -]*+")*+ ?/?')
_LEVEL = re.compile(rb'.*outlineLevel="([0-9]+)')
_CELL_ATTRIBUTES = re.compile(rb'(?: s="([0-9]+)")?(?: t="([ns])")? ?(/?)')

#: A column's cells in consecutive rows: the attributes of each, and its value. None for what is absent.
_Column = tuple[list[Any], list[bytes | None]]


class _NotPlain(Exception):
    pass


class PlainSheets:
    def __init__(self, package: Package, styles: Styles) -> None:
        self._package, self._styles = package, styles

    def read(self, name: str) -> tuple[SheetMarks, list[list[Cell]]] | None:
        """The marks and the cells of the sheet in this part, or None if it is not plain."""
        if self._package.unpacked_size > _MOST_UNPACKED_BYTES or self._strings is None:
            return None
        grid = _Grid(self._strings, self._styles)
        try:
            with self._package.open(name) as part:
                for chunk in _sheet_data(part):
                    grid.add(chunk)
            return grid.finish()
        except _NotPlain:
            return None

    @cached_property
    def _strings(self) -> list[str] | None:
        return plain_strings(self._package)


def _sheet_data(part: IO[bytes]) -> Iterator[bytes]:
    """Runs of whole rows. The part is read to its end, where its checksum is checked."""
    chunks = whole_rows(part)
    head, started, chunk = next(chunks).partition(_START)
    if not started or not _is_plain_head(head):
        raise _NotPlain
    while (end := chunk.rfind(_END)) < 0:
        yield chunk.lstrip()
        if not (chunk := next(chunks, b"")):
            raise _NotPlain
    yield chunk[:end].lstrip()
    for _ in chunks:
        pass


def _is_plain_head(head: bytes) -> bool:
    """Whether the rows that follow are the sheet's own, and not, say, those of a comment."""
    try:
        sheet = parse_xml(head + b"</worksheet>")
    except etree.XMLSyntaxError:
        return False
    sizes = (size.get("ref", "") for size in sheet.iter("{*}dimension"))
    other_data = b"sheetData" in head or b"<row" in head
    return not other_data and all(map(_DIMENSION.fullmatch, sizes))


@cache
def _row_pattern(width: int) -> re.Pattern[bytes]:
    """Captures a row's number and attributes, then each column's attributes and value.

    The last group takes everything from the first row that does not fit.
    """
    cell = rb'(?:<c r="%c\1"([^>]*+)>(?:\s*+<v>([-+.0-9Ee]++)</v>\s*+</c>|(?<=/>))\s*+|)'
    cells = b"".join(cell % letter for letter in ascii_uppercase[:width].encode())
    return re.compile(rb'<row r="([1-9][0-9]{0,6})"([^>]*+)>(?:(?<=/>)|\s*+%s</row>)\s*+|(.+)' % cells, re.S)


class _Grid:
    """Collects a sheet's rows. Attributes repeat, so each spelling of them is read once for a run of rows."""

    def __init__(self, strings: list[str], styles: Styles) -> None:
        self._strings, self._numeric = strings, styles.numeric
        self._marks = SheetMarks()
        self._rows: list[list[Cell]] = []
        #: How many columns the pattern knows, and how many of them hold a value.
        self._columns, self._width = _FEWEST_COLUMNS, 0
        #: How many cells hold a value, and the number of the last row with one.
        self._filled = self._last_row = 0

    def add(self, chunk: bytes) -> None:
        numbers, attributes, columns = self._split(chunk)
        if not numbers:
            return
        kinds = {each: self._kind(each) for each in set().union(*(each for each, _ in columns)) - {None}}
        counts = [len(values) - values.count(None) for _, values in columns]
        self._filled += sum(counts)
        self._widen(max((at + 1 for at, count in enumerate(counts) if count), default=0))
        columns = columns[: self._width]
        level_of = {each: _level(each) for each in set(attributes)}
        firsts = _first_filled(columns, len(numbers))
        self._place(
            numbers,
            _values(columns, {each: read for each, (_, read) in kinds.items()}) or [[] for _ in numbers],
            [level_of[each] for each in attributes],
            [b"" if each is None else kinds[each][0] for each in firsts],
        )
        if any(counts):
            self._marks.height = numbers[-1]
            self._last_row = next(
                numbers[at] for at in reversed(range(len(numbers))) if firsts[at] is not None
            )

    def finish(self) -> tuple[SheetMarks, list[list[Cell]]]:
        marks = self._marks
        del self._rows[self._last_row :], marks.levels[marks.height :], marks.styles[marks.height :]
        return marks, self._rows

    def _split(self, chunk: bytes) -> tuple[list[int], list[bytes], list[_Column]]:
        """The rows' numbers and attributes, and their cells by column."""
        pattern = _row_pattern(self._columns)
        pieces, step = pattern.split(chunk), pattern.groups + 1
        if len(pieces) > 1 and (unread := pieces[-2]):
            needed = ascii_uppercase.index(max(_COLUMN.findall(unread), default=b"A").decode()) + 1
            if needed <= self._columns:
                raise _NotPlain
            self._columns = needed
            return self._split(chunk)
        columns = [(pieces[at::step], pieces[at + 1 :: step]) for at in range(3, step - 1, 2)]
        return list(map(int, pieces[1::step])), pieces[2::step], columns

    def _kind(self, attributes: bytes) -> tuple[bytes, Callable[[bytes], Cell]]:
        """The style of the cells with these attributes, and what reads their values."""
        if not (match := _CELL_ATTRIBUTES.fullmatch(attributes)):
            raise _NotPlain
        style, value_type, empty = match.groups(b"")
        if empty:
            return style, _give_up
        if value_type == b"s":
            return style, self._string
        return style, float if style in self._numeric else _give_up

    def _string(self, index: bytes) -> str:
        if not index.isdigit():
            raise _NotPlain
        return self._strings[int(index)]

    def _widen(self, width: int) -> None:
        if width > self._width:
            for row in self._rows:
                row += [""] * (width - self._width)
            self._width = width

    def _place(
        self, numbers: list[int], rows: list[list[Cell]], levels: list[int], styles: list[bytes]
    ) -> None:
        marks, height = self._marks, len(self._rows)
        if numbers[-1] > limits.MAX_ROWS or is_sparse(numbers[-1], marks.width, self._filled):
            raise _NotPlain
        if numbers == list(range(height + 1, height + 1 + len(numbers))):
            self._rows += rows
            marks.levels += levels
            marks.styles += styles
            return
        for number, row, level, style in zip(numbers, rows, levels, styles, strict=True):
            if skipped := number - 1 - len(self._rows):
                if not 0 < skipped <= LONGEST_GAP or number > numbers[-1]:
                    raise _NotPlain
                self._rows += ([""] * self._width for _ in range(skipped))
                marks.levels += [0] * skipped
                marks.styles += [b""] * skipped
            self._rows.append(row)
            marks.levels.append(level)
            marks.styles.append(style)


def _values(columns: list[_Column], readers: dict[bytes, Callable[[bytes], Cell]]) -> list[list[Cell]]:
    """By row."""
    try:
        read = [
            [readers[kind](value) if value else "" for kind, value in zip(*column, strict=True)]
            for column in columns
        ]
    except (ValueError, IndexError) as error:
        raise _NotPlain from error
    return list(map(list, zip(*read, strict=True)))


def _first_filled(columns: list[_Column], rows: int) -> list[bytes | None]:
    """The attributes of each row's first cell with a value."""
    firsts: list[bytes | None] = [None] * rows
    waiting = list(range(rows))
    for attributes, values in columns:
        for at in waiting:
            if values[at]:
                firsts[at] = attributes[at]
        waiting = [at for at in waiting if not values[at]]
    return firsts


def _level(attributes: bytes) -> int:
    if not _ROW_ATTRIBUTES.fullmatch(attributes):
        raise _NotPlain
    level = _LEVEL.match(attributes)
    return int(level[1]) if level else 0


def _give_up(_value: bytes) -> Cell:
    raise _NotPlain
