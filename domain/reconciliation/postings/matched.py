"""What is kept of a traced pair while its pages are turned: its figures, and its items packed."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice
from typing import Self
from uuid import UUID

from msgspec.structs import replace

from domain.documents.account_cards.stored import StoredCard
from domain.kernel.amounts import ZERO, total
from domain.kernel.blocks import Blocks
from domain.kernel.shapes import Structs
from domain.reconciliation.matching.entries import JournalEntry
from domain.reconciliation.matching.items import Item, ItemStatus
from domain.reconciliation.postings.arrivals import Cleared
from domain.reconciliation.postings.packed_rows import PackedRows, postings_of
from domain.reconciliation.postings.tracing import Trace
from domain.reconciliation.postings.views import PairPostings, UsedCard

_ITEMS = Structs(list[Item])
_FIGURES_BYTES, _CLEARED_BYTES = 20_000, 300


@dataclass(frozen=True)
class MatchedPair:
    # With no items.
    figures: PairPostings
    # What does not match comes first; then by date.
    items: Blocks[Item]
    cards: Mapping[UUID, StoredCard]
    cleared: Cleared
    may_lack_postings: bool
    # A's and B's: the opening balances, what the postings add to them, and the closing balances.
    openings: list[Decimal | None]
    changes: list[Decimal | None]
    closings: list[Decimal | None]
    # All the postings added without their signs, which no turnover exceeds.
    volume: Decimal

    @classmethod
    def of(cls, trace: Trace, rows: Mapping[UUID, PackedRows]) -> Self:
        """Of a trace that has been matched."""
        amounts = [[each.amount for each in trace.movements(side)] for side in trace.sides]
        return cls(
            figures=_figures(trace),
            items=Blocks.of(_with_postings(trace.items, rows), _ITEMS),
            cards={card.document_id: card for card in trace.cards},
            cleared=trace.arrivals.cleared,
            may_lack_postings=trace.may_lack_postings,
            openings=trace.openings,
            changes=list(map(total, amounts)),
            closings=trace.closings,
            volume=sum((abs(each) for side in amounts for each in side if each), ZERO),
        )

    @property
    def size(self) -> int:
        return _FIGURES_BYTES + self.items.size + _CLEARED_BYTES * len(self.cleared)


def _with_postings(items: list[Item], rows: Mapping[UUID, PackedRows]) -> Iterator[Item]:
    entries = (entry for item in items for entry in (*item.a, *item.b))
    postings = postings_of((each for entry in entries for each in entry.movements), rows)

    def filled(side: Sequence[JournalEntry]) -> list[JournalEntry]:
        return [replace(entry, postings=list(islice(postings, len(entry.movements)))) for entry in side]

    for item in items:
        yield replace(item, a=filled(item.a), b=filled(item.b))


def _figures(trace: Trace) -> PairPostings:
    counts = Counter(item.status for item in trace.items)
    a, b = trace.sides
    return PairPostings(
        period_start=trace.span.start,
        period_end=trace.span.end,
        entity_a_id=a.owner.id,
        entity_b_id=b.owner.id,
        entity_a_name=a.owner.name,
        entity_b_name=b.owner.name,
        needed_cards=trace.needed,
        cards=[UsedCard.model_validate(card) for card in trace.cards],
        opening_difference=trace.opening_difference,
        opening_left=None if trace.opening_difference is None else trace.arrivals.left,
        expected=trace.expected,
        unmatched_amount=trace.unmatched_amount,
        unexplained=trace.unexplained,
        difference=trace.difference,
        is_complete=trace.is_complete,
        findings=list(trace.findings()),
        a_sales=trace.sales(a),
        b_sales=trace.sales(b),
        counts={status: counts[status] for status in ItemStatus},
        items=[],
        total=len(trace.items),
    )
