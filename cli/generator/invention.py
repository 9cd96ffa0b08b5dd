"""Books invented from a seed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import count
from random import Random
from typing import Any

from cli.generator import accounts
from cli.generator.form import CONTRACTS, COUNTERPARTIES, Form
from cli.generator.lines import BLANK, ZERO, Line, Movement, add_up
from cli.generator.names import invent_inn, invent_value
from cli.generator.report import Report, compose

Counterparty = str | tuple[str, str | None]
_FIRST_INVENTED_INN = 1_000_000  # Clear of the small seeds that callers give their own companies.
_BRANCHING = (1, 1, 2, 3)


def generate(
    seed: int = 0,
    rows: int = 40,
    *,
    counterparties: Sequence[Counterparty] = (),
    off_balance: bool = False,
    **options: Any,
) -> Report:
    """A sound report of about `rows` rows. `options` are the fields of `Form`.

    `counterparties`, each a name or a (name, INN) pair, come before the invented ones. `off_balance` adds
    such accounts to a whole chart. A report without grouping fields is as long as its list of accounts.
    """
    if options.get("layout") == "bgu":
        options = {"account": "101.00", "indicators": ("BU", "QTY")} | options
    form = Form(**options)
    if form.fields is None:
        form = replace(form, fields=accounts.usual_fields(form.account))
    rng = Random(seed)
    lines = list(_Books(rng, form, counterparties).lines(rows))
    if form.account is None:
        extra = accounts.OFF_BALANCE if off_balance else ()
        lines = _balanced([*lines, *(_with_amounts(rng, form, Line(code)) for code in extra)])
    return compose(lines, form, seed)


def next_period(report: Report, seed: int = 0, *, cumulative: bool = False, **options: Any) -> Report:
    """The report that follows: the same lines open where they closed, and get new turnovers.

    With `cumulative` it keeps the start and the opening balances, and adds the new turnovers to the old.
    """
    period = report.form.period.following()
    if cumulative:
        period = period._replace(start=report.form.period.start)
    form = replace(report.form, period=options.pop("period", period), **options)
    rng = Random(f"{seed} {period}")
    lines = []
    for line in report.lines:
        fresh = _with_amounts(rng, form, line)
        moved = {}
        for data_type in form.data_types:
            if old := line.movement(data_type):
                was, new = old.amounts(), (fresh.movement(data_type) or Movement()).amounts()
                start = was if cumulative else Movement(was.closing).amounts()
                moved[data_type] = Movement(
                    start.opening,
                    start.turnover_debit + new.turnover_debit,
                    start.turnover_credit + new.turnover_credit,
                )
        lines.append(_moving(line, moved.pop(form.data_types[0]), moved))
    return compose(lines if form.account else _balanced(lines), form, report.seed)


class _Books:
    def __init__(self, rng: Random, form: Form, counterparties: Sequence[Counterparty]) -> None:
        self._rng = rng
        self._form = form
        self._fields = form.fields or ()
        self._wanted = [(one, None) if isinstance(one, str) else one for one in reversed(counterparties)]
        self._inns: dict[str, str | None] = dict(self._wanted)
        self._items = 0

    def lines(self, rows: int) -> Iterator[Line]:
        form = self._form
        codes = accounts.posting_accounts(form.account, budget=form.layout == "bgu")
        for index in count():
            printed = (self._items + len(codes) + 2) * len(form.indicators)
            full = printed >= rows and not (self._wanted and COUNTERPARTIES in self._fields)
            if index >= len(codes) and (full or not self._fields):
                return
            for values in self._branches({}):
                name = values.pop(COUNTERPARTIES, None)
                contract = values.pop(CONTRACTS, None)
                inn = self._inns.get(name or "")
                line = Line(
                    codes[index % len(codes)], name, contract, inn=inn, analytics=values, namesake=index
                )
                yield _with_amounts(self._rng, form, line)

    def _branches(self, values: dict[str, str]) -> Iterator[dict[str, str]]:
        if len(values) == len(self._fields):
            self._items += round(len(self._form.period.months()) * 0.6) if self._form.period_rows else 0
            yield values
            return
        field = self._fields[len(values)]
        siblings = self._rng.choice(_BRANCHING) if values else 1
        for value in dict.fromkeys([self._value(field) for _ in range(siblings)]):
            self._items += 1
            yield from self._branches(values | {field: value})

    def _value(self, field: str) -> str:
        if field == COUNTERPARTIES and self._wanted:
            return self._wanted.pop()[0]
        if self._rng.random() < 0.03:
            return BLANK
        value = invent_value(self._rng, field, self._form.period.end.year)
        if field == COUNTERPARTIES and value not in self._inns:
            inn = invent_inn(_FIRST_INVENTED_INN + self._rng.randrange(10**6), person=value.startswith("ИП"))
            self._inns[value] = None if value.isascii() else inn
        return value


def _with_amounts(rng: Random, form: Form, line: Line) -> Line:
    unit = Decimal("10.00") if form.thousands else Decimal("0.01")
    money = _movement(rng, unit, 5 if form.thousands else 9, accounts.usually_credit(line.account))
    others = {}
    taxed = money
    for data_type in ("PR", "VR"):
        if "NU" in form.indicators and rng.random() < 0.2:
            gap = Movement(0, rng.randint(1, 9999) * unit, 0)
            others[data_type] = gap
            taxed = taxed._replace(debit=Decimal(taxed.debit) - Decimal(gap.debit))
            others["NU"] = taxed
    for data_type, step, share in (("QTY", rng.choice(("1.000", "0.001")), 0.9), ("CUR", "0.01", 0.5)):
        if data_type in form.indicators and rng.random() < share:
            others[data_type] = _movement(rng, Decimal(step), 5, credit_side=False)
    return _moving(line, money, others)


def _moving(line: Line, money: Movement, others: dict[str, Movement]) -> Line:
    return replace(line, opening=money.opening, debit=money.debit, credit=money.credit, others=others)


def _movement(rng: Random, unit: Decimal, digits: int, credit_side: bool) -> Movement:
    def amount() -> Decimal:
        units = rng.randrange(1, 10 ** rng.randint(digits - 4, digits))
        return (units * 100 if units < 10 ** (digits - 2) and rng.random() < 0.3 else units) * unit

    kind = rng.random()
    opening = amount() if kind < 0.65 else ZERO
    if kind < 0.12:  # Dormant.
        added = taken = ZERO
    else:
        added = amount() if not opening or rng.random() < 0.75 else ZERO
        taken = rng.choice((ZERO, opening + added, amount(), amount()))
        if opening and rng.random() < 0.03:  # A reversal, which 1C prints as a negative turnover.
            added = -amount()
    return Movement(-opening, taken, added) if credit_side else Movement(opening, added, taken)


def _balanced(lines: list[Line]) -> list[Line]:
    """Let retained earnings take up the difference, as double entry demands of a whole chart."""
    lines = [line for line in lines if line.account != accounts.RETAINED_EARNINGS]
    inside = [line for line in lines if line.account not in accounts.OFF_BALANCE]
    money = add_up(Movement(line.opening, line.debit, line.credit).amounts() for line in inside)
    excess = money.turnover_debit - money.turnover_credit
    rest = Movement(-money.opening, max(ZERO, -excess), max(ZERO, excess))
    return [*lines, _moving(Line(accounts.RETAINED_EARNINGS), rest, {})]
