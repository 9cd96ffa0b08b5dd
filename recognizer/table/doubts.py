"""What can be doubtful about a sheet besides its sums (checks), and what is worth a note (warnings)."""

from domain.model.findings import Wording

UNREADABLE_AMOUNT = Wording(
    "UNREADABLE_AMOUNT",
    "Cell {cell} holds “{text}”, which cannot be read as an amount. Type it as 1 234,50.",
    "В ячейке {cell} записано «{text}»: это не удаётся прочитать как сумму. Запишите её в виде 1 234,50.",
)
AMBIGUOUS_TREE = Wording(
    "AMBIGUOUS_TREE",
    "The file does not mark its levels, and the sums do not settle the place of row {row_number}. "
    "Check the nesting, or export the report as xlsx.",
    "В файле не отмечены уровни, а суммы не определяют место строки {row_number} однозначно. "
    "Проверьте вложенность или выгрузите отчёт в xlsx.",
)
NO_TOTAL = Wording(
    "NO_TOTAL",
    "The table ends at row {row_number} without «Итого», so nothing shows that it is complete.",
    "Таблица заканчивается строкой {row_number} без «Итого», поэтому её полноту проверить нельзя.",
)
ACCOUNT_UNKNOWN = Wording(
    "ACCOUNT_UNKNOWN",
    "Neither the title nor the rows name one account, and the report is not of the whole chart. "
    "Export each account separately, with its title.",
    "Ни заголовок, ни строки не указывают один счёт, и это не ведомость по всем счетам. "
    "Выгрузите каждый счёт отдельно, с заголовком.",
)
ACCOUNT_MISMATCH = Wording(
    "ACCOUNT_MISMATCH",
    "The title names account {title}, but row {row_number} is account {row}.",
    "В заголовке указан счёт {title}, а в строке {row_number} стоит счёт {row}.",
)
PERIOD_NOT_INNERMOST = Wording(
    "PERIOD_NOT_INNERMOST",
    "Analytics stand under the period in row {row_number}, so they repeat in each period and are left out "
    "of totals. Export the report without periods, or with «Период» as the last grouping.",
    "Аналитика вложена в период в строке {row_number}, поэтому повторяется в каждом периоде и не входит "
    "в итоги. Выгрузите отчёт без периодичности или с последней группировкой «Период».",
)
FLAT_LIST = Wording(
    "FLAT_LIST",
    "Row {row_number} names several grouping fields side by side, and only the last was kept. "
    "Export the report with the groupings under each other, as 1C does by default.",
    "В строке {row_number} несколько группировок стоят рядом, сохранена только последняя. "
    "Выгрузите отчёт с группировками друг под другом, как 1С делает по умолчанию.",
)
NO_LABELS = Wording(
    "NO_LABELS",
    "No row of the table has a label: column {column} has no account or name.",
    "Ни у одной строки таблицы нет названия: в колонке {column} нет ни счетов, ни наименований.",
)
OCR = Wording(
    "OCR",
    "The sheet was read from a scan. Compare it with the original before confirming it.",
    "Лист распознан со скана. Перед подтверждением сверьте его с оригиналом.",
)
MORE_CHECKS = Wording(
    "MORE_CHECKS", "{count} more findings are not listed.", "Не показано других замечаний: {count}."
)

AMOUNTS_SCALED = Wording(
    "AMOUNTS_SCALED",
    "The report prints money in units of {scale:,} roubles; its amounts have been converted to roubles.",
    "Суммы в отчёте даны в единицах по {scale} руб.; они пересчитаны в рубли.",
)
ROWS_IGNORED = Wording(
    "ROWS_IGNORED",
    "Figures under the total, from row {row_number} on, are not part of the table and were not read.",
    "Числа под итогом, начиная со строки {row_number}, не относятся к таблице и не прочитаны.",
)
COLUMNS_IGNORED = Wording(
    "COLUMNS_IGNORED", "These columns were not read: {captions}.", "Не прочитаны колонки: {captions}."
)
NO_MONEY_ROWS = Wording(
    "NO_MONEY_ROWS",
    "The report has no «БУ» or «Сумма» rows, only: {found}.",
    "В отчёте нет строк «БУ» или «Сумма», есть только: {found}.",
)
