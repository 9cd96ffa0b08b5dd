"""The journal summed by top-level account. Every column balances, because every company and every entry does."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from decimal import Decimal
from uuid import UUID

from domain.books.results import RESULT_ACCOUNTS, RETAINED_EARNINGS
from domain.consolidation.journal import Journal, as_posted
from domain.consolidation.scope import top_accounts
from domain.consolidation.views import (
    BY_PEOPLE,
    CompanyShare,
    ConsolidatedAccount,
    ConsolidatedCompany,
    Consolidation,
    DebitCredit,
    GroupAmounts,
)
from domain.directory.classes import DEBT_CLASSES
from domain.kernel.accounts import root_of
from domain.kernel.amounts import ZERO
from domain.statements.table import GROUP_LINES
from domain.statements.units import GroupAccount, by_top_account
from domain.statements.views import Side

# A debit and a credit, by top-level account and company.
_Column = defaultdict[str, defaultdict[UUID | None, list[Decimal]]]

_OF_ONE_BALANCE = frozenset((RETAINED_EARNINGS, *RESULT_ACCOUNTS, *GroupAccount))
_GROUP_NAMES = {line.accounts: line.name for line in GROUP_LINES} | {
    GroupAccount.PROFIT_NCI: "Прибыль неконтролирующих долей"
}


def is_netted(item: ConsolidatedAccount) -> bool:
    """The eliminations of income, costs and equity take no side, so such an account has one balance after them."""
    return item.account in _OF_ONE_BALANCE and item.eliminations != DebitCredit()


class Sums:
    """All but the accounts' names, which the directory may change at any time."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._printed_names: dict[str, str | None] = dict(_GROUP_NAMES)
        combined, eliminations, adjustments = _column(), _column(), _column()
        for side in journal.scope.included:
            if (company := journal.companies[side.id]).currency:
                for account, amounts in by_top_account(company.units).items():
                    own = _net(*amounts) if account in _OF_ONE_BALANCE else list(amounts)
                    if any(own):
                        _add(combined[account][side.id], *own)
                continue
            for item in top_accounts(side.quarter.books):
                account = root_of(item.account)
                self._printed_names[account] = self._printed_names.get(account) or item.name
                if item.closing_debit or item.closing_credit:
                    _add(combined[account][side.id], item.closing_debit or ZERO, item.closing_credit or ZERO)
        changes: defaultdict[str, list[Decimal]] = defaultdict(lambda: [ZERO, ZERO])
        for entry in journal.entries:
            column = adjustments if entry.kind in BY_PEOPLE else eliminations
            for unit in entry.units:
                account = root_of(unit.account)
                _add(column[account][unit.legal_entity_id], *as_posted(unit))
                changes[account][0 if unit.side is Side.DEBIT else 1] += unit.amount
        self._items = [
            ConsolidatedAccount(
                account=account,
                name=None,
                combined=_sum(combined[account].values()),
                eliminations=_sum(eliminations[account].values()),
                adjustments=_sum(adjustments[account].values()),
                consolidated=_sum([*combined[account].values(), changes[account]]),
                companies=_shares(journal.included, combined[account], eliminations[account]),
            )
            for account in sorted({*combined, *eliminations, *adjustments})
        ]
        for netted in filter(is_netted, self._items):
            netted.consolidated = _sum([_net(netted.consolidated.debit, netted.consolidated.credit)])
        debts = [unit for unit in journal.left if journal.table.of(unit.account) in DEBT_CLASSES]
        self._unreconciled = DebitCredit(
            debit=sum((unit.amount for unit in debts if unit.side is Side.DEBIT), ZERO),
            credit=sum((unit.amount for unit in debts if unit.side is Side.CREDIT), ZERO),
        )

    def trial_balance(self, account_names: Mapping[str, str]) -> Consolidation:
        journal = self._journal
        items = [
            item.model_copy(
                update={"name": account_names.get(item.account) or self._printed_names.get(item.account)}
            )
            for item in self._items
        ]
        totals = {
            name: sum((getattr(item, name) for item in items), DebitCredit())
            for name in GroupAmounts.model_fields
        }
        return Consolidation(
            period_start=journal.members.span.start,
            period_end=journal.members.span.end,
            currency=journal.scope.currency,
            companies=[
                ConsolidatedCompany(
                    legal_entity_id=each, name=side.entity.name, is_included=each in journal.included
                )
                for each, side in journal.members.sides.items()
            ],
            items=items,
            total=len(items),
            totals=GroupAmounts(**totals),
            findings=journal.findings,
            unreconciled=self._unreconciled,
            not_computed=[],
        )


def _column() -> _Column:
    return defaultdict(lambda: defaultdict(lambda: [ZERO, ZERO]))


def _add(sums: list[Decimal], debit: Decimal, credit: Decimal) -> None:
    sums[0] += debit
    sums[1] += credit


def _net(debit: Decimal, credit: Decimal) -> list[Decimal]:
    return [max(debit - credit, ZERO), max(credit - debit, ZERO)]


def _sum(amounts: Iterable[list[Decimal]]) -> DebitCredit:
    sums = [ZERO, ZERO]
    for each in amounts:
        _add(sums, *each)
    return DebitCredit(debit=sums[0], credit=sums[1])


def _shares(
    companies: Iterable[UUID],
    combined: Mapping[UUID | None, list[Decimal]],
    eliminations: Mapping[UUID | None, list[Decimal]],
) -> list[CompanyShare]:
    nothing = DebitCredit()
    shares = []
    for each in companies:
        own, removed = combined.get(each), eliminations.get(each)
        if own or removed:
            share = CompanyShare(
                legal_entity_id=each,
                combined=DebitCredit(debit=own[0], credit=own[1]) if own else nothing,
                eliminations=DebitCredit(debit=removed[0], credit=removed[1]) if removed else nothing,
            )
            shares.append(share)
    return shares
