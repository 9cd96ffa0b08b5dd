"""What the reconciliation shows. A balance is closing debit less credit; null is "not known", never zero."""

import datetime as dt
from datetime import date, datetime
from decimal import Decimal
from enum import StrEnum
from typing import Annotated
from uuid import UUID

from pydantic import BaseModel, ConfigDict, Field

from domain.adjustments.model import AdjustmentLine
from domain.directory.classes import SettlementClass
from domain.directory.rates import Rate
from domain.documents.model import DocumentStatus
from domain.kernel.amounts import Money
from domain.kernel.entered import EnteredAmount, Label, Prose
from domain.kernel.findings import Finding, Text
from domain.kernel.periods import Day

LONGEST_TITLE = 300
MAX_ITEMS = 200


class PairStatus(StrEnum):
    MATCHED = "MATCHED"
    DIFFERENT = "DIFFERENT"
    MISSING = "MISSING"
    # An amount could not be read.
    UNKNOWN = "UNKNOWN"
    # The user sees one side only, and any other status would tell the other's figure.
    HIDDEN = "HIDDEN"


class PairWarning(Finding, frozen=True):
    legal_entity_id: UUID = Field(description="The side that it is about.")
    document_id: UUID | None = None
    account: str | None = None
    amount: Money | None = Field(
        default=None, description="The money in doubt, without a sign. Null if it is not known."
    )
    is_company_fault: bool = Field(
        default=False,
        description="It only repeats a fault of that side's books or reports, which is mended once for all its pairs.",
    )


class Classed(BaseModel):
    """For models with a field called `class`, which Python reserves."""

    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)


class Resolution(StrEnum):
    WITHIN_TOLERANCE = "WITHIN_TOLERANCE"
    EXPLAINED = "EXPLAINED"


def is_unresolved(status: PairStatus, resolution: Resolution | None) -> bool:
    """Neither matched nor accepted. A pair of which the user sees one side is not theirs to resolve."""
    return status not in (PairStatus.MATCHED, PairStatus.HIDDEN) and resolution is None


class TurnoverCheck(StrEnum):
    MATCHED = "MATCHED"
    DIFFERENT = "DIFFERENT"
    NOT_CHECKED = "NOT_CHECKED"


class AlignedBy(StrEnum):
    NAME = "NAME"
    NUMBER = "NUMBER"
    AMOUNT = "AMOUNT"
    # One side's report names no contracts, so it stands against all that the other side has left.
    TOTAL = "TOTAL"


class ClassBalance(Classed):
    kind: SettlementClass = Field(validation_alias="class", serialization_alias="class")
    a_balance: Money | None
    b_balance: Money | None
    difference: Money | None
    unmatched: Money | None = Field(
        description="What stays of `difference` once `OTHER` and interest on 76.03 have offset what they can."
    )
    turnover_start: date | None = Field(description="The turnovers run from this day to the period's end.")
    a_turnover_debit: Money | None
    a_turnover_credit: Money | None
    b_turnover_debit: Money | None
    b_turnover_credit: Money | None


class ContractBalance(BaseModel):
    a_contract: str | None = Field(description="As A names it; null if A does not.")
    b_contract: str | None
    aligned_by: AlignedBy | None = Field(description="Null for a contract that only one side has.")
    classes: list[SettlementClass]
    a_balance: Money | None
    b_balance: Money | None
    difference: Money | None


class CurrencyBalance(BaseModel):
    currency: str | None = Field(
        description="Null if the reports do not name it; the row is then one contract."
    )
    contract: str | None
    a_balance: Money | None
    b_balance: Money | None
    difference: Money | None


class TranslatedSide(BaseModel):
    currency: str = Field(description="Of its books, as an ISO code.")
    balance: Money | None = Field(description="As its books have it.")
    rate: Decimal = Field(description="Roubles for one unit, at the period's end.")


class OwedReport(BaseModel):
    legal_entity_id: UUID
    account: str


