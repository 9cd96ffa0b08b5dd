"""Finds the table's header: three column groups, each with Дебет and Кредит, and the columns before them."""

import re
from dataclasses import dataclass
from itertools import islice

from recognizer.sheet import Cell, Sheet, cell_text
from recognizer.table import fields
from recognizer.table.account_codes import code_in
from recognizer.table.indicators import data_type_of
from recognizer.table.sides import is_side, side_pairs
from recognizer.table.words import plain

_ROWS_SEARCHED = 500
_ROWS_SAMPLED = 300
_MOST_FIELDS = 12
_OPENING, _TURNOVER, _CLOSING, _OTHER, _BALANCE = range(5)
_GROUPS = (
    (_OTHER, re.compile(r"с начала года|нарастающ|аналитика|year to date")),
    (_TURNOVER, re.compile(r"оборот|движени|turnover|movement")),
    (_OPENING, re.compile(r"\bнач|входящ|\bвх\b|opening|beginning|initial|start")),
    (_CLOSING, re.compile(r"\bкон|исходящ|\bисх\b|closing|\bend|final")),
    (_BALANCE, re.compile(r"сальдо|остат|balance")),
)
_INDICATOR = re.compile(r"показа\W*тел|indicator")
_INN = re.compile(r"\b(?:инн|inn|tin)\b")
_ORDINAL = re.compile(r"(?:№|n|#|no\.?)? ?(?:п/?п|п\.п\.?|строки)?")
_AMOUNT = re.compile(r"[-(]?\d[\d\s.,]*\)?")


@dataclass(frozen=True, slots=True)
class Columns:
    """Row and column indexes. The header takes the rows from `top` up to `body`."""

    top: int
    body: int
    #: In the order of `AMOUNT_FIELDS`.
    amounts: tuple[int, ...]
    label: int
    #: Other text columns, where a label may stand when its own cell is empty.
    beside: tuple[int, ...]
    #: Columns that hold grouping fields of their own, side by side with the label's.
    grouped: tuple[int, ...]
    indicator: int | None
    inn: int | None
    fields: tuple[str, ...]
    #: Captions of the columns of figures that are not read.
    unread: tuple[str, ...]


def find_columns(sheet: Sheet, start: int = 0, *, within: int = _ROWS_SEARCHED) -> Columns | None:
    """The first header whose Дебет and Кредит row is among the `within` filled rows from `start`."""
    filled = (index for index in range(start, len(sheet.rows)) if any(sheet.rows[index]))
    for index in islice(filled, within):
        if (pairs := side_pairs(sheet.rows[index], scanned=sheet.scanned)) and (
            columns := _Header(sheet, index, start).read(pairs)
        ):
            return columns
    return None


