"""Debit and credit, where either may be unknown."""

from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from functools import partial, reduce
from operator import attrgetter
from typing import Any, NamedTuple, cast

from domain.books.model import CLOSING, FIGURES, OPENING, TURNOVER, Figure
from domain.directory.countries import NOT_STATED, ROUBLE
from domain.kernel.accounts import Chart
from domain.kernel.amounts import AMOUNT_FIELDS, ZERO


class Sides(NamedTuple):
    debit: Decimal | None
    credit: Decimal | None

    @property
    def is_known(self) -> bool:
        return self.debit is not None and self.credit is not None

    @property
    def net(self) -> Decimal | None:
        return None if self.debit is None or self.credit is None else self.debit - self.credit

    def plus(self, other: "Sides", sign: int = 1) -> "Sides":
        (debit, credit), (more_debit, more_credit) = self, other
        return _sides((_add(debit, more_debit, sign), _add(credit, more_credit, sign)))


# A named tuple's own constructor is Python code, and costs more than the additions do.
_sides: Callable[[tuple[Decimal | None, Decimal | None]], Sides] = partial(tuple.__new__, Sides)

Figures = dict[Figure, Sides]
NOTHING = Sides(ZERO, ZERO)
UNKNOWN = Sides(None, None)

# Debit and credit of the three figures, in the order of the sheet. Every row has one, so it is a bare tuple.
Amounts = tuple[
    Decimal | None, Decimal | None, Decimal | None, Decimal | None, Decimal | None, Decimal | None
]
ZEROS: Amounts = (ZERO, ZERO, ZERO, ZERO, ZERO, ZERO)
# Where a figure's debit stands among them. Its credit is next.
_DEBIT_AT = {OPENING: 0, TURNOVER: 2, CLOSING: 4}
amounts_of: Callable[[Any], Amounts] = attrgetter(*AMOUNT_FIELDS)


def sides_of(amounts: Amounts, figure: Figure) -> Sides:
    at = _DEBIT_AT[figure]
    return _sides((amounts[at], amounts[at + 1]))


def as_figures(amounts: Amounts) -> Figures:
    return {figure: sides_of(amounts, figure) for figure in FIGURES}


def as_amounts(figures: Figures) -> Amounts:
    """A figure that is not among them is unknown."""
    return figures.get(OPENING, UNKNOWN) + figures.get(TURNOVER, UNKNOWN) + figures.get(CLOSING, UNKNOWN)


def column_sums(rows: Sequence[Amounts], start: Amounts = ZEROS) -> Amounts:
    """A column with an unknown amount has an unknown sum."""
    # Any: an unknown amount is rare, so it is left to fail the addition and is not looked for.
    first: Any = start
    others: Sequence[Any] = rows
    a, b, c, d, e, f = first
    try:
        for more_a, more_b, more_c, more_d, more_e, more_f in others:
            a += more_a
            b += more_b
            c += more_c
            d += more_d
            e += more_e
            f += more_f
    except TypeError:
        return cast(Amounts, tuple(reduce(_add, column) for column in zip(start, *rows, strict=True)))
    return a, b, c, d, e, f


def has_unknown(rows: Iterable[Amounts]) -> bool:
    # `None in row` would have each Decimal ask whether None is a rational number, which is slow.
    return any(
        a is None or b is None or c is None or d is None or e is None or f is None
        for a, b, c, d, e, f in rows
    )


def _add(amount: Decimal | None, other: Decimal | None, sign: int = 1) -> Decimal | None:
    if amount is None or other is None:
        return None
    return amount + other if sign > 0 else amount - other


def add_up(amounts: Iterable[Sides]) -> Sides:
    debits: Decimal | None = ZERO
    credits: Decimal | None = ZERO
    for debit, credit in amounts:
        debits = None if debits is None or debit is None else debits + debit
        credits = None if credits is None or credit is None else credits + credit
    return Sides(debits, credits)


def agree(one: Sides, other: Sides, figure: Figure) -> bool:
    """Balances agree as net only, since 1C may net a parent row. What is unknown agrees with nothing."""
    return one.is_known and (one == other if figure is Figure.TURNOVER else one.net == other.net)


def left_over(whole: Sides, parts: Sides, figure: Figure, error: Decimal = ZERO) -> Sides:
    """What must be added to the parts for them to agree with the whole. Nothing, if either is unknown.

    Where the parts exceed a balance, the remainder keeps its sign and stands on the side of that balance.
    """
    rest = whole.plus(parts, -1)
    if rest.debit is None or rest.credit is None or is_nothing(rest, figure, error):
        return NOTHING
    if figure is Figure.TURNOVER or parts == NOTHING or min(rest.debit, rest.credit) >= 0:
        return rest
    if bool(whole.debit) == bool(whole.credit):
        return rest
    net = rest.debit - rest.credit
    return Sides(net, ZERO) if whole.debit else Sides(ZERO, -net)


def size_of(sides: Sides, figure: Figure) -> Decimal | None:
    """Without a sign: a balance counts as net, and a turnover by its larger side."""
    debit, credit = sides
    if debit is None or credit is None:
        return None
    return max(abs(debit), abs(credit)) if figure is TURNOVER else abs(debit - credit)


def is_nothing(sides: Sides, figure: Figure, error: Decimal = ZERO) -> bool:
    """`error` is what rounding can explain."""
    size = size_of(sides, figure)
    return size is not None and size <= error


def currency_of(stated: str | None, chart: Chart) -> str | None:
    """None is roubles. A report that states nothing is in roubles only if its chart of accounts is a Russian one."""
    if stated is None and chart in (Chart.FOUR_DIGIT, Chart.UNDOTTED):
        return NOT_STATED
    return None if stated == ROUBLE else stated
