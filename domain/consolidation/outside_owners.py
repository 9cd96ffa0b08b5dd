"""The step that gives the outsiders their share of each subsidiary's net assets and of its profit."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from uuid import UUID

from domain.books.results import RETAINED_EARNINGS, is_result
from domain.books.share_capital import SHARE_CAPITAL
from domain.consolidation.companies import CAPITAL, EQUITY, Company, balance_of, profit_of
from domain.consolidation.holdings import DAY, WHOLE, percent_in_words
from domain.consolidation.inputs import Inputs
from domain.consolidation.journal import Journal, credit, debit, netted, removing
from domain.consolidation.ownership import Ownership
from domain.consolidation.translation import result_in_group
from domain.consolidation.views import EntryKind
from domain.consolidation.working import worded, working
from domain.directory.rates import at_rate
from domain.kernel.accounts import root_of
from domain.kernel.amounts import ZERO
from domain.kernel.findings import Wording
from domain.kernel.periods import Span, eve_of, quarter_of
from domain.statements.units import GroupAccount, Unit, Unknown

_OUTSIDERS = Wording(
    "",
    "Outsiders own {percent}% of {company}. Its net assets in the group are {net_assets}, of which {shares} are shares "
    "in members: {percent}% × {base} = {theirs}. Of its profit in the group this year, {profit}, they "
    "have {their_profit}.",
    "Сторонним участникам принадлежит {percent}% {company}. Её чистые активы в группе — {net_assets}, из них {shares} — "
    "доли в организациях группы: {percent}% × {base} = {theirs}. Из её прибыли в группе за год, {profit}, на них "
    "приходится {their_profit}.",
)
_OF_LEAVER = Wording(
    "",
    "{company} has left. Of its profit in the group this year, {profit}, outsiders had {their_profit}.",
    "{company} выбыла. Из её прибыли в группе за год, {profit}, на сторонних участников пришлось {their_profit}.",
)
SPLIT_UNKNOWN = Wording(
    "PROFIT_SPLIT_UNKNOWN",
    "The group's share in {company} changed after {day:%d.%m.%Y}. From {span.start:%d.%m.%Y} to {span.end:%d.%m.%Y} the "
    "eliminations add {profit} to its profit, and no complete consolidation tells how much of that came before. Split "
    "by days, the outsiders' profit may be off by up to {amount}.",
    "Доля группы в {company} изменилась после {day:%d.%m.%Y}. С {span.start:%d.%m.%Y} по {span.end:%d.%m.%Y} исключения "
    "меняют её прибыль на {profit}, а полного свода, который показал бы их часть до этого дня, нет. При делении по "
    "дням прибыль неконтролирующей доли может отличаться на сумму до {amount}.",
)
_NET_ASSETS = Wording("", "Net assets, after the eliminations", "Чистые активы после исключений")
_SHARES = Wording("", "Its shares in members", "Её доли в организациях группы")
_PROFIT = Wording(
    "", "Its profit in the group, after the eliminations", "Её прибыль в группе после исключений"
)


@dataclass
class _Equity:
    """What a company's owners share."""

    net_assets: Decimal = ZERO
    shares_in_members: Decimal = ZERO
    profit: Decimal = ZERO
    translation_reserve: Decimal = ZERO
    # The part of `profit` that is in no books.
    eliminated: Decimal = ZERO

    def add(self, unit: Unit) -> None:
        if root_of(unit.account) in EQUITY:
            self.net_assets -= unit.balance
            self.profit -= unit.balance if is_result(unit.account) else ZERO
            self.translation_reserve -= (
                unit.balance if unit.account == GroupAccount.TRANSLATION_RESERVE else ZERO
            )


def give_outsiders_their_share(journal: Journal, inputs: Inputs) -> None:
    subsidiaries = [each for each in journal.companies.values() if journal.structure.stakes_in(each.id)]
    if not subsidiaries:
        return
    owned, left = _by_company(journal, subsidiaries), journal.balances_on({*CAPITAL, GroupAccount.NCI})
    for company in subsidiaries:
        own = owned[company.id]
        journal.eliminated_profit[company.id] = own.eliminated
        their_profit = _their_profit(journal, inputs, company, own)
        units = [debit(company.id, GroupAccount.PROFIT_NCI, their_profit)]
        share = WHOLE - journal.structure.group_share(company.id, journal.day, after_sales=True)
        theirs = at_rate(own.net_assets - own.shares_in_members, share)
        if not company.is_gone:
            units += [
                credit(company.id, GroupAccount.NCI, theirs),
                debit(company.id, GroupAccount.TRANSLATION_RESERVE, at_rate(own.translation_reserve, share)),
                *_replaced(left[company.id], share),
            ]
        units.append(credit(company.id, RETAINED_EARNINGS, balance_of(units)))
        figures = [(_PROFIT, own.profit, company.id)]
        if not company.is_gone:
            figures += [
                (_NET_ASSETS, own.net_assets, company.id),
                (_SHARES, own.shares_in_members, company.id),
            ]
        how = working(
            _OF_LEAVER if company.is_gone else _OUTSIDERS,
            figures,
            company=company,
            percent=percent_in_words(share),
            net_assets=own.net_assets,
            shares=own.shares_in_members,
            base=own.net_assets - own.shares_in_members,
            theirs=theirs,
            profit=own.profit,
            their_profit=their_profit,
        )
        journal.post(EntryKind.OUTSIDE_OWNERS, netted(units), how)


