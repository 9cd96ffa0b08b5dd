"""The periods that have documents."""

from collections.abc import Iterable
from datetime import date

from domain.model.access import User
from domain.model.cards import Window
from domain.model.periods import classify_period
from domain.ports.reports import OpenBooks
from domain.reports.cards import PeriodCard, Periods, windowed


def quarter_ending(day: date) -> int | None:
    return classify_period(date(day.year, 1, 1), day).quarter


def default_period(ends: Iterable[date], today: date) -> date | None:
    """The latest quarter that is over. A stray month, or a year mistyped in a title, does not take its place."""
    return max(ends, key=lambda end: (end <= today, quarter_ending(end) is not None, end), default=None)


async def list_periods(opened: OpenBooks, user: User, today: date, window: Window) -> Periods:
    async with opened as books:
        sizes = await books.period_sizes(user)
    cards = [
        PeriodCard(
            period_end=end,
            year=end.year,
            quarter=quarter_ending(end),
            document_count=documents,
            entity_count=entities,
        )
        for end, documents, entities in sizes
    ]
    default = default_period((card.period_end for card in cards), today)
    return Periods(items=windowed(cards, window), total=len(cards), default_period_end=default)
