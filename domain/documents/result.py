"""The recognition result, schema 1.1: what a parser leaves in S3 and the mapper reads."""

import datetime
from dataclasses import dataclass, field
from datetime import date
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, GetPydanticSchema, SerializeAsAny, Tag

from domain.kernel.amounts import Amount
from domain.kernel.findings import Finding, Text

OSV_DOCUMENT = "osvDocument"
ACCOUNT_CARD = "accountCard"
RowType = Literal["ACCOUNT", "COUNTERPARTY", "CONTRACT", "PERIOD", "ANALYTICS", "TOTAL"]
MONEY_TYPES = ("BU", "SUM")
#: Each `data_type` as 1C prints it. One that is not listed is already the printed name.
INDICATOR_CAPTIONS = {
    "BU": "БУ",
    "SUM": "Сумма",
    "NU": "НУ",
    "PR": "ПР",
    "VR": "ВР",
    "BU-NU": "БУ-НУ",
    "CONTROL": "Контр.",
    "QTY": "Кол.",
    "CUR": "Вал.",
}

ROW_NUMBERS, LEVELS = 2**31, 2**15


@dataclass(slots=True)
class Row:
    """One row of a table's body. An amount is null only when its cell could not be read."""

    row_number: Annotated[int, Field(ge=0, lt=ROW_NUMBERS)]
    parent_row_number: Annotated[
        int | None,
        Field(
            description="A further indicator row (НУ, Кол.) has its item's first row as parent, and that row's level."
        ),
    ]
    level: Annotated[int, Field(ge=0, lt=LEVELS)]
    row_type: RowType
    name: str | None
    account_code_raw: str | None
    data_type: str
    opening_debit: Amount | None
    opening_credit: Amount | None
    turnover_debit: Amount | None
    turnover_credit: Amount | None
    closing_debit: Amount | None
    closing_credit: Amount | None
    counterparty_name: str | None = None
    counterparty_inn: str | None = None
    group_field: Annotated[
        str | None,
        Field(description="The grouping field (one of `group_schema`) that the row is a value of."),
    ] = None


@dataclass(slots=True)
class Correspondence:
    """The part of a row's turnovers that was posted against one account, as «Обороты счета» prints it."""

    row_number: Annotated[int, Field(ge=0, lt=ROW_NUMBERS)]
    account: Annotated[
        str, Field(description="The corresponding account. Give a sub-account or the one above it, not both.")
    ]
    debit: Annotated[Amount, Field(description="Its part of the row's `turnover_debit`.")]
    credit: Amount


class Header(BaseModel):
    organization_name: Text | None = None
    organization_inn: Text | None = Field(
        default=None, description="The tax number: ИНН, УНП, БИН, ИИН or ЄДРПОУ."
    )
    division: Text | None = Field(
        default=None,
        description="The branch (филиал, подразделение) that the title or the organisation's line names. "
        "One that only the «Отбор» names stays in `filter`.",
    )
    account_code_raw: Text | None = Field(default=None, description="Null for a whole-chart report.")
    period_start: date | None = None
    period_end: date | None = None
    period_year: int | None = Field(default=None, ge=1, le=9999)
    period_quarter: int | None = Field(default=None, ge=1, le=4)
    is_cumulative: bool = False
    filter: Text | None = Field(
        default=None, description="The report's «Отбор»: it covers part of the account."
    )
    rounding: Amount | None = Field(
        default=None,
        description="Of a report in thousands or millions: the last place that it prints, as 1000.00.",
    )
    currency: str | None = Field(
        default=None,
        pattern=r"^[A-Z]{3}$",
        description="The ISO 4217 code of the report's money; null if the report does not state it. "
        "A bare «руб.» does not.",
    )
    is_rouble_bare: bool | None = Field(
        default=None,
        description="True if the report says «руб.» and not whose; false if it says Russian roubles. Without it, "
        "a `currency` of RUB may be either.",
    )


