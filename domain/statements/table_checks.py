"""A table of lines as an admin types it, brought to one spelling or refused with its row."""

import re
from collections.abc import Mapping

from domain.books.results import is_result
from domain.directory.lists import row_refusal
from domain.kernel.accounts import NOT_AN_ACCOUNT, require_account, root_of
from domain.kernel.errors import Refused
from domain.kernel.findings import Wording
from domain.statements.table import (
    CONDITIONS,
    GROUP_LINES,
    LEFT_OVER_LINES,
    Form,
    LineTable,
    Rule,
    TableLine,
    rules_of,
    standard_table,
)
from domain.statements.views import ItemKind, Term

MAX_LINES = 300

TOO_LONG = Wording(
    "INVALID_TABLE",
    "The table may have {limit} lines at most.",
    "В таблице может быть не больше {limit} строк.",
)
TOTAL_MISSING = Wording(
    "INVALID_TABLE", "The table lacks the total {code}.", "В таблице нет итоговой строки {code}."
)
_BAD_CODE = Wording(
    "",
    "«{code}» cannot be the code of a line. Use digits, as in 1230.",
    "«{code}» не может быть кодом строки. Используйте цифры, например 1230.",
)
_CODE_TWICE = Wording("", "{code} is in row {first} already.", "Код {code} уже есть в строке {first}.")
_NO_NAME = Wording("", "The line has no name.", "У строки нет наименования.")
_TOTAL_MOVED = Wording(
    "",
    "The total {code} must stay where the standard table has it.",
    "Итог {code} должен входить туда же, куда и в стандартной таблице.",
)
_NO_TOTAL = Wording(
    "",
    "{code} must be part of a total that stands below it.",
    "Строка {code} должна входить в итог, который стоит ниже неё.",
)
_TOTAL_WITH_ACCOUNTS = Wording(
    "",
    "{code} is a total, so it can take no accounts of its own.",
    "Строка {code} итоговая, и своих счетов у неё быть не может.",
)
_DECIMAL_COMMA = Wording(
    "",
    "«{text}» may be one sub-account or two accounts. Write a dot, or put a space after the comma.",
    "«{text}» может быть и субсчётом, и двумя счетами. Поставьте точку либо пробел после запятой.",
)
_BAD_WORD = Wording(
    "",
    "«{word}» cannot follow account {account}. Any account takes debit or credit; 55, 58, 59 and 67 take long or "
    "short; 91 takes dividends, interest or other.",
    "«{word}» нельзя указать для счёта {account}. У любого счёта может быть «Дт» или «Кт»; у 55, 58, 59 и 67 — "
    "«долгосрочные» или «краткосрочные»; у 91 — «дивиденды», «проценты» или «прочие».",
)
_NO_RESULT = Wording(
    "",
    "A line of the P&L takes only sub-accounts of 90, 91 and 99, not {account}.",
    "В строку отчёта о финансовых результатах входят только счета 90, 91 и 99, а не {account}.",
)
_TAKEN_TWICE = Wording(
    "",
    "A balance on account {account} would fit both this line and {other}.",
    "Сальдо счёта {account} подходило бы и к этой строке, и к строке {other}.",
)

_CODE = re.compile("[0-9A-Z_]{1,20}")
# A company may have goodwill of its own.
_GOODWILL = "1105"
_RESERVED = {line.code for line in (*GROUP_LINES, *LEFT_OVER_LINES)} - {_GOODWILL}
_LONE_COMMA = re.compile(r"(?<![\d.,])\d\d?,\d\d?(?![\d.,])")
# An account, and the word after it.
_TAKEN = re.compile(r"(\d[\w.]*)(?:[\s:(]+([^\W\d]+)\.?\)?)?|([^\s,;]+)")
_RUSSIAN = {
    "debit": "дт?|дебет",
    "credit": "кт?|кредит",
    "long": r"долгоср\w*",
    "short": r"краткоср\w*",
    "dividends": "дивиденды",
    "interest": "проценты",
    "other": r"проч\w+",
}
_ACCOUNTS_WITH = {Term: ("55", "58", "59", "67"), ItemKind: ("91",)}


