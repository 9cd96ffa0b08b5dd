"""What the consolidation shows. All its figures are closing balances."""

from datetime import date
from decimal import Decimal
from enum import StrEnum
from uuid import UUID

from pydantic import BaseModel, Field

from domain.adjustments.model import Adjustment
from domain.books.completeness.views import NeededFor
from domain.consolidation.holdings import Holding
from domain.consolidation.income.figures import Figures
from domain.directory.classes import SettlementClass
from domain.directory.rates import Rate
from domain.kernel.amounts import Money
from domain.kernel.findings import Finding, Wording
from domain.reconciliation.views import Classed
from domain.statements.views import Side, StatementFinding, Statements


class DebitCredit(BaseModel, frozen=True):
    debit: Money = Decimal(0)
    credit: Money = Decimal(0)

    def __add__(self, other: "DebitCredit") -> "DebitCredit":
        return DebitCredit(debit=self.debit + other.debit, credit=self.credit + other.credit)


class GroupAmounts(BaseModel):
    combined: DebitCredit = Field(description="The companies' balances added up, debits and credits apart.")
    eliminations: DebitCredit = Field(description="The entries posted: a credit eliminates a receivable.")
    adjustments: DebitCredit = Field(description="People's entries, and those of what is in transit.")
    consolidated: DebitCredit


class CompanyShare(BaseModel):
    legal_entity_id: UUID
    combined: DebitCredit
    eliminations: DebitCredit


class ConsolidatedAccount(GroupAmounts):
    account: str
    name: str | None
    companies: list[CompanyShare] = Field(description="Those that have a balance or an elimination on it.")


class ConsolidatedCompany(BaseModel):
    legal_entity_id: UUID
    name: str
    is_included: bool = Field(description="If not, a finding says why.")


class HoldingProposal(BaseModel, frozen=True):
    """As much of a holding as 58.01 and 80 tell. Null is for a person to fill in."""

    owner_id: UUID
    company_id: UUID
    percent: Decimal | None = None
    date_from: date | None = None
    cost: Money | None = None
    date_to: date | None = None
    nominal: Money | None = Field(default=None, description="The capital that stands in the owner's name.")


class WantedReport(NeededFor, frozen=True):
    legal_entity_id: UUID


class GroupFinding(Finding, frozen=True):
    legal_entity_id: UUID | None = None
    other_entity_id: UUID | None = Field(default=None, description="If it is about a pair.")
    adjustment_id: UUID | None = None
    account: str | None = None
    day: date | None = Field(default=None, description="Of the books or the rate that it asks for.")
    proposal: HoldingProposal | None = None
    estimate: Figures | None = Field(default=None, description="To accept it, post it to `/group-{kind}`.")
    reports: tuple[WantedReport, ...] = Field(
        default=(), description="Those that would settle it. They are on the list to chase."
    )
    amount: Money | None = Field(
        default=None, description="The money in doubt, without a sign. Null if it is not known."
    )
    is_company_fault: bool = Field(
        default=False, description="It only repeats a fault of that company's books or reports."
    )


class GroupLine(Classed):
    """A part of one row of a company's report that names another company of the group."""

    legal_entity_id: UUID
    entity_name: str
    counterparty_id: UUID
    counterparty_name: str
    kind: SettlementClass = Field(validation_alias="class", serialization_alias="class")
    account: str = Field(description="The top-level account.")
    account_code: str = Field(description="The row's sub-account.")
    contract: str | None
    debit: Money
    credit: Money
    document_id: UUID = Field(description="All zeros if an entry, and no report, gave the balance.")
    row_number: int | None


