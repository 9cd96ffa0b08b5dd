"""Reads the rows under a header into items, and finds where the table ends."""

import re
from collections import Counter
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cache
from itertools import chain, islice
from operator import itemgetter

from domain.model.recognition import Row
from recognizer.sheet import Cell, Sheet, cell_text
from recognizer.table.account_codes import code_in
from recognizer.table.amounts import Money, Quantities, UnreadableAmount, decimal_mark
from recognizer.table.columns import Columns, find_columns
from recognizer.table.indicators import CURRENCY, QUANTITY, Indicators, data_type_of
from recognizer.table.items import Figures, Item
from recognizer.table.title import Title, is_title, lines_between, read_title
from recognizer.table.words import plain

_ROWS_SAMPLED = 5000
_LONGEST_INDICATOR = 16
# They name indicators in that column only. As labels they are a unit, a shaft and a stake.
_PLAIN_WORDS = ("валюта", "руб", "руб.", "вал", "кол")
_SPECIAL = re.compile(
    r"(?P<total>(?:ит[оo]г[оoи]?|всег[оo]|(?:grand )?total|общий итог)"
    r"(?:,? \(?(?:раз|с)в[её]рнут\w+\)?(?: сальдо)?| (?:по|за) .*| expanded| забалансов.*)? ?[:.]?$)"
    r"|(?P<period>обороты? за |turnovers? for )"
    r"|(?P<caption>(?:забалансовые счета:?|(?:страница|стр\.|лист|page) ?\d+(?: (?:из|of) \d+)?)$)",
    re.I,
)
# A set lookup spares most labels the pattern.
_SPECIAL_STARTS = {"ито", "итo", "все", "gra", "tot", "общ", "обо", "tur", "заб", "стр", "лис", "pag"}


@dataclass(slots=True)
class Body:
    items: list[Item] = field(default_factory=list)
    #: The index of the first row after the table.
    end: int = 0
    #: The header of another table further down the sheet.
    following: Columns | None = None
    #: Row and column indexes of the amounts that could not be read.
    unreadable: list[tuple[int, int]] = field(default_factory=list)
    #: The number of a row that has amounts, yet stands under the total.
    stray_row: int | None = None


def read_body(sheet: Sheet, columns: Columns, title: Title) -> Body:
    return _BodyReader(sheet, columns, title).read()


