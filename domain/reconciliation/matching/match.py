"""Two companies' postings, paired from the surest rule to the weakest.

Every posting is in exactly one item, and a `MATCHED` item adds up to zero. So the opening difference and the amounts
of the other items give the closing difference, to the kopeck. The work grows about as the number of postings.
"""

from collections.abc import Iterable
from datetime import date

from msgspec.structs import replace

from domain.reconciliation.accounts_used import is_set_off
from domain.reconciliation.matching.by_amount import pair_by_amount, pair_by_sums, pair_reversals
from domain.reconciliation.matching.by_document import pair_by_equal_numbers, pair_by_quotes
from domain.reconciliation.matching.entries import Posted, entries_of
from domain.reconciliation.matching.items import Item, ItemEffect, ItemStatus, Matching, Note


def match(
    a: Iterable[Posted],
    b: Iterable[Posted],
    a_transfers: Iterable[Posted] = (),
    b_transfers: Iterable[Posted] = (),
) -> list[Item]:
    """What does not match comes first; then by date. Set-offs and moves are paired only with each other."""
    mirrored = [(replace(each, amount=each.amount and -each.amount), row) for each, row in b_transfers]
    transfers = [replace(item, kind=_kind_of(item)) for item in _paired(a_transfers, mirrored)]
    return sorted(
        [*_paired(a, b), *transfers],
        key=lambda item: (item.status is ItemStatus.MATCHED, (item.a or item.b)[0].day or date.max),
    )


def _paired(a: Iterable[Posted], b: Iterable[Posted]) -> list[Item]:
    matching = Matching(entries_of(a), entries_of(b))
    for side in (0, 1):
        for entry in matching.open(side):
            if not entry.is_readable:
                matching.add(side, [entry], [], None, Note.UNREADABLE)
    pair_by_quotes(matching)
    pair_by_equal_numbers(matching, amounts_agree=True)
    pair_by_amount(matching, alike=True)
    pair_reversals(matching)
    pair_by_sums(matching)
    pair_by_amount(matching, alike=False)
    pair_by_equal_numbers(matching, amounts_agree=False)
    for side in (0, 1):
        for entry in matching.open(side):
            matching.add(side, [entry], [], None, Note.AMBIGUOUS if entry in matching.passed_over else None)
    return matching.items


def _kind_of(transfer: Item) -> ItemEffect:
    movements = [each for entry in (*transfer.a, *transfer.b) for each in entry.movements]
    sets_off = any(is_set_off(each.account, each.against) for each in movements)
    return ItemEffect.SET_OFF if sets_off else ItemEffect.MOVE
