"""One quick pass over a sheet's XML for outline levels, styles and cells that hold no value.

An XML parser would take three times as long as reading the cells does. Patterns are safe here
because `<` cannot occur in text, and calamine rejects a sheet that is not well formed.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import IO

from recognizer.limits import check_extent

_CHUNK_BYTES = 256 * 1024
_NARROW = 26
_LONGEST_GAP = 10_000
# A report fills about a sixth of its rectangle, when that is taken as 26 columns wide.
_CELLS_PER_FILLED, _SMALL_AREA = 16, 10_000
_PREFIX = re.compile(rb"<(/?)\w+:(?=(?:row|c|v|f|is)[\s/>])")
_PREFIXED_ROOT = re.compile(rb"<\w+:worksheet\s")
_ROW = re.compile(
    rb"""<row(?=[\s/>])
    (?:\ r="(\d+)"|(?=[^<>]*\sr=["'](\d+))|)
    (?:[^<>]*outlineLevel=["'](\d+)|)[^<>]*+>
    (?:\s*+<c\b[^<>]*+(?<=/)>)*+
    (?:\s*+<c\b[^<>]*\ s=["'](\d+)|)""",
    re.X,
)
# A filled cell beyond column Z, or in a row whose number has this many digits.
_FAR_CELL = rb"""c r="(?:([A-Z][A-Z]++)(?!\d{%(digits)d})|[A-Z]++\d{%(digits)d})[^<>]*+(?<!/)>"""
_UNADDRESSED_CELL = re.compile(rb'<c(?! r=")[ >]')
_FILLED_CELL = re.compile(rb"""<c\b([^<>]*+)(?<!/)>((?:[^<]++|<(?!/?c[\s>]))*+)""")
_REFERENCE = re.compile(rb"""\sr=["']([A-Z]{1,3})([1-9]\d*)""")
_VALUE = re.compile(rb"<v>([^<]+)")
_FORMULA = re.compile(rb"<f\b[^<>]*>([^<]*)")
_TEXT_TYPE = re.compile(rb"""\st=["'](?:str|s|inlineStr)["']""")


@dataclass(slots=True)
class SheetMarks:
    """`levels` and `styles` (of a row's first filled cell) go by row index.

    `faults` are error values and formulas never calculated, which calamine reports as empty cells.
    """

    levels: list[int] = field(default_factory=list)
    styles: list[bytes] = field(default_factory=list)
    faults: dict[tuple[int, int], str] = field(default_factory=dict)
    height: int = 0
    width: int = _NARROW
    #: Whether the cells lie far apart or have unusual addresses. The other fields are then incomplete.
    scattered: bool = False


def scan_marks(part: IO[bytes]) -> SheetMarks:
    marks = SheetMarks()
    filled = 0
    for chunk in _whole_rows(part):
        if _UNADDRESSED_CELL.search(chunk) or not (_add_rows(marks, chunk) and _widen(marks, chunk)):
            return SheetMarks(scattered=True)
        if values := chunk.count(b"</v>") + chunk.count(b"</is>"):
            filled += values
            marks.height = len(marks.levels)
        if b"#" in chunk or b"<f" in chunk:
            marks.faults.update(_faults(chunk))
    if marks.height * marks.width > _CELLS_PER_FILLED * filled + _SMALL_AREA:
        return SheetMarks(scattered=True)
    del marks.levels[marks.height :], marks.styles[marks.height :]
    return marks


def _add_rows(marks: SheetMarks, chunk: bytes) -> bool:
    """False at a long gap between rows."""
    levels, styles = marks.levels, marks.styles
    for first, later, level, style in _ROW.findall(chunk):
        skipped = int(first or later or 0) - 1 - len(levels)
        if skipped > 0:
            if skipped > _LONGEST_GAP:
                return False
            check_extent(len(levels) + skipped, 1)
            levels.extend([0] * skipped)
            styles.extend([b""] * skipped)
        levels.append(int(level) if level else 0)
        styles.append(style)
    check_extent(len(levels), 1)
    return True


def _widen(marks: SheetMarks, chunk: bytes) -> bool:
    """False if a cell's address is far below the row that holds it."""
    for letters in set(re.findall(_FAR_CELL % {b"digits": len(str(len(marks.levels))) + 1}, chunk)):
        if not letters:
            return False
        marks.width = max(marks.width, column_index(letters[:4]) + 1)
    return True


def _whole_rows(part: IO[bytes]) -> Iterator[bytes]:
    """The part in pieces that each end where a row starts, with namespace prefixes removed."""
    pending = [part.read(_CHUNK_BYTES)]
    root = _PREFIXED_ROOT.search(pending[0])
    row_start = root[0].partition(b":")[0] + b":row" if root else b"<row"
    while pending:
        more = part.read(_CHUNK_BYTES)
        cut = more.rfind(row_start)
        if more and cut < 0:
            pending.append(more)
            continue
        chunk = b"".join([*pending, more[:cut]])
        yield _PREFIX.sub(rb"<\1", chunk) if root else chunk
        pending = [more[cut:]] if more else []


def _faults(chunk: bytes) -> Iterator[tuple[tuple[int, int], str]]:
    for attributes, content in _FILLED_CELL.findall(chunk):
        value = _VALUE.search(content)
        if value and value[1].startswith(b"#"):
            text = value[1]
        elif not value and (formula := _FORMULA.search(content)) and not _TEXT_TYPE.search(attributes):
            text = b"=" + formula[1]
        else:
            continue
        if reference := _REFERENCE.search(attributes):
            row, column = int(reference[2]) - 1, column_index(reference[1])
            check_extent(row + 1, column + 1)
            yield (row, column), text.decode(errors="replace")


def column_index(letters: bytes) -> int:
    """`A` is 0."""
    number = 0
    for letter in letters:
        number = number * 26 + letter - ord("A") + 1
    return number - 1