class _BodyReader:
    def __init__(self, sheet: Sheet, columns: Columns, title: Title) -> None:
        self._sheet, self._columns, self._title = sheet, columns, title
        self._body = Body()
        width = 1 + max(
            *columns.amounts, columns.label, *columns.beside, columns.indicator or 0, columns.inn or 0
        )
        for row in sheet.rows:
            if len(row) < width:
                row.extend([""] * (width - len(row)))
        self._cells = itemgetter(*columns.amounts)
        sample = sheet.rows[columns.body : columns.body + _ROWS_SAMPLED]
        mark = cache(lambda: decimal_mark(chain.from_iterable(map(self._cells, sample))))
        self._money = Money(mark, title.scale)
        self._readers = {QUANTITY: Quantities(mark), CURRENCY: Money(mark)}
        self._indicator_labels = self._find_indicator_labels(sample) if columns.indicator is None else {}

    def read(self) -> Body:
        start: int | None = self._columns.body
        while start is not None:
            start = self._read_page(start)
        self._trim()
        return self._body

    def _find_indicator_labels(self, sample: list[list[Cell]]) -> dict[str, str]:
        """The oldest forms name an indicator where the label would stand. A firm may be called «ВР» too."""
        labels = Counter(cell_text(row[self._columns.label]) for row in sample)
        found = {}
        for label, count in labels.items():
            if 1 < len(label) <= _LONGEST_INDICATOR and plain(label) not in _PLAIN_WORDS:
                data_type = data_type_of(label, scanned=self._sheet.scanned and count > 1)
                if data_type in (QUANTITY, CURRENCY) or (data_type not in (None, "SUM", "BU") and count > 1):
                    found[label] = str(data_type)
        return found

    def _read_page(self, start: int) -> int | None:
        """Read up to the next header. Gives the row to go on from, if that header only repeats ours."""
        items, columns = self._body.items, self._columns
        label_at, indicator_at, inn_at, beside = columns.label, columns.indicator, columns.inn, columns.beside
        indicators = Indicators(scanned=self._sheet.scanned)
        cells_of, readers, money = self._cells, self._readers, self._money
        indicator_labels, usual_type = self._indicator_labels, self._title.data_type
        item, scanned = items[-1] if items else None, self._sheet.scanned
        for number, cells in enumerate(islice(self._sheet.rows, start, None), start + 1):
            label = cells[label_at]
            name = cell_text(label) if label != "" else ""
            if indicator_at is not None:
                data_type = named = indicators[cells[indicator_at]]
                further = bool(named) and (not name or (item is not None and name == item.head.name))
            else:
                data_type = named = indicator_labels.get(name, "")
                further = bool(named)
            data_type = data_type or (items[0].head.data_type if items else usual_type)
            read = readers.get(data_type, money)
            a, b, c, d, e, f = cells_of(cells)
            figures: Figures | None
            try:
                a, b, c, d, e, f = read[a], read[b], read[c], read[d], read[e], read[f]
                figures = (a - b if b else a, c, d, e - f if f else e)
            except UnreadableAmount:
                if header := self._header_at(number - 1):
                    return self._turn_page(header)
                a, b, c, d, e, f = (self._amount(read, number - 1, column) for column in columns.amounts)
                figures = None
            if further and item and (data_type not in item.figures or indicator_at is None):
                item.further += (Row(number, None, 0, "ANALYTICS", None, None, data_type, a, b, c, d, e, f),)
                # Several rows of one indicator are several currencies, which add up to nothing.
                item.figures[data_type] = None if data_type in item.figures else figures
                continue
            if beside and (columns.grouped or not name):
                name = self._label_beside(cells, name)
            blank = figures is not None and not (named or a or b or c or d or e or f)
            if blank and not name:
                continue
            head = Row(number, None, 0, "ANALYTICS", name or None, None, data_type, a, b, c, d, e, f)
            words = plain(name, scanned=True) if scanned else name
            if words[:3].lower() in _SPECIAL_STARTS and (special := _SPECIAL.match(words)):
                if special.lastgroup != "caption":
                    head.row_type = "TOTAL" if special.lastgroup == "total" else "PERIOD"
                elif blank:
                    continue
            if inn_at is not None:
                head.counterparty_inn = _inn(cells[inn_at])
            item = Item(head, (), {data_type: figures}, code_in(name))
            items.append(item)
        return None

    def _amount(self, read: dict[Cell, Decimal], index: int, column: int) -> Decimal | None:
        try:
            return read[self._sheet.rows[index][column]]
        except UnreadableAmount:
            self._body.unreadable.append((index, column))
            return None

    def _label_beside(self, cells: list[Cell], name: str) -> str:
        """The innermost grouping field that is filled, else the label, else any text next to it."""
        inner = (cell_text(cells[column]) for column in reversed(self._columns.grouped))
        others = (cell_text(cells[column]) for column in self._columns.beside)
        return next(filter(None, chain(inner, [name], others)), "")

    def _header_at(self, index: int) -> Columns | None:
        header = find_columns(self._sheet, index, within=3)
        return header if header and header.top <= index + 1 and not self._has_amounts(index) else None

    def _turn_page(self, header: Columns) -> int | None:
        items = self._body.items
        kept = self._last_with_amounts() + 1
        since = items[kept - 1].rows[-1].row_number if kept else self._columns.body
        lines = lines_between(self._sheet, since, header.top)
        titled = any(map(is_title, lines))
        same = not titled or self._title.repeats_in(read_title(lines, scanned=self._sheet.scanned))
        ended = kept and items[kept - 1].head.row_type == "TOTAL" and titled
        if ended or not same or header.amounts != self._columns.amounts:
            self._body.following = header
            return None
        if titled:
            del items[kept:]
        return header.body

    def _has_amounts(self, index: int) -> bool:
        """Whether the row has a figure, be it a zero, and not just words such as «(подпись)»."""
        for cell in self._cells(self._sheet.rows[index]):
            try:
                if self._money[cell] or cell_text(cell).startswith("0"):
                    return True
            except UnreadableAmount:
                continue
        return False

    def _last_with_amounts(self) -> int:
        items, indicator, levels = self._body.items, self._columns.indicator, self._sheet.levels
        for at in range(len(items) - 1, -1, -1):
            index = items[at].head.row_number - 1
            if (
                items[at].head.row_type == "TOTAL"
                or any(self._has_amounts(row.row_number - 1) for row in items[at].rows)
                or (indicator is not None and data_type_of(self._sheet.rows[index][indicator]))
                or (levels and levels[index])
                or (items[at].code and items[at].code == items[at].head.name)
            ):
                return at
        return -1

    def _trim(self) -> None:
        """Drop signatures and notes. Only off-balance accounts may stand under the total."""
        body, items = self._body, self._body.items
        del items[self._last_with_amounts() + 1 :]
        total = next((at for at in range(len(items) - 1, -1, -1) if items[at].head.row_type == "TOTAL"), None)
        if total is not None and any(item.head.row_type != "TOTAL" for item in islice(items, total)):
            below = [item for item in items[total + 1 :] if self._has_amounts(item.head.row_number - 1)]
            first = below[0].code if below else None
            goes_on = (first and not self._title.header.account_code_raw) or _is_subtotal(items[total])
            if not goes_on or (first and any(item.code == first for item in islice(items, total))):
                body.stray_row = below[0].head.row_number if below else None
                del items[total + 1 :]
        body.end = items[-1].rows[-1].row_number if items else self._columns.body
        numbers = {row.row_number for item in items for row in item.rows} if body.unreadable else set()
        body.unreadable = [(index, column) for index, column in body.unreadable if index + 1 in numbers]
        if not body.following:
            body.following = find_columns(self._sheet, body.end)


def _is_subtotal(total: Item) -> bool:
    name = plain(total.head.name)
    return " по " in name and not re.search("отчет|ведомост|организаци", name)


def _inn(cell: Cell) -> str | None:
    """An INN kept as a number has lost its leading zero. The column may hold «ИНН/КПП»."""
    text = cell_text(cell).partition("/")[0].strip()
    return (f"0{text}" if len(text) in (9, 11) and not isinstance(cell, str) else text) or None
