"""Finds the Дебет and Кредит captions in a row, and pairs them."""

import re
from bisect import bisect

from recognizer.sheet import Cell, cell_text
from recognizer.table.words import plain

_DEBIT = re.compile(r"\b(?:деб[еи]т(?!ор)\w*|деб|д-?т|debit|dr)\b")
_CREDIT = re.compile(r"\b(?:кредит(?!ор)\w*|кред|к-?т|credit|cr)\b")
_LONGEST_CAPTION = 120


def is_side(text: str) -> bool:
    return bool(_DEBIT.match(plain(text)) or _CREDIT.match(plain(text)))


def side_pairs(row: list[Cell], *, scanned: bool) -> list[tuple[int, int]]:
    """The row's (debit, credit) columns. Empty for a row with too few captions to head a trial balance."""
    debits: list[int] = []
    credits: list[int] = []
    for column, cell in enumerate(row):
        # A merged caption may have been copied into each of its cells.
        if (
            isinstance(cell, str)
            and 1 < len(cell) < _LONGEST_CAPTION
            and not (column and cell == row[column - 1])
        ):
            text = plain(cell, scanned=scanned)
            debit, credit = _DEBIT.search(text), _CREDIT.search(text)
            if bool(debit) != bool(credit):
                (debits if debit else credits).append(column)
    if len(debits) == len(credits) >= 3:
        return list(zip(debits, credits, strict=True))
    if min(len(debits), len(credits)) >= 3:
        # Someone has added a column of one side. Each credit goes with the first debit before it.
        firsts = {bisect(credits, column): column for column in reversed(debits)}
        return [(firsts[at], column) for at, column in enumerate(credits) if at in firsts]
    return _retyped_pairs(row, debits, credits) if len(debits) + len(credits) in (4, 5) else []


def _retyped_pairs(row: list[Cell], debits: list[int], credits: list[int]) -> list[tuple[int, int]]:
    """Of six captions in a row, two may have been reworded («Долг») or misread, if the rest are in place."""
    filled = [column for column, cell in enumerate(row) if cell_text(cell)]
    runs = (filled[start : start + 6] for start in range(len(filled) - 5))
    fits = [run for run in runs if {*debits} <= {*run[::2]} and {*credits} <= {*run[1::2]}]
    return list(zip(fits[0][::2], fits[0][1::2], strict=True)) if len(fits) == 1 else []
