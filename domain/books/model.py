"""A company's books for a period. Every report, export, screen and SQL view takes its figures from these."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from enum import StrEnum
from typing import NamedTuple
from uuid import UUID

from msgspec import Struct
from pydantic import BaseModel, Field

from domain.directory.chart_tables import ChartTable
from domain.documents.model import DocumentStatus
from domain.kernel.accounts import Chart, is_within
from domain.kernel.amounts import ZERO, Money
from domain.kernel.findings import Finding
from domain.kernel.periods import Span


class Figure(StrEnum):
    """A pair of columns, debit and credit. Each of the three may come from other reports."""

    OPENING = "opening"
    TURNOVER = "turnover"
    CLOSING = "closing"


# For loops over every line: walking the enum itself takes ten times as long.
FIGURES = OPENING, TURNOVER, CLOSING = Figure.OPENING, Figure.TURNOVER, Figure.CLOSING


class Detail(StrEnum):
    """How much the books tell about an account, from the least."""

    NOT_SENT = "NOT_SENT"
    # Only a report with an «Отбор» has it.
    FILTERED = "FILTERED"
    # Its total is known, but some of it is under no counterparty.
    TOTAL = "TOTAL"
    # A counterparty that no line names has nothing on it. So it is with an account that is proven empty.
    BY_COUNTERPARTY = "BY_COUNTERPARTY"


class LineKind(StrEnum):
    # A row of a report, or such rows added up.
    ROW = "ROW"
    # What the finer rows leave unexplained for a good reason: the balance of 90.01, the rest of an account.
    UNSPLIT = "UNSPLIT"
    # What a report by account lacks, or has too much, against the whole chart.
    MISMATCH = "MISMATCH"


# There are lines by the hundred thousand, and none can be part of a cycle, so the collector need not walk them.
class BookLine(Struct, gc=False):
    """The lines of one set of books never hold the same money twice. A null amount is not known."""

    account: str
    kind: LineKind
    # Where it stands: in the report that gives its closing balance, else in the latest that has it.
    document_id: UUID
    row_number: int | None
    opening_debit: Decimal | None
    opening_credit: Decimal | None
    turnover_debit: Decimal | None
    turnover_credit: Decimal | None
    closing_debit: Decimal | None
    closing_credit: Decimal | None
    # The row's own label.
    name: str | None = None
    counterparty_name: str | None = None
    counterparty_inn: str | None = None
    # The normalised name.
    counterparty_key: str | None = None
    # The company of the directory that it is linked to, whether or not that is a member on these dates.
    counterparty_id: UUID | None = None
    contract: str | None = None
    # Where the report has «Вал.» rows: the currency as it names it, if it does, and closing debit less credit.
    currency: str | None = None
    currency_balance: Decimal | None = None
    # The turnover is a difference of reports, such as a year to date less the earlier one.
    is_derived: bool = False
    # From a report with an «Отбор», so it may be only a part of what the counterparty has.
    is_filtered: bool = False
    is_off_balance: bool = False
    # Filtered, with no full report on its account: such lines do not add up to the account.
    is_partial: bool = False
    # ООО, АО, ИП: it tells namesakes apart.
    legal_form: str | None = None

    @property
    def balance(self) -> Decimal | None:
        """Closing debit less credit."""
        if self.closing_debit is None or self.closing_credit is None:
            return None
        return self.closing_debit - self.closing_credit


class AccountBalance(BaseModel):
    """A row of the trial balance. Debits and credits of its lines are added apart, never netted."""

    account: str
    name: str | None = Field(description="From the chart of accounts, else as a report prints it.")
    parent: str | None = Field(description="The account above it; null for a top-level one.")
    is_leaf: bool = Field(description="The leaves add up to the whole.")
    kind: LineKind = Field(
        description="`UNSPLIT` and `MISMATCH` hold what the other rows under `parent` do not explain."
    )
    is_off_balance: bool = Field(description="It stands apart: leave it out of a sum.")
    is_derived: bool = Field(description="The turnover is a year to date less the earlier one.")
    opening_debit: Money | None
    opening_credit: Money | None
    turnover_debit: Money | None
    turnover_credit: Money | None
    closing_debit: Money | None
    closing_credit: Money | None

    def sides(self, figure: Figure) -> tuple[Decimal | None, Decimal | None]:
        return getattr(self, f"{figure}_debit"), getattr(self, f"{figure}_credit")

    @property
    def is_empty(self) -> bool:
        """As far as it is known."""
        return not (
            self.closing_debit
            or self.closing_credit
            or self.turnover_debit
            or self.turnover_credit
            or self.opening_debit
            or self.opening_credit
        )


class BookFinding(Finding, frozen=True):
    account: str | None = Field(default=None, description="Null when it is about the whole chart.")
    document_ids: list[UUID] = Field(default_factory=list)
    counterparty_ids: list[UUID] = Field(
        default_factory=list, description="With `REPORTS_DISAGREE`: the group's companies that it concerns."
    )
    date_from: date | None = None
    date_to: date | None = None
    amount: Money | None = Field(
        default=None, description="The money in doubt, without a sign. Null if it is not known."
    )
    division: str | None = None


class BookSource(BaseModel):
    """A document that the books take figures from, or were checked against."""

    document_id: UUID
    stored_file_id: UUID
    file_name: str
    account: str | None = Field(description="Null for a whole chart.")
    filter: str | None
    period_start: date | None
    period_end: date
    status: DocumentStatus
    division: str | None = None


class Coverage(BaseModel):
    """Which accounts one figure is known for, and how finely."""

    # The accounts in the titles of the full reports; None is the whole chart.
    sent: list[str | None] = []
    # The same, of the reports with an «Отбор».
    filtered: list[str | None] = []
    # The accounts on which something stands under no counterparty.
    unsplit: list[str] = []

    def of(self, account: str) -> Detail:
        def overlapping(others: Iterable[str | None]) -> Iterator[bool]:
            return (o is None or is_within(account, o) or is_within(o, account) for o in others)

        if not any(title is None or is_within(account, title) for title in self.sent):
            return Detail.FILTERED if any(overlapping(self.filtered)) else Detail.NOT_SENT
        return Detail.TOTAL if any(overlapping(self.unsplit)) else Detail.BY_COUNTERPARTY


class Subtotal(BaseModel):
    """Closing balances of an account, apart from its lines on companies of the directory.

    Each contract was netted first, and nothing above it. Every account on the balance has at least one.
    """

    account: str
    debit: Money = ZERO
    credit: Money = ZERO
    # Of a loan or a deposit.
    counterparty_name: str | None = None
    contract: str | None = None
    # It is what rows leave unexplained, so its sign tells of no debt.
    is_remainder: bool = False
    # Whether a full report splits the account by counterparty.
    is_by_counterparty: bool
    # The sub-accounts that its report has in one sum; the account itself, if the whole chart names none either.
    hides: list[str] | None = None
    # The first of its rows.
    document_id: UUID
    row_number: int | None


class ItemTotal(BaseModel):
    """An item of account 91. Its name is empty where the postings have none."""

    account: str
    name: str
    # Debit less credit. Most programs keep no balance by item.
    opening: Money = ZERO
    debit: Money = ZERO
    credit: Money = ZERO
    document_id: UUID
    row_number: int


class CorrespondingTotal(BaseModel):
    """What was posted to an account against another. Only «Обороты счета» tells."""

    account: str
    # A company of the directory. None is all the rest.
    counterparty_id: UUID | None
    corresponding: str
    debit: Money = ZERO
    credit: Money = ZERO


class NotSetOff(BaseModel):
    """Contracts that have a debit on one account and a credit on another."""

    debit_account: str
    credit_account: str
    # As much as could be set off.
    amount: Money
    # Of the largest.
    counterparty_name: str
    document_id: UUID
    row_number: int


class Summary(BaseModel):
    """The books without their lines."""

    currency: str | None = Field(
        description="An ISO code; null for roubles; XXX if foreign books do not say."
    )
    chart: Chart = Chart.DOTTED
    has_whole_chart: bool = Field(description="One without an «Отбор» gives the closing balances.")
    items: list[AccountBalance]
    findings: list[BookFinding]
    sources: list[BookSource]
    coverage: dict[Figure, Coverage]
    subtotals: list[Subtotal] = []
    items_of_91: list[ItemTotal] = []
    # They may be only a part of the turnovers: compare the sums before use.
    corresponding: list[CorrespondingTotal] = []
    # The last place that the coarsest of its reports prints, if one is in thousands.
    rounding: Decimal | None = None
    not_set_off: list[NotSetOff] = []
    # If these books are a sum: the parts, by name.
    divisions: dict[str, "Summary"] = {}


@dataclass(frozen=True)
class Books:
    legal_entity_id: UUID
    span: Span
    # Changes with any document that could change the books, so results can be kept under it.
    version: str
    summary: Summary
    # All of them, or those that were asked for.
    lines: Sequence[BookLine]
    # What maps their chart of accounts onto the Russian one, if they need it and there is one.
    table: ChartTable | None = None
    # Once they are mapped: what they were.
    in_own_chart: Summary | None = None

    @property
    def size(self) -> int:
        """About as many bytes as it takes in memory."""
        summary = self.summary
        return 500 * len(self.lines) + 2000 * (2 if summary.divisions else 1) * (
            len(summary.items) + len(summary.subtotals) + len(summary.findings) + len(summary.sources)
        )

    def detail(self, account: str, figure: Figure = Figure.CLOSING) -> Detail:
        return self.summary.coverage[figure].of(account)

    def found(self, code: str) -> list[BookFinding]:
        return [finding for finding in self.summary.findings if finding.code == code]

    def has_something_on(self, account: str | None) -> bool:
        """A balance or a turnover; None is any account."""
        held = (item.account for item in self.summary.items if not item.is_empty)
        return any(account is None or is_within(each, account) for each in held)


class Join(NamedTuple):
    """Where one document should open as another closed, on `account` or, if None, on all that they hold."""

    document_id: UUID
    previous_document_id: UUID
    account: str | None


class OpeningBreak(BaseModel, frozen=True):
    """An opening balance that is not the previous closing one. Both are debit less credit; None is unreadable."""

    join: Join
    account: str
    # None where the account is compared as a whole.
    counterparty_name: str | None
    counterparty_id: UUID | None
    previous_closing: Money | None
    previous_row_number: int | None
    opening: Money | None
    row_number: int | None

    @property
    def difference(self) -> Decimal | None:
        if self.opening is None or self.previous_closing is None:
            return None
        return self.opening - self.previous_closing


class Openings(BaseModel):
    """How the reports that end in a period open, against those that end on the day before each starts."""

    compared: list[Join] = []
    breaks: list[OpeningBreak] = []
