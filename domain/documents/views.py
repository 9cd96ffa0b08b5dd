"""What readers are shown."""

from dataclasses import dataclass
from datetime import date, datetime
from uuid import UUID

from pydantic import BaseModel, Field

from domain.documents.files import FileStatus, JobStatus
from domain.documents.messages import Explained, Pipeline
from domain.documents.model import AccountChange, Check, DocumentStatus, Total
from domain.documents.result import Checks, RowType
from domain.kernel.amounts import Amount
from domain.kernel.findings import Finding
from domain.kernel.periods import Day
from domain.kernel.views import View


class LaterClose(BaseModel, from_attributes=True):
    id: UUID
    period_end: date
    version: int


class DocumentView(View):
    stored_file_id: UUID
    legal_entity_id: UUID
    document_type: str
    locator: str | None = Field(description="The sheet.")
    osv_account_code: str | None = Field(description="Of its title. Null for a whole-chart report.")
    organization_name: str | None
    organization_inn: str | None
    filter: str | None = Field(description="The report's «Отбор»: it covers part of the account.")
    status: DocumentStatus
    is_current: bool
    replaced_by_document_id: UUID | None
    period_start: date | None
    period_end: date | None
    period_year: int | None
    period_quarter: int | None
    is_cumulative: bool
    period_check: Check
    counterparty_check: Check
    group_schema: list[str]
    checks: Checks
    warnings: list[Finding]
    entry_count: int
    confirmed_by: UUID | None
    confirmed_at: datetime | None
    currency: str | None = Field(default=None, description="An ISO code. Null for roubles, or if not stated.")
    totals: list[Total] | None = Field(
        default=None, description="The sheet's own «Итого» rows. Null under version 1 of the rules."
    )
    has_money: bool = Field(default=True, description="False if it holds only НУ or quantities.")
    rules_version: int = Field(default=1, description="The version of the rules that mapped it.")
    withdrawn_by: UUID | None = None
    withdrawn_at: datetime | None = None
    withdrawal_reason: str | None = None
    held_for: date | None = Field(default=None, description="The signed period for which it waits.")
    signed_for: list[date] = Field(default=[], description="The signed periods whose books it is part of.")
    counts: bool = Field(
        default=False,
        description="It is in force. The trial balances that count make up the company's books.",
    )
    cross_check: Check | None = Field(
        default=None,
        description="Of an account card: against the trial balance of its period. `UNKNOWN` is not compared.",
    )
    is_waiting: bool = Field(
        default=False,
        description="For a confirmation, its division, or a signed period to reopen. A warning says which.",
    )
    replaces_document_id: UUID | None = Field(
        default=None, description="The version that was current before."
    )
    replaces_confirmed: bool = Field(default=False, description="A version that it replaced was confirmed.")
    would_replace_document_id: UUID | None = Field(
        default=None, description="While it waits: the current document of its slot."
    )
    would_change: list[AccountChange] | None = Field(
        default=None,
        description="With `held_for`: the accounts and counterparties of the signed books, and what they would become.",
    )
    later_closes: list[LaterClose] = Field(
        default=[],
        description="The later signed periods that open from its period. Each is stale once the figures of that period "
        "have changed: by this document if it counts, or by letting it in if it waits.",
    )
    named_entity_id: UUID | None = Field(
        default=None, description="The company that its header names, if that is another one that you see."
    )
    division: str | None = Field(
        default=None,
        description="Whose books it is of, by the name that the division had. Null: the company's.",
    )
    awaits_division: bool = Field(
        default=False,
        description="It counts only once the company lists its division, or the file names one.",
    )


class JobView(Explained, frozen=True):
    id: UUID
    status: JobStatus
    pipeline: Pipeline
    attempt: int
    error: Finding | None = Field(description="The error with its sheet and row.")
    warnings: list[Finding]
    mapping_warnings: list[Finding]


class FileView(View):
    legal_entity_id: UUID
    name: str
    size_bytes: int
    sha256: str
    uploaded_at: datetime
    uploaded_by: UUID | None
    expected_period_end: date | None
    status: FileStatus
    error_code: str | None
    error_message: str | None
    version_no: int
    superseded_by_file_id: UUID | None
    job: JobView
    rerecognition: JobView | None = Field(description="A later job that is under way or has failed.")
    documents: list[DocumentView]
    division: str | None = Field(default=None, description="As its sender said it.")


class EntryView(View):
    """Amounts are exact decimals as strings; null is a cell that could not be read."""

    parent_entry_id: UUID | None
    row_number: int
    parent_row_number: int | None
    level: int
    row_type: RowType
    name: str | None
    group_field: str | None
    is_leaf: bool
    account_code_raw: str | None
    account_code: str | None
    account_root: str | None
    account_id: UUID | None
    data_type: str
    counterparty_name: str | None
    counterparty_inn: str | None
    counterparty_id: UUID | None
    opening_debit: Amount | None
    opening_credit: Amount | None
    turnover_debit: Amount | None
    turnover_credit: Amount | None
    closing_debit: Amount | None
    closing_credit: Amount | None
    is_modified: bool


@dataclass(frozen=True)
class DocumentFilter:
    """What is left out does not filter."""

    legal_entity_id: UUID | None = None
    period_end: Day | None = None
    period_end_from: Day | None = None
    period_end_to: Day | None = None
    status: DocumentStatus | None = None
    is_current: bool | None = None
    waiting: bool | None = None
    withdrawn: bool | None = None
    held_for: Day | None = None
