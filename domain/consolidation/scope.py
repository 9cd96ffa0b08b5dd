"""Which companies can be added up, and what the reader should know about those that are."""

from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple
from uuid import UUID

from domain.books.model import AccountBalance, Books, Detail
from domain.books.russian_chart import NO_TABLE, NOT_IN_TABLE, account_to_ask_for
from domain.books.share_capital import SHARE_CAPITAL
from domain.consolidation.ownership import Ownership
from domain.consolidation.views import GroupFinding
from domain.directory.classes import SettlementClass
from domain.directory.countries import NOT_STATED
from domain.directory.rates import NO_CLOSING_RATE, Rates
from domain.documents.model import DocumentStatus
from domain.kernel.accounts import root_of
from domain.kernel.findings import Finding, Wording
from domain.reconciliation.member import Member

NO_WHOLE_CHART = Wording(
    "NO_WHOLE_CHART",
    "{company} is left out: it has sent no whole chart that ends on this date.",
    "{company} не входит в свод: нет общей ОСВ на эту дату.",
)
UNBALANCED = Wording(
    "UNBALANCED",
    "{company} is left out: in its whole chart debit does not equal credit.",
    "{company} не входит в свод: в общей ОСВ дебет не равен кредиту.",
)
UNREADABLE = Wording(
    "AMOUNT_UNREADABLE",
    "{company} is left out: a closing balance could not be read.",
    "{company} не входит в свод: не удалось прочитать конечное сальдо.",
)
NO_RATE = Wording(
    NO_CLOSING_RATE.code, "{company} is left out. {finding}", "{company} не входит в свод. {finding}"
)
CURRENCY_NOT_STATED = Wording(
    "OTHER_CURRENCY",
    "{company} is left out: it uses a foreign chart of accounts, and its reports state no currency.",
    "{company} не входит в свод: у неё иностранный план счетов, а валюта в ведомостях не указана.",
)
NEEDS_CHECK = Wording(
    "SOURCE_NEEDS_CHECK",
    "{company}: «{file}» needs a check and is not confirmed.",
    "{company}: документ из файла «{file}» требует проверки и не подтверждён.",
)
REPORTS_OWED = Wording(
    "REPORT_OWED",
    "{company} has not shown account {accounts} by counterparty, so what it has there with the group is not eliminated.",
    "{company}: счёт {accounts} не развёрнут по контрагентам, поэтому внутригрупповые остатки на нём не исключены.",
)
CLASSES_MIXED = Wording(
    "CLASSES_NOT_SEPARATED",
    "{company} shows account {accounts} without sub-accounts, so VAT, shares and the like are eliminated as debts.",
    "{company}: счёт {accounts} дан без субсчетов, поэтому НДС, доли и подобное исключаются как задолженность.",
)
NO_COMPANIES = Wording(
    "NO_COMPANIES",
    "No company is included, so there is nothing to consolidate.",
    "В свод не вошла ни одна организация.",
)
IN_THE_BOOKS = Wording("", "{company}: {finding}", "{company}: {finding}")


class Scope(NamedTuple):
    currency: str | None
    included: list[Member]
    # Each with the accounts that it leaves in doubt. None is all of them.
    findings: list[tuple[GroupFinding, Sequence[str] | None]]


def top_accounts(books: Books) -> list[AccountBalance]:
    return [item for item in books.summary.items if item.parent is None and not item.is_off_balance]


def scope_of(sides: Sequence[Member], ownership: Ownership) -> Scope:
    """The group's currency is the rouble, unless every whole chart is in one and the same stated currency."""
    currencies = {side.currency for side in sides if side.quarter.books.summary.has_whole_chart}
    currency = currencies.pop() if len(currencies) == 1 and NOT_STATED not in currencies else None
    sides = [side for side in sides if not ownership.is_gone(side.id)]
    faults = {side: _why_left_out(side, currency, ownership.rates) for side in sides}
    included = [side for side in sides if faults[side] is None]
    issuers = {party_id for _, party_id, is_capital in shares_named(included) if not is_capital}
    owned = {each for each in issuers if not ownership.entered.stakes_in(each)}
    findings: list[tuple[GroupFinding, Sequence[str] | None]] = []
    for side, fault in faults.items():
        if fault:
            has_nothing = fault.code == NO_WHOLE_CHART.code and side.quarter.is_dormant
            findings.append((_about(side, fault), () if has_nothing else None))
    for side in included:
        findings += [(_about(side, doubt), _reach(side, doubt)) for doubt in _doubts(side, side.id in owned)]
    if not included:
        findings.append((GroupFinding(**NO_COMPANIES().model_dump()), None))
    return Scope(currency, included, findings)


