"""The sums that hold in every report as 1C printed it."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import chain, islice, pairwise

from domain.documents.result import MONEY_TYPES, FigureFinding, Row
from domain.kernel.accounts import Chart, chart_of, is_budget, is_off_balance
from domain.kernel.findings import Finding, Wording
from recognizer.table.doubts import printed, short_name
from recognizer.table.indicators import CURRENCY, QUANTITY, TAX_LEDGERS, indicator_names
from recognizer.table.items import (
    NOTHING,
    Figures,
    Item,
    add_up,
    filled_from,
    has_balances,
    has_unknown,
    of_type,
)
from recognizer.table.special_rows import is_subtotal
from recognizer.table.turnovers_only import TurnoversOnly
from recognizer.table.words import plain

ROW_EQUATION = Wording(
    "ROW_EQUATION",
    "Row {row_number} ({name}): the opening balance and the turnovers give a closing balance of {expected}, "
    "but the row shows {shown} (debit less credit).",
    "Строка {row_number} ({name}): начальное сальдо и обороты дают конечное сальдо {expected}, "
    "а в строке {shown} (дебет минус кредит).",
)
CHILDREN_SUM = Wording(
    "CHILDREN_SUM",
    "Row {row_number} ({name}): the {figure} is {shown}, but the rows under it give {expected}.",
    "Строка {row_number} ({name}): {figure} {shown}, а по вложенным строкам выходит {expected}.",
)
TOTAL_SUM = Wording(
    "TOTAL_SUM",
    "Row {row_number} ({name}): the {figure} is {shown}, but the top rows add up to {expected}.",
    "Строка {row_number} ({name}): {figure} {shown}, а строки верхнего уровня дают {expected}.",
)
PERIOD_CHAIN = Wording(
    "PERIOD_CHAIN",
    "Row {row_number} ({name}): the period opens with {shown}, but the one before it closed with {expected}.",
    "Строка {row_number} ({name}): период начинается с сальдо {shown}, а предыдущий закончился с {expected}.",
)
_FIGURES = (
    Wording("opening", "net opening balance", "свёрнутое начальное сальдо")(),
    Wording("turnover_debit", "debit turnover", "оборот по дебету")(),
    Wording("turnover_credit", "credit turnover", "оборот по кредиту")(),
    Wording("closing", "net closing balance", "свёрнутое конечное сальдо")(),
)
_OPENING, _DEBIT, _CREDIT, _CLOSING = range(4)
_MOST_WRONG_TOTALS = 100
# A workbook keeps 15 digits of a quantity, which may have ten decimals.
_QUANTITY_NOISE = Decimal("1e-6")


@dataclass(frozen=True, slots=True)
class Violation:
    """Put into words only if it is going to be shown: a wrong tree has as many as it has rows."""

    wording: Wording
    row: Row
    shown: Decimal
    expected: Decimal
    figure: int = _CLOSING

    def finding(self, sheet: str | None) -> Finding:
        name = short_name(self.row.name)
        told = self.wording(
            sheet=sheet,
            row_number=self.row.row_number,
            name=name
            if self.row.data_type in MONEY_TYPES
            else indicator_names([self.row.data_type], f"{name}, "),
            figure=_FIGURES[self.figure],
            shown=self._printed(self.shown),
            expected=self._printed(self.expected),
        )
        return FigureFinding.model_validate({**dict(told), "figure": _FIGURES[self.figure].code})

    def _printed(self, amount: Decimal) -> Finding:
        places = max(2, *(-int(each.as_tuple().exponent) for each in (self.shown, self.expected)))
        return printed(amount, places)


class Arithmetic:
    """Checks one linked tree. `rounding` is the step to which its money was rounded in print, or zero."""

    def __init__(self, items: Sequence[Item], totals: Sequence[Item], rounding: Decimal) -> None:
        self._items, self._totals, self._rounding = items, totals, rounding
        self._turnovers_only = TurnoversOnly(items)
        #: A total that is not that of its own section costs a pass over all the top rows.
        self._long_passes = 0

    def in_rows(self) -> Iterator[Violation]:
        for item in chain(self._items, self._totals):
            for data_type, figures in item.figures.items():
                if figures and (expected := figures[0] + figures[1] - figures[2]) != figures[3]:
                    row = item.row_of(data_type)
                    excused = not has_balances(row) and item in self._turnovers_only
                    if not excused and _differ(expected, figures[3], self._slack(data_type, 4)):
                        yield Violation(ROW_EQUATION, row, figures[3], expected)

    def in_tree(self) -> Iterator[Violation]:
        for item in self._items:
            children = item.children
            if not children or _plainly_adds_up(item, children):
                continue
            parts = [child for child in children if child.head.row_type != "PERIOD"]
            if parts:
                yield from self._against(CHILDREN_SUM, item, parts)
            if len(parts) < len(children):
                periods = [child for child in children if child.head.row_type == "PERIOD"]
                yield from self._against(CHILDREN_SUM, item, periods)
        roots = [item for item in self._items if item.parent is None]
        starts = [0, *map(_row_number, self._totals)]
        verdicts = (
            self._against_total(total, since, roots)
            for total, since in zip(self._totals, starts, strict=False)
        )
        for violations in islice(filter(None, verdicts), _MOST_WRONG_TOTALS):
            yield from violations

    def is_total_of(self, item: Item, roots: list[Item]) -> bool:
        """Whether `item` has amounts that could be read, and they are those of the top rows above it."""
        figures = item.figures[item.head.data_type] or NOTHING
        is_filled = any(figure and not figure.is_nan() for figure in figures)
        return is_filled and not self._against_total(item, 0, roots)

    def _against(self, wording: Wording, whole: Item, parts: Sequence[Item]) -> Iterator[Violation]:
        for data_type, shown in whole.figures.items():
            found = _figures_of(parts, data_type)
            if shown is None or found is None:
                continue
            expected = _sum_of(parts, found)
            if _are_periods(parts):
                yield from self._chain(parts, data_type)
            if expected == shown or self._is_not_summed(data_type, whole, parts, found):
                continue
            slack = self._slack(data_type, 2 * len(parts) + 2)
            for at in self._summed_figures(parts, data_type):
                if _differ(shown[at], expected[at], slack):
                    yield Violation(wording, whole.row_of(data_type), shown[at], expected[at], at)
                    break

    def _summed_figures(self, parts: Sequence[Item], data_type: str) -> tuple[int, ...]:
        bare = parts and not any(has_balances(part.row_of(data_type)) for part in parts)
        if bare and parts[0] in self._turnovers_only:
            return _DEBIT, _CREDIT
        return _OPENING, _DEBIT, _CREDIT, _CLOSING

    def _chain(self, periods: Sequence[Item], data_type: str) -> Iterator[Violation]:
        shown = [(period, figures) for period in periods if (figures := period.figures.get(data_type))]
        for (_, before), (period, after) in pairwise(shown):
            if _differ(before[3], after[0], self._slack(data_type, 2)):
                yield Violation(PERIOD_CHAIN, period.row_of(data_type), after[0], before[3], _OPENING)

    def _against_total(self, total: Item, since: int, roots: list[Item]) -> list[Violation]:
        """A total may cover its own section, which starts after row `since`, or the balance-sheet accounts."""
        number = total.head.row_number
        start, stop = (bisect_left(roots, row, key=_row_number) for row in (since, number))
        section = roots[start:stop]
        nearby = [[item] for item in self._path_above(number)]
        if section and (start == 0 or self._may_cover_only(total, section)):
            nearby.insert(0, section)
        if any(not any(self._against(TOTAL_SUM, total, parts)) for parts in nearby):
            return []
        self._long_passes += 1
        if self._long_passes > _MOST_WRONG_TOTALS:
            return list(self._against(TOTAL_SUM, total, section))
        readings = [
            list(self._against(TOTAL_SUM, total, parts)) for parts in self._scopes(roots[:stop] or roots)
        ]
        return readings[0] if all(readings) else []

    def _may_cover_only(self, total: Item, section: list[Item]) -> bool:
        """The last «Итого» is that of the whole report, unless it says otherwise or sums off-balance accounts."""
        if (
            total is not self._totals[-1]
            or is_subtotal(total.head.name)
            or "забаланс" in plain(total.head.name)
        ):
            return True
        return not any(map(self._is_on_balance, section))

    def _scopes(self, roots: list[Item]) -> list[list[Item]]:
        """The top rows that a report's total may add up, the likeliest first."""
        accounts = of_type(roots, "ACCOUNT")
        balance_sheet = [root for root in roots if self._is_on_balance(root)]
        budget = [root for root in accounts if is_budget(root.code or "")]
        return [balance_sheet or roots, budget or roots, roots]

    def _is_on_balance(self, root: Item) -> bool:
        return root.head.row_type != "ACCOUNT" or not is_off_balance(root.code or "", self._chart)

    @cached_property
    def _chart(self) -> Chart:
        return chart_of(item.code for item in self._items if item.head.row_type == "ACCOUNT")

    def _path_above(self, number: int) -> Iterator[Item]:
        """The items that a subtotal in the middle of the table could be repeating."""
        at = bisect_left(self._items, number, key=_row_number)
        item = self._items[at - 1] if at and number < _row_number(self._totals[-1]) else None
        while item:
            yield item
            item = item.parent

    def _slack(self, data_type: str, terms: int) -> Decimal:
        """Each rounded term may be off by half a step."""
        if data_type in (QUANTITY, CURRENCY):
            return _QUANTITY_NOISE
        return self._rounding * terms / 2

    def _is_not_summed(
        self, data_type: str, whole: Item, parts: Sequence[Item], found: Sequence[Figures]
    ) -> bool:
        """1C leaves a sum blank over mixed units or currencies, and some fields keep only some indicators."""
        blank_parts = all(figures == NOTHING for figures in found)
        if data_type in MONEY_TYPES:
            return blank_parts and any(any(part.figures.get(QUANTITY) or ()) for part in parts)
        if data_type in TAX_LEDGERS and whole.head.row_type != "TOTAL":
            return not found
        return blank_parts or whole.figures[data_type] == NOTHING


