"""The group's statements, its journal and its structure as spreadsheets."""

from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from domain.consolidation.views import (
    KIND_NAMES,
    GroupEntry,
    GroupStatements,
    GroupStructure,
    Worksheet,
    WorksheetLine,
)
from domain.consolidation.workbook import column_letters, printed_working
from domain.kernel.amounts import ZERO
from domain.kernel.tables import BOLD, Formula, Table, TableRow, Value, Workbook, styled
from domain.statements.forms import Heading, forms
from domain.statements.table import NET_PROFIT, PROFIT_OWNERS
from domain.statements.units import GroupAccount

_EFFECTS = "Проводки по строкам"
_GROUP_ACCOUNTS: dict[str, str] = {
    GroupAccount.GOODWILL: "Гудвил",
    GroupAccount.NCI: "Неконтролирующие доли",
    GroupAccount.PROFIT_NCI: "Прибыль неконтролирующих долей",
    GroupAccount.TRANSLATION_RESERVE: "Разницы от пересчёта",
}


class GroupFigures(NamedTuple):
    statements: GroupStatements
    worksheet: Worksheet
    entries: list[GroupEntry]
    structure: GroupStructure


def heading_of(statements: GroupStatements) -> Heading:
    return Heading("Группа", statements.period_end, None, statements.currency, statements.is_signed)


def statements_workbook(figures: GroupFigures) -> Workbook:
    """On the worksheet only the companies' lines are numbers: the entries are summed from the sheet after it."""
    statements, worksheet = figures.statements, figures.worksheet
    summed = {line.code for line in _lines_of(worksheet) if not line.is_total} - {PROFIT_OWNERS}
    effects: Iterator[TableRow] = (
        [code, KIND_NAMES[entry.kind].ru, amount, entry.number, printed_working(entry)]
        for entry in figures.entries
        for code, amount in entry.effects.items()
        if code in summed
    )
    return Workbook(
        f"Отчетность группы {statements.period_end}",
        [
            *forms(statements, heading_of(statements)),
            _worksheet_table(worksheet),
            Table(_EFFECTS, ("Строка", "Вид", "Сумма", "№", "Расчёт"), effects, widths=(22, 26, 19, 6, 110)),
        ],
    )


def journal_table(figures: GroupFigures) -> Table:
    def rows() -> Iterator[TableRow]:
        for entry in figures.entries:
            for at, line in enumerate(entry.lines):
                account = _GROUP_ACCOUNTS.get(line.account, line.account)
                contract = None if line.contract == "<...>" else line.contract
                about = (
                    line.entity_name,
                    line.counterparty_name,
                    contract,
                    None if at else printed_working(entry),
                )
                yield [entry.number, KIND_NAMES[entry.kind].ru, account, line.debit, line.credit, *about]

    columns = "№", "Вид", "Счёт", "Дебет", "Кредит", "Организация", "Контрагент", "Договор", "Расчёт"
    name = f"Журнал консолидации {figures.statements.period_end}"
    return Table(name, columns, rows(), widths=(6, 20, 20, 19, 19, 24, 24, 28, 60))


def structure_workbook(structure: GroupStructure) -> Workbook:
    """Percentages and rates are text, since a number would be shown to two places."""
    names = {each.legal_entity_id: each.name for each in structure.companies}
    companies = (
        [
            each.name,
            each.inn,
            each.currency,
            each.first_day,
            each.last_day,
            "; ".join(f"{names[owner.owner_id]}, {_exact(owner.percent)}%" for owner in each.owners) or None,
            _exact(each.group_percent),
            each.goodwill,
            each.outside_owners,
        ]
        for each in structure.companies
    )
    holdings = (
        [
            names[each.owner_id],
            names[each.company_id],
            _exact(each.percent),
            each.date_from,
            each.cost,
            each.net_assets,
            _exact(each.rate),
            each.date_to,
            each.proceeds,
            each.author,
        ]
        for each in structure.holdings
    )
    rates = (
        [each.currency, each.period_end, each.nominal, _exact(each.closing), _exact(each.average)]
        for each in structure.rates
    )
    of_company = (
        "Организация",
        "ИНН",
        "Валюта",
        "В своде с",
        "В своде по",
        "Владельцы",
        "Доля группы, %",
        "Гудвил",
    )
    of_holding = "Владелец", "Организация", "Доля, %", "Куплена", "Стоимость", "Чистые активы", "Курс"
    return Workbook(
        f"Структура группы {structure.period_end}",
        [
            Table("Организации", (*of_company, "Неконтролирующая доля"), companies),
            Table("Доли владения", (*of_holding, "Продана", "Выручка", "Автор"), holdings),
            Table("Курсы", ("Валюта", "Дата", "Единиц", "На дату", "Средний за квартал"), rates),
        ],
    )


def _exact(number: Decimal | None) -> str | None:
    return None if number is None else f"{number.normalize():f}".replace(".", ",")


def _lines_of(worksheet: Worksheet) -> list[WorksheetLine]:
    return [*worksheet.balance_sheet, *worksheet.profit_and_loss]


def _worksheet_table(worksheet: Worksheet) -> Table:
    lines = _lines_of(worksheet)
    row_of = {line.code: number for number, line in enumerate(lines, 2)}
    rows = []
    for line in lines:
        terms = [f"+{{0}}{row_of[each.code]}" for each in lines if each.part_of == line.code]
        if line.code == PROFIT_OWNERS:
            terms = [f"+{{0}}{row_of[NET_PROFIT]}", f"-{{0}}{row_of[GroupAccount.PROFIT_NCI]}"]
        row = [
            line.code,
            line.name,
            *_figures(worksheet, line, row_of[line.code], "".join(terms).lstrip("+")),
        ]
        rows.append(styled(row, BOLD) if line.is_total else row)
    columns = [
        *(each.name for each in worksheet.companies),
        "Сумма",
        *(each.name_ru for each in worksheet.kinds),
    ]
    return Table(
        "Свод по строкам",
        ["Строка", "Наименование", *columns, "Группа"],
        rows,
        widths=(22, 52, *[19] * (len(columns) + 1)),
        frozen_columns=2,
    )


def _figures(worksheet: Worksheet, line: WorksheetLine, row: int, of_parts: str) -> list[Value | Formula]:
    """`of_parts` is a total's formula, with `{0}` for the column."""
    cells: list[Value | Formula] = []

    def column(offset: int = 0) -> str:
        return column_letters(2 + len(cells) + offset)

    def add(formula: str, value: Decimal) -> None:
        cells.append(Formula(f"=ROUND({of_parts.format(column()) or formula},2)", value))

    for company in worksheet.companies:
        own = line.companies.get(company.legal_entity_id, ZERO)
        if of_parts:
            add("", own)
        else:
            cells.append(own)
    combined = column()
    # From B, so that the range is there even with no company.
    add(f"SUM(B{row}:{column(-1)}{row})", line.combined)
    for each in worksheet.kinds:
        of_kind = f"SUMIFS('{_EFFECTS}'!$C:$C,'{_EFFECTS}'!$A:$A,$A{row},'{_EFFECTS}'!$B:$B,{column()}$1)"
        add(of_kind, line.kinds.get(each.kind, ZERO))
    add(f"SUM({combined}{row}:{column(-1)}{row})", line.group)
    return cells
