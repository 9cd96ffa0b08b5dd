"""Postings that are packed while a pair is matched come back as they were."""

from decimal import Decimal
from random import Random
from uuid import uuid4

from domain.documents.account_cards.rows import PostingRow
from domain.reconciliation.matching.entries import Movement
from domain.reconciliation.postings import packed_rows
from domain.reconciliation.postings.packed_rows import PackedRows, postings_of


def test_each_movement_gets_its_own_posting_in_any_order(monkeypatch):
    monkeypatch.setattr(packed_rows, "_UNPACKED_AT_ONCE", 70)
    cards = {
        card: [
            PostingRow(
                number, None, f"{card} {number}", "60", "51", [], [], [], [], Decimal(number), *[None] * 5
            )
            for number in range(9, 1300, 3)
        ]
        for card in (uuid4(), uuid4())
    }
    wanted = Random(1).sample([(card, row) for card, rows in cards.items() for row in rows], 800)
    movements = [Movement(card, row.row_number, row.debit, "60", "51") for card, row in wanted]

    found = postings_of(movements, {card: PackedRows(rows) for card, rows in cards.items()})

    assert list(found) == [row for _, row in wanted]
