"""The periods that books are kept for."""

from datetime import date

from domain.books.model import Span
from domain.model.periods import month_end


def quarter_start(day: date) -> date:
    return date(day.year, day.month - (day.month - 1) % 3, 1)


def quarter_to(end: date) -> Span:
    return Span(quarter_start(end), end)


def year_to(end: date) -> Span:
    return Span(date(end.year, 1, 1), end)


def quarter_of(day: date) -> Span:
    start = quarter_start(day)
    return Span(start, month_end(start.year, start.month + 2))
