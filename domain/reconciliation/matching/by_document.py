"""Pairing entries by a document's date and number."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from decimal import Decimal
from operator import attrgetter

from domain.reconciliation.matching.entries import JournalEntry
from domain.reconciliation.matching.items import Matching, Note, Rule, amount_of
from domain.reconciliation.matching.references import Reference

# 1C numbers each kind of document apart, so an invoice and a payment of one day can have the same number.
_Key = tuple[Reference, bool]
_own, _quoted = attrgetter("own"), attrgetter("quoted")


def pair_by_quotes(matching: Matching) -> None:
    """One side quotes the other's number, or both quote the same payment order."""
    for side, theirs in ((0, _own), (1, _own), (0, _quoted)):
        quoting, owners = _index(matching.open(side), _quoted), _index(matching.open(1 - side), theirs)
        for key, entries in quoting.items():
            if key in owners:
                _settle(matching, side, entries, owners[key])


def pair_by_equal_numbers(matching: Matching, *, amounts_agree: bool) -> None:
    """Both sides give the document the same number. Two companies' counters can also meet by chance."""
    theirs = _index(matching.open(1), _own)
    for key, ones in _index(matching.open(0), _own).items():
        others = theirs.get(key, [])
        if len(ones) == len(others) == 1 and ones[0].amount * others[0].amount < 0:
            if not amounts_agree:
                matching.add(0, ones, others, Rule.DOCUMENT, Note.UNLIKE)
            elif not amount_of([*ones, *others]):
                note = Note.AMOUNT_RECURS if matching.recurs(0, ones[0]) else None
                matching.add(0, ones, others, Rule.DOCUMENT, note)


def _settle(matching: Matching, side: int, quoting: list[JournalEntry], owners: list[JournalEntry]) -> None:
    """Pairs entries that all bear the same date and number."""
    if not amount_of([*quoting, *owners]):
        # Also an invoice that was mistyped, reversed and booked again.
        matching.add(side, quoting, owners, Rule.DOCUMENT)
        return
    waiting: defaultdict[Decimal, list[JournalEntry]] = defaultdict(list)
    for owner in reversed(owners):
        waiting[-owner.amount].append(owner)
    rivals = {amount: len(own) for amount, own in waiting.items()}
    for entry in quoting:
        if waiting[entry.amount]:
            note = Note.AMBIGUOUS if rivals[entry.amount] > 1 else None
            matching.add(side, [entry], [waiting[entry.amount].pop()], Rule.DOCUMENT, note)
    rest = list(filter(matching.is_open, quoting))
    left = amount_of(rest)
    unpaired = [owner for owner in owners if matching.is_open(owner) and left and owner.amount * left < 0]
    if len(unpaired) == 1:
        matching.add(side, rest, unpaired, Rule.DOCUMENT)
    elif left:
        for entry in rest:
            if entry.amount in rivals:
                matching.add(side, [entry], [], None, Note.BOOKED_TWICE)


def _index(
    entries: Iterable[JournalEntry], reference_of: Callable[[JournalEntry], Reference | None]
) -> dict[_Key, list[JournalEntry]]:
    index: defaultdict[_Key, list[JournalEntry]] = defaultdict(list)
    for entry in entries:
        if reference := reference_of(entry):
            index[reference, entry.is_payment].append(entry)
    return index