class ExplanationKind(StrEnum):
    GOODS_IN_TRANSIT = "GOODS_IN_TRANSIT"
    CASH_IN_TRANSIT = "CASH_IN_TRANSIT"
    ERROR = "ERROR"
    EXCHANGE = "EXCHANGE"
    OTHER = "OTHER"


IN_TRANSIT = ExplanationKind.GOODS_IN_TRANSIT, ExplanationKind.CASH_IN_TRANSIT


# Callers send back what they were given, so one schema serves both ways.
class ItemFacts(BaseModel, frozen=True, json_schema_mode_override="serialization"):
    """A document that two companies have not booked alike. It is the same whichever of them is A."""

    document: Text = Field(
        max_length=LONGEST_TITLE, description="Its kind, number and date, as the card gives them."
    )
    date: dt.date | None
    legal_entity_id: UUID = Field(description="The company that has booked it.")
    amount: Money = Field(description="Debit less credit, in that company's books.")
    other_amount: Money | None = Field(description="The same in the other's; null if it has not booked it.")

    @property
    def difference(self) -> Decimal:
        return self.amount + (self.other_amount or 0)


class Explanation(BaseModel, from_attributes=True):
    id: UUID
    period_end: date
    entity_a_id: UUID
    entity_b_id: UUID
    amount: Money = Field(description="The part of the difference that it explains, without a sign.")
    reason: str
    a_balance: Money = Field(description="As it stood when the explanation was given.")
    b_balance: Money
    author_id: UUID
    author: str = Field(description="An e-mail address.")
    created_at: datetime
    is_lapsed: bool = Field(
        default=False,
        description="Either balance, or `adjusted`, has changed since: it explains nothing and posts nothing.",
    )
    kind: ExplanationKind | None = None
    adjusted: Money = Field(default=Decimal(0), description="The pair's, as it stood then.")
    items: list[ItemFacts] = Field(default=[], description="The documents, if it was made from postings.")
    reason_ru: str | None = Field(default=None, description="Where `reason` words the `items`, in English.")
    receiver_id: UUID | None = Field(
        default=None, description="Of what is in transit: who has yet to book it."
    )
    lines: list[AdjustmentLine] = Field(
        default=[],
        description="The receiver's missing entry, which the consolidation posts in this period alone.",
    )

    @property
    def russian(self) -> str:
        return self.reason_ru or self.reason


class NewExplanation(BaseModel):
    period_end: Day
    entity_a_id: UUID
    entity_b_id: UUID
    amount: EnteredAmount = Field(
        description="The part of the difference that it explains. Its sign is ignored."
    )
    reason: Prose | None = Field(default=None, description="It may be left out if there are `items`.")
    kind: ExplanationKind | None = Field(
        default=None, description="The two in transit post the receiver's missing entry, for this period."
    )
    items: list[ItemFacts] = Field(
        default=[], max_length=MAX_ITEMS, description="The `facts` of the postings' items that add up to it."
    )
    receiver_id: UUID | None = Field(
        default=None, description="Who has yet to book what is in transit, if the balances do not tell."
    )
    account: Label | None = Field(
        default=None, description="What the receiver debits: by default 41.01 for goods, 57.01 for cash."
    )
    vat: Annotated[EnteredAmount, Field(ge=0)] | None = Field(
        default=None, description="The part of goods in transit that goes to 19.03, and not to stock."
    )

    @property
    def is_goods(self) -> bool:
        return self.kind is ExplanationKind.GOODS_IN_TRANSIT


class ExpectedItem(BaseModel, frozen=True):
    """A part of the opening difference that people explained or adjusted then. It should clear in this period."""

    period_end: date = Field(description="Of the period that it is from.")
    explanation_id: UUID | None = None
    adjustment_id: UUID | None = None
    kind: ExplanationKind | None = None
    amount: Money = Field(description="With the sign that it has in the difference.")
    reason: str
    reason_ru: str | None = None
    items: tuple[ItemFacts, ...] = ()
    is_cleared: bool | None = Field(default=None, description="Null if that takes account cards to tell.")


