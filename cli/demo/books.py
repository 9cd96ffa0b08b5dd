"""The books of an invented group for two quarters, with no fault in them: every debt has its mirror."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from random import Random

from cli.generator import Line, invent_inn

YEAR = 2026


@dataclass(frozen=True)
class Company:
    name: str
    branch: str
    inn: str
    #: How the others' accountants have typed it.
    spelling: str
    file_format: str

    @property
    def short_name(self) -> str:
        return self.name.partition("«")[2].removesuffix("»")


ALPHA = Company("ООО «Альфа Холдинг»", "Москва", invent_inn(9_000_001), "Альфа Холдинг ООО", "xlsx")
BETA = Company("АО «Бета Логистик»", "Москва", invent_inn(9_000_002), "БЕТА ЛОГИСТИК АО", "xls")
GAMMA = Company("ООО «Гамма Трейд»", "Москва", invent_inn(9_000_003), 'ООО "Гамма Трейд"', "xlsx")
DELTA = Company("ООО «Дельта Металл»", "Урал", invent_inn(9_000_004), "Дельта-Металл ООО", "ods")
OMEGA = Company("ООО «Омега Сервис»", "Урал", invent_inn(9_000_005), "Омега Сервис ООО", "html")
SIGMA = Company("АО «Сигма Энерго»", "Урал", invent_inn(9_000_006), "Сигма Энерго АО", "xlsx")
COMPANIES = (ALPHA, BETA, GAMMA, DELTA, OMEGA, SIGMA)


@dataclass(frozen=True)
class Deal:
    creditor: Company
    debtor: Company
    contract: str
    #: The creditor's account, then the debtor's.
    accounts: tuple[str, str] = ("62.01", "60.01")
    first_quarter: int = 1


DEALS = (
    Deal(ALPHA, BETA, "Договор управления № 1 от 12.01.2024"),
    Deal(ALPHA, GAMMA, "Договор управления № 2 от 12.01.2024"),
    Deal(ALPHA, DELTA, "Договор займа № 3-З от 03.06.2025", ("58.03", "66.03")),
    Deal(ALPHA, SIGMA, "Договор управления № 4 от 01.03.2024"),
    Deal(BETA, GAMMA, "Договор перевозки № 17 от 20.02.2025"),
    Deal(BETA, DELTA, "Договор перевозки № 21 от 14.04.2025"),
    Deal(DELTA, GAMMA, "Договор поставки № 108 от 05.09.2024"),
    Deal(DELTA, GAMMA, "Договор поставки № 131 от 17.11.2025"),
    Deal(OMEGA, DELTA, "Договор обслуживания № 9 от 10.01.2025"),
    Deal(SIGMA, DELTA, "Договор энергоснабжения № 44 от 25.12.2023"),
    Deal(SIGMA, BETA, "Договор энергоснабжения № 58 от 01.04.2026", first_quarter=2),
    Deal(GAMMA, ALPHA, "Договор аренды № 6 от 01.07.2025", ("76.06", "76.05")),
)

_OUTSIDERS = [
    f"{stem}{trade} {form}"
    for stem in ("Вектор", "Гранит", "Зенит", "Исток", "Каскад", "Меридиан", "Орион", "Титан")
    for trade, form in (("снаб", "ООО"), ("торг", "ООО"), (" Групп", "АО"))
]

Books = dict[tuple[Company, int, str], list[Line]]
"""Lines by company, quarter and account."""


def sound_books() -> Books:
    books: Books = {}
    for company, quarter, line in _postings(Random(YEAR)):
        books.setdefault((company, quarter, line.account[:2]), []).append(line)
    return books


def _postings(rng: Random) -> Iterator[tuple[Company, int, Line]]:
    for deal in DEALS:
        claim = Line(deal.accounts[0], deal.debtor.spelling, deal.contract)
        for quarter, line in _quarters(rng, claim, 6_000_000, deal.first_quarter):
            yield deal.creditor, quarter, line
            yield deal.debtor, quarter, _mirror(line, deal.accounts[1], deal.creditor.spelling)
    for company in COMPANIES:
        for position, name in enumerate(rng.sample(_OUTSIDERS, 16)):
            for number in rng.sample(range(10, 900), rng.randint(1, 3)):
                contract = f"Договор № {number} от {rng.randint(1, 28):02d}.{rng.randint(1, 12):02d}.2025"
                for quarter, line in _quarters(rng, Line("62.01", name, contract), 500_000):
                    yield company, quarter, line if position % 2 else _mirror(line, "60.01", name)


def _quarters(rng: Random, claim: Line, roubles: int, first: int = 1) -> Iterator[tuple[int, Line]]:
    """A receivable that opens each quarter where it closed the one before."""

    def amount() -> Decimal:
        return Decimal(rng.randint(roubles * 10, roubles * 100)).scaleb(-2)

    opening = amount() if first == 1 else Decimal(0)
    for quarter in range(first, 3):
        billed = amount()
        paid = round((opening + billed) * rng.randint(30, 80) / 100, 2)
        yield quarter, replace(claim, opening=opening, debit=billed, credit=paid)
        opening += billed - paid


def _mirror(claim: Line, account: str, creditor: str) -> Line:
    return Line(account, creditor, claim.contract, -Decimal(claim.opening), claim.credit, claim.debit)
