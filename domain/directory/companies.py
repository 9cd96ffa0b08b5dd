"""What a company's card must hold, and what follows from a change of it. Each function raises Refused."""

from dataclasses import replace
from typing import Annotated

from pydantic import ConfigDict, Field, with_config
from typing_extensions import TypedDict

from domain.directory.chart_tables import require_chart_name
from domain.directory.countries import (
    currency_of_country,
    require_country,
    require_currency,
    usual_currency,
)
from domain.directory.model import LegalEntity
from domain.directory.tax_numbers import require_inn
from domain.kernel.entered import Label
from domain.kernel.errors import Refused
from domain.kernel.findings import Wording
from domain.kernel.periods import Day

MAX_DIVISIONS = 100
_LONGEST_DIVISION = 200

LEAVES_BEFORE_JOINING = Wording(
    "INVALID_MEMBERSHIP",
    "«{name}» would leave the group on {last}, before it joins on {first}.",
    "Дата выхода «{name}» из группы ({last:%d.%m.%Y}) раньше даты вхождения ({first:%d.%m.%Y}).",
)
BAD_DIVISION = Wording(
    "INVALID_DIVISION",
    "«{name}» cannot name a division: it needs a letter or a digit, and at most {longest} characters.",
    "«{name}» не подходит как название подразделения: нужна буква или цифра и не больше {longest} символов.",
)
SAME_DIVISION = Wording(
    "INVALID_DIVISION",
    "«{name}» is another spelling or a former name of the division «{other}».",
    "«{name}» — другое написание или прежнее название подразделения «{other}».",
)
TOO_MANY_DIVISIONS = Wording(
    "INVALID_DIVISION",
    "«{company}» may have {most} divisions at most.",
    "У «{company}» может быть не больше {most} подразделений.",
)
NO_SUCH_DIVISION = Wording(
    "DIVISION_NOT_LISTED",
    "«{company}» has no division «{name}».",
    "У «{company}» нет подразделения «{name}».",
)


Divisions = Annotated[
    list[Label],
    Field(max_length=MAX_DIVISIONS, description="Those that keep separate books, the head office included."),
]


@with_config(ConfigDict(extra="forbid"))
class EntityChanges(TypedDict, total=False):
    name: Label
    inn: Label
    branch: Label | None
    member_from: Day | None
    member_to: Day | None
    country: Label
    currency: Label
    divisions: Divisions
    chart: Label | None


def checked(entity: LegalEntity) -> LegalEntity:
    """With its country, currency and tax number spelt as we keep them."""
    first, last = entity.member_from, entity.member_to
    if first and last and last < first:
        raise Refused(LEAVES_BEFORE_JOINING(name=entity.name, first=first, last=last))
    _check_divisions(entity)
    country = require_country(entity.country)
    currency = require_currency(entity.currency, country)
    chart = entity.chart and require_chart_name(entity.chart)
    return replace(
        entity, country=country, currency=currency, chart=chart, inn=require_inn(entity.inn, country)
    )


def changed(entity: LegalEntity, changes: EntityChanges) -> LegalEntity:
    """A former name stays as an alias. A currency that was only its country's follows the country."""
    new = replace(entity, **changes)
    country = require_country(new.country)
    follows = "currency" not in changes and entity.currency == usual_currency(entity.country)
    if follows and country != entity.country:
        new = replace(new, currency=currency_of_country(country))
    return checked(new).formerly(entity.name)


def require_division(entity: LegalEntity, name: str) -> str:
    """As the company lists it."""
    if (division := entity.division_named(name)) is None:
        raise Refused(NO_SUCH_DIVISION(company=entity.name, name=name))
    return division


def with_division_renamed(entity: LegalEntity, name: str, new_name: str) -> LegalEntity:
    division, namesake = require_division(entity, name), entity.division_named(new_name)
    if namesake not in (None, division):
        raise Refused(SAME_DIVISION(name=new_name, other=namesake))
    renamed = entity.renamed_divisions
    if namesake is None:
        # A removed division may have had the name.
        taken = entity.division_key(new_name)
        renamed = {later: first for later, first in renamed.items() if entity.division_key(later) != taken}
        renamed[new_name] = entity.first_name_of(division)
    divisions = [new_name if each == division else each for each in entity.divisions]
    return checked(replace(entity, divisions=divisions, renamed_divisions=renamed))


def _check_divisions(entity: LegalEntity) -> None:
    if len(entity.divisions) > MAX_DIVISIONS:
        raise Refused(TOO_MANY_DIVISIONS(company=entity.name, most=MAX_DIVISIONS))
    seen: dict[str, str] = {}
    for name in entity.divisions:
        key = entity.division_key(name)
        if not key or len(name) > _LONGEST_DIVISION:
            raise Refused(BAD_DIVISION(name=name, longest=_LONGEST_DIVISION))
        if key in seen:
            raise Refused(SAME_DIVISION(name=name, other=seen[key]))
        seen[key] = name