class FigureFinding(Finding, frozen=True):
    """A sum that does not hold in one figure of the row."""

    figure: Literal["opening", "turnover_debit", "turnover_credit", "closing"] | None = None


Checks = list[Finding | FigureFinding]


class RecognizedDocument(BaseModel):
    """One report on a sheet: a trial balance, unless `type` says otherwise."""

    type: Text = OSV_DOCUMENT
    locator: Text | None = Field(
        default=None, description="The sheet's name; null where the format has none."
    )
    header: Header = Field(default_factory=Header)
    group_schema: list[Text] = []
    checks: Checks = Field(default=[], description="Violations only. Any one makes the document NEEDS_CHECK.")
    rows: list[Row] = []
    corresponding: list[Correspondence] = Field(
        default=[], description="Optional. A row's parts are used only if they add up to its turnovers."
    )


@dataclass(slots=True)
class Posting:
    """One posting (проводка) of an account card. The date or an amount is null only if it could not be read."""

    row_number: Annotated[int, Field(ge=0, lt=ROW_NUMBERS)]
    date: datetime.date | None
    document: Annotated[
        str | None,
        Field(description="The document's kind, number and date; further lines describe the posting."),
    ]
    debit_account: str | None
    credit_account: str | None
    debit: Annotated[
        Amount | None,
        Field(
            description="What the card's own account is debited with: zero if nothing, negative if reversed."
        ),
    ]
    credit: Amount | None
    debit_analytics: Annotated[list[str], Field(description="The cell's lines, without field names.")] = (
        field(default_factory=list)
    )
    credit_analytics: list[str] = field(default_factory=list)
    balance: Annotated[
        Amount | None, Field(description="The running balance as printed, debit less credit.")
    ] = None
    currency: Annotated[str | None, Field(description="From the posting's «Вал.» row, if it has one.")] = None
    currency_debit: Amount | None = None
    currency_credit: Amount | None = None


class RecognizedCard(RecognizedDocument):
    """An account card (карточка счета). It has no `rows`, so a reader of trial balances finds none in it.

    The four figures are as printed, balances as debit less credit, and null if absent or unreadable.
    """

    type: Literal["accountCard"] = "accountCard"
    opening_balance: Amount | None = None
    turnover_debit: Amount | None = None
    turnover_credit: Amount | None = None
    closing_balance: Amount | None = None
    postings: list[Posting] = []


class OtherDocument(BaseModel):
    """A document of a type that this version does not know. Whatever else it holds is not looked at."""

    type: Text
    locator: Text | None = None


def _unless_card(document: RecognizedDocument) -> RecognizedDocument:
    if document.type == ACCOUNT_CARD and not isinstance(document, RecognizedCard):
        raise ValueError("an account card is read by its own schema")
    return document


def _if_unknown(document: OtherDocument) -> RecognizedDocument:
    if document.type in (OSV_DOCUMENT, ACCOUNT_CARD):
        raise ValueError("a known type is read by its own schema")
    return RecognizedDocument(type=document.type, locator=document.locator)


# Tried in this order. A discriminator function would first turn every row into a dict, at twice the cost.
_ANY_DOCUMENT = Annotated[
    Annotated[RecognizedDocument, AfterValidator(_unless_card), Tag(OSV_DOCUMENT)]
    | Annotated[RecognizedCard, Tag(ACCOUNT_CARD)]
    | Annotated[OtherDocument, AfterValidator(_if_unknown), Tag("other")],
    Field(union_mode="left_to_right"),
]
AnyDocument = SerializeAsAny[
    Annotated[RecognizedDocument, GetPydanticSchema(lambda _source, handler: handler(_ANY_DOCUMENT))]
]


class RecognitionResult(BaseModel):
    # Amounts and names seldom repeat, so looking each one up among the strings met before only costs time.
    model_config = ConfigDict(cache_strings="keys")

    schema_version: str = Field(default="1.1", pattern=r"^1(\.[0-9]+)?$")
    warnings: list[Finding] = Field(default=[], description="About the file; they flag no document.")
    documents: list[AnyDocument]
