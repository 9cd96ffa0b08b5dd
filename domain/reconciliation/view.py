"""The reconciliation as one user may see it."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from uuid import UUID

from domain.books.model import BookLine
from domain.directory.classes import DEBT_CLASSES, SettlementClass
from domain.directory.search import Search
from domain.kernel.access import found
from domain.reconciliation.comparison import Comparison
from domain.reconciliation.entered import PairEntries
from domain.reconciliation.member import Member
from domain.reconciliation.members import Members
from domain.reconciliation.resolution import Resolver
from domain.reconciliation.views import (
    Explanation,
    PairRow,
    PairStatus,
    ReconciledPair,
    ReconciliationSummary,
    Resolution,
    is_unresolved,
)


@dataclass(frozen=True)
class PairFilter:
    entity_id: UUID | None = None
    status: PairStatus | None = None
    # It must find either company.
    search: str | None = None
    needs_check: bool | None = None
    unresolved: bool | None = None


class ReconciliationView:
    def __init__(
        self, members: Members, visible: Collection[UUID], entries: PairEntries, tolerance: Decimal
    ) -> None:
        """`entries` have the explanations of the period's end, and of the eves of its quarter and its year."""
        self.members, self.visible, self.adjustments = members, visible, entries.adjustments
        self.resolver = Resolver(members.span, entries, tolerance)

    def select(self, wanted: PairFilter) -> list[Comparison]:
        """Raises NotFound for a company that the user does not see."""
        chosen = self._of_companies(wanted.entity_id, wanted.search)
        if wanted.status:
            chosen = [each for each in chosen if each.status is wanted.status]
        if wanted.needs_check is not None:
            chosen = [each for each in chosen if self._needs_check(each) == wanted.needs_check]
        if wanted.unresolved is not None:
            chosen = [each for each in chosen if self._is_unresolved(each) == wanted.unresolved]
        return chosen

    def _of_companies(self, entity_id: UUID | None, search: str | None) -> list[Comparison]:
        chosen = list(self._seen())
        if entity_id:
            found(entity_id in self.visible or None)
            chosen = [each for each in chosen if entity_id in (each.a.id, each.b.id)]
        if search:
            sides, finds = self.members.sides.values(), Search(search).finds_company
            named = {side for side in sides if finds(side.entity, is_visible=side.id in self.visible)}
            chosen = [each for each in chosen if each.a in named or each.b in named]
        return chosen

    def _is_unresolved(self, pair: Comparison) -> bool:
        return is_unresolved(pair.status, self.resolver.resolve(pair).resolution)

    def _needs_check(self, pair: Comparison) -> bool:
        return bool(self.resolver.warnings(pair, self.resolver.resolve(pair)))

    def _seen(self) -> Iterator[Comparison]:
        seen = {side for side in self.members.sides.values() if side.id in self.visible}
        for each in self.members.pairs.values():
            if each.a in seen and each.b in seen:
                yield each
            elif each.a in seen or each.b in seen:
                yield Comparison(each.a, each.b, hidden=each.b.id if each.a in seen else each.a.id)

    def find(self, a: UUID, b: UUID) -> Comparison | None:
        """With A and B as they are given. None if there is no such pair, or the user sees neither side."""
        pairs, hidden = self.members.pairs, [side for side in (a, b) if side not in self.visible]
        if len(hidden) == 2 or ((a, b) not in pairs and (b, a) not in pairs):
            return None
        return Comparison(self.members.sides[a], self.members.sides[b], hidden[0] if hidden else None)

    def pair(self, comparison: Comparison, *, brief: bool = False) -> ReconciledPair:
        return self.resolver.view(comparison, brief=brief)

    def explanations(self) -> list[Explanation]:
        """Of the pairs that the user sees both sides of. One whose pair is gone has lapsed."""
        judged: list[Explanation] = []
        for sides, entered in self.resolver.entries.on(self.members.span.end).items():
            if entered.explanations and all(side in self.visible for side in sides):
                a, b = entered.explanations[0].entity_a_id, entered.explanations[0].entity_b_id
                pair = self.find(a, b)
                judged += (
                    self.resolver.resolve(pair).explanations if pair else entered.judged(a, (None, None))
                )
        return sorted(judged, key=lambda each: (each.created_at, each.id))

    def summary(self, wanted: PairFilter) -> ReconciliationSummary:
        pairs = self.select(wanted)
        outcomes, in_doubt = [], 0
        for pair in pairs:
            resolved = self.resolver.resolve(pair)
            outcomes.append((pair.status, resolved.resolution))
            in_doubt += bool(self.resolver.warnings(pair, resolved))
        return summary_of(
            outcomes,
            in_doubt=in_doubt,
            unchecked=sum(pair.checks.lacks_turnover_check for pair in pairs),
            explanations=self.explanations(),
            tolerance=self.resolver.tolerance,
        )

    def seen_from(self, entity_id: UUID) -> dict[UUID, ReconciledPair]:
        """The company's pairs as a user who sees it alone has them, by the other company."""
        return {
            other: self.pair(Comparison(pair.a, pair.b, hidden=other))
            for other, pair in self._pairs_of(entity_id)
            if other != entity_id
        }

    def rows_of(self, entity_id: UUID) -> dict[UUID, list[PairRow]]:
        """The company's own rows of every class, by the other company."""
        kinds = [*DEBT_CLASSES, *(each for each in SettlementClass if each not in DEBT_CLASSES)]
        return {other: self._rows(entity_id, other, kinds) for other, _ in self._pairs_of(entity_id)}

    def _pairs_of(self, entity_id: UUID) -> Iterator[tuple[UUID, Comparison]]:
        for other in self.members.sides:
            if pair := self.members.pairs.get((entity_id, other)) or self.members.pairs.get(
                (other, entity_id)
            ):
                yield other, pair

    def rows(self, a: UUID, b: UUID, kind: SettlementClass | None = None) -> list[PairRow]:
        """A's first. Without `kind`, those that make up the balances. Raises NotFound unless a side is visible."""
        sides, rows = self.members.sides, []
        for own, other in found([pair for pair in ((a, b), (b, a)) if pair[0] in self.visible] or None):
            if own in sides and other in sides:
                rows += self._rows(own, other, [kind] if kind else DEBT_CLASSES)
        return rows

    def _rows(self, own: UUID, other: UUID, kinds: Iterable[SettlementClass]) -> list[PairRow]:
        side = self.members.sides[own]
        position = side.quarter.toward(other)
        rows = [_row(side, line, each) for each in kinds for line in position.of(each)]
        return sorted(rows, key=lambda row: (row.account_code, row.row_number))


