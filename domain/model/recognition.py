"""The recognition result, schema 1.1: what a parser leaves in S3 and the mapper reads."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, GetPydanticSchema
from pydantic_core import core_schema

from domain.model.findings import Finding, Text

OSV_DOCUMENT = "osvDocument"
RowType = Literal["ACCOUNT", "COUNTERPARTY", "CONTRACT", "PERIOD", "ANALYTICS", "TOTAL"]
MONEY_TYPES = ("BU", "SUM")
AMOUNT_FIELDS = (
    "opening_debit",
    "opening_credit",
    "turnover_debit",
    "turnover_credit",
    "closing_debit",
    "closing_credit",
)

# A bare JSON number has been through a float somewhere, so only a plain decimal string passes.
# Build amounts so that `str()` shows no exponent past two digits and no NaN.
Amount = Annotated[
    Decimal,
    GetPydanticSchema(
        lambda _source, _handler: core_schema.json_or_python_schema(
            json_schema=core_schema.no_info_after_validator_function(
                Decimal,
                core_schema.str_schema(pattern=r"^-?[0-9]{1,30}(\.[0-9]{1,30})?([eE][-+]?[0-9]{1,2})?$"),
            ),
            python_schema=core_schema.decimal_schema(),
            serialization=core_schema.to_string_ser_schema(when_used="json"),
        )
    ),
]


@dataclass(slots=True)
class Row:
    """One row of a table's body. An amount is null only when its cell could not be read."""

    row_number: Annotated[int, Field(ge=0, lt=2**31)]
    parent_row_number: Annotated[
        int | None,
        Field(
            description="A further indicator row (НУ, Кол.) has its item's first row as parent, and that row's level."
        ),
    ]
    level: Annotated[int, Field(ge=0, lt=2**15)]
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


class Header(BaseModel):
    organization_name: Text | None = None
    organization_inn: Text | None = None
    account_code_raw: Text | None = Field(default=None, description="Null for a whole-chart report.")
    period_start: date | None = None
    period_end: date | None = None
    period_year: int | None = Field(default=None, ge=1, le=9999)
    period_quarter: int | None = Field(default=None, ge=1, le=4)
    is_cumulative: bool = False
    filter: Text | None = Field(
        default=None, description="The report's «Отбор»: it covers part of the account."
    )


class RecognizedDocument(BaseModel):
    """One sheet."""

    type: Text = OSV_DOCUMENT
    locator: Text | None = Field(
        default=None, description="The sheet's name; null where the format has none."
    )
    header: Header = Field(default_factory=Header)
    group_schema: list[Text] = []
    checks: list[Finding] = Field(
        default=[], description="Violations only. Any one makes the document NEEDS_CHECK."
    )
    rows: list[Row] = []


class RecognitionResult(BaseModel):
    # Amounts and names seldom repeat, so looking each one up among the strings met before only costs time.
    model_config = ConfigDict(cache_strings="keys")

    schema_version: str = Field(default="1.1", pattern=r"^1(\.[0-9]+)?$")
    warnings: list[Finding] = Field(default=[], description="About the file; they flag no document.")
    documents: list[RecognizedDocument]
