"""Lines of the books as a flat table for a pivot, with control totals against the sources' own."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal

from domain.books.amounts import (
    NOTHING,
    ZEROS,
    Amounts,
    Figures,
    Sides,
    agree,
    as_amounts,
    as_figures,
    column_sums,
    has_unknown,
    sides_of,
)
from domain.books.exports.lines import ExportLine, SourceTotals, TotalKey
from domain.books.model import Figure, LineKind
from domain.documents.osv.flat_table import OTHER_FIELD, field_columns
from domain.documents.result import INDICATOR_CAPTIONS
from domain.kernel.accounts import ROUNDING
from domain.kernel.tables import AMOUNT_CAPTIONS, CONTROL_TOTAL, UNREADABLE, OffBalanceRow, TableRow, Value

UNKNOWN = "неизвестно"
KIND_NOTES = {
    LineKind.UNSPLIT: "Не развёрнуто: остаток счёта сверх его строк",
    LineKind.MISMATCH: "Расхождение: итог счёта минус его строки",
}
CONTROL_COLUMNS = (*(f"Итого источников: {caption}" for caption in AMOUNT_CAPTIONS), "Причина расхождения")

_LEADING = (
    "Организация",
    "ИНН",
    "Файл",
    "Статус",
    "Отбор",
    "Начало периода",
    "Конец периода",
    "Строка",
    "Счет",
)
_TRAILING = ("Наименование счета", "ИНН контрагента", "Компания группы", "Валюта отчета", "Примечание")
_NETTING = (
    "1С сворачивает сальдо в итоговых строках, а здесь оно развёрнуто; разность дебета и кредита та же."
)
_MISMATCHED = "Ведомости расходятся между собой: см. строки с примечанием «Расхождение»."
_ROUNDED = "Источник округлён до тысяч; разность дебета и кредита стоит в отдельной строке."
_NOTES_SHOWN = 40


@dataclass
class _Control:
    exported: Amounts = ZEROS
    sources: Figures | None = None
    notes: dict[str, None] = field(default_factory=dict)
    # Why it may differ from the sources' own totals.
    cause: str = _NETTING


def amount_cells(amounts: Iterable[Decimal | None], missing: str = UNKNOWN) -> list[Value]:
    """An empty cell would pass for zero."""
    return [missing if amount is None else amount for amount in amounts]


class ExportRows:
    """Ask it for each line's row, tell it the sources' totals, then ask for the control totals."""

    def __init__(
        self, group_fields: Iterable[str], *, in_russian: bool, off_balance_apart: bool = True
    ) -> None:
        """`group_fields` are those of all the reports. Indicators are codes unless `in_russian`."""
        fields = field_columns(group_fields)
        self._position = {name: at for at, name in enumerate(fields)}
        self._indicators = INDICATOR_CAPTIONS if in_russian else {}
        self._controls: dict[TotalKey, _Control] = {}
        self._missing = UNKNOWN
        self._off_balance_apart = off_balance_apart
        self.columns = [*_LEADING, *fields, "Показатель", *AMOUNT_CAPTIONS, *_TRAILING]
        self.printed_columns = range(_LEADING.index("Строка"), len(self.columns) - len(_TRAILING))

    def row(self, company: str, inn: str, line: ExportLine) -> list[Value]:
        into = line.into
        self._add_to_control(line)
        cells = self._amount_cells(line) if line.unreadable or has_unknown([line.amounts]) else line.amounts
        notes = (
            KIND_NOTES.get(line.kind),
            "Оборот получен вычитанием ведомостей" if line.is_derived else None,
            "Забалансовый счет" if into.is_off_balance else None,
        )
        row = [
            *(company, inn, line.file_name, line.status, line.filter, line.period_start, line.period_end),
            *(line.row_number, line.account or None, *self._field_cells(line)),
            *(self._indicators.get(into.data_type, into.data_type), *cells),
            line.account_name,
            line.counterparty_inn,
            line.member_name,
            into.currency or "RUB",
            "; ".join(filter(None, notes)) or None,
        ]
        return OffBalanceRow(row) if into.is_off_balance and self._off_balance_apart else row

    def _field_cells(self, line: ExportLine) -> list[Value]:
        cells: list[Value] = [None] * len(self._position)
        for name, value in line.path:
            at = self._position.get(name, self._position[OTHER_FIELD])
            cells[at] = f"{cells[at]} / {value}" if cells[at] else value
        return cells

    def _add_to_control(self, line: ExportLine) -> None:
        control, addends = self._control(line.into), line.amounts
        if line.lacking:
            addends = as_amounts(as_figures(addends) | dict.fromkeys(line.lacking, NOTHING))
        control.exported = column_sums([addends], control.exported)
        if line.account == ROUNDING:
            control.cause = _ROUNDED
        elif line.kind is LineKind.MISMATCH:
            control.cause = _MISMATCHED

    def _control(self, into: TotalKey) -> _Control:
        if into not in self._controls:
            self._controls[into] = _Control()
        return self._controls[into]

    def _amount_cells(self, line: ExportLine) -> list[Value]:
        """Of a line that may have an unknown amount, with the word that says why."""
        cells: list[Value] = []
        for figure in Figure:
            is_unreadable = figure in line.unreadable
            self._missing = UNREADABLE if is_unreadable else self._missing
            cells += amount_cells(sides_of(line.amounts, figure), UNREADABLE if is_unreadable else UNKNOWN)
        return cells

    def compare(self, totals: SourceTotals) -> None:
        """Add one company's own totals."""
        control, own = self._control(totals.into), as_figures(totals.amounts)
        not_known = dict.fromkeys(totals.not_known, Sides(None, None))
        control.exported = as_amounts(as_figures(control.exported) | not_known)
        before = control.sources or dict.fromkeys(Figure, NOTHING)
        control.sources = {figure: before[figure].plus(own[figure]) for figure in Figure}
        control.notes.update(dict.fromkeys(totals.notes))

    def control_totals(self) -> list[TableRow]:
        return [self._control_line(into, control) for into, control in self._controls.items()]

    def _control_line(self, into: TotalKey, control: _Control) -> list[Value]:
        gap = [None] * (len(_LEADING) + len(self._position) - 1)
        exported = amount_cells(control.exported, self._missing)
        about: list[Value] = [
            None,
            None,
            None,
            into.currency or "RUB",
            "Забалансовые счета" if into.is_off_balance else None,
        ]
        line: list[Value] = [
            CONTROL_TOTAL,
            *gap,
            self._indicators.get(into.data_type, into.data_type),
            *exported,
            *about,
        ]
        if control.sources is None:
            return line
        notes = [*_difference(as_figures(control.exported), control.sources, control.cause), *control.notes]
        more = f" И ещё замечаний: {len(notes) - _NOTES_SHOWN}." if len(notes) > _NOTES_SHOWN else ""
        own = amount_cells(amount for figure in Figure for amount in control.sources[figure])
        return [*line, *own, " ".join(notes[:_NOTES_SHOWN]) + more or None]


def _difference(exported: Figures, sources: Figures, cause: str) -> list[str]:
    if not all(sides.is_known for sides in (*exported.values(), *sources.values())):
        return ["Сравнить можно не всё: есть неизвестные суммы."]
    if not all(agree(exported[figure], sources[figure], figure) for figure in Figure):
        return ["Выгрузка не сходится с «Итого» источников.", *([] if cause == _NETTING else [cause])]
    return [] if exported == sources else [cause]
