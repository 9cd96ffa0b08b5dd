"""Names the 1C reports that people send instead of a trial balance."""

import re

from domain.model.findings import Finding, Wording
from recognizer.sheet import Sheet
from recognizer.table.account_codes import code_in
from recognizer.table.columns import Columns
from recognizer.table.title import is_title, lines_between
from recognizer.table.words import plain

_ROWS_READ = 40

OTHER_REPORT = Wording(
    "NOT_OSV",
    "This is {report}, not a trial balance (ОСВ). In 1C, export «Оборотно-сальдовая ведомость» instead.",
    "Это {report}, а не оборотно-сальдовая ведомость (ОСВ). Выгрузите из 1С именно её.",
)
NO_TABLE = Wording(
    "NOT_OSV",
    "This is not a trial balance (ОСВ): no header has the opening balance, the turnovers and the closing "
    "balance, each with Дебет and Кредит.",
    "Это не оборотно-сальдовая ведомость (ОСВ): нет шапки с начальным сальдо, оборотами и конечным сальдо, "
    "в каждом из которых есть Дебет и Кредит.",
)
INCOMPLETE = Wording(
    "NOT_OSV",
    "The title says trial balance (ОСВ), but no header has the opening balance, the turnovers and the "
    "closing balance, each with Дебет and Кредит. Export the whole report, with all six columns.",
    "В заголовке указана оборотно-сальдовая ведомость (ОСВ), но нет шапки с начальным сальдо, оборотами и "
    "конечным сальдо по дебету и кредиту. Выгрузите отчёт целиком, со всеми шестью колонками.",
)
EMPTY = Wording("EMPTY_FILE", "There is nothing in it: every cell is empty.", "Данных нет: все ячейки пусты.")

_TURNOVERS = Wording("", "an account's turnover report (обороты счета)", "отчёт «Обороты счета»")()
_ANALYTICS = Wording("", "an analysis by analytics (анализ субконто)", "анализ субконто")()
_REPORTS = {
    r"акт сверки": Wording("", "a reconciliation act (акт сверки)", "акт сверки")(),
    r"анализ субконто": _ANALYTICS,
    r"анализ счета|кор\. ?счет": Wording("", "an account analysis (анализ счета)", "анализ счета")(),
    r"карточка (?:счета|субконто)|аналитика дт": Wording(
        "", "an account card (карточка счета)", "карточка счета"
    )(),
    r"обороты (?:счета|между субконто)": _TURNOVERS,
    r"главная книга": Wording("", "a general ledger (главная книга)", "главная книга")(),
    r"шахматн": Wording("", "a cross-table of turnovers (шахматная ведомость)", "шахматная ведомость")(),
    r"(?:журнал|отчет по|сводные) провод": Wording(
        "", "a list of postings (отчет по проводкам)", "отчёт по проводкам"
    )(),
    r"бухгалтерский баланс": Wording("", "a balance sheet (бухгалтерский баланс)", "бухгалтерский баланс")(),
    r"план счетов|субконто 1 субконто 2": Wording("", "a chart of accounts (план счетов)", "план счетов")(),
}


def why_no_table(sheet: Sheet) -> Finding:
    """For a sheet without the header of a trial balance."""
    first = next(sheet.filled(), len(sheet.rows))
    lines = lines_between(sheet, first, first + _ROWS_READ)
    if not lines:
        return EMPTY(sheet=sheet.name)
    for line in lines:
        for pattern, report in _REPORTS.items():
            if re.search(pattern, plain(line, scanned=sheet.scanned)):
                return OTHER_REPORT(sheet=sheet.name, report=report)
    return (INCOMPLETE if any(map(is_title, lines)) else NO_TABLE)(sheet=sheet.name)


def other_report(sheet: Sheet, columns: Columns, title_lines: list[str]) -> Finding | None:
    """Two other reports have the same six columns. Any other title may just have been retyped."""
    words = [plain(line) for line in title_lines]
    if any(text.startswith("анализ субконто") for text in words):
        return OTHER_REPORT(sheet=sheet.name, report=_ANALYTICS)
    between = slice(min(columns.amounts), max(columns.amounts))
    captions = (cell for row in sheet.rows[columns.top : columns.top + 1] for cell in row[between])
    corresponding = any(isinstance(cell, str) and code_in(cell) for cell in captions)
    if corresponding or any(text.startswith(("обороты счета", "главная книга")) for text in words):
        return OTHER_REPORT(sheet=sheet.name, report=_TURNOVERS)
    return None
