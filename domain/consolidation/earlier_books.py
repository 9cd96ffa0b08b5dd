"""A company's figures on the day before it was bought, on its last day, or at a quarter's end. What is missing blocks."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal

from domain.books.results import RESULT_ACCOUNTS, RETAINED_EARNINGS, is_result
from domain.consolidation.companies import Company, Result, net_assets_of, result_of, share_capital_of
from domain.consolidation.holdings import DAY
from domain.consolidation.journal import Journal
from domain.consolidation.views import WantedReport
from domain.kernel.findings import Finding, Wording
from domain.kernel.periods import year_to
from domain.statements.units import Gap, GroupAccount, Unknown

BOOKS_OWED = Wording(
    "BOOKS_OF_DAY_OWED",
    "{company} has sent no whole chart that ends on {day:%d.%m.%Y}. It gives the net assets and the result on a "
    "purchase or a sale, and each quarter's result in another currency.",
    "{company}: нет общей ОСВ по {day:%d.%m.%Y}. Она даёт чистые активы и результат на день покупки или продажи, а "
    "для другой валюты — результат каждого квартала.",
)
IN_DOUBT = Wording(
    "BOOKS_OF_DAY_IN_DOUBT",
    "{company}, in the books to {day:%d.%m.%Y}: {finding}",
    "{company}, в учёте по {day:%d.%m.%Y}: {finding}",
)
RESULT_AND_RETAINED = (*RESULT_ACCOUNTS, RETAINED_EARNINGS)


def result_on(journal: Journal, company: Company, day: date) -> Result | None:
    """The year to date, in its own currency."""
    if day.year < journal.day.year:
        return {}
    books = company.earlier.get(day)
    if books is None and day == company.span.start - DAY and _is_founded(journal, company):
        return {}
    if books is None:
        _block_as_owed(journal, company, day, RESULT_AND_RETAINED, Unknown.SUB_ACCOUNT)
        return None
    for gap, told in _gaps(company, day):
        if gap.accounts is None or any(map(is_result, gap.accounts)):
            is_of_items = gap.unknown is Unknown.ITEM
            reach = (gap.accounts, gap.unknown) if is_of_items else (RESULT_AND_RETAINED, Unknown.SUB_ACCOUNT)
            journal.block(told, *reach, legal_entity_id=company.id, day=day)
    return result_of(books.units)


def net_assets_on(journal: Journal, company: Company, day: date) -> Decimal | None:
    """In its own currency."""
    reach = GroupAccount.GOODWILL, GroupAccount.TRANSLATION_RESERVE, RETAINED_EARNINGS, "91.01", "91.02"
    books = company.earlier.get(day)
    if books is None:
        _block_as_owed(journal, company, day, reach, Unknown.AMOUNT)
        return None
    for gap, told in _gaps(company, day):
        if gap.unknown is Unknown.AMOUNT:
            journal.block(told, reach, legal_entity_id=company.id, day=day)
    return net_assets_of(books.units)


def _gaps(company: Company, day: date) -> list[tuple[Gap, Finding]]:
    """Those of a member's closing books are in its own statements."""
    gaps = company.earlier[day].gaps if company.is_gone or day != company.span.end else ()
    return [(gap, IN_DOUBT(company=company.name, day=day, finding=gap.finding)) for gap in gaps]


def _is_founded(journal: Journal, company: Company) -> bool:
    """It came in with its share capital and nothing else, so it had earned nothing."""
    last = company.earlier.get(company.span.end)
    stakes = [
        each for each in journal.structure.stakes_in(company.id) if each.date_from == company.span.start
    ]
    return last is not None and any(each.net_assets == share_capital_of(last.units) for each in stakes)


def _block_as_owed(
    journal: Journal, company: Company, day: date, reach: Sequence[str], unknown: Unknown
) -> None:
    told = BOOKS_OWED(company=company.name, day=day)
    chart = WantedReport(
        legal_entity_id=company.id, account=None, period_start=year_to(day).start, period_end=day, why=told
    )
    journal.block(told, reach, unknown, legal_entity_id=company.id, day=day, reports=[chart])
