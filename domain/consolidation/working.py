"""Figures in words: for a finding, and for how an entry came about."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any, NamedTuple
from uuid import UUID

from domain.consolidation.companies import Company
from domain.consolidation.views import EntryInput
from domain.kernel.amounts import in_words
from domain.kernel.findings import Finding, Wording

# A figure's name, its amount, and the company whose it is.
Figure = tuple[Wording | Finding, Decimal, UUID | None]


class Working(NamedTuple):
    words: Finding
    inputs: list[EntryInput]


def worded(wording: Wording, **values: Any) -> Finding:
    """A `Decimal` is written as money, a company by its name, and a wording with these same values."""
    phrases = {name: value for name, value in values.items() if isinstance(value, Wording)}
    for name, value in values.items():
        if isinstance(value, Decimal):
            values[name] = in_words(value)
        elif isinstance(value, Company):
            values[name] = value.name
    for name, phrase in phrases.items():
        values[name] = phrase(**values)
    return wording(**values)


def working(wording: Wording, inputs: Sequence[Figure], **values: Any) -> Callable[[], Working]:
    """It is put in words only when its entry is shown, since a large group has tens of thousands."""

    def in_full() -> Working:
        shown = []
        for name, amount, entity_id in inputs:
            told = name() if isinstance(name, Wording) else name
            shown.append(
                EntryInput(name=told.message, name_ru=told.russian, amount=amount, legal_entity_id=entity_id)
            )
        return Working(worded(wording, **values), shown)

    return in_full