class EntryKind(StrEnum):
    # The P&L of a company that has joined or left.
    TIME_IN_GROUP = "TIME_IN_GROUP"
    TRANSLATION = "TRANSLATION"
    # The missing side of goods or cash in transit, from an explanation.
    IN_TRANSIT = "IN_TRANSIT"
    # An adjustment that names a partner.
    PAIR_ADJUSTMENT = "PAIR_ADJUSTMENT"
    DEBTS = "DEBTS"
    SALES = "SALES"
    INTEREST = "INTEREST"
    DIVIDENDS = "DIVIDENDS"
    LEASE = "LEASE"
    RESERVES = "RESERVES"
    VAT_ON_ADVANCES = "VAT_ON_ADVANCES"
    # In stock and in assets, with its deferred tax.
    UNREALISED_PROFIT = "UNREALISED_PROFIT"
    SHARES = "SHARES"
    PURCHASE = "PURCHASE"
    DISPOSAL = "DISPOSAL"
    OUTSIDE_OWNERS = "OUTSIDE_OWNERS"
    ADJUSTMENT = "ADJUSTMENT"


KIND_NAMES = {
    EntryKind.TIME_IN_GROUP: Wording("", "Time in the group", "Время в группе"),
    EntryKind.TRANSLATION: Wording("", "Translation", "Пересчёт валюты"),
    EntryKind.IN_TRANSIT: Wording("", "In transit", "В пути"),
    EntryKind.PAIR_ADJUSTMENT: Wording("", "Adjustments of pairs", "Корректировки пар"),
    EntryKind.DEBTS: Wording("", "Debts", "Задолженность"),
    EntryKind.SALES: Wording("", "Sales", "Продажи"),
    EntryKind.INTEREST: Wording("", "Interest", "Проценты"),
    EntryKind.DIVIDENDS: Wording("", "Dividends", "Дивиденды"),
    EntryKind.LEASE: Wording("", "Leases", "Аренда"),
    EntryKind.RESERVES: Wording("", "Reserves", "Резервы"),
    EntryKind.VAT_ON_ADVANCES: Wording("", "VAT on advances", "НДС с авансов"),
    EntryKind.UNREALISED_PROFIT: Wording("", "Unrealised profit", "Нереализованная прибыль"),
    EntryKind.SHARES: Wording("", "Shares at the nominal", "Доли по номиналу"),
    EntryKind.PURCHASE: Wording("", "Purchases and goodwill", "Покупки и гудвил"),
    EntryKind.DISPOSAL: Wording("", "Sales of shares", "Продажи долей"),
    EntryKind.OUTSIDE_OWNERS: Wording("", "Outside owners", "Неконтролирующие доли"),
    EntryKind.ADJUSTMENT: Wording("", "Adjustments", "Корректировки"),
}

# The trial balance shows these as adjustments, and all others as eliminations.
BY_PEOPLE = frozenset((EntryKind.IN_TRANSIT, EntryKind.PAIR_ADJUSTMENT, EntryKind.ADJUSTMENT))
# Each line of these removes a balance between two members, and is listed as a `GroupLine`.
OF_PAIRS = frozenset((EntryKind.DEBTS, EntryKind.SHARES))


class EntryInput(BaseModel):
    name: str
    name_ru: str
    amount: Money
    legal_entity_id: UUID | None = None


class EntryLine(BaseModel):
    account: str = Field(description="The sub-account.")
    debit: Money
    credit: Money
    side: Side = Field(description="Which of the account's two balances it raises or lowers.")
    legal_entity_id: UUID | None
    entity_name: str | None
    counterparty_id: UUID | None
    counterparty_name: str | None
    contract: str | None
    document_id: UUID | None = Field(description="With `row_number`, the row of the books that it changes.")
    row_number: int | None


class GroupEntry(BaseModel):
    number: int = Field(description="Its place in this period's journal as it is now, from 1.")
    kind: EntryKind
    amount: Money = Field(description="The sum of its debits, and so of its credits.")
    working: str = Field(description="How it came about, in words and numbers.")
    working_ru: str
    inputs: list[EntryInput] = Field(description="The figures that it is computed from.")
    adjustment_id: UUID | None
    explanation_id: UUID | None
    lines: list[EntryLine]
    effects: dict[str, Money] = Field(
        default={},
        description="What it adds to each line and total of the statements that it changes, by code.",
    )


