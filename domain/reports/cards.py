"""What the reports show. An amount is a string with kopecks; null is never zero, but "not known"."""

from collections.abc import Sequence
from datetime import date, datetime
from decimal import Decimal
from enum import StrEnum
from typing import Annotated, Literal, TypeVar
from uuid import UUID

from pydantic import BaseModel, Field, PlainSerializer

from domain.model.cards import Page, Window
from domain.model.documents import DocumentStatus
from domain.model.findings import Finding

T = TypeVar("T")


def windowed(items: Sequence[T], window: Window) -> list[T]:
    return list(items[window.offset : window.offset + window.limit])


def _with_kopecks(amount: Decimal) -> str:
    """Never rounds: a difference below a kopeck must not print as 0.00."""
    whole, _, fraction = f"{amount or Decimal(0):f}".partition(".")
    return f"{whole}.{fraction.rstrip('0'):0<2}"


Money = Annotated[Decimal, PlainSerializer(_with_kopecks, return_type=str, when_used="json")]


class PeriodCard(BaseModel):
    period_end: date
    year: int
    quarter: int | None = Field(description="Set when the date is a quarter's last day.")
    document_count: int
    entity_count: int


class Periods(Page[PeriodCard]):
    default_period_end: date | None = Field(description="The one to open first.")


class CellStatus(StrEnum):
    """From the furthest from done."""

    MISSING = "MISSING"
    IN_WORK = "IN_WORK"
    NEEDS_CHECK = "NEEDS_CHECK"
    RECOGNIZED = "RECOGNIZED"
    CONFIRMED = "CONFIRMED"


class BookFinding(Finding, frozen=True):
    account: str | None = Field(default=None, description="Null when it is about the whole chart.")
    document_ids: list[UUID] = Field(default_factory=list)
    counterparty_ids: list[UUID] = Field(
        default_factory=list, description="With `REPORTS_DISAGREE`: the group's companies that it concerns."
    )
    date_from: date | None = None
    date_to: date | None = None


class OwedBecause(StrEnum):
    PREVIOUS_PERIOD = "PREVIOUS_PERIOD"
    REQUIRED_PACK = "REQUIRED_PACK"
    # A settlement account with a balance or a turnover there.
    IN_WHOLE_CHART = "IN_WHOLE_CHART"
    # A report on it came, but of НУ or quantities alone.
    NO_ACCOUNTING_MONEY = "NO_ACCOUNTING_MONEY"


class Gap(BaseModel, from_attributes=True):
    date_from: date
    date_to: date


class CellDocument(BaseModel, from_attributes=True):
    id: UUID
    stored_file_id: UUID
    status: DocumentStatus
    period_start: date | None
    period_end: date
    filter: str | None


class Cell(BaseModel):
    account: str | None = Field(description="Null for the whole-chart report.")
    status: CellStatus = Field(description="Of several documents, that of the one furthest from done.")
    is_partial: bool = Field(description="Every document here has an «Отбор».")
    documents: list[CellDocument]
    is_owed: bool = Field(default=False, description="A full report for the whole period is still to come.")
    owed_because: list[OwedBecause] = []
    gaps: list[Gap] = Field(default=[], description="Dates of the period that no report on it covers.")
    has_refuted_mark: bool = Field(
        default=False, description="It is marked as having nothing to report, and the books say otherwise."
    )


class EmptyCell(BaseModel):
    account: str | None
    is_proven: bool = Field(default=False, description="By the whole chart, and not by someone's mark.")
    reason: str | None = None
    marked_by: str | None = None
    marked_at: datetime | None = None


class CompletenessRow(BaseModel):
    legal_entity_id: UUID
    name: str
    inn: str
    branch: str | None
    expected_from: date | None = Field(description="The earlier period whose accounts are expected again.")
    cells: list[Cell] = Field(description="An account that is neither sent nor expected has none.")
    files_in_work: int
    files_in_error: int
    is_member: bool = Field(default=True, description="On the period's last day. An outsider owes nothing.")
    sent_nothing: bool = Field(
        default=False, description="A member with no counted report that ends that day."
    )
    nothing_to_report: list[EmptyCell] = []
    findings: list[BookFinding] = Field(default=[], description="Those of its books for the period.")


class Completeness(Page[CompletenessRow]):
    accounts: list[str | None] = Field(description="The grid's columns, over all pages.")
    counts: dict[CellStatus, int] = Field(description="Cells by status, over all pages.")
    sent_nothing: int = Field(default=0, description="How many companies, over all pages.")


class MissingReport(BaseModel):
    legal_entity_id: UUID
    name: str
    inn: str
    branch: str | None
    account: str | None = Field(description="Null for the report on the whole chart.")
    period_start: date
    period_end: date
    why: Finding
    files_in_work: int = Field(description="Any of them may turn out to be this report.")


