"""The files that the invented group hands in, with the faults planted in its second quarter."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from cli.demo.books import (
    ALPHA,
    BETA,
    COMPANIES,
    DELTA,
    GAMMA,
    OMEGA,
    SIGMA,
    YEAR,
    Books,
    Company,
    sound_books,
)
from cli.generator import FORMATS, Line, Report, from_lines, quarter, spoil, write

UNBOOKED_INVOICE = Decimal("184500.00")
BACKDATED_SALE = Decimal("36000.00")
UNKNOWN_SPELLING = "СигмаЭн (электроэнергия)"

PLANTED = (
    f"{GAMMA.name} has not booked an invoice of {UNBOOKED_INVOICE} from {ALPHA.name}.",
    f"{OMEGA.name} has not sent account 62.",
    f"Account 60 of {DELTA.name} does not add up: one figure was retyped.",
    f"Account 62 of {SIGMA.name} opens {BACKDATED_SALE} above where the first quarter closed.",
    f"{BETA.name} calls {SIGMA.name} «{UNKNOWN_SPELLING}», so they differ until that is an alias.",
    f"{BETA.name} sent account 62 twice; the second version replaced the first.",
)

_SENDS_WORKBOOKS = (ALPHA, GAMMA, DELTA)


@dataclass(frozen=True)
class DemoFile:
    company: Company
    name: str
    period_end: date
    #: Oldest first.
    versions: list[bytes]
    confirmed: bool


def demo_files() -> Iterator[DemoFile]:
    books = sound_books()
    _plant(books)
    for number in (1, 2):
        for company in COMPANIES:
            for accounts in _accounts_by_file(books, company, number):
                versions = [[_report(books[company, number, each], company, number) for each in accounts]]
                if (company, number) == (DELTA, 2):
                    versions[0][0] = _retyped(versions[0][0])
                if (company, number, accounts) == (BETA, 2, ["62"]):
                    versions.insert(0, [_report(_draft(books[BETA, 2, "62"]), BETA, 2)])
                yield _file(company, number, accounts, versions)


def corrected_files() -> Iterator[DemoFile]:
    """What the second quarter needs, beside the alias, to close with no remark."""
    books = sound_books()
    for company, account in ((GAMMA, "60"), (OMEGA, "62"), (DELTA, "60"), (SIGMA, "62")):
        yield _file(company, 2, [account], [[_report(books[company, 2, account], company, 2)]])


def _accounts_by_file(books: Books, company: Company, number: int) -> list[list[str]]:
    accounts = sorted(key[2] for key in books if key[:2] == (company, number))
    return [accounts] if company in _SENDS_WORKBOOKS else [[each] for each in accounts]


def _file(company: Company, number: int, accounts: list[str], versions: list[list[Report]]) -> DemoFile:
    return DemoFile(
        company,
        f"ОСВ {', '.join(accounts)} за {number} кв. {YEAR}{FORMATS[company.file_format]}",
        quarter(YEAR, number).end,
        [write(reports, company.file_format) for reports in versions],
        confirmed=number == 1 or company is ALPHA,
    )


def _plant(books: Books) -> None:
    del books[OMEGA, 2, "62"]
    books[GAMMA, 2, "60"] = [
        replace(line, credit=Decimal(line.credit) - UNBOOKED_INVOICE)
        if line.counterparty == ALPHA.spelling
        else line
        for line in books[GAMMA, 2, "60"]
    ]
    books[BETA, 2, "60"] = [
        replace(line, counterparty=UNKNOWN_SPELLING) if line.counterparty == SIGMA.spelling else line
        for line in books[BETA, 2, "60"]
    ]
    sales = books[SIGMA, 2, "62"]
    sales[-1] = replace(sales[-1], opening=Decimal(sales[-1].opening) + BACKDATED_SALE)


def _report(lines: list[Line], company: Company, number: int) -> Report:
    return from_lines(
        lines,
        organization=company.name,
        period=quarter(YEAR, number),
        indicators=("BU", "NU") if company is GAMMA else ("BU",),
        sheet_name=f"Счет {lines[0].account[:2]}" if company in _SENDS_WORKBOOKS else None,
        netted=False,
    )


def _retyped(report: Report) -> Report:
    return spoil(report, row_number=report.leaves()[-3].row_number, field="turnover_credit", by="27000.00")


def _draft(lines: list[Line]) -> list[Line]:
    """As it was before the last payment and the last contract were entered."""
    *rest, unpaid, _ = lines
    return [*rest, replace(unpaid, credit=0)]
