"""What the reports are computed from: documents, and sums over their money leaves."""

from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import NamedTuple
from uuid import UUID

from domain.model.documents import DocumentStatus, Total


@dataclass(frozen=True, eq=False)
class Source:
    """A document, as far as the reports need it."""

    id: UUID
    stored_file_id: UUID
    legal_entity_id: UUID
    file_name: str
    uploaded_at: datetime
    # None for a whole-chart report.
    account: str | None
    filter: str | None
    period_start: date | None
    period_end: date | None
    period_quarter: int | None
    is_cumulative: bool
    status: DocumentStatus
    group_schema: list[str]
    entry_count: int
    entries_digest: str
    # False for a report of НУ or quantities alone. An empty report does tell of money: there is none.
    tells_of_money: bool
    currency: str | None = None
    # The sheet's own «Итого» rows. None where they were not kept.
    totals: list[Total] | None = None
    is_replaced: bool = False
    is_withdrawn: bool = False

    @property
    def needs_check(self) -> bool:
        return self.status is DocumentStatus.NEEDS_CHECK

    @property
    def upload_order(self) -> tuple[datetime, UUID]:
        return self.uploaded_at, self.stored_file_id

    @property
    def opens_on(self) -> date | None:
        """A cumulative report opens on 1 January, whatever its title says."""
        return (
            date(self.period_end.year, 1, 1) if self.is_cumulative and self.period_end else self.period_start
        )

    def covers(self, account: str | None) -> bool:
        """Whether its title takes in the whole of the account; None is the whole chart."""
        return self.account is None or (account is not None and is_within(account, self.account))

    def touches(self, account: str) -> bool:
        return self.account is None or is_within(account, self.account) or is_within(self.account, account)


def is_within(account: str, outer: str) -> bool:
    return account == outer or account.startswith(f"{outer}.")


def root_of(account: str) -> str:
    return account.partition(".")[0]


def outermost(accounts: set[str]) -> list[str]:
    """Those that are sub-accounts of none of the others."""
    return sorted(
        account
        for account in accounts
        if not any(account[:at] in accounts for at, letter in enumerate(account) if letter == ".")
    )


class Slice(NamedTuple):
    """The leaves of one document on one account code, which is empty where nothing names one."""

    source: Source
    account: str
    # No figure stands outside a counterparty.
    by_party: bool
    by_analytics: bool


class Debt(NamedTuple):
    """A slice's closing debit minus credit toward one company of the group; None if unreadable."""

    source: Source
    account: str
    party_id: UUID
    balance: Decimal | None


class Seam(NamedTuple):
    """Where one document should open as another closed, on `account` or, if None, on all that they hold."""

    source: Source
    previous: Source
    account: str | None


class Balance(NamedTuple):
    """Debit minus credit on one side of a seam; None if unreadable. Without a row there is nothing there."""

    amount: Decimal | None
    row_number: int | None


class AccountAtSeam(NamedTuple):
    """One side of a seam on an account code that has leaves."""

    leaves: Balance
    # The account's own row, where it has rows below it.
    own_row: Balance
    by_party: bool
    leaves_have_balances: bool


class PartyAtSeam(NamedTuple):
    """A counterparty, by name and INN as printed, whose two balances on an account code may differ."""

    account: str
    # The normalised name.
    key: str
    name: str
    inn: str | None
    party_id: UUID | None
    closing: Balance
    opening: Balance


class SeamFigures(NamedTuple):
    closing: dict[str, AccountAtSeam]
    opening: dict[str, AccountAtSeam]
    parties: list[PartyAtSeam]


class StoredRow(NamedTuple):
    row_number: int
    parent_row_number: int | None
    level: int
    row_type: str
    name: str | None
    group_field: str | None
    is_leaf: bool
    account_code_raw: str | None
    account_code: str | None
    data_type: str
    counterparty_inn: str | None
    opening_debit: Decimal | None
    opening_credit: Decimal | None
    turnover_debit: Decimal | None
    turnover_credit: Decimal | None
    closing_debit: Decimal | None
    closing_credit: Decimal | None
    counterparty_name: str | None = None
    party_key: str | None = None
    party_id: UUID | None = None


def total(amounts: list[Decimal | None]) -> Decimal | None:
    """None if any is unknown."""
    known = [amount for amount in amounts if amount is not None]
    return sum(known, Decimal(0)) if len(known) == len(amounts) else None
