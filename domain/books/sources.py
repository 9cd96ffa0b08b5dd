"""What the books are composed from: documents and their rows."""

from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from decimal import Decimal
from uuid import UUID

from msgspec import Struct

from domain.directory.model import LegalEntity
from domain.documents.files import StoredFile
from domain.documents.model import Document, DocumentStatus, Total, currency_meant
from domain.kernel.accounts import is_within
from domain.kernel.periods import Span

_SENT_TOGETHER = timedelta(days=1)


def is_period_field(name: str) -> bool:
    return name.casefold().partition(",")[0].strip() in ("период", "period", "месяц", "квартал", "по месяцам")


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
    currency: str | None
    # The sheet's own «Итого» rows. None where they were not kept.
    totals: list[Total] | None
    is_replaced: bool = False
    is_withdrawn: bool = False
    rounding: Decimal | None = None
    # When a new export with the same figures for every counterparty came, which a signed period holds back.
    repeated_at: datetime | None = None
    # The first sign-off of its quarter since it was last sent.
    signed_at: datetime | None = None
    # Only its opening balances count, as those of the day before it starts.
    is_opening_only: bool = False
    # Of an earlier report that is dated anew: the whole charts since. It counts only if they show no entry.
    carried_over: tuple["Source", ...] = ()
    is_rouble_bare: bool | None = None
    # None is the whole company.
    division: str | None = None

    def kept_by(self, owner: LegalEntity) -> "Source":
        """With the currency that it means to its company, and with today's name of its division."""
        currency = currency_meant(self.currency, self.is_rouble_bare, owner)
        division = self.division and (
            owner.division_named(self.division) or owner.first_name_of(self.division)
        )
        is_same = (currency, division) == (self.currency, self.division)
        return self if is_same else replace(self, currency=currency, division=division)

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

    @property
    def has_period_rows(self) -> bool:
        return any(is_period_field(name) for name in self.group_schema)

    def opening_on(self, day: date) -> "Source":
        """As if it had been made from that day."""
        return replace(self, period_start=day, is_cumulative=False)

    def was_sent_with(self, later: "Source") -> bool:
        """Whether it can be taken off a later year to date: nothing is likely to have been booked between the two."""
        sent_at = self.repeated_at or self.uploaded_at
        signed_between = self.signed_at is not None and self.signed_at <= later.uploaded_at
        return sent_at >= later.uploaded_at or (
            later.uploaded_at - sent_at <= _SENT_TOGETHER and not signed_between
        )

    def ends_in(self, span: Span) -> bool:
        return self.period_end is not None and span.start <= self.period_end <= span.end

    def covers(self, account: str | None) -> bool:
        """Whether its title takes in the whole of the account; None is the whole chart."""
        return self.account is None or (account is not None and is_within(account, self.account))


# There are rows by the hundred thousand, and none can be part of a cycle, so the collector need not walk them.
class StoredRow(Struct, frozen=True, gc=False, array_like=True):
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
    corresponding: str | None = None


def source_of(document: Document, file: StoredFile, owner: LegalEntity) -> Source:
    return Source(
        id=document.id,
        stored_file_id=file.id,
        legal_entity_id=document.legal_entity_id,
        file_name=file.name,
        uploaded_at=file.uploaded_at,
        account=document.osv_account_code,
        filter=document.filter,
        period_start=document.period_start,
        period_end=document.period_end,
        period_quarter=document.period_quarter,
        is_cumulative=document.is_cumulative,
        status=document.status,
        group_schema=document.group_schema,
        entry_count=document.entry_count,
        entries_digest=document.entries_digest,
        tells_of_money=document.has_money,
        currency=document.currency,
        totals=document.totals,
        rounding=document.rounding,
        is_rouble_bare=document.is_rouble_bare,
        division=document.division,
    ).kept_by(owner)
