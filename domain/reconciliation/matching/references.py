"""The numbers and dates in a posting's «Документ» cell."""

import re
from contextlib import suppress
from datetime import date
from functools import lru_cache

from msgspec import Struct

_NUMBER_AND_DATE = r"(\S{1,50})\s+от\s+(\d{1,2}\.\d{1,2}\.(?:\d{4}|\d{2}))(?!\d)"
_OWN = re.compile(rf"(?:^|(?<=[\s№])){_NUMBER_AND_DATE}")
_QUOTED = re.compile(rf"\bвх(?:\.|\b)\s?(?:док\.?|д\.?)?\s?№?\s?{_NUMBER_AND_DATE}", re.IGNORECASE)
_TIME_OF_DAY = re.compile(r" \d{1,2}:\d\d:\d\d$")
# 1C puts the company's and the database's letters before the number: «АБ00-000123», «ТД00000123».
_PREFIX = re.compile(r"^(?:.*-(?=\d)|\D+(?=\d))?0*(?=.)")


class Reference(Struct, frozen=True, gc=False, array_like=True):
    """A document as its paper names it: the number without a prefix or leading zeros."""

    day: date
    number: str


def heading_of(document: str | None) -> str:
    """The document's kind, number and date. The lines after it describe one posting."""
    return (document or "").strip().partition("\n")[0].strip()


def title_of(document: str | None) -> str:
    """The heading without its time of day, and with the other company's document that the later lines quote."""
    heading, quoted = _TIME_OF_DAY.sub("", heading_of(document)), _QUOTED.search(document or "")
    return f"{heading} (вх. № {quoted[1]} от {quoted[2]})" if quoted and quoted[0] not in heading else heading


def own_reference(document: str | None) -> Reference | None:
    quoted = _QUOTED.search(heading := heading_of(document))
    return _reference(_OWN.search(heading[: quoted.start()] if quoted else heading))


def quoted_reference(document: str | None) -> Reference | None:
    """The other company's document, which the text gives as «по вх.д. 15 от 01.04.2026»."""
    return _reference(_QUOTED.search(document or ""))


def _reference(found: re.Match[str] | None) -> Reference | None:
    if found and (day := _date(found[2])) and any(map(str.isdigit, found[1])):
        return Reference(day, _PREFIX.sub("", found[1]).casefold())
    return None


@lru_cache(maxsize=4096)
def _date(text: str) -> date | None:
    day, month, year = map(int, text.split("."))
    with suppress(ValueError):
        return date(year if year > 99 else 2000 + year, month, day)
    return None
