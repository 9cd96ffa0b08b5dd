"""Finds a card's header: a date, a document, both sides' analytics, then Дебет and Кредит."""

import re
from dataclasses import dataclass
from itertools import islice

from recognizer.sheet import Sheet
from recognizer.table.words import plain

_ROWS_SEARCHED = 500
_FEWEST_CAPTIONS = 6
_CAPTIONS = {
    "date": r"период|дата|period|date",
    "document": r"документ|document",
    "debit_analytics": r"аналитика (?:по )?(?:д-?т|дебету?)|(?:dr|debit) (?:analytics|dimensions?)",
    "credit_analytics": r"аналитика (?:по )?(?:к-?т|кредиту?)|(?:cr|credit) (?:analytics|dimensions?)",
    "indicator": r"показа\W*тел[ьи]|indicators?",
    "debit": r"дебет|дт|debit",
    "credit": r"кредит|кт|credit",
    "balance": r"(?:текущее )?сальдо|(?:current |running )?balance",
}
_CAPTION = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in _CAPTIONS.items()))
_REQUIRED = {"date", "document", "debit_analytics", "credit_analytics", "debit", "credit"}
_ACCOUNT = re.compile(r"счет|account")
# A caption spans the columns up to the next one. The last has none after it, and notes may stand further right.
_LAST_SPAN = 8


@dataclass(frozen=True, slots=True)
class Side:
    """The columns under Дебет or Кредит."""

    account: int
    #: The account's column too: the last row starts its turnovers there.
    span: range


@dataclass(frozen=True, slots=True)
class CardColumns:
    """Row and column indexes. The header takes the rows from `top` up to `body`."""

    top: int
    body: int
    date: int
    document: int
    debit_analytics: int
    credit_analytics: int
    indicator: int | None
    debit: Side
    credit: Side
    #: The letter Д or К, then the number. Empty if the card has no running balance.
    balance: range


def find_card(sheet: Sheet, start: int, stop: int | None = None) -> CardColumns | None:
    """The first header among the rows from `start` up to `stop`."""
    headers = (card_header_at(sheet, index) for index in islice(sheet.filled(start, stop), _ROWS_SEARCHED))
    return None if sheet.printed else next(filter(None, headers), None)


def card_header_at(sheet: Sheet, index: int) -> CardColumns | None:
    spans = _spans(sheet, index)
    if not spans.keys() >= _REQUIRED:
        return None
    below = next(sheet.filled(index + 1, index + 4), index + 1)
    accounts = [_account_column(sheet, below, spans[side]) for side in ("debit", "credit")]
    debit, credit = (
        Side(spans[side].start if account is None else account, spans[side])
        for side, account in zip(("debit", "credit"), accounts, strict=True)
    )
    return CardColumns(
        top=index,
        body=index + 1 if accounts == [None, None] else below + 1,
        date=spans["date"].start,
        document=spans["document"].start,
        debit_analytics=spans["debit_analytics"].start,
        credit_analytics=spans["credit_analytics"].start,
        indicator=spans["indicator"].start if "indicator" in spans else None,
        debit=debit,
        credit=credit,
        balance=spans.get("balance", range(0)),
    )


def _spans(sheet: Sheet, index: int) -> dict[str, range]:
    """The columns under each known caption of the row."""
    row = sheet.rows[index]
    # A merged caption may have been copied into each of its cells.
    starts = [
        at
        for at, cell in enumerate(row)
        if isinstance(cell, str) and cell.strip() and (not at or cell != row[at - 1])
    ]
    spans: dict[str, range] = {}
    if len(starts) >= _FEWEST_CAPTIONS:
        for start, stop in zip(starts, [*starts[1:], starts[-1] + _LAST_SPAN], strict=True):
            if caption := _CAPTION.fullmatch(plain(row[start])):
                spans.setdefault(str(caption.lastgroup), range(start, stop))
    return spans


def _account_column(sheet: Sheet, index: int, span: range) -> int | None:
    return next((column for column in span if _ACCOUNT.fullmatch(plain(sheet.cell(index, column)))), None)
