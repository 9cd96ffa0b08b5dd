"""Cells to exact amounts. What cannot be read raises; it never becomes a zero."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from decimal import ROUND_HALF_UP, Decimal
from itertools import compress, count, repeat
from math import floor, gcd
from operator import is_

from recognizer.sheet import Cell, cell_text

NO_MONEY = Decimal("0.00")
_NO_QUANTITY = Decimal("0.000")
_THOUSANDTH = Decimal("0.001")
_FINEST_QUANTITY = Decimal("1e-10")
_KOPECK = Decimal("0.01")
_LARGEST = 1e18
# Below this, a float times 100 is well within half a kopeck of the amount that it stands for.
_EXACT_KOPECKS = 1e12
_RUSSIAN = re.compile(r"-?[0-9]{1,3}(?:[ \xa0]?[0-9]{3}){0,5},[0-9]{2}")
_SIGNED = re.compile(r"\((.+)\)|[-−–—] ?(.+)|(.+)[-−]|\+?(.+)")
_UNIT = re.compile(r" ?(?:руб\.?|р\.|₽|rub)(?=\)?$)|^(?:₽|rub) ?", re.I)
_NUMBER = re.compile(
    r"(?P<whole>\d{1,3}(?P<gap>[ ,.'’])\d{3}(?:(?P=gap)\d{3})*|\d*)"
    r"(?:(?P<mark>[.,])(?P<fraction>\d*))?(?P<exponent>[eE][-+]?\d{1,2})?",
    re.ASCII,
)
_EITHER_WAY = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")
_DECIMAL_MARK = re.compile(r"\d([.,])(?:\d{1,2}|\d{4,})\)?$|\d[ \xa0,.]\d{3}([.,])\d+\)?$")
_DASHES = ("", "-", "–", "—", "−")


class UnreadableAmount(Exception):
    pass


def decimal_mark(cells: Iterable[Cell]) -> str | None:
    """The mark that the amounts written as text agree on, judged by those that can be read one way only."""
    matches = (_DECIMAL_MARK.search(cell[-40:]) for cell in cells if isinstance(cell, str))
    marks = Counter(match[1] or match[2] for match in matches if match)
    return marks.most_common(1)[0][0] if marks else None


class Money(dict[Cell, Decimal]):
    """`money[cell]` is the cell's amount times `scale`, to the kopeck. Raises UnreadableAmount.

    A report repeats most of its amounts, hence the dictionary. `sheet_mark` is asked only
    about text such as `1,234`, which is a fraction in one locale and thousands in another.
    """

    def __init__(self, sheet_mark: Callable[[], str | None], scale: int = 1) -> None:
        self._sheet_mark = sheet_mark
        self._scale = scale

    def __missing__(self, cell: Cell) -> Decimal:
        if self._scale != 1:
            amount = _to_kopecks(_within_limit(_exact(cell, self._sheet_mark) * self._scale))
        elif isinstance(cell, float) and -_EXACT_KOPECKS < cell < _EXACT_KOPECKS:
            amount = _KOPECK * floor(cell * 100.0 + 0.5)
        elif isinstance(cell, float) and -_LARGEST < cell < _LARGEST:
            amount = Decimal(f"{cell:.2f}")
        elif isinstance(cell, str) and _RUSSIAN.fullmatch(cell):
            amount = Decimal(cell.replace(" ", "").replace("\xa0", "").replace(",", "."))
        else:
            amount = _to_kopecks(_exact(cell, self._sheet_mark))
        amount = self[cell] = amount or NO_MONEY
        return amount


def plain_money(columns: list[list[Cell]]) -> list[tuple[Decimal, ...] | None]:
    """Row by row, what an unscaled `Money` gives. None leaves a row to `Money`: one with text, say."""
    if not any(float in map(type, column) for column in columns):
        # A format that has only text.
        return [None] * len(columns[0])
    low, high = -_EXACT_KOPECKS, _EXACT_KOPECKS
    read = [
        [
            (_KOPECK * floor(cell * 100.0 + 0.5) if type(cell) is float and low < cell < high else None)
            if cell
            else NO_MONEY
            for cell in column
        ]
        for column in columns
    ]
    rows: list[tuple[Decimal, ...] | None] = list(zip(*read, strict=True))
    for column in read:
        # By identity: a Decimal is slow to compare with what is no number.
        for at in compress(count(), map(is_, column, repeat(None))):
            rows[at] = None
    return rows


class Quantities(dict[Cell, Decimal]):
    """As `Money`, with three decimals, or up to ten where the cell has them."""

    def __init__(self, sheet_mark: Callable[[], str | None]) -> None:
        self._sheet_mark = sheet_mark

    def __missing__(self, cell: Cell) -> Decimal:
        if isinstance(cell, float) and abs(cell) < _EXACT_KOPECKS and round(cell * 1000) / 1000 == cell:
            amount = _THOUSANDTH * round(cell * 1000)
        else:
            # Quantities print with three decimals, so a lone mark before three digits is a decimal mark.
            exact = _exact(cell, lambda: self._sheet_mark() or ("," if "," in str(cell) else "."))
            exact, short = exact.quantize(_FINEST_QUANTITY), exact.quantize(_NO_QUANTITY)
            amount = short if short == exact else exact.normalize()
        amount = self[cell] = amount or _NO_QUANTITY
        return amount


def printed_step(amounts: Iterable[Decimal | None], scale: int) -> Decimal:
    """The last decimal place that a report in thousands prints, after scaling. Zero if nothing was rounded."""
    if scale == 1:
        return Decimal(0)
    digits = str(gcd(scale * 100, *(int(amount * 100) for amount in amounts if amount)))
    step = 10 ** (len(digits) - len(digits.rstrip("0")))
    return Decimal(step) / 100 if step > 1 else Decimal(0)


def _to_kopecks(amount: Decimal) -> Decimal:
    return amount.quantize(NO_MONEY, ROUND_HALF_UP)


def _exact(cell: Cell, sheet_mark: Callable[[], str | None]) -> Decimal:
    # A spreadsheet keeps 15 digits; any further ones are the binary fraction's noise.
    amount = Decimal(f"{cell:.15g}") if isinstance(cell, float | int) else _parse(cell_text(cell), sheet_mark)
    return _within_limit(amount)


def _within_limit(amount: Decimal) -> Decimal:
    if not amount.is_finite() or abs(amount) >= _LARGEST:
        raise UnreadableAmount
    return amount


def _parse(text: str, sheet_mark: Callable[[], str | None]) -> Decimal:
    text = _UNIT.sub("", text.removeprefix("'"))
    if text in _DASHES:
        return NO_MONEY
    signed = _SIGNED.fullmatch(text) if len(text) < 64 else None
    if not signed or not signed.lastindex:
        raise UnreadableAmount
    digits = signed[signed.lastindex].strip()
    if either := _EITHER_WAY.fullmatch(digits):
        if (mark := sheet_mark()) is None:
            raise UnreadableAmount
        amount = Decimal(digits.replace(either[1], "." if either[1] == mark else ""))
    else:
        amount = _unsigned(digits)
    return amount if signed.lastindex == 4 else -amount


def _unsigned(digits: str) -> Decimal:
    if digits.startswith(("0,", "0.")) and digits[2:].isascii() and digits[2:].isdigit():
        return Decimal(f"0.{digits[2:]}")
    number = _NUMBER.fullmatch(digits)
    if not number or not (number["whole"] or number["fraction"]):
        raise UnreadableAmount
    if number["gap"] and number["gap"] == number["mark"]:
        raise UnreadableAmount
    whole = number["whole"].replace(number["gap"] or " ", "")
    return Decimal(f"{whole or 0}.{number['fraction'] or 0}{number['exponent'] or ''}")