def summary_of(
    outcomes: Sequence[tuple[PairStatus, Resolution | None]],
    *,
    in_doubt: int,
    unchecked: int,
    explanations: Iterable[Explanation],
    tolerance: Decimal,
) -> ReconciliationSummary:
    """`outcomes` has one for each pair."""
    statuses = Counter(status for status, _ in outcomes)
    resolutions = Counter(resolution for _, resolution in outcomes)
    return ReconciliationSummary(
        total=len(outcomes),
        counts={status: statuses[status] for status in PairStatus},
        resolutions={resolution: resolutions[resolution] for resolution in Resolution},
        unresolved=sum(is_unresolved(*outcome) for outcome in outcomes),
        needs_check=in_doubt,
        turnovers_not_checked=unchecked,
        lapsed_explanations=sum(each.is_lapsed for each in explanations),
        tolerance=tolerance,
    )


def _row(side: Member, line: BookLine, kind: SettlementClass) -> PairRow:
    (source,) = (each for each in side.quarter.books.summary.sources if each.document_id == line.document_id)
    row_number = line.row_number or 0
    return PairRow(
        legal_entity_id=side.id,
        document_id=line.document_id,
        document_status=source.status,
        stored_file_id=source.stored_file_id,
        file_name=source.file_name,
        entry_id=UUID(f"{str(line.document_id)[:-8]}{row_number:08x}"),
        row_number=row_number,
        account_code=line.account,
        counterparty_name=line.counterparty_name,
        name=line.name,
        closing_debit=line.closing_debit,
        closing_credit=line.closing_credit,
        balance=line.balance,
        kind=kind,
        contract=line.contract,
    )
