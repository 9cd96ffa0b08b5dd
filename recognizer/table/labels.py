"""What labels mean in the light of the whole table: periods, codes that lost a digit, a nameless total."""

import re
from collections.abc import Sequence

from recognizer.sheet import Formatted, Sheet
from recognizer.table import fields
from recognizer.table.columns import Columns
from recognizer.table.dates import read_period
from recognizer.table.items import NOTHING, Item, add_up
from recognizer.table.words import plain

_ONE_DIGIT_SUB_ACCOUNT = re.compile(r"\d+\.\d")
_PADDED_SUB_ACCOUNT = re.compile(r"\d+\.0\d")
_DEEPEST = 12


def mark_periods(items: Sequence[Item], schema: list[str]) -> None:
    """Under the field «Период», rows may be labelled `Январь 2026` rather than `Обороты за Январь 26`."""
    if "PERIOD" not in map(fields.row_type_of, schema) or any(
        item.head.row_type == "PERIOD" for item in items
    ):
        return
    for item in items:
        name = item.head.name or ""
        if len(name) < 40 and name[-4:].strip(" г.")[-1:].isdigit() and read_period(plain(name), whole=True):
            item.head.row_type, item.code = "PERIOD", None


def restore_codes(sheet: Sheet, columns: Columns, items: Sequence[Item]) -> None:
    """As a bare number, 10.10 is 10.1, which would pass for 10.01. Its neighbours show how codes are spelled."""
    coded = [item for item in items if item.code]
    if not any(_PADDED_SUB_ACCOUNT.match(item.code or "") for item in coded):
        return
    for item in coded:
        cell = sheet.rows[item.head.row_number - 1][columns.label]
        bare = isinstance(cell, float) and not (isinstance(cell, Formatted) and cell.text.endswith("0"))
        if bare and _ONE_DIGIT_SUB_ACCOUNT.fullmatch(item.code or ""):
            item.code = item.head.name = f"{item.code}0"


def mark_nameless_total(sheet: Sheet, items: Sequence[Item]) -> None:
    """A last row without a label is the total if it stands at the top level and repeats the rows above."""
    if len(items) < 2 or items[-1].head.name or any(item.head.row_type == "TOTAL" for item in items):
        return
    last, data_type = items[-1], items[-1].head.data_type
    first_index, last_index = items[0].head.row_number - 1, last.head.row_number - 1
    if sheet.levels and any(sheet.levels):
        is_total = sheet.levels[last_index] <= sheet.levels[first_index] and bool(items[0].code)
    else:
        is_total = False
    own = last.figures[data_type] or NOTHING
    tops = add_up(
        item.figures.get(data_type) or NOTHING for item in items if item.code and "." not in item.code
    )
    every = add_up(
        item.figures.get(data_type) or NOTHING for item in items[:-1] if item.head.row_type != "PERIOD"
    )
    repeats = any(every == add_up([own] * levels) for levels in range(1, _DEEPEST))
    balanced = bool(items[0].code) and own[1] == own[2] != 0 and not own[0] and not own[3] and len(items) > 3
    if is_total or repeats or balanced or own in (tops, items[0].figures.get(data_type)):
        last.head.row_type = "TOTAL"