class PairStatus(StrEnum):
    MATCHED = "MATCHED"
    DIFFERENT = "DIFFERENT"
    MISSING = "MISSING"
    # An amount could not be read.
    UNKNOWN = "UNKNOWN"
    # The user sees one side only, and any verdict would tell the other's figure.
    HIDDEN = "HIDDEN"


class PairWarning(Finding, frozen=True):
    legal_entity_id: UUID = Field(description="The side that it is about.")
    document_id: UUID | None = None


class Pair(BaseModel):
    entity_a_id: UUID
    entity_b_id: UUID
    entity_a_name: str
    entity_b_name: str
    a_balance: Money | None = Field(description="A's closing debit minus credit toward B.")
    b_balance: Money | None
    difference: Money | None = Field(description="`a_balance` plus `b_balance`.")
    status: PairStatus
    hidden_entity_id: UUID | None = Field(description="With `HIDDEN`: the side that the user does not see.")
    needs_check: bool = Field(description="There are warnings: do not rely on the status alone.")
    warnings: list[PairWarning]


class SourceRow(BaseModel):
    """A leaf that counts toward its entity's balance in a pair."""

    legal_entity_id: UUID
    document_id: UUID
    document_status: DocumentStatus
    stored_file_id: UUID
    file_name: str
    entry_id: UUID
    row_number: int
    account_code: str
    counterparty_name: str | None
    name: str | None = Field(description="The row's own label, such as a contract.")
    closing_debit: Money | None
    closing_credit: Money | None
    balance: Money | None


class Break(BaseModel, frozen=True):
    """An opening balance that is not the previous closing one. Both are debit minus credit."""

    legal_entity_id: UUID
    entity_name: str
    account_code: str
    counterparty_name: str | None = Field(description="Null where the account is compared as a whole.")
    counterparty_id: UUID | None
    previous_period_end: date
    previous_closing: Money | None
    opening: Money | None
    difference: Money | None = Field(description="`opening` minus `previous_closing`.")
    document_id: UUID
    row_number: int | None = Field(description="Null for what has vanished.")
    previous_document_id: UUID
    previous_row_number: int | None = Field(description="Null for what has appeared.")
    needs_check: bool = Field(description="One of the two documents does.")


class NotCompared(BaseModel):
    legal_entity_id: UUID
    entity_name: str
    account: str | None = Field(description="Null for the whole chart.")
    document_id: UUID = Field(description="With `NO_NEXT_REPORT` it is of the period before.")
    file_name: str
    needs: Finding = Field(description="What would let it be compared.")


class Continuity(Page[Break]):
    documents_compared: int
    documents_not_compared: int = Field(description="They have no previous report, so prove nothing.")
    not_compared: list[NotCompared] = Field(
        default=[],
        description="Those documents, those compared in part, and accounts that were not sent again. "
        "While there are any, no breaks does not mean that all is well.",
    )


class RowVersion(BaseModel, from_attributes=True):
    row_number: int
    counterparty_inn: str | None
    opening_debit: Money | None
    opening_credit: Money | None
    turnover_debit: Money | None
    turnover_credit: Money | None
    closing_debit: Money | None
    closing_credit: Money | None


class ChangeKind(StrEnum):
    ADDED = "ADDED"
    REMOVED = "REMOVED"
    CHANGED = "CHANGED"


class RowChange(BaseModel):
    kind: ChangeKind
    name: str | None
    path: list[str] = Field(description="The names of the rows above it, outermost first.")
    row_type: str
    data_type: str
    account_code: str | None
    is_leaf: bool
    before: RowVersion | None
    after: RowVersion | None
    changed_fields: list[str]


class Changes(Page[RowChange]):
    against_document_id: UUID | None = Field(description="Null for a first version.")
    counts: dict[ChangeKind, int]


class UnlinkedCounterparty(BaseModel, from_attributes=True):
    name: str
    inn: str | None
    balance: Money = Field(description="Closing balances added up whatever their side, as far as readable.")
    turnover: Money = Field(description="Debit plus credit, as far as readable.")
    has_unreadable_amounts: bool
    entity_count: int
    document_id: UUID = Field(description="With `row_number`: one place where it stands.")
    row_number: int
    suggested_entity_id: UUID | None = Field(
        default=None, description="A company of the group with this name under another legal form."
    )


class FileEvent(BaseModel):
    """The data of an `outcome` event. The file's card has the rest."""

    file_id: UUID
    legal_entity_id: UUID | None
    event: str
    status: str
    occurred_at: datetime


# "csv-ru" is for a Russian Excel: semicolons, decimal commas and dates as 31.03.2026.
ExportFormat = Literal["xlsx", "csv", "csv-ru"]
