"""The consolidation as a workbook in which every sum is a formula, so an accountant can trace it and go on from it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from itertools import product
from typing import NamedTuple

from domain.consolidation.trial_balance import is_netted
from domain.consolidation.views import (
    BY_PEOPLE,
    ConsolidatedAccount,
    ConsolidationRecord,
    DebitCredit,
    GroupEntry,
    GroupLine,
)
from domain.kernel.accounts import root_of
from domain.kernel.amounts import ZERO
from domain.kernel.tables import BOLD, Formula, Styled, Table, TableRow, Value, Workbook, styled, value_of
from domain.reconciliation.resolution import CLASS_NAMES
from domain.statements.views import Side

_ELIMINATIONS, _ADJUSTMENTS = "Элиминации", "Корректировки"
_DEBIT, _CREDIT, _YES = "Дт", "Кт", "да"
_FIRST_ROW = 3
_GROUP_COLUMNS = ("Сумма", _ELIMINATIONS, _ADJUSTMENTS, "Группа")
# They follow the group's columns, and keep its formulas short.
_WORKINGS = ("Расчёт: после проводок с известной стороной", "Расчёт: остальные корректировки")
_SIDES = {Side.DEBIT: _DEBIT, Side.CREDIT: _CREDIT, None: None}
_AMOUNTS = ("Счёт", "Дебет", "Кредит")
_LINE_CAPTIONS = (*_AMOUNTS, "Организация", "Контрагент", "Вид расчётов", "Субсчёт", "Договор", "Строка ОСВ")
_ADJUSTMENT_CAPTIONS = (*_AMOUNTS, "Увеличение", "Субсчёт", "Описание", "Автор", "Введена", "Организация")
# Column J of both sheets of entries: which of the account's balances the line changes.
_SIDE_CAPTION = "Сальдо"


class _Line(NamedTuple):
    account: str
    debit: Decimal
    credit: Decimal
    # Columns D to I.
    about: tuple[Value, ...]
    # None if it first reduces whatever the top-level account has on the opposite side.
    side: Side | None

    def row(self) -> TableRow:
        return [root_of(self.account), self.debit, self.credit, *self.about, _SIDES[self.side]]


def workbook_of(record: ConsolidationRecord) -> Workbook:
    """The sheets of entries all start with the account, the debit and the credit, which the formulas add up."""
    trial_balance = record.trial_balance
    eliminations, adjustments = list(_eliminations(record)), list(_adjustments(record))
    notes: list[TableRow] = [["Валюта", trial_balance.currency or "RUB"]]
    notes += [["Замечание", finding.message_ru] for finding in trial_balance.findings]
    notes += [["Не рассчитывается", limit.message_ru] for limit in trial_balance.not_computed]
    left = ([line.account, line.debit, line.credit, *_about(line)] for line in record.unreconciled)
    return Workbook(
        f"Консолидация {trial_balance.period_end}",
        [
            _TrialBalance(record, [*eliminations, *adjustments]).table(),
            Table(_ELIMINATIONS, (*_LINE_CAPTIONS, _SIDE_CAPTION), map(_Line.row, eliminations)),
            Table(_ADJUSTMENTS, (*_ADJUSTMENT_CAPTIONS, _SIDE_CAPTION), map(_Line.row, adjustments)),
            Table("Не исключено", _LINE_CAPTIONS, left),
            Table("Замечания", ("Вид", "Текст"), notes, widths=(20, 120)),
        ],
    )


def _eliminations(record: ConsolidationRecord) -> Iterator[_Line]:
    for each in record.eliminations:
        yield _Line(
            each.account, each.debit, each.credit, _about(each), Side.CREDIT if each.debit else Side.DEBIT
        )
    for entry in record.other_entries or ():
        for line in () if entry.kind in BY_PEOPLE else entry.lines:
            about = (
                line.entity_name,
                line.counterparty_name,
                printed_working(entry),
                line.account,
                line.contract,
            )
            yield _Line(line.account, line.debit, line.credit, (*about, line.row_number), line.side)


def _adjustments(record: ConsolidationRecord) -> Iterator[_Line]:
    if record.other_entries is None:
        yield from _adjustments_as_entered(record)
    authors = {
        each.id: (each.description, each.author, each.created_at.date()) for each in record.adjustments
    }
    for entry in record.other_entries or ():
        entered = (
            authors[entry.adjustment_id] if entry.adjustment_id else (printed_working(entry), None, None)
        )
        for line in entry.lines if entry.kind in BY_PEOPLE else ():
            names = " — ".join(filter(None, (line.entity_name, line.counterparty_name))) or None
            yield _Line(
                line.account, line.debit, line.credit, (None, line.account, *entered, names), line.side
            )


def _adjustments_as_entered(record: ConsolidationRecord) -> Iterator[_Line]:
    """A close with no journal posted them to top-level accounts."""
    for each in record.adjustments:
        for line in each.lines:
            side = (Side.DEBIT if line.debit else Side.CREDIT) if line.increase else None
            about = None, line.account, each.description, each.author, each.created_at.date(), None
            yield _Line(line.account, line.debit, line.credit, about, side)


def _about(line: GroupLine) -> tuple[Value, ...]:
    names = line.entity_name, line.counterparty_name, CLASS_NAMES[line.kind].ru
    return *names, line.account_code, line.contract, line.row_number


def printed_working(entry: GroupEntry) -> str:
    """With a true minus: a line may break after a hyphen, and the amount would then read as positive."""
    return re.sub(r"(?<=\s)-(?=\d)", "−", entry.working_ru)


def column_letters(column: int) -> str:
    """0 is A, and 26 is AA."""
    return (column_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


class _TrialBalance:
    """Accounts down; companies, their sum, eliminations, adjustments and the group across."""

    def __init__(self, record: ConsolidationRecord, lines: list[_Line]) -> None:
        self._trial_balance = record.trial_balance
        self._lines: defaultdict[str, list[_Line]] = defaultdict(list)
        for line in lines:
            self._lines[root_of(line.account)].append(line)
        self._companies = [company for company in self._trial_balance.companies if company.is_included]
        self._first_sum = 2 + 2 * len(self._companies)

    def table(self) -> Table:
        captions = [*(company.name for company in self._companies), *_GROUP_COLUMNS, *_WORKINGS]
        rows = [self._row(item, number) for number, item in enumerate(self._trial_balance.items, _FIRST_ROW)]
        return Table(
            "Консолидация",
            ["", f"на {self._trial_balance.period_end:%d.%m.%Y}", *[_DEBIT, _CREDIT] * len(captions)],
            [*rows, *self._totals(rows)],
            upper_header=[["Счёт", "Наименование", *(Styled(caption, span=2) for caption in captions)]],
            widths=(13, 44, *[19] * 2 * len(captions)),
            frozen_columns=2,
            printed_columns=range(2, self._first_sum + 2 * len(_GROUP_COLUMNS)),
        )

    def _row(self, item: ConsolidatedAccount, number: int) -> TableRow:
        shares = {share.legal_entity_id: share.combined for share in item.companies}
        own = [shares.get(company.legal_entity_id) for company in self._companies]
        amounts = [amount for each in own for amount in ((each.debit, each.credit) if each else (None, None))]
        lines = self._lines[item.account]
        values = [amount for each in _values(item, lines) for amount in (each.debit, each.credit)]
        formulas = (
            Formula(f"=ROUND({text},2)", value)
            for text, value in zip(self._formulas(number, is_netted(item)), values, strict=True)
        )
        return [item.account, item.name, *amounts, *formulas]

    def _formulas(self, row: int, has_one_balance: bool) -> Iterator[str]:
        sum_d, sum_c, _, _, all_d, all_c, _, _, base_d, base_c, less_d, less_c = (
            f"{column_letters(self._first_sum + offset)}{row}" for offset in range(12)
        )
        last = column_letters(self._first_sum - 1)
        # From B, so that the range is there even with no company.
        yield from (f'SUMIF($B$2:${last}$2,"{side}",$B{row}:${last}{row})' for side in (_DEBIT, _CREDIT))

        def entries(tab: str, column: str, more: str = "") -> str:
            return f"SUMIFS('{tab}'!${column}:${column},'{tab}'!$A:$A,$A{row}{more})"

        yield from (entries(tab, column) for tab in (_ELIMINATIONS, _ADJUSTMENTS) for column in "BC")
        off_d, off_c = f"MIN({less_c},MAX({base_d},0))", f"MIN({less_d},MAX({base_c},0))"
        rest = f"{less_d}-{off_c}-{less_c}+{off_d}"
        if has_one_balance:
            yield from (f"MAX({sign}({base_d}-{base_c}+{less_d}-{less_c}),0)" for sign in ("", "-"))
        else:
            yield f"{base_d}-{off_d}+MAX({rest},0)"
            yield f"{base_c}-{off_c}-MIN({rest},0)"

        def on_side(tab: str, column: str, side: str) -> str:
            return entries(tab, column, f",'{tab}'!$J:$J,\"{side}\"")

        # A line that is added by hand has no side. It is an increase, or else it reduces first.
        more_d, more_c = (
            entries(_ADJUSTMENTS, column, f",'{_ADJUSTMENTS}'!$D:$D,\"{_YES}\"") for column in "BC"
        )
        for start, more, side, raising, lowering in (
            (sum_d, more_d, _DEBIT, *"BC"),
            (sum_c, more_c, _CREDIT, *"CB"),
        ):
            changes = (
                f"+{on_side(tab, raising, side)}-{on_side(tab, lowering, side)}"
                for tab in (_ELIMINATIONS, _ADJUSTMENTS)
            )
            yield f"{start}+{more}{''.join(changes)}"
        for whole, more, column in ((all_d, more_d, "B"), (all_c, more_c, "C")):
            yield f"{whole}-{more}-{on_side(_ADJUSTMENTS, column, _DEBIT)}-{on_side(_ADJUSTMENTS, column, _CREDIT)}"

    def _totals(self, rows: list[TableRow]) -> Iterator[TableRow]:
        at = _FIRST_ROW + len(rows)
        columns = range(2, self._first_sum + 2 * len(_GROUP_COLUMNS))
        sums = {column: _column_sum(rows, column) for column in columns}
        # From the captions' row, so that an account inserted at the top is counted too.
        totals = [
            Formula(f"=SUM({column_letters(c)}2:{column_letters(c)}{at - 1})", sums[c]) for c in columns
        ]
        yield styled([None, "Итого", *totals], BOLD)
        checks: list[Formula | None] = []
        for c in columns[::2]:
            checks += [
                Formula(
                    f"=ROUND({column_letters(c)}{at}-{column_letters(c + 1)}{at},2)", sums[c] - sums[c + 1]
                ),
                None,
            ]
        yield styled([None, "Дебет минус кредит", *checks], BOLD)
        # An entry that is added by hand on an account with no row here reaches no figure.
        first = self._first_sum + 2
        left_out = [
            Formula(f"=ROUND(SUM('{tab}'!${side}:${side})-{column_letters(column)}{at},2)", ZERO)
            for column, (tab, side) in enumerate(product((_ELIMINATIONS, _ADJUSTMENTS), "BC"), first)
        ]
        yield styled([None, "Не учтено: у счёта проводки нет строки", *[None] * (first - 2), *left_out], BOLD)


def _values(item: ConsolidatedAccount, lines: list[_Line]) -> list[DebitCredit]:
    """What the formulas of a row come to, in their order."""
    debits, credits_ = ([line for line in lines if line.side is side] for side in Side)
    base = DebitCredit(
        debit=sum((line.debit - line.credit for line in debits), item.combined.debit),
        credit=sum((line.credit - line.debit for line in credits_), item.combined.credit),
    )
    others = [line for line in lines if line.side is None]
    rest = DebitCredit(
        debit=sum((line.debit for line in others), ZERO), credit=sum((line.credit for line in others), ZERO)
    )
    return [item.combined, item.eliminations, item.adjustments, item.consolidated, base, rest]


def _column_sum(rows: list[TableRow], column: int) -> Decimal:
    values = [value_of(row[column]) for row in rows]
    return sum((value for value in values if isinstance(value, Decimal)), Decimal(0))
