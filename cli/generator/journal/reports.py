"""Trial balances printed from a company's books."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from cli.generator import accounts
from cli.generator.form import CONTRACTS, COUNTERPARTIES, Form
from cli.generator.journal.books import Books
from cli.generator.journal.records import Company, Side, spelling_of
from cli.generator.lines import Amounts, Line, Movement
from cli.generator.periods import Period
from cli.generator.report import Report, compose

FOUNDERS = "Учредители"
CURRENCY_FIELD = "Валюта"
_SETTLEMENTS = ("58", "60", "62", "66", "67", "75", "76", "80")
_FIELDS = {
    **dict.fromkeys(("58", "60", "62", "66", "67", "76"), (COUNTERPARTIES, CONTRACTS)),
    **dict.fromkeys(("01", "02", "001"), ("Основные средства",)),
    **dict.fromkeys(("51", "52"), ("Банковские счета",)),
    **dict.fromkeys(("75", "80"), (FOUNDERS,)),
    "19": (COUNTERPARTIES,),
    "26": ("Статьи затрат",),
    "41": ("Номенклатура",),
    "68": ("Виды платежей в бюджет (фонды)",),
    "70": ("Работники организаций",),
    "90": ("Номенклатурные группы",),
    "91": ("Прочие доходы и расходы",),
}


def trial_balance(
    books: Books,
    period: Period,
    account: str | None = None,
    *,
    counterparty: Company | str | None = None,
    division: str | None = None,
    spellings: Mapping[str, str] | None = None,
    seed: int = 0,
    **options: Any,
) -> Report:
    """The whole chart, or the report on one account or sub-account. `options` are the fields of `Form`.

    `counterparty` and `division` are an «Отбор». `spellings` prints counterparties under other names.
    """
    spellings = spellings or {}
    chosen = spelling_of(counterparty) if counterparty else None
    usual: dict[str, Any] = {
        "organization": books.company.name,
        "fields": _FIELDS.get(accounts.root_of(account or ""), ()),
        "filter": filter_text(spellings.get(chosen or "", chosen), division),
    }
    form = Form(account=account, period=period, **(usual | options))
    if form.period_rows:
        raise ValueError("a report from a journal has no period rows; ask for a report on each month")
    if not set(form.indicators) <= {"BU", "SUM", "NU", "CUR"}:
        raise ValueError("a journal keeps the indicators BU, NU and CUR")
    lines = [
        _line(side, moved, spellings, books.inns)
        for side, moved in _movements(books, form, division)
        if (account is None or side.is_under(account)) and chosen in (None, side.counterparty)
    ]
    return compose(_without_idle_analytics(lines), form, seed)


def report_pack(books: Books, period: Period, **options: Any) -> list[Report]:
    """What a company owes: its whole chart, then each account of debts or capital that is in use."""
    owed = [account for account in books.accounts(period) if account in _SETTLEMENTS]
    return [trial_balance(books, period, account, **options) for account in (None, *owed)]


def filter_text(counterparty: str | None, division: str | None) -> str | None:
    conditions = ((COUNTERPARTIES, counterparty), ("Подразделение", division))
    return " И ".join(f'{field} Равно "{value}"' for field, value in conditions if value) or None


def _movements(books: Books, form: Form, division: str | None) -> Iterator[tuple[Side, dict[str, Movement]]]:
    money = {} if form.tax_only else books.leaves(form.period, "BU", division)
    tax = books.leaves(form.period, "NU", division) if "NU" in form.data_types else {}
    currency = books.leaves(form.period, "CUR", division) if "CUR" in form.indicators else {}
    for side in money | tax:
        moved = {"BU": _movement(money.get(side)), "NU": _movement(tax.get(side))}
        yield side, moved | ({"CUR": _movement(currency[side])} if side in currency else {})


def _movement(amounts: Amounts | None) -> Movement:
    amounts = amounts or Amounts()
    return Movement(amounts.opening, amounts.turnover_debit, amounts.turnover_credit)


def _line(
    side: Side, moved: dict[str, Movement], spellings: Mapping[str, str], inns: Mapping[str, str]
) -> Line:
    name = spellings.get(side.counterparty or "", side.counterparty)
    values = {FOUNDERS: name, CURRENCY_FIELD: side.currency}
    if side.item:
        values[_FIELDS[accounts.root_of(side.account)][0]] = side.item
    return Line(
        side.account,
        name,
        side.contract,
        *moved.pop("BU"),
        inn=inns.get(side.counterparty or ""),
        analytics={field: value for field, value in values.items() if value},
        others=moved,
    )


def _without_idle_analytics(lines: list[Line]) -> list[Line]:
    """Analytics that keep turnovers only have no row while they stand still. The account keeps the balance."""
    busy = {line.account: line.analytics for line in lines if line.debit or line.credit}
    return [
        replace(line, analytics=busy.get(line.account, {}))
        if accounts.keeps_turnovers_only(line.account) and not (line.debit or line.credit)
        else line
        for line in lines
    ]
