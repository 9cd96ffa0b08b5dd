"""The bounds on a table, all set above real use. Past one, the file is refused at once."""

from domain.model.errors import Refused
from domain.model.findings import Wording

MAX_ROWS = 1_048_576
MAX_CELLS = 40_000_000
MAX_SHEETS = 500
MAX_UNPACKED_BYTES = 1024**3
MAX_DEPTH = 64

TOO_MANY_ROWS = Wording(
    "LIMIT_EXCEEDED",
    "The sheet has more than {limit:,} rows. Export the report in parts, such as by sub-account.",
    "На листе больше {limit} строк. Выгрузите отчёт частями, например по субсчетам.",
)
TOO_MANY_CELLS = Wording(
    "LIMIT_EXCEEDED",
    "The sheet spans {rows:,} rows and {columns:,} columns, which is more than {limit:,} cells. "
    "Delete any stray cells far to the right of the table or far below it.",
    "Лист занимает строк: {rows}, колонок: {columns}; это больше {limit} ячеек. "
    "Удалите случайные ячейки далеко справа от таблицы или под ней.",
)
TOO_MANY_SHEETS = Wording(
    "LIMIT_EXCEEDED", "The workbook has more than {limit} sheets.", "В книге больше {limit} листов."
)
TOO_BIG_UNPACKED = Wording(
    "LIMIT_EXCEEDED",
    "The workbook unpacks to more than {limit} MiB. Export the report in parts.",
    "В распакованном виде книга больше {limit} МиБ. Выгрузите отчёт частями.",
)
TOO_DEEP = Wording(
    "LIMIT_EXCEEDED",
    "Row {row_number} is nested more than {limit} levels deep.",
    "Строка {row_number} вложена глубже {limit} уровней.",
)


def check_extent(rows: int, columns: int) -> None:
    if rows > MAX_ROWS:
        raise Refused(TOO_MANY_ROWS(limit=MAX_ROWS))
    if rows * columns > MAX_CELLS:
        raise Refused(TOO_MANY_CELLS(rows=rows, columns=columns, limit=MAX_CELLS))


def check_sheet_count(sheets: int) -> None:
    if sheets > MAX_SHEETS:
        raise Refused(TOO_MANY_SHEETS(limit=MAX_SHEETS))


def check_unpacked_size(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise Refused(TOO_BIG_UNPACKED(limit=MAX_UNPACKED_BYTES // 1024**2))