def shares_named(sides: Iterable[Member]) -> Iterator[tuple[UUID, UUID, bool]]:
    """Each company, a partner with which it has a share or capital, and whether that is its own capital."""
    for side in sides:
        for party_id, position in side.quarter.positions.items():
            for line in () if position.accounts_used.only_debt else position.of(SettlementClass.INVESTMENT):
                yield side.id, party_id, root_of(line.account) == SHARE_CAPITAL


def names_its_owners(side: Member) -> bool:
    return side.quarter.books.detail(SHARE_CAPITAL) is Detail.BY_COUNTERPARTY


def _why_left_out(side: Member, currency: str | None, rates: Rates) -> Finding | None:
    books, company = side.quarter.books, side.entity.name
    if not books.summary.has_whole_chart:
        return NO_WHOLE_CHART(company=company)
    if side.currency == NOT_STATED:
        return CURRENCY_NOT_STATED(company=company)
    if side.currency != currency and rates.closing(side.currency, books.span.end) is None:
        return NO_RATE(company=company, finding=NO_CLOSING_RATE(currency=side.currency, day=books.span.end))
    net = Decimal(0)
    for item in top_accounts(books):
        if item.closing_debit is None or item.closing_credit is None:
            return UNREADABLE(company=company)
        net += item.closing_debit - item.closing_credit
    # A chart of an earlier month may be unbalanced too, but it gives no closing balance.
    closing = {source.document_id for source in books.summary.sources if source.period_end == books.span.end}
    if net or any(not closing.isdisjoint(finding.document_ids) for finding in books.found(UNBALANCED.code)):
        return UNBALANCED(company=company)
    return None


def _doubts(side: Member, is_owned: bool) -> Iterator[Finding]:
    own, company = side.quarter, side.entity.name
    for source in own.books.summary.sources:
        if source.status is DocumentStatus.NEEDS_CHECK and source.period_end == own.books.span.end:
            yield NEEDS_CHECK(company=company, file=source.file_name)
    for code in (
        "CHART_MISMATCH",
        "REPORTS_DISAGREE",
        "SUB_ACCOUNTS_UNKNOWN",
        NO_TABLE.code,
        NOT_IN_TABLE.code,
    ):
        for finding in own.books.found(code):
            yield IN_THE_BOOKS(company=company, finding=finding).model_copy(update={"code": code})
    hides_owners = is_owned and not names_its_owners(side)
    if owed := [*side.doubts.owed, *(["80"] if hides_owners else [])]:
        asked = (account_to_ask_for(own.books, account) for account in owed)
        yield REPORTS_OWED(company=company, accounts=", ".join(asked))
    if mixed := sorted(
        {each for position in own.positions.values() for each in position.accounts_used.mixed}
    ):
        yield CLASSES_MIXED(company=company, accounts=", ".join(mixed))


def _reach(side: Member, doubt: Finding) -> Sequence[str] | None:
    """The faults of its books reach the lines through its own statements."""
    if doubt.code in (REPORTS_OWED.code, CLASSES_MIXED.code):
        return (*sorted(side.quarter.table.debt_roots), "80", "84")
    return None if doubt.code == NEEDS_CHECK.code else ()


def _about(side: Member, finding: Finding) -> GroupFinding:
    is_company_fault = finding.code not in (NO_RATE.code, CURRENCY_NOT_STATED.code)
    return GroupFinding(**finding.model_dump(), legal_entity_id=side.id, is_company_fault=is_company_fault)