def condition_word(text: str) -> str | None:
    """As the table spells it, from either language."""
    word = text.strip().casefold()
    return next((own for own, russian in _RUSSIAN.items() if re.fullmatch(f"{own}|{russian}", word)), None)


def checked_lines(typed: Mapping[int, TableLine]) -> list[TableLine]:
    """`typed` is by row number. Raises Refused for the first row that is wrong."""
    if len(typed) > MAX_LINES:
        raise Refused(TOO_LONG(limit=MAX_LINES))
    rows: dict[str, int] = {}
    lines = []
    for row, line in typed.items():
        try:
            lines.append(_spelt(line))
        except Refused as refusal:
            raise row_refusal(row, refusal.finding) from None
        if (first := rows.setdefault(lines[-1].code, row)) != row:
            raise row_refusal(row, _CODE_TWICE(code=lines[-1].code, first=first))
    _check_totals(lines, rows)
    _check_rules(LineTable(lines), rows)
    return lines


def _spelt(line: TableLine) -> TableLine:
    code = line.code.strip().upper()
    if not _CODE.fullmatch(code) or code in _RESERVED:
        raise Refused(_BAD_CODE(code=line.code))
    if not line.name.strip():
        raise Refused(_NO_NAME())
    if ambiguous := _LONE_COMMA.search(line.accounts):
        raise Refused(_DECIMAL_COMMA(text=ambiguous.group()))
    taken = [_taken(account or junk, word) for account, word, junk in _TAKEN.findall(line.accounts)]
    return TableLine(
        code=code,
        part_of=(line.part_of or "").strip().upper() or None,
        accounts=", ".join(dict.fromkeys(taken)),
        name=" ".join(line.name.split()),
        name_en=" ".join(line.name_en.split()),
    )


def _taken(text: str, typed_word: str) -> str:
    account = require_account(text)
    # A spreadsheet makes a date of 02.02.
    if len(root_of(account)) != 2 or re.search(r"\.\d{4}", account):
        raise Refused(NOT_AN_ACCOUNT(account=text))
    if not typed_word:
        return account
    word = condition_word(typed_word)
    allowed = _ACCOUNTS_WITH.get(type(CONDITIONS[word])) if word else ()
    if allowed is not None and root_of(account) not in allowed:
        raise Refused(_BAD_WORD(word=typed_word, account=account))
    return f"{account} {word}"


def _check_totals(lines: list[TableLine], rows: Mapping[str, int]) -> None:
    standard = standard_table()
    if lacking := sorted(standard.totals - rows.keys()):
        raise Refused(TOTAL_MISSING(code=lacking[0]))
    totals = standard.totals | {line.part_of for line in lines}
    for line in lines:
        row = rows[line.code]
        is_fixed = line.code in (*standard.totals, _GOODWILL)
        if is_fixed and line.part_of != standard.lines[line.code].part_of:
            raise row_refusal(row, _TOTAL_MOVED(code=line.code))
        # A total stands below its lines, so none can be part of itself.
        has_total = line.part_of != _GOODWILL and rows.get(line.part_of or "", 0) > row
        if not has_total and (line.part_of or not is_fixed):
            raise row_refusal(row, _NO_TOTAL(code=line.code))
        if line.code in totals and line.accounts:
            raise row_refusal(row, _TOTAL_WITH_ACCOUNTS(code=line.code))


def _check_rules(table: LineTable, rows: Mapping[str, int]) -> None:
    seen: dict[tuple[Form, str], list[Rule]] = {}
    for line in table.own_lines:
        form = table.form_of(line.code)
        for rule in rules_of(line):
            if form is Form.PROFIT_AND_LOSS and not is_result(rule.account):
                raise row_refusal(rows[line.code], _NO_RESULT(account=rule.account))
            others = seen.setdefault((form, rule.account), [])
            for other in others:
                if other.line != rule.line and _overlap(rule, other):
                    raise row_refusal(rows[line.code], _TAKEN_TWICE(account=rule.account, other=other.line))
            others.append(rule)


def _overlap(one: Rule, other: Rule) -> bool:
    """A rule with a word goes before one without. Two words exclude each other only if they are of one kind."""
    if one.condition is None or other.condition is None:
        return one.condition is other.condition
    return one.condition is other.condition or type(one.condition) is not type(other.condition)
