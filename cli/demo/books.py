"""The books of an invented group for two quarters, with no fault in them: every debt has its mirror."""

from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from functools import cache
from typing import Any

from cli.generator import invent_inn, quarter
from cli.generator.journal import Company as JournalCompany
from cli.generator.journal import Contract, Group, invent_group
from cli.generator.journal.invention import Purchase
from cli.generator.journal.trade import sell

YEAR = 2026


@dataclass(frozen=True)
class Company(JournalCompany):
    file_format: str = "xlsx"

    @property
    def short_name(self) -> str:
        return self.name.partition("«")[2].removesuffix("»")


ALPHA = Company("ООО «Альфа Холдинг»", invent_inn(9_000_001), "Альфа Холдинг ООО", "Москва", "АХ00")
BETA = Company(
    "АО «Бета Логистик»", invent_inn(9_000_002), "БЕТА ЛОГИСТИК АО", "Москва", "БЛ00", file_format="xls"
)
GAMMA = Company("ООО «Гамма Трейд»", invent_inn(9_000_003), 'ООО "Гамма Трейд"', "Москва", "ГТ00")
DELTA = Company(
    "ООО «Дельта Металл»", invent_inn(9_000_004), "Дельта-Металл ООО", "Урал", "ДМ00", file_format="ods"
)
OMEGA = Company(
    "ООО «Омега Сервис»",
    invent_inn(9_000_005),
    "Омега Сервис ООО",
    "Урал",
    "ОС00",
    date(YEAR, 4, 1),
    file_format="html",
)
SIGMA = Company("АО «Сигма Энерго»", invent_inn(9_000_006), "Сигма Энерго АО", "Урал", "СЭ00")
COMPANIES = (ALPHA, BETA, GAMMA, DELTA, OMEGA, SIGMA)
"""Those in Russia."""
KAPPA = Company("ТОО «Каппа Алматы»", "200140000014", "Каппа Алматы ТОО", "Казахстан", "КА00", country="KZ")
PURCHASE_OF_OMEGA = Purchase(75, Decimal("12500000.00"))


def _deal(creditor: Company, debtor: Company, name: str, **terms: Any) -> Contract:
    return Contract(creditor, debtor, name, goods="поставки" in name, **terms)


DEALS = (
    _deal(ALPHA, BETA, "Договор управления № 1 от 12.01.2024"),
    _deal(ALPHA, GAMMA, "Договор поставки № 2 от 12.01.2024"),
    _deal(ALPHA, DELTA, "Договор займа № 3-З от 03.06.2025", accounts=("58.03", "66.03")),
    _deal(ALPHA, SIGMA, "Договор управления № 4 от 01.03.2024"),
    _deal(BETA, GAMMA, "Договор перевозки № 17 от 20.02.2025"),
    _deal(BETA, DELTA, "Договор перевозки № 21 от 14.04.2025"),
    _deal(DELTA, GAMMA, "Договор поставки № 108 от 05.09.2024"),
    _deal(DELTA, GAMMA, "Договор поставки № 131 от 17.11.2025"),
    _deal(OMEGA, DELTA, "Договор обслуживания № 9 от 10.01.2025"),
    _deal(SIGMA, DELTA, "Договор энергоснабжения № 44 от 25.12.2023"),
    _deal(SIGMA, BETA, "Договор энергоснабжения № 58 от 01.04.2026", since=quarter(YEAR, 2).start),
    _deal(GAMMA, ALPHA, "Договор аренды № 6 от 01.07.2025", accounts=("76.06", "76.05")),
)


@cache
def sound_group() -> Group:
    """The journal of the whole group. Its one late correction is a sale of `BETA` at the end of June."""
    group = invent_group(
        YEAR,
        COMPANIES,
        year=YEAR,
        outsiders=16,
        contracts=DEALS,
        without=["correction", "currency_loan"],
        advances_apart=True,
        purchase=PURCHASE_OF_OMEGA,
    )
    return with_sale(group, BETA, date(YEAR, 6, 29), Decimal("250000.00"), late=True)


def with_sale(group: Group, seller: Company, day: date, amount: Decimal, *, late: bool = False) -> Group:
    """The group with one more sale to an outsider."""
    journal = group.journal.continued()
    journal.late = late
    sell(journal, Contract(seller, group.outsiders[0], "Разовый договор № 1"), day, amount)
    return replace(group, journal=journal)
