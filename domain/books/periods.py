"""The periods that books are kept for."""

from collections.abc import Iterator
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


def quarters_of(start: date | None, end: date) -> Iterator[Span]:
    """The calendar quarters that a report tells about: that of its end, and that of its start."""
    yield quarter_of(end)
    if start and start.year == end.year and start > date(end.year, 1, 1):
        yield quarter_of(start)
