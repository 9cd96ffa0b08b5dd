"""Reporting periods, and the ways in which 1C spells them in a title."""

from calendar import monthrange
from datetime import date, timedelta
from typing import Literal, NamedTuple, get_args

Spelling = Literal["words", "months", "dates", "short_dates", "mixed_dates", "english", "none"]
SPELLINGS: tuple[Spelling, ...] = get_args(Spelling)

MONTHS = (
    *("Январь", "Февраль", "Март", "Апрель", "Май", "Июнь"),
    *("Июль", "Август", "Сентябрь", "Октябрь", "Ноябрь", "Декабрь"),
)
_GENITIVE = (
    *("января", "февраля", "марта", "апреля", "мая", "июня"),
    *("июля", "августа", "сентября", "октября", "ноября", "декабря"),
)
_ENGLISH = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
_FROM_JANUARY = {6: "1 полугодие ", 9: "9 месяцев ", 12: ""}


class Period(NamedTuple):
    start: date
    end: date

    @property
    def whole_months(self) -> bool:
        return self.start.day == 1 and self.end == _month_end(self.end.year, self.end.month)

    @property
    def quarter(self) -> int | None:
        """The quarter that the period is, or that it runs to from 1 January."""
        start, end = self
        fits = self.whole_months and start.year == end.year and start.month in (1, end.month - 2)
        return end.month // 3 if fits and end.month % 3 == 0 else None

    @property
    def cumulative(self) -> bool:
        return self.quarter not in (None, 1) and self.start.month == 1

    def months(self) -> list[tuple[int, int]]:
        """Each (year, month) that the period touches."""
        first, last = (day.year * 12 + day.month - 1 for day in self)
        return [(index // 12, index % 12 + 1) for index in range(first, last + 1)]

    def following(self) -> "Period":
        """The next quarter after a quarter or a year to date; otherwise the next period as long."""
        start = self.end + timedelta(days=1)
        if not self.whole_months:
            return Period(start, start + (self.end - self.start))
        last = start.year * 12 + start.month - 2 + (3 if self.quarter else len(self.months()))
        return Period(start, _month_end(last // 12, last % 12 + 1))


def quarter(year: int, number: int, *, cumulative: bool = False) -> Period:
    return Period(date(year, 1 if cumulative else number * 3 - 2, 1), _month_end(year, number * 3))


def month(year: int, number: int) -> Period:
    return Period(date(year, number, 1), _month_end(year, number))


def spell(period: Period, spelling: Spelling) -> str:
    """What follows «за» in the title. A spelling that cannot express the period gives dates."""
    start, end = period
    if spelling == "words" and start == end:
        return f"{end.day} {_GENITIVE[end.month - 1]} {end.year} г."
    if spelling == "words" and period.cumulative:
        return f"{_FROM_JANUARY[end.month]}{end.year} г."
    if spelling == "words" and period.quarter:
        return f"{period.quarter} квартал {end.year} г."
    if spelling in ("words", "months") and period.whole_months:
        return " - ".join(dict.fromkeys(f"{MONTHS[day.month - 1]} {day.year} г." for day in period))
    if spelling == "english" and period.cumulative and period.quarter == 2:
        return f"1-st half year of {end.year}"
    if spelling == "english" and period.whole_months:
        return " - ".join(dict.fromkeys(f"{_ENGLISH[day.month - 1]} {day.year}" for day in period))
    if spelling == "short_dates":
        return f"{start:%d.%m.%y} - {end:%d.%m.%y}"
    if spelling == "mixed_dates":
        return f"{start:%d.%m.%y} - {end:%d.%m.%Y}"
    return f"{start:%d.%m.%Y} - {end:%d.%m.%Y}"


def _month_end(year: int, month: int) -> date:
    return date(year, month, monthrange(year, month)[1])