class Consolidation(BaseModel):
    period_start: date = Field(description="With `period_end`, the period of the companies' trial balances.")
    period_end: date
    currency: str | None = Field(description="An ISO code; null for roubles.")
    companies: list[ConsolidatedCompany] = Field(
        description="The members of the group on that date, by name."
    )
    items: list[ConsolidatedAccount]
    total: int
    totals: GroupAmounts = Field(description="In each column debit equals credit.")
    findings: list[GroupFinding]
    unreconciled: DebitCredit = Field(
        description="The debts between included companies that stay in `items`."
    )
    not_computed: list[Finding] = Field(
        description="Empty, but in a close signed by 0.2.0. What is not eliminated is among the `findings`."
    )


class GroupStatementFinding(GroupFinding, StatementFinding, frozen=True):
    is_of_consolidation: bool = Field(
        default=False, description="Otherwise it is of a company's own statements."
    )


class GroupStatements(Statements):
    findings: list[GroupStatementFinding]  # type: ignore[assignment]
    period_end: date
    currency: str | None = Field(description="An ISO code; null for roubles.")
    is_signed: bool = False


class WorksheetCompany(BaseModel):
    legal_entity_id: UUID
    name: str
    currency: str | None = Field(description="Of its own books, if they are translated at the closing rate.")


class WorksheetKind(BaseModel):
    kind: EntryKind
    name: str
    name_ru: str
    entries: int


class WorksheetLine(BaseModel):
    code: str
    name: str
    name_en: str
    is_total: bool
    part_of: str | None
    companies: dict[UUID, Money] = Field(description="By company. Zeros are left out.")
    combined: Money
    kinds: dict[EntryKind, Money] = Field(
        description="What the entries of each kind add. Zeros are left out."
    )
    group: Money = Field(description="The sum. It is provisional while the statements' `amount` is null.")


class Worksheet(BaseModel):
    """`GET /consolidation/entries?kind=&line=` gives the entries behind a figure."""

    period_end: date
    currency: str | None
    companies: list[WorksheetCompany]
    kinds: list[WorksheetKind] = Field(description="Those that have entries, in the order of posting.")
    balance_sheet: list[WorksheetLine]
    profit_and_loss: list[WorksheetLine]


class DirectOwner(BaseModel):
    owner_id: UUID
    percent: Decimal
    is_entered: bool = Field(
        description="Otherwise it stands at its nominal in both books, and needs no entry."
    )


class CompanyInGroup(BaseModel):
    legal_entity_id: UUID
    name: str
    inn: str
    currency: str
    first_day: date = Field(description="With `last_day`, its days in the group this year.")
    last_day: date
    is_gone: bool
    owners: list[DirectOwner] = Field(description="None for a parent, or for a sister company.")
    group_percent: Decimal | None = Field(
        description="Through every owner. Null while a holding is not known."
    )
    goodwill: Money
    outside_owners: Money = Field(description="Its part of the line `NCI`.")


class GroupStructure(BaseModel):
    period_end: date
    companies: list[CompanyInGroup] = Field(description="The members and this year's leavers, by name.")
    holdings: list[Holding] = Field(description="Those entered for these companies, up to that date.")
    proposals: list[HoldingProposal] = Field(description="One for each `HOLDING_UNKNOWN`.")
    rates: list[Rate] = Field(description="Of these companies' currencies, up to that date.")


class ConsolidationRecord(BaseModel, validate_by_name=True, serialize_by_alias=True):
    """The whole consolidation as a value that can be stored."""

    # Signed closes have stored it under this key.
    trial_balance: Consolidation = Field(validation_alias="sheet", serialization_alias="sheet")
    eliminations: list[GroupLine]
    unreconciled: list[GroupLine]
    adjustments: list[Adjustment]
    # The rest of the journal, beside `eliminations`. Closes signed before there was one have None.
    other_entries: list[GroupEntry] | None = None
