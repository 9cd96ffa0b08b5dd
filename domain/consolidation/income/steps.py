"""The two steps: income and costs between members, and at the very end whatever still names a member."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from uuid import UUID

from domain.adjustments.model import Adjustment
from domain.books.model import TURNOVER
from domain.consolidation.companies import EQUITY, Company
from domain.consolidation.income.assets import eliminate_margin_in_assets
from domain.consolidation.income.dealings import is_on, lacking_turnovers
from domain.consolidation.income.finance import eliminate_dividends, eliminate_interest
from domain.consolidation.income.group import Group
from domain.consolidation.income.leases import LEASE_UNKNOWN, LIABILITY, Rent, undo_lease
from domain.consolidation.income.postings import SALES_AND_COSTS
from domain.consolidation.income.reserves import ask_for_reserves, eliminate_vat_on_advances, reverse_reserves
from domain.consolidation.income.sales import ask_for_sales, eliminate_sales
from domain.consolidation.income.stock import ask_for_stock, eliminate_margin_in_stock
from domain.consolidation.inputs import Inputs
from domain.consolidation.journal import Journal
from domain.consolidation.views import KIND_NAMES, EntryKind
from domain.consolidation.working import worded
from domain.kernel.accounts import root_of
from domain.kernel.amounts import ZERO
from domain.kernel.findings import Wording

YEAR_UNKNOWN = Wording(
    "GROUP_TURNOVERS_UNKNOWN",
    "{company} had income and costs earlier this year, and its reports by counterparty do not cover all the time "
    "from {start:%d.%m.%Y}. So its dealings with members then cannot be eliminated.",
    "У {company} были доходы и расходы ранее в этом году, а её ведомости по контрагентам покрывают не всё время с "
    "{start:%d.%m.%Y}. Поэтому её обороты с организациями группы за то время не исключены.",
)
BALANCE_LEFT = Wording(
    "BALANCE_NOT_ELIMINATED",
    "{company} has {amount} with {partner} on account {account}, which nothing reconciles or eliminates.",
    "У {company} с {partner} числится {amount} на счёте {account}, который не сверяется и не исключается.",
)
MAY_REPEAT = Wording(
    "ADJUSTMENT_MAY_REPEAT",
    "The adjustment «{description}» of {amount} looks like an elimination that is already computed: «{what}».",
    "Корректировка «{description}» на {amount} похожа на исключение, которое уже рассчитано: «{what}».",
)
# The debits and credits by which people eliminate these by hand.
_ONCE_BY_HAND = (
    ("90", "90", EntryKind.SALES),
    ("91", "91", EntryKind.INTEREST),
    ("99", "41", EntryKind.UNREALISED_PROFIT),
)
_WANTED = Wording(
    "TURNOVERS_WANTED",
    "It is needed from the start of the year, for the income and costs within the group.",
    "Нужна с начала года, чтобы исключить внутригрупповые доходы и расходы.",
)
# Here a counterparty only tells where things came from or are kept, or the balance is with the budget.
_NO_CLAIMS = (
    *("01", "02", "03", "04", "07", "08", "10", "15", "19", "20", "41", "43", "45", "68"),
    *("76.АВ", "76.ВА", "76.Н", "76.НА", "76.НД", "76.ОТ"),
)
_NO_RENT = Rent()


def eliminate_income(journal: Journal, inputs: Inputs) -> None:
    if len(journal.companies) < 2:
        return
    group = Group(journal, inputs.income)
    for company in journal.companies.values():
        _ask_for_the_year(group, company)
        ask_for_reserves(group, company)
    for pair in group.pairs():
        if pair.of_seller.is_only_trade and pair.of_buyer.is_only_trade:
            sales = eliminate_sales(group, pair, ZERO, _NO_RENT)
        else:
            finance = eliminate_interest(group, pair) + eliminate_dividends(group, pair)
            sales = eliminate_sales(group, pair, finance, undo_lease(group, pair))
            reverse_reserves(group, pair)
            eliminate_vat_on_advances(group, pair)
        eliminate_margin_in_stock(group, pair, sales)
        eliminate_margin_in_assets(group, pair, sales)
    ask_for_sales(group)
    ask_for_stock(group)
    _block_repeats(journal, inputs.adjustments)


def block_balances_left(journal: Journal, _: Inputs) -> None:
    """Those on accounts without a class. The debts and the shares that stay have findings of their own."""
    left: defaultdict[tuple[UUID, UUID, str], Decimal] = defaultdict(lambda: ZERO)
    for unit in journal.units():
        if unit.legal_entity_id and unit.partner_id and not journal.table.of(unit.account):
            left[unit.legal_entity_id, unit.partner_id, unit.account] += unit.balance
    asked = {
        (each.other_entity_id, each.legal_entity_id)
        for each in journal.findings
        if each.code == LEASE_UNKNOWN.code
    }
    for (entity_id, partner_id, account), balance in left.items():
        is_between_members = entity_id != partner_id and {entity_id, partner_id} <= journal.included.keys()
        is_told_of = (entity_id, partner_id) in asked and account in LIABILITY
        if balance and is_between_members and _may_be_a_claim(account) and not is_told_of:
            company, partner, amount = (
                journal.companies[entity_id],
                journal.companies[partner_id],
                abs(balance),
            )
            told = worded(BALANCE_LEFT, company=company, partner=partner, amount=amount, account=account)
            journal.block(
                told,
                [account],
                legal_entity_id=entity_id,
                other_entity_id=partner_id,
                account=account,
                amount=amount,
            )


def _block_repeats(journal: Journal, adjustments: Sequence[Adjustment]) -> None:
    posted = {entry.kind for entry in journal.entries}
    for adjustment in adjustments:
        debited = {root_of(line.account) for line in adjustment.lines if line.debit}
        credited = {root_of(line.account) for line in adjustment.lines if line.credit}
        for debit, credit, kind in _ONCE_BY_HAND:
            if kind in posted and (debited, credited) == ({debit}, {credit}):
                amount = adjustment.amount
                told = worded(
                    MAY_REPEAT, description=adjustment.description, amount=amount, what=KIND_NAMES[kind]
                )
                journal.block(told, (debit, credit), adjustment_id=adjustment.id, amount=amount)


def _may_be_a_claim(account: str) -> bool:
    return root_of(account) not in EQUITY and not is_on(account, _NO_CLAIMS)


def _ask_for_the_year(group: Group, company: Company) -> None:
    year = group.years[company.id]
    if not (lacking := lacking_turnovers(year.parts)):
        return
    # The first quarters need no reports if the company had earned and spent nothing by their end.
    first = next((at for at, part in enumerate(year.parts) if part.books.summary.sources), 0)
    if first and not lacking_turnovers(year.parts[first:]) and not year.opening_on("90", "91", of_part=first):
        return
    if not any(group.on_line(company, account) for account in SALES_AND_COSTS):
        return
    used = [root for root in lacking if root in ("60", "62") or year.parts[-1].books.has_something_on(root)]
    # Only a whole chart proves that the other accounts had nothing on them.
    has_charts = all(None in part.books.summary.coverage[TURNOVER].sent for part in year.parts)
    reports = group.wanted(company, lacking if has_charts else [None, *used], year.span, _WANTED())
    told = YEAR_UNKNOWN(company=company.name, start=year.span.start)
    group.journal.block(told, SALES_AND_COSTS, legal_entity_id=company.id, reports=reports)
