"""Which quarter a report's dates stand for."""

from calendar import monthrange
from dataclasses import dataclass
from datetime import date


@dataclass(frozen=True, slots=True)
class Period:
    year: int | None = None
    quarter: int | None = None
    is_cumulative: bool = False


def month_end(year: int, month: int) -> date:
    return date(year, month, monthrange(year, month)[1])


def classify_period(start: date | None, end: date | None) -> Period:
    """The year is that of `end`.

    There is a quarter only if the period ends on a quarter's last day and starts on that quarter's
    first day or on 1 January. The latter, past the first quarter, is cumulative: a full year is Q4.
    """
    if end is None:
        return Period()
    if end.month % 3 == 0 and end == month_end(end.year, end.month):
        if start == date(end.year, end.month - 2, 1):
            return Period(end.year, end.month // 3)
        if start == date(end.year, 1, 1):
            return Period(end.year, end.month // 3, is_cumulative=True)
    return Period(end.year)
