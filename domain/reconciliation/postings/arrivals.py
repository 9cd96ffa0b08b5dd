"""The items that clear the opening difference: one side has them now, and the other had them earlier."""

from collections.abc import Mapping, Sequence
from datetime import date
from decimal import Decimal
from uuid import UUID

from domain.kernel.amounts import ZERO
from domain.reconciliation.matching.entries import JournalEntry
from domain.reconciliation.matching.items import Item, ItemEffect, ItemStatus
from domain.reconciliation.matching.references import Reference, own_reference
from domain.reconciliation.views import ExpectedItem

Cleared = Mapping[tuple[UUID, int] | None, ExpectedItem | None]
"""The items that clear the opening difference, by `place_of`, each with what was explained of it then."""


def place_of(item: Item) -> tuple[UUID, int] | None:
    """The card and the row of its first posting. None for an item that cannot clear anything."""
    return _place(_first(item)) if _is_lone_document(item) else None


def _place(entry: JournalEntry) -> tuple[UUID, int]:
    return entry.movements[0].document_id, entry.movements[0].row_number


class Arrivals:
    """What was explained is looked for first. An opening difference that nobody explained can clear too."""

    def __init__(
        self, items: Sequence[Item], start: date, opening: Decimal, expected: Sequence[ExpectedItem]
    ) -> None:
        self._open = [_first(item) for item in items if _is_lone_document(item)]
        self._clearing: dict[JournalEntry, ExpectedItem | None] = {}
        # Of the opening difference.
        self.left = opening
        self._found = {each for each in expected if self._find(each)}
        self._find_the_rest(start)

    @property
    def cleared(self) -> Cleared:
        return {_place(entry): expected for entry, expected in self._clearing.items()}

    def has_cleared(self, expected: ExpectedItem) -> bool:
        return expected in self._found or not self.left

    def _find(self, expected: ExpectedItem) -> bool:
        """Whether all of its documents have arrived."""
        parts = [(each.difference, own_reference(each.document)) for each in expected.items]
        arrived = [
            self._take_one(amount, quoted, expected) for amount, quoted in parts or [(expected.amount, None)]
        ]
        return all(arrived)

    def _take_one(self, amount: Decimal, quoted: Reference | None, expected: ExpectedItem | None) -> bool:
        """The earliest of that amount, unless one quotes the document."""
        equal = [entry for entry in self._still_open() if entry.amount == -amount]
        if equal:
            self._take(max(equal, key=lambda entry: quoted is not None and entry.quoted == quoted), expected)
        return bool(equal)

    def _find_the_rest(self, start: date) -> None:
        for entry in self._still_open():
            quotes_earlier = entry.quoted is not None and entry.quoted.day < start
            if quotes_earlier and self.left and 0 < -entry.amount / self.left <= 1:
                self._take(entry, None)
        if self.left and not self._take_one(self.left, None, None):
            against = [entry for entry in self._still_open() if entry.amount * self.left < 0]
            if sum((entry.amount for entry in against), ZERO) == -self.left:
                for entry in against:
                    self._take(entry, None)

    def _still_open(self) -> list[JournalEntry]:
        return [entry for entry in self._open if entry not in self._clearing]

    def _take(self, entry: JournalEntry, expected: ExpectedItem | None) -> None:
        self._clearing[entry] = expected
        self.left += entry.amount


def _is_lone_document(item: Item) -> bool:
    is_lone = item.status in (ItemStatus.ONLY_A, ItemStatus.ONLY_B)
    return is_lone and item.kind is ItemEffect.DEBT and bool(item.difference)


def _first(item: Item) -> JournalEntry:
    return (item.a or item.b)[0]
