"""1C reports that use the words of a trial balance and are not one."""

from collections.abc import Sequence
from decimal import Decimal
from random import Random
from typing import Literal, get_args

from cli.generator.form import COUNTERPARTIES
from cli.generator.grid import MONEY_FORMAT, Cell, Grid, GridRow, Style
from cli.generator.names import invent_value
from cli.generator.table import show_amount

NearMiss = Literal["account_card", "account_analysis", "reconciliation_act"]
NEAR_MISSES: tuple[NearMiss, ...] = get_args(NearMiss)
# An account card is read, as a type of its own.
REFUSED_REPORTS = tuple(kind for kind in NEAR_MISSES if kind != "account_card")

_Table = list[Sequence[str | Decimal]]
_Payments = list[tuple[str, Decimal]]
_OWNER = 'ООО "Альфа"'
_OPENING = Decimal("1000000.00")


def near_miss(kind: NearMiss, seed: int = 0, rows: int = 12) -> Grid:
    """A sheet that `write` takes in place of a report."""
    rng = Random(seed)
    party = invent_value(rng, COUNTERPARTIES, 2026)
    days = sorted((rng.randint(1, 3), rng.randint(1, 28)) for _ in range(rows))
    payments = [(f"{day:02d}.{month:02d}.2026", Decimal(rng.randint(1, 10**6)) / 100) for month, day in days]
    make = {"account_card": _card, "account_analysis": _analysis, "reconciliation_act": _act}[kind]
    titles, table = make(party, payments, sum((amount for _, amount in payments), Decimal(0)))
    width = max(map(len, table))
    heading = [GridRow([Cell(0, title, Style(size=11, bold=True), width=width)]) for title in titles]
    body = [GridRow([_cell(column, value) for column, value in enumerate(row)]) for row in table]
    return Grid([20.0] * width, [*heading, GridRow(), *body])


def _cell(column: int, value: str | Decimal) -> Cell:
    if isinstance(value, str):
        return Cell(column, value, Style(ruled=True, wrap=True))
    return Cell(
        column, show_amount(value), Style(ruled=True, align="right", number_format=MONEY_FORMAT), value
    )


def _card(party: str, payments: _Payments, paid: Decimal) -> tuple[list[str], _Table]:
    table: _Table = [
        (
            "Период",
            "Документ",
            "Аналитика Дт",
            "Аналитика Кт",
            "Дебет",
            "",
            "Кредит",
            "",
            "Текущее сальдо",
            "",
        ),
        ("", "", "", "", "Счет", "", "Счет", "", "", ""),
        ("Сальдо на начало", "", "", "", "", "", "", "", "К", _OPENING),
    ]
    balance = _OPENING
    for number, (day, amount) in enumerate(payments, 1):
        balance -= amount
        document = f"Списание с расчетного счета {number} от {day}"
        table.append((day, document, party, "Оплата поставщику", "60.01", amount, "51", "", "К", balance))
    table.append(("Обороты за период и сальдо на конец", "", "", "", "", paid, "", "", "К", balance))
    return [_OWNER, "Карточка счета 60 за 1 квартал 2026 г."], table


def _analysis(party: str, _payments: _Payments, paid: Decimal) -> tuple[list[str], _Table]:
    table: _Table = [("Счет", "Кор. Счет", "Дебет", "Кредит"), ("Контрагенты", "", "", "")]
    for label in ("60", party):
        table += [
            (label, "Начальное сальдо", "", _OPENING),
            ("", "51", paid, ""),
            ("", "Оборот", paid, ""),
            ("", "Конечное сальдо", "", _OPENING - paid),
        ]
    return [_OWNER, "Анализ счета 60 за 1 квартал 2026 г."], table


def _act(party: str, payments: _Payments, paid: Decimal) -> tuple[list[str], _Table]:
    table: _Table = [
        (f"По данным {_OWNER}, руб.", "", "", "", f"По данным {party}, руб.", "", "", ""),
        ("Дата", "Документ", "Дебет", "Кредит") * 2,
        ("Сальдо начальное", "", "", _OPENING, "Сальдо начальное", "", _OPENING, ""),
        *((day, "Оплата", amount, "", day, "Оплата", "", amount) for day, amount in payments),
        ("Обороты за период", "", paid, "", "Обороты за период", "", "", paid),
        ("Сальдо конечное", "", "", _OPENING - paid, "Сальдо конечное", "", _OPENING - paid, ""),
    ]
    return [
        "Акт сверки",
        "взаимных расчетов за период: 1 квартал 2026 г.",
        f"между {_OWNER} и {party}",
    ], table
