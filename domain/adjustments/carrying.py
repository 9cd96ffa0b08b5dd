"""What the adjustments post at a date. Balances are cumulative, so nothing is stored for a later period.

Of an adjustment and its copies only the latest is carried, so a copy never doubles it.
"""

from collections.abc import Sequence
from datetime import date
from uuid import UUID

from domain.adjustments.model import Adjustment, AdjustmentKind, AdjustmentLine
from domain.books.results import RETAINED_EARNINGS, is_result


def in_force(adjustments: Sequence[Adjustment], period_end: date) -> list[Adjustment]:
    """Those carried from earlier periods, with the lines that they post now, and then the period's own."""
    own = [each for each in adjustments if each.period_end == period_end]
    copied = {each.series for each in own}
    carried = []
    for adjustment in _latest_before(adjustments, period_end):
        if adjustment.series not in copied and (lines := _lines_carried(adjustment, period_end)):
            carried.append(adjustment.model_copy(update={"lines": lines, "is_carried": True}))
    return [*carried, *own]


def awaiting_a_kind(adjustments: Sequence[Adjustment], period_end: date, since: date) -> list[Adjustment]:
    """The earlier ones, from the period `since` on, of which nobody has said whether they still apply."""
    earlier = _latest_before(adjustments, period_end)
    return [each for each in earlier if each.kind is None and each.period_end >= since]


def standing_lines(adjustment: Adjustment, period_end: date) -> list[AdjustmentLine]:
    """In a later year, what it did to the P&L is in retained earnings."""
    if period_end.year == adjustment.period_end.year:
        return adjustment.lines
    return [_in_retained_earnings(line) if is_result(line.account) else line for line in adjustment.lines]


def _latest_before(adjustments: Sequence[Adjustment], period_end: date) -> list[Adjustment]:
    earlier = [each for each in adjustments if each.period_end < period_end]
    latest: dict[UUID, Adjustment] = {}
    for adjustment in sorted(earlier, key=lambda each: each.period_end):
        latest[adjustment.series] = adjustment
    return [each for each in earlier if latest[each.series] is each]


def _lines_carried(adjustment: Adjustment, period_end: date) -> list[AdjustmentLine]:
    if adjustment.kind is AdjustmentKind.STANDING and period_end <= (adjustment.last_period_end or date.max):
        return standing_lines(adjustment, period_end)
    if adjustment.kind is AdjustmentKind.REVERSING and adjustment.period_end == date(
        period_end.year - 1, 12, 31
    ):
        return _reversed_in_the_new_year(adjustment)
    return []


def _reversed_in_the_new_year(adjustment: Adjustment) -> list[AdjustmentLine]:
    """An entry and its reversal leave nothing, unless they fall in two years: each year keeps its half of the P&L."""
    lines = []
    for line in adjustment.lines:
        if is_result(line.account):
            reversal = line.model_copy(update={"debit": line.credit, "credit": line.debit, "increase": False})
            lines += [_in_retained_earnings(line), reversal]
    return lines


def _in_retained_earnings(line: AdjustmentLine) -> AdjustmentLine:
    return line.model_copy(update={"account": RETAINED_EARNINGS})
