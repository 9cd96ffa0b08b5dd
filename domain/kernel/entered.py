"""What people type: amounts, names and reasons."""

import re
from decimal import Decimal
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints

_KOPECK = Decimal("0.01")
# «1 234,50», as Excel and 1C copy it. A comma before three digits may separate thousands, so it is refused.
_RUSSIAN = re.compile(r"-?\d{1,3}(\s?\d{3})*([.,]\d{1,2})?")


def _as_typed(value: object) -> object:
    if isinstance(value, str) and _RUSSIAN.fullmatch(value.strip()):
        return "".join(value.split()).replace(",", ".")
    return value


EnteredAmount = Annotated[
    Decimal,
    Field(max_digits=20, decimal_places=2),
    AfterValidator(lambda amount: amount.quantize(_KOPECK)),
    BeforeValidator(_as_typed),
]
Prose = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000, pattern=r"^[^\x00]*$")
]
Label = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500, pattern=r"^[^\x00-\x1f]*$")
]
