"""A report as an ordinary workbook, under a name that tells whether its content has changed."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal
from functools import cache, cached_property
from io import BytesIO
from typing import Any, NamedTuple

import xlsxwriter

from cli.pull.odata import PullFailed

Cell = str | Decimal | None

_NOT_IN_A_NAME = re.compile(r'[\x00-\x1f<>:"/\\|?*]')
_VERSION = re.compile(r" [0-9a-f]{12}\.xlsx$")
_MOST_ROWS = 1_048_576
_DEEPEST_OUTLINE = 7
# Excel keeps 15 digits.
_LARGEST = Decimal(10) ** 13


class SheetRow(NamedTuple):
    cells: Sequence[Cell]
    level: int = 0
    is_bold: bool = False


@dataclass(frozen=True)
class ReportFile:
    # Of the report, whatever its figures.
    title: str
    rows: Sequence[SheetRow]
    # Of the first columns, which hold text.
    widths: Sequence[int]

    @cached_property
    def name(self) -> str:
        """It ends in a digest of the rows."""
        digest = hashlib.sha256(repr(self.rows).encode()).hexdigest()[:12]
        return f"{_NOT_IN_A_NAME.sub('', self.title)} {digest}.xlsx"

    def is_version(self, file_name: str) -> bool:
        return bool(_VERSION.search(file_name)) and _VERSION.sub("", file_name) == _VERSION.sub("", self.name)

    def content(self, source: str) -> bytes:
        """New bytes each time: known ones would be taken for an old file, even if 1C has returned to its figures."""
        if len(self.rows) > _MOST_ROWS:
            raise PullFailed(f"«{self.title}» has {len(self.rows):,} rows, more than a sheet holds.")
        target = BytesIO()
        with xlsxwriter.Workbook(target, {"in_memory": True}) as book:
            book.set_properties({"comments": f"oborotka pull {source} {datetime.now(UTC).isoformat()}"})
            self._fill(book)
        return target.getvalue()

    def _fill(self, book: Any) -> None:
        @cache
        def style(indent: int, is_bold: bool, is_wrapped: bool = False) -> Any:
            look = {"indent": indent, "bold": is_bold, "text_wrap": is_wrapped}
            return book.add_format({**look, "valign": "top", "num_format": "#,##0.00"})

        sheet = book.add_worksheet("Лист_1")
        sheet.outline_settings(True, False)
        for column in range(max(len(row.cells) for row in self.rows)):
            sheet.set_column(column, column, self.widths[column] if column < len(self.widths) else 18)
        for index, (cells, level, is_bold) in enumerate(self.rows):
            if level:
                sheet.set_row(index, options={"level": min(level, _DEEPEST_OUTLINE)})
            for column, cell in enumerate(cells):
                if cell and isinstance(cell, str):
                    # As a string, so that a name that begins with `=` is no formula.
                    sheet.write_string(
                        index, column, cell, style(0 if column else level, is_bold, "\n" in cell)
                    )
                elif isinstance(cell, Decimal) and abs(cell) >= _LARGEST:
                    sheet.write_string(index, column, str(cell), style(0, is_bold))
                elif cell:
                    sheet.write_number(index, column, cell, style(0, is_bold))
