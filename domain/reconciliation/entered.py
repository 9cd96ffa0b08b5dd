"""What people have entered about each pair: explanations, and adjustments that name both companies."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from uuid import UUID

from domain.adjustments.carrying import in_force
from domain.adjustments.model import Adjustment
from domain.books.model import BookLine, LineKind
from domain.directory.classes import DEBT_CLASSES, ClassTable
from domain.kernel.amounts import ZERO
from domain.kernel.findings import Wording
from domain.reconciliation.member import Member
from domain.reconciliation.sides import Position
from domain.reconciliation.turning import turned
from domain.reconciliation.views import ExpectedItem, Explanation

# Its own description is only for those who see the whole group.
_AN_ADJUSTMENT = Wording("", "An adjustment in the consolidation", "Корректировка в консолидации")

Balances = tuple[Decimal | None, Decimal | None]


@dataclass
class Entered:
    """About one pair on one date."""

    period_end: date
    explanations: list[Explanation] = field(default_factory=list)
    # Each has only its lines on this pair's debts.
    adjustments: list[Adjustment] = field(default_factory=list)

    @property
    def adjusted(self) -> Decimal:
        """What the adjustments add to the pair's difference."""
        return sum((line.amount for each in self.adjustments for line in each.lines), ZERO)

    def judged(self, a: UUID, balances: Balances) -> list[Explanation]:
        """With `a` as A, and marked as lapsed if they were given for other balances or adjustments than these."""
        judged = []
        for explanation in self.explanations:
            own = explanation if explanation.entity_a_id == a else turned(explanation)
            stands = (own.a_balance, own.b_balance) == balances and own.adjusted == self.adjusted
            judged.append(own.model_copy(update={"is_lapsed": not stands}))
        return judged

    def expected(self, a: UUID, openings: Balances) -> list[ExpectedItem]:
        """What the next period should clear, if it opens with these balances. Unknown ones are taken on trust."""
        if None in openings and self.explanations:
            latest = self.judged(a, openings)[-1]
            openings = latest.a_balance, latest.b_balance
        items = [
            ExpectedItem(
                period_end=self.period_end,
                explanation_id=each.id,
                kind=each.kind,
                amount=each.amount.copy_sign(each.a_balance + each.b_balance + each.adjusted),
                reason=each.reason,
                reason_ru=each.reason_ru,
                items=tuple(each.items),
            )
            for each in self.judged(a, openings)
            if not each.is_lapsed
        ]
        for adjustment in self.adjustments:
            if amount := -sum((line.amount for line in adjustment.lines), ZERO):
                items.append(
                    ExpectedItem(
                        period_end=self.period_end,
                        adjustment_id=adjustment.id,
                        amount=amount,
                        reason=_AN_ADJUSTMENT.en,
                        reason_ru=_AN_ADJUSTMENT.ru,
                    )
                )
        return items

    def with_adjustments(self, side: Member, position: Position) -> Position:
        """As if the company had booked its lines of them, under no contract."""
        lines = list(position.lines)
        for adjustment in self.adjustments:
            for line in adjustment.lines:
                if line.legal_entity_id == side.id:
                    amounts = ZERO, ZERO, line.debit, line.credit, line.debit, line.credit
                    lines.append(BookLine(line.account, LineKind.ROW, adjustment.id, None, *amounts))
        return side.quarter.position_of(lines)


class PairEntries:
    """`explanations` must hold all those of the dates that are asked for, and `adjustments` all there are."""

    def __init__(
        self, table: ClassTable, explanations: Iterable[Explanation], adjustments: Sequence[Adjustment]
    ) -> None:
        self._table, self._explanations, self.adjustments = table, list(explanations), adjustments
        self._by_date: dict[date, dict[frozenset[UUID], Entered]] = {}

    def of(self, period_end: date, a: UUID, b: UUID) -> Entered | None:
        pairs = self.on(period_end)
        return pairs.get(frozenset((a, b))) if pairs else None

    def on(self, period_end: date) -> dict[frozenset[UUID], Entered]:
        if period_end not in self._by_date:
            self._by_date[period_end] = self._by_pair(period_end)
        return self._by_date[period_end]

    def _by_pair(self, period_end: date) -> dict[frozenset[UUID], Entered]:
        pairs: defaultdict[frozenset[UUID], Entered] = defaultdict(lambda: Entered(period_end))
        for each in self._explanations:
            if each.period_end == period_end:
                pairs[frozenset((each.entity_a_id, each.entity_b_id))].explanations.append(each)
        for adjustment in in_force(self.adjustments, period_end):
            lines = defaultdict(list)
            for line in adjustment.lines:
                if (
                    line.legal_entity_id
                    and line.counterparty_id
                    and self._table.of(line.account) in DEBT_CLASSES
                ):
                    lines[frozenset((line.legal_entity_id, line.counterparty_id))].append(line)
            for pair, own in lines.items():
                pairs[pair].adjustments.append(adjustment.model_copy(update={"lines": own}))
        return dict(pairs)