def _replaced(units: list[Unit], share: Decimal) -> list[Unit]:
    """What they had at the purchase, and the capital of a company that the group founded.

    All of that company's reserves were made in the group, so the group's part of them stays where it is.
    """
    in_full = SHARE_CAPITAL, "81", GroupAccount.NCI
    return removing(
        unit if root_of(unit.account) in in_full else unit.with_amount(at_rate(unit.amount, share))
        for unit in units
    )


def _by_company(journal: Journal, subsidiaries: list[Company]) -> defaultdict[UUID | None, _Equity]:
    figures: defaultdict[UUID | None, _Equity] = defaultdict(_Equity)
    for company in subsidiaries:
        for unit in company.units:
            figures[company.id].add(unit)
    for entry in journal.entries:
        if entry.kind in (EntryKind.SHARES, EntryKind.PURCHASE):
            for unit in entry.units:
                if root_of(unit.account) == "58":
                    figures[unit.legal_entity_id].shares_in_members -= unit.balance
        elif entry.kind is not EntryKind.DEBTS and _changes_equity(entry.units):
            for unit in entry.units:
                own = figures[entry.borne_by or unit.legal_entity_id]
                own.add(unit)
                if is_result(unit.account) and entry.kind not in (
                    EntryKind.TIME_IN_GROUP,
                    EntryKind.TRANSLATION,
                ):
                    own.eliminated -= unit.balance
    return figures


def _changes_equity(units: Sequence[Unit]) -> bool:
    """One company's revenue against another's costs takes nothing from the owners of either."""
    whole = _Equity()
    for unit in units:
        whole.add(unit)
    return whole != _Equity()


def _their_profit(journal: Journal, inputs: Inputs, company: Company, own: _Equity) -> Decimal:
    """Where their share changed in the year, each part of the year has its own."""
    structure, span = journal.structure, company.span
    theirs = shared = ZERO
    for change in structure.changes(company.id, span.start, span.end):
        eve = change - DAY
        if (result := result_in_group(journal, company, eve)) is not None:
            so_far = profit_of(result) + _eliminated_until(journal, inputs, company, eve)
            theirs += at_rate(so_far - shared, WHOLE - structure.group_share(company.id, eve))
            shared = so_far
    return theirs + at_rate(own.profit - shared, WHOLE - structure.group_share(company.id, span.end))


def _eliminated_until(journal: Journal, inputs: Inputs, company: Company, eve: date) -> Decimal:
    """As the consolidation of that day has it. Between the nearest two it goes by days, and blocks."""
    known = {day: amount for (each, day), amount in inputs.eliminated_earlier.items() if each == company.id}
    known |= {eve_of(company.span): ZERO, company.span.end: journal.eliminated_profit[company.id]}
    before, after = max(day for day in known if day <= eve), min(day for day in known if day >= eve)
    between = known[after] - known[before]
    if not between:
        return known[before]
    was, now = (journal.structure.group_share(company.id, day) for day in (eve, eve + DAY))
    if amount := abs(at_rate(between, now - was)):
        span, reach = Span(before + DAY, after), (GroupAccount.PROFIT_NCI, RETAINED_EARNINGS)
        told = worded(SPLIT_UNKNOWN, company=company, day=eve, span=span, profit=between, amount=amount)
        journal.block(told, reach, Unknown.SUB_ACCOUNT, legal_entity_id=company.id, day=eve, amount=amount)
    return known[before] + at_rate(between, Decimal((eve - before).days) / (after - before).days)


def days_around_changes(ownership: Ownership) -> dict[date, list[UUID]]:
    """The earlier days whose consolidation splits these companies' eliminations between two shares."""
    wanted = defaultdict(list)
    for company_id, span in ownership.spans.items():
        for change in ownership.entered.changes(company_id, span.start, span.end):
            eve = change - DAY
            quarter = quarter_of(eve)
            for day in [eve] if eve == quarter.end else [eve_of(quarter), eve, quarter.end]:
                if span.start <= day < span.end:
                    wanted[day].append(company_id)
    return wanted


def proved_eliminations(journal: Journal, company_id: UUID) -> Decimal | None:
    """What a finished journal's eliminations add to the company's profit, unless a finding could change that."""
    for finding, reaches in journal.reach.items():
        is_named = finding.legal_entity_id in (None, company_id) or finding.other_entity_id == company_id
        for _, accounts in reaches:
            if accounts is None or (is_named and any(map(is_result, accounts))):
                return None
    return journal.eliminated_profit.get(company_id)
