"""The rates that a step needs. One that is missing blocks, and the closing rate stands in for it meanwhile."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal

from domain.consolidation.companies import Company
from domain.consolidation.journal import Journal
from domain.directory.rates import NO_AVERAGE_RATE, NO_CLOSING_RATE
from domain.kernel.findings import Wording
from domain.kernel.periods import quarter_of
from domain.statements.units import GroupAccount, Unknown


def closing_rate(journal: Journal, company: Company, day: date, accounts: Sequence[str]) -> Decimal:
    """`accounts` are those that it bears on."""
    rate = journal.rate_on(company.currency, day)
    return rate or _missing(journal, company, NO_CLOSING_RATE, day, accounts)


def average_rate(journal: Journal, company: Company, day: date, accounts: Sequence[str]) -> Decimal:
    """For one unit of the company's currency, over that day's quarter."""
    if company.currency is None:
        return Decimal(1)
    end = min(quarter_of(day).end, journal.day)
    rate = None if journal.scope.currency else journal.ownership.rates.average(company.currency, end)
    return rate or _missing(journal, company, NO_AVERAGE_RATE, end, accounts)


def _missing(
    journal: Journal, company: Company, wording: Wording, day: date, accounts: Sequence[str]
) -> Decimal:
    told, reach = wording(currency=company.currency, day=day), [*accounts, GroupAccount.TRANSLATION_RESERVE]
    journal.block(told, reach, Unknown.SUB_ACCOUNT, legal_entity_id=company.id, day=day)
    return company.rate
