"""Money: how it is written, added where a part may be unknown, and put into words."""

from decimal import Decimal
from functools import lru_cache
from typing import Annotated

from pydantic import GetPydanticSchema, PlainSerializer
from pydantic_core import core_schema

from domain.kernel.findings import Finding, Wording

AMOUNT_FIELDS = (
    "opening_debit",
    "opening_credit",
    "turnover_debit",
    "turnover_credit",
    "closing_debit",
    "closing_credit",
)
AMOUNT_PATTERN = r"^-?[0-9]{1,30}(\.[0-9]{1,30})?([eE][-+]?[0-9]{1,2})?$"
# Half the amounts are zero, and a parent often repeats its child: they share one object.
_recent_decimal = lru_cache(32)(Decimal)
# A bare JSON number has been through a float somewhere, so only a plain decimal string passes.
# Build amounts so that `str()` shows no exponent past two digits and no NaN.
Amount = Annotated[
    Decimal,
    GetPydanticSchema(
        lambda _source, _handler: core_schema.json_or_python_schema(
            json_schema=core_schema.no_info_after_validator_function(
                _recent_decimal, core_schema.str_schema(pattern=AMOUNT_PATTERN)
            ),
            python_schema=core_schema.decimal_schema(),
            serialization=core_schema.to_string_ser_schema(when_used="json"),
        )
    ),
]


ZERO = Decimal("0.00")


def _with_kopecks(amount: Decimal) -> str:
    """Never rounds: a difference below a kopeck must not print as 0.00."""
    if amount and (text := str(amount))[-3:-2] == ".":
        return text
    whole, _, fraction = f"{amount or Decimal(0):f}".partition(".")
    return f"{whole}.{fraction.rstrip('0'):0<2}"


Money = Annotated[Decimal, PlainSerializer(_with_kopecks, return_type=str, when_used="json")]


def total(amounts: list[Decimal | None]) -> Decimal | None:
    """None if any is unknown."""
    known = [amount for amount in amounts if amount is not None]
    return sum(known, Decimal(0)) if len(known) == len(amounts) else None


def in_words(amount: Decimal) -> Finding:
    english = f"{amount:,.2f}"
    return Finding(code="", message=english, message_ru=english.replace(",", "\N{NBSP}").replace(".", ","))


_SIDES = Wording("", "debit {debit}, credit {credit}", "дебет {debit}, кредит {credit}")


def sides_in_words(debit: Decimal | None, credit: Decimal | None) -> Finding:
    return _SIDES(debit=in_words(debit or Decimal(0)), credit=in_words(credit or Decimal(0)))


def rounding_error(rounding: Decimal | None, count: int) -> Decimal:
    """The most by which a sum of so many amounts is off, if each was rounded to a multiple of `rounding`."""
    return rounding * count / 2 if rounding else ZERO
