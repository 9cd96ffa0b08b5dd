"""The result of matching, and the entries that are still open while it goes on."""

from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from enum import StrEnum

from msgspec import Struct

from domain.kernel.amounts import ZERO
from domain.reconciliation.matching.entries import JournalEntry

# A buyer books an invoice when it arrives, and a bank takes a day or two.
WINDOW_DAYS = 5


class ItemStatus(StrEnum):
    MATCHED = "MATCHED"
    ONLY_A = "ONLY_A"
    ONLY_B = "ONLY_B"
    AMOUNT_DIFFERS = "AMOUNT_DIFFERS"


class ItemEffect(StrEnum):
    # It changes what one company owes the other.
    DEBT = "DEBT"
    # A claim on the other company put against a debt to it: Дт 60 Кт 62.
    SET_OFF = "SET_OFF"
    # A debt taken from one contract to another, or interest added to a loan.
    MOVE = "MOVE"


class Rule(StrEnum):
    # The same date and number.
    DOCUMENT = "DOCUMENT"
    # The same amount within the window.
    AMOUNT = "AMOUNT"
    # One against several that add up.
    SUM = "SUM"
    # One side has booked it and taken it back.
    REVERSED = "REVERSED"


class Note(StrEnum):
    # Another pairing is as good.
    AMBIGUOUS = "AMBIGUOUS"
    # Paired with no quoted number, while other documents of the period have the same amount.
    AMOUNT_RECURS = "AMOUNT_RECURS"
    # The two have only a number or only an amount in common, and differ in what they are.
    UNLIKE = "UNLIKE"
    # It quotes a document that another entry of the same side has already matched.
    BOOKED_TWICE = "BOOKED_TWICE"
    UNREADABLE = "UNREADABLE"


class Item(Struct, gc=False, array_like=True):
    status: ItemStatus
    a: Sequence[JournalEntry]
    b: Sequence[JournalEntry]
    rule: Rule | None = None
    note: Note | None = None
    kind: ItemEffect = ItemEffect.DEBT

    @property
    def difference(self) -> Decimal | None:
        """What it adds to the pair's difference."""
        return self.change([*self.a, *self.b])

    def change(self, entries: Sequence[JournalEntry]) -> Decimal | None:
        """Debit less credit. A set-off or a move has both, so its entries' amounts are only their sizes."""
        amount = amount_of(entries)
        return amount if amount is None or self.kind is ItemEffect.DEBT else ZERO

    @property
    def is_certain(self) -> bool:
        return self.note in (None, Note.BOOKED_TWICE)


def amount_of(entries: Sequence[JournalEntry]) -> Decimal | None:
    """None for a side that has no entry, or an unreadable one."""
    if entries and all(entry.is_readable for entry in entries):
        return sum((entry.amount for entry in entries), Decimal(0))
    return None


class Matching:
    """Each entry ends in exactly one item. Side 0 is A, and side 1 is B."""

    def __init__(self, a: Sequence[JournalEntry], b: Sequence[JournalEntry]) -> None:
        self.sides = a, b
        self.items: list[Item] = []
        # Open entries that could have been paired in the place of another.
        self.passed_over: set[JournalEntry] = set()
        self._done: set[JournalEntry] = set()
        self._counts = [Counter(entry.amount for entry in side) for side in self.sides]

    def open(self, side: int) -> list[JournalEntry]:
        return [entry for entry in self.sides[side] if entry not in self._done]

    def is_open(self, entry: JournalEntry) -> bool:
        return entry not in self._done

    def recurs(self, side: int, entry: JournalEntry) -> bool:
        """Whether either company has another document for this amount."""
        return self._counts[side][entry.amount] > 1 or self._counts[1 - side][-entry.amount] > 1

    def add(
        self,
        side: int,
        own: Sequence[JournalEntry],
        other: Sequence[JournalEntry],
        rule: Rule | None,
        note: Note | None = None,
    ) -> None:
        a, b = (other, own) if side else (own, other)
        if rule is None:
            status = ItemStatus.ONLY_A if a else ItemStatus.ONLY_B
        else:
            status = ItemStatus.AMOUNT_DIFFERS if amount_of([*a, *b]) else ItemStatus.MATCHED
        self._done.update(a, b)
        self.items.append(Item(status, tuple(a), tuple(b), rule, note))