class ReconciledPair(BaseModel):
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
    a_currency: str | None = Field(
        default=None, description="Of A's amounts here, as an ISO code; null for roubles."
    )
    b_currency: str | None = None
    a_books: TranslatedSide | None = Field(
        default=None,
        description="If the books are in two currencies, and so the pair's amounts are in roubles.",
    )
    b_books: TranslatedSide | None = None
    rate_difference: Money | None = Field(
        default=None,
        description="What those books leave at the closing rates, beyond the difference in the contract's currency.",
    )
    turnover_check: TurnoverCheck = Field(
        default=TurnoverCheck.NOT_CHECKED,
        description="Of `TRADE`, less what is explained at the period's start and at its end.",
    )
    turnover_excess: Money | None = Field(
        default=None,
        description="By how much A's debit and its credit both exceed B's; negative if B's are larger. Returns, "
        "reversals and moved debts look so, and so does a paid invoice that one side never booked.",
    )
    owed_reports: list[OwedReport] = Field(
        default=[], description="Missing reports that could hold this debt."
    )
    classes: list[ClassBalance] = Field(default=[], description="Those in which either side has a row.")
    contracts: list[ContractBalance] = Field(default=[], description="Those that differ come first.")
    currencies: list[CurrencyBalance] = Field(default=[], description="Where both sides have «Вал.» rows.")
    resolution: Resolution | None = Field(
        default=None, description="Only a `DIFFERENT` pair can have one. Adjustments count as `EXPLAINED`."
    )
    adjusted: Money = Field(
        default=Decimal(0), description="What the adjustments that name this pair add to the difference."
    )
    unexplained: Money | None = Field(
        default=None,
        description="The adjusted difference without its sign, less the explanations that stand.",
    )
    explanations: list[Explanation] = Field(default=[], description="The oldest first, lapsed ones too.")
    expected: list[ExpectedItem] = Field(default=[], description="From the end of the previous quarter.")

    @property
    def is_unresolved(self) -> bool:
        return is_unresolved(self.status, self.resolution)

    def in_brief(self) -> "ReconciledPair":
        details = "classes", "contracts", "currencies", "explanations", "expected"
        return self.model_copy(update={name: [] for name in details})


class PairRow(Classed):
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
    kind: SettlementClass | None = Field(default=None, validation_alias="class", serialization_alias="class")
    contract: str | None = None


class ReconciliationSummary(BaseModel):
    total: int
    counts: dict[PairStatus, int]
    resolutions: dict[Resolution, int]
    unresolved: int = Field(description="`MISSING`, `UNKNOWN`, and `DIFFERENT` without a resolution.")
    needs_check: int = Field(description="Pairs with a warning, whatever their status.")
    turnovers_not_checked: int = Field(
        description="Of the pairs that trade and have a balance, and whose balances were compared."
    )
    lapsed_explanations: int
    tolerance: Money


class ClassRule(Classed):
    account: str
    kind: SettlementClass | None = Field(
        validation_alias="class", serialization_alias="class", description="Null: it is no settlement."
    )


class ReconciliationSettings(BaseModel):
    tolerance: Money = Field(
        description="In roubles. A difference of this size or less needs no explanation."
    )
    materiality: Money = Field(
        default=Decimal(0),
        description="In roubles. Blockers of a known amount are remarks while their sum stays within it.",
    )
    second_person: bool = Field(
        default=False,
        description="Nobody signs a close that holds their own waiver or adjustment, unless someone else approves it.",
    )
    deferred_tax_percent: Decimal = Field(
        default=Decimal(25), description="The consolidation's rate of tax on profit that is not yet earned."
    )
    classes: list[ClassRule] = Field(
        description="A sub-account takes the class of the nearest rule above it."
    )
    classes_are_standard: bool
    debt_accounts: list[str] = Field(description="The top-level accounts that hold debts, after the setting.")


class ReconciliationRecord(BaseModel):
    """The whole reconciliation as a value that can be stored."""

    period_end: date
    settings: ReconciliationSettings
    pairs: list[ReconciledPair]
    rates: list[Rate] = Field(default=[], description="Of the members' currencies, up to that day.")
