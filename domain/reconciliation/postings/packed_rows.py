"""A pair's postings while they are matched. Unpacked, they would take more memory than all the rest of the work."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from uuid import UUID

from domain.documents.account_cards.rows import PostingRow
from domain.kernel.blocks import BLOCK_ITEMS, Blocks
from domain.kernel.shapes import Structs
from domain.reconciliation.matching.entries import Movement

_ROWS = Structs(list[PostingRow])
_UNPACKED_AT_ONCE = 10_000


class PackedRows:
    """Of one card, in the order of their row numbers."""

    def __init__(self, rows: Sequence[PostingRow]) -> None:
        self._blocks, self._count = Blocks.of(rows, _ROWS), len(rows)
        self._first_numbers = [row.row_number for row in rows[::BLOCK_ITEMS]]

    def __iter__(self) -> Iterator[PostingRow]:
        return self._blocks.between(0, self._count)

    def numbered(self, numbers: set[int]) -> Iterator[PostingRow]:
        for block in {bisect_right(self._first_numbers, number) - 1 for number in numbers}:
            rows = self._blocks.between(block * BLOCK_ITEMS, (block + 1) * BLOCK_ITEMS)
            yield from (row for row in rows if row.row_number in numbers)


def postings_of(movements: Iterable[Movement], cards: Mapping[UUID, PackedRows]) -> Iterator[PostingRow]:
    """One for each, in their order."""
    rest = iter(movements)
    while some := list(islice(rest, _UNPACKED_AT_ONCE)):
        found = {}
        for card_id, rows in cards.items():
            numbers = {each.row_number for each in some if each.document_id == card_id}
            found[card_id] = {row.row_number: row for row in rows.numbered(numbers)}
        yield from (found[each.document_id][each.row_number] for each in some)