def _row_number(item: Item) -> int:
    return item.head.row_number


def _differ(one: Decimal, other: Decimal, slack: Decimal) -> bool:
    """False if either is unknown: that cell has a finding of its own."""
    difference = abs(one - other)
    return not difference.is_nan() and difference > slack


def _are_periods(parts: Sequence[Item]) -> bool:
    return bool(parts) and parts[0].head.row_type == "PERIOD"


def _figures_of(parts: Sequence[Item], data_type: str) -> list[Figures] | None:
    """Of the parts that have this indicator. None if they cannot be added up.

    The rows under an unreadable cell stand in for it, so that the leaves are still held against the total.
    """
    found = []
    for part in parts:
        if data_type not in part.figures:
            continue
        figures = part.figures[data_type]
        if figures is None:
            return None
        if part.children and has_unknown(figures) and (under := _figures_of(part.children, data_type)):
            figures = filled_from(figures, _sum_of(part.children, under))
        found.append(figures)
    return found


def _sum_of(parts: Sequence[Item], found: list[Figures]) -> Figures:
    """Periods follow each other, so only their turnovers add up."""
    opening, debit, credit, closing = add_up(found)
    if found and _are_periods(parts):
        opening, closing = found[0][_OPENING], found[-1][_CLOSING]
    return opening, debit, credit, closing


def _plainly_adds_up(whole: Item, parts: list[Item]) -> bool:
    """The quick answer for nearly every parent. False only means that it needs a closer look."""
    if len(parts) == 1:
        return parts[0].figures == whole.figures
    for data_type, shown in whole.figures.items():
        if not shown:
            return False
        opening, debit, credit, closing = shown
        for part in parts:
            if part.head.row_type == "PERIOD" or not (each := part.figures.get(data_type)):
                return False
            opening, debit, credit, closing = (
                opening - each[0],
                debit - each[1],
                credit - each[2],
                closing - each[3],
            )
        if opening or debit or credit or closing:
            return False
    return True
