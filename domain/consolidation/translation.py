"""The step that takes a foreign company's P&L and capital from the closing rate to the rates of their own time."""

from collections import defaultdict
from datetime import date
from decimal import Decimal
from itertools import pairwise

from domain.books.results import RETAINED_EARNINGS
from domain.books.share_capital import SHARE_CAPITAL
from domain.consolidation.companies import (
    Company,
    Result,
    balance_of,
    less,
    net_assets_of,
    profit_of,
    result_of,
)
from domain.consolidation.earlier_books import RESULT_AND_RETAINED, net_assets_on, result_on
from domain.consolidation.holdings import DAY, WHOLE, number_in_words
from domain.consolidation.inputs import Inputs
from domain.consolidation.journal import Journal, credit, debit
from domain.consolidation.ownership import quarter_ends
from domain.consolidation.purchases import purchase_of
from domain.consolidation.rates import average_rate, closing_rate
from domain.consolidation.views import EntryKind
from domain.consolidation.working import working
from domain.directory.rates import at_rate
from domain.kernel.accounts import root_of
from domain.kernel.amounts import ZERO
from domain.kernel.findings import Wording
from domain.kernel.periods import quarter_start, year_to
from domain.statements.units import GroupAccount, Unit

_RESERVE = GroupAccount.TRANSLATION_RESERVE
_TRANSLATED = Wording(
    "",
    "{company} keeps its books in {currency}. At the closing rate, {rate}, its net assets are {closing}. With those of "
    "{since:%d.%m.%Y} at the rate of that time, and each later quarter at its average, they are {historical}, with "
    "this year's profit of {profit}. The difference, {reserve}, is the translation reserve.",
    "{company} ведёт учёт в {currency}. По курсу на отчётную дату, {rate}, её чистые активы — {closing}. По курсу на "
    "{since:%d.%m.%Y} и средним курсам следующих кварталов они равны {historical}, в том числе прибыль года {profit}. "
    "Разница, {reserve}, относится на разницы от пересчёта.",
)
_OF_LEAVER = Wording(
    "",
    "{company} kept its books in {currency}. At each quarter's average rate its profit in the group is {profit}.",
    "{company} вела учёт в {currency}. По средним курсам кварталов её прибыль за время в группе — {profit}.",
)
_CLOSING = Wording("", "Net assets at the closing rate", "Чистые активы по курсу на отчётную дату")
_HISTORICAL = Wording("", "Net assets at the rates of their time", "Чистые активы по историческим курсам")
_PROFIT = Wording("", "The year's profit at average rates", "Прибыль года по средним курсам")


def translate(journal: Journal, _: Inputs) -> None:
    posted = defaultdict(list)
    for entry in journal.entries:
        for unit in entry.units:
            posted[unit.legal_entity_id].append(unit)
    for company in journal.companies.values():
        if company.currency and company.span.end in company.earlier:
            _translate(journal, company, posted[company.id])


def result_in_group(journal: Journal, company: Company, until: date) -> Result | None:
    """This year's, from its books, with each quarter at its average rate."""
    eve = company.span.start - DAY
    before = result_on(journal, company, eve) or {}
    total: Result = defaultdict(lambda: ZERO)
    for day in (*(quarter_ends(eve, until) if company.currency else ()), until):
        result = result_on(journal, company, day)
        if result is None and day == until:
            return None
        if result is not None:
            change, before = less(result, before), result
            rate = average_rate(journal, company, day, RESULT_AND_RETAINED) if any(change.values()) else WHOLE
            for place, balance in change.items():
                total[place] += at_rate(balance, rate)
    return total


def _translate(journal: Journal, company: Company, posted: list[Unit]) -> None:
    if company.is_gone:
        closing_rate(journal, company, company.span.end, RESULT_AND_RETAINED)
    result = result_in_group(journal, company, company.span.end) or {}
    changes = less(result, result_of([*company.units, *posted]))
    units = [
        debit(company.id, account, balance, item_kind=kind) for (account, kind), balance in changes.items()
    ]
    inputs = [(_PROFIT, profit_of(result), company.id)]
    values: dict[str, object] = {
        "company": company,
        "currency": company.currency,
        "profit": profit_of(result),
    }
    if not company.is_gone:
        since, first_rate, historical = _historical(journal, company)
        closing = net_assets_of(company.units)
        rounding = -balance_of(unit for unit in company.units if unit.account == _RESERVE)
        units += [
            credit(company.id, _RESERVE, closing - historical - rounding),
            *_capital(company, first_rate),
        ]
        inputs += [(_CLOSING, closing, company.id), (_HISTORICAL, historical, company.id)]
        values |= {"rate": number_in_words(company.rate), "since": since}
        values |= {"closing": closing, "historical": historical, "reserve": closing - historical}
    units.append(credit(company.id, RETAINED_EARNINGS, balance_of(units)))
    how = working(_OF_LEAVER if company.is_gone else _TRANSLATED, inputs, **values)
    journal.post(EntryKind.TRANSLATION, [unit for unit in units if unit.amount], how)


def _capital(company: Company, rate: Decimal) -> list[Unit]:
    return [
        unit.with_amount(at_rate(unit.amount, rate) - at_rate(unit.amount, company.rate))
        for unit in company.earlier[company.span.end].units
        if root_of(unit.account) == SHARE_CAPITAL
    ]


def _historical(journal: Journal, company: Company) -> tuple[date, Decimal, Decimal]:
    """The day from which the reserve is counted, the rate of the capital, and the net assets without the reserve."""
    reach = _RESERVE, RETAINED_EARNINGS
    purchase = purchase_of(journal, company)
    history = _net_assets_by_quarter(
        journal, company, purchase.day if purchase else company.entity.member_from
    )
    first, opening = history[0]
    if purchase is None:
        rate = closing_rate(journal, company, first, reach) if opening else None
        total = opening * (rate or ZERO)
    elif opening and quarter_start(first) > purchase.day:
        # What it earned before its first report goes at the rate of that report's opening.
        rate, earned = purchase.rate, opening - purchase.net_assets
        total = purchase.net_assets * rate + (
            earned and earned * closing_rate(journal, company, first, reach)
        )
    else:
        rate, total = purchase.rate, purchase.net_assets * purchase.rate
        history = [(purchase.day, purchase.net_assets), *(history if opening else history[1:])]
    for (_, before), (day, after) in pairwise(history):
        if after != before:
            average = average_rate(journal, company, day, reach)
            total, rate = total + (after - before) * average, rate or average
    return history[0][0], rate or company.rate, at_rate(total, WHOLE)


def _net_assets_by_quarter(
    journal: Journal, company: Company, joined: date | None
) -> list[tuple[date, Decimal]]:
    """From as far back as it has books for every quarter, to its last day."""
    new_year, last = year_to(journal.day).start, company.span.end
    start = joined or date.min
    days = [day for day in quarter_ends(max(start, new_year) - DAY, last) if day in company.earlier] + [last]
    earlier = new_year - DAY
    while earlier >= start and earlier in company.earlier:
        days.insert(0, earlier)
        earlier = quarter_start(earlier) - DAY
    history = [(day, net_assets_on(journal, company, day) or ZERO) for day in days]
    if start < new_year <= days[0]:
        history.insert(
            0, (new_year - DAY, history[0][1] - profit_of(result_on(journal, company, days[0]) or {}))
        )
    return history