class _Header:
    def __init__(self, sheet: Sheet, sides: int, floor: int) -> None:
        self._sheet, self._sides = sheet, sides
        above = [index for index in range(max(floor, sides - 3), sides) if any(sheet.rows[index])]
        self._above = [index for index in above if sum(map(bool, sheet.rows[index])) > 1]

    def read(self, pairs: list[tuple[int, int]]) -> Columns | None:
        groups, top = self._groups(pairs)
        if not {_OPENING, _TURNOVER, _CLOSING} <= {*groups}:
            return None
        edges = sorted(column for pair in pairs for column in pair)
        chosen = [
            column for group in (_OPENING, _TURNOVER, _CLOSING) for column in pairs[groups.index(group)]
        ]
        amounts = [self._amount_column(column, edges) for column in chosen]
        body = self._body_start(amounts)
        width = max(len(row) for row in self._sheet.rows[top:body])
        captions = {
            column: self._captions(column, top, body)
            for column in range(max(width, edges[0]))
            if column < edges[0] or column > max(amounts)
        }
        words = {
            column: plain(" ".join(texts), scanned=self._sheet.scanned) for column, texts in captions.items()
        }
        indicator = self._indicator_column(words, body, edges[0])
        texts = [
            column
            for column in captions
            if column != indicator
            and not (words[column] and _ORDINAL.fullmatch(words[column]))
            and (words[column] or column < edges[0])
            and (words[column] or self._sample(column, body))
        ]
        inn = next((column for column in texts if _is_inn(captions[column])), None)
        texts = [column for column in texts if column != inn]
        texts = [column for column in texts if column < edges[0]] or texts
        if not texts:
            return None
        named = [column for column in texts if captions[column] and fields.is_known(captions[column][0])]
        label = next(column for column in (*named, *filter(words.get, texts), *texts))
        grouped = self._side_by_side(label, named, captions)
        unread = [
            self._text(top, min(pair)) or self._text(self._sides, min(pair))
            for pair in pairs
            if pair[0] not in chosen
        ]
        unread += [text for column in range(edges[0], width) if (text := self._quantity_caption(column))]
        return Columns(
            top=top,
            body=body,
            amounts=tuple(amounts),
            label=label,
            beside=tuple(column for column in texts if column != label),
            grouped=tuple(grouped),
            indicator=indicator,
            inn=inn,
            fields=self._fields([*captions[label], *(captions[column][0] for column in grouped)]),
            unread=tuple(dict.fromkeys(unread)),
        )

    def _cell(self, index: int, column: int) -> Cell:
        row = self._sheet.rows[index] if index < len(self._sheet.rows) else []
        return row[column] if column < len(row) else None

    def _text(self, index: int, column: int) -> str:
        return cell_text(self._cell(index, column))

    def _sample(self, column: int, body: int) -> list[str]:
        last = min(body + _ROWS_SAMPLED, len(self._sheet.rows))
        return [text for index in range(body, last) if (text := self._text(index, column))]

    def _groups(self, pairs: list[tuple[int, int]]) -> tuple[list[int], int]:
        """Each pair's group, and the header's first row."""
        groups, top, left = [], self._sides, max(0, min(pairs[0]) - 1)
        for pair in pairs:
            words = ""
            for index in (*self._above, self._sides):
                span = range(left if index < self._sides else min(pair), max(pair) + 1)
                text = plain(" ".join(self._text(index, at) for at in span), scanned=self._sheet.scanned)
                if any(pattern.search(text) for _, pattern in _GROUPS) and "ведомость" not in text:
                    words, top = f"{words} {text}", min(top, index)
            groups.append(next((group for group, pattern in _GROUPS if pattern.search(words)), _BALANCE))
            left = max(pair) + 1
        # «Сальдо на 01.01.2026» says neither opening nor closing; its place does.
        usual = [_OPENING, _TURNOVER, _CLOSING]
        if self._sheet.scanned and len(groups) == 3 and top < self._sides and _OTHER not in groups:
            return usual, top
        if groups.count(_TURNOVER) == 1:
            middle = groups.index(_TURNOVER)
            groups = [
                (_OPENING if at < middle else _CLOSING) if group == _BALANCE else group
                for at, group in enumerate(groups)
            ]
        return groups, top

    def _amount_column(self, column: int, edges: list[int]) -> int:
        """The column, among those that a side's caption spans, that holds the money."""
        following = [edge for edge in edges if edge > column]
        span = range(column, following[0] if following else column + edges[-1] - edges[-2])
        if len(span) == 1:
            return column
        for at in span:
            if data_type_of(self._cell(self._sides + 1, at)) in ("SUM", "BU"):
                return at
        own = (at for at in span if self._text(self._sides, at) in ("", self._text(self._sides, column)))
        filled = (at for at in own if any(map(_AMOUNT.fullmatch, self._sample(at, self._sides + 1))))
        return next(filled, column)

    def _quantity_caption(self, column: int) -> str | None:
        text = self._text(self._sides + 1, column)
        return text if data_type_of(text) in ("QTY", "CUR") else None

    def _body_start(self, amounts: list[int]) -> int:
        """The rows after Дебет and Кредит that still name fields belong to the header."""
        body = self._sides + 1
        last = min(body + _MOST_FIELDS, len(self._sheet.rows))
        for index in range(body, last):
            figures = [self._text(index, column) for column in amounts]
            outside = [*range(min(amounts)), *range(max(amounts) + 1, len(self._sheet.rows[index]))]
            texts = [text for column in outside if (text := self._text(index, column))]
            if _numbers_columns(figures):
                return index + 1
            if texts and code_in(texts[0]):
                return index
            if any(text and not self._is_caption(text) for text in figures):
                break
            if any(figures) or any(map(fields.is_known, texts)):
                if any(data_type_of(text) in ("BU", "SUM") for text in texts):
                    break
                body = index + 1
        return body

    def _is_caption(self, text: str) -> bool:
        return bool(data_type_of(text) or is_side(text))

    def _captions(self, column: int, top: int, body: int) -> list[str]:
        texts = (self._text(index, column) for index in range(top, body))
        return list(dict.fromkeys(text for text in texts if text and not text.isdecimal()))

    def _indicator_column(self, words: dict[int, str], body: int, edge: int) -> int | None:
        for column, text in words.items():
            if _INDICATOR.match(text):
                return column
        for column in range(edge - 1, 0, -1):
            sample = self._sample(column, body)
            known = [data_type_of(text, scanned=self._sheet.scanned) for text in sample]
            if 4 * known.count(None) < len(known) and {"BU", "SUM"} & set(known):
                return column
        return None

    def _side_by_side(self, label: int, named: list[int], captions: dict[int, list[str]]) -> list[int]:
        """1C can give each grouping field a column, where it usually gives each a row of the header."""
        if len(captions[label]) != 1:
            return []
        others = (column for column in named if column > label and len(captions[column]) == 1)
        return [
            column
            for column in others
            if fields.analytics(captions[column]) and plain(captions[column][0]) not in ("код", "валюта")
        ]

    def _fields(self, captions: list[str]) -> tuple[str, ...]:
        """«Счет, Наименование счета» and «Счет» over «Код» both name the account."""
        found: list[str] = []
        for caption in captions:
            name = plain(caption, scanned=self._sheet.scanned)
            if fields.row_type_of(name) == "ACCOUNT" or name == "код":
                found.append(fields.ACCOUNT_FIELD if name != "код" or len(found) < 2 else caption)
            elif self._sheet.scanned and name != plain(caption) and fields.is_known(name):
                found.append(name.capitalize())
            elif not name.startswith("наименование счета"):
                found.append(caption)
        return tuple(dict.fromkeys(found))


def _is_inn(captions: list[str]) -> bool:
    """«Контрагенты, ИНН» heads the labels, which then hold the INN too."""
    return any(_INN.search(plain(text)) and "," not in text for text in captions)


def _numbers_columns(texts: list[str]) -> bool:
    """Printed forms put a row of column numbers under the captions."""
    numbers = [int(text) for text in texts if text.isdecimal() and len(text) < 3]
    return len(numbers) == 6 and numbers[0] < 6 and numbers == list(range(numbers[0], numbers[0] + 6))
