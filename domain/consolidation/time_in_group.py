"""The step that cuts each company's P&L to its days in the group."""

from domain.books.results import RETAINED_EARNINGS
from domain.consolidation.companies import Company, Result, less, profit_of
from domain.consolidation.earlier_books import result_on
from domain.consolidation.holdings import DAY
from domain.consolidation.inputs import Inputs
from domain.consolidation.journal import Journal, debit
from domain.consolidation.views import EntryKind
from domain.consolidation.working import working
from domain.directory.rates import at_rate
from domain.kernel.findings import Wording

_JOINED = Wording(
    "",
    "{company} joined on {span.start:%d.%m.%Y}. Its income and costs before that, a profit of {profit}, are not the "
    "group's, and go to retained earnings.",
    "{company} в группе с {span.start:%d.%m.%Y}. Её доходы и расходы до этого дня, с прибылью {profit}, к группе не "
    "относятся и переносятся в нераспределённую прибыль.",
)
_LEFT = Wording(
    "",
    "{company} left after {span.end:%d.%m.%Y}. Its income and costs up to then, a profit of {profit}, stay in the "
    "group's for the rest of the year.",
    "{company} была в группе по {span.end:%d.%m.%Y}. Её доходы и расходы до этого дня, с прибылью {profit}, остаются "
    "в отчёте группы до конца года.",
)
_PROFIT = Wording("", "The profit of that time", "Прибыль за это время")


def cut_to_time_in_group(journal: Journal, _: Inputs) -> None:
    for company in journal.companies.values():
        last = result_on(journal, company, company.span.end) if company.is_gone else {}
        if last is None:
            continue
        _post(journal, company, last, _LEFT)
        before = result_on(journal, company, company.span.start - DAY)
        _post(journal, company, less({}, before or {}), _JOINED)


def _post(journal: Journal, company: Company, result: Result, wording: Wording) -> None:
    """At the closing rate, like the rest of its books. The translation comes next."""
    result = {place: at_rate(balance, company.rate) for place, balance in result.items()}
    units = [
        debit(company.id, account, balance, item_kind=kind) for (account, kind), balance in result.items()
    ]
    units.append(debit(company.id, RETAINED_EARNINGS, profit_of(result)))
    profit = profit_of(result if wording is _LEFT else less({}, result))
    how = working(wording, [(_PROFIT, profit, company.id)], company=company, span=company.span, profit=profit)
    journal.post(EntryKind.TIME_IN_GROUP, [unit for unit in units if unit.amount], how)
