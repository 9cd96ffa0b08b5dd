"""What a workbook's cell styles say about a row's depth and about the meaning of a number."""

import re

from recognizer.readers.archive import Package
from recognizer.readers.number_formats import formatted
from recognizer.sheet import Cell

_BUILT_IN_CODES = {"1": "0", "2": "0.00"}
_BUILT_IN_NUMBERS = {"", *map(str, (*range(14), *range(37, 45), 48, 49))}
_BUILT_IN_DATES = set(map(str, (*range(14, 23), 45, 46, 47)))
# Days, hours and the like are spelled in Latin letters.
_NUMBER_CODE = re.compile(r"General|GENERAL|(?:[^a-zA-Z\[]++|\[Red\]|\[)*+")


class Styles:
    """Indents and number formats, by a style's index as the sheet spells it."""

    def __init__(self, package: Package) -> None:
        self.indents: dict[bytes, float] = {}
        self.formats: dict[bytes, str] = {}
        #: The styles under which a number is surely no date or time. A cell without a style has the empty one.
        self.numeric = {b""}
        if "xl/styles.xml" not in package:
            return
        styles = package.xml("xl/styles.xml")
        codes = _BUILT_IN_CODES | {
            code.get("numFmtId", ""): code.get("formatCode", "")
            for group in styles.iterchildren("{*}numFmts")
            for code in group.iterchildren("{*}numFmt")
        }
        numeric = _BUILT_IN_NUMBERS - codes.keys()
        numeric |= {key for key, code in codes.items() if _NUMBER_CODE.fullmatch(code)} - _BUILT_IN_DATES
        listed = (
            style for group in styles.iterchildren("{*}cellXfs") for style in group.iterchildren("{*}xf")
        )
        for index, style in enumerate(listed):
            name, key = b"%d" % index, style.get("numFmtId", "")
            if (alignment := next(style.iterchildren("{*}alignment"), None)) is not None:
                self.indents[name] = float(alignment.get("indent", "0"))
            if code := codes.get(key):
                self.formats[name] = code
            if key in numeric:
                self.numeric.add(name)

    def format_label(self, row: list[Cell], style: bytes) -> None:
        """A row's first filled cell may be an account's code, kept as a number with a format."""
        for column, cell in enumerate(row):
            if cell != "":
                if isinstance(cell, float | int):
                    row[column] = formatted(cell, self.formats[style])
                return
