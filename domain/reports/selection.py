"""Which document each sub-account is counted from, when several of one entity end on the same date.

It serves `domain.reports.reconciliation` alone. The product composes its figures in `domain.books`.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from uuid import UUID

from domain.reports.books import Slice, is_within, outermost, root_of

# How well a slice serves the purpose. The first item is the one that must not be given up.
Fitness = Callable[[Slice], tuple[bool, ...]]


def for_debts(part: Slice) -> tuple[bool, ...]:
    return part.by_party, part.source.filter is None


def for_totals(part: Slice) -> tuple[bool, ...]:
    """Unlike a closing balance, a month's turnover cannot stand in for the quarter's."""
    source = part.source
    return source.filter is None, source.period_quarter is not None, part.by_party, part.by_analytics


@dataclass
class Selection:
    # No two of one entity hold the same money.
    counted: list[Slice] = field(default_factory=list)
    # Accounts in one lump, of which only some sub-accounts are counted, from other documents.
    unsplit: list[Slice] = field(default_factory=list)


def select(slices: Iterable[Slice], fitness: Fitness) -> Selection:
    """Among the fittest: one that needs no check, then a quarter's report, then the latest upload."""
    by_entity: defaultdict[UUID, list[Slice]] = defaultdict(list)
    for part in slices:
        by_entity[part.source.legal_entity_id].append(part)
    selection = Selection()
    for own in by_entity.values():
        _select(own, fitness, selection)
    return selection


def _select(slices: list[Slice], fitness: Fitness, selection: Selection) -> None:
    def grade(part: Slice) -> tuple[bool, ...]:
        return *fitness(part), not part.source.needs_check, part.source.period_quarter is not None

    def rank(part: Slice) -> tuple[tuple[bool, ...], tuple[datetime, UUID], UUID]:
        return grade(part), part.source.upload_order, part.source.id

    def covering(account: str, parts: Iterable[Slice]) -> Iterable[Slice]:
        """The least fit slice of each report that takes in all of the account."""
        fittest_first = sorted(parts, key=grade, reverse=True)
        return {part.source: part for part in fittest_first if part.source.covers(account)}.values()

    by_root: defaultdict[str, list[Slice]] = defaultdict(list)
    for part in slices:
        by_root[root_of(part.account)].append(part)
    for account in outermost({part.account for part in slices}):
        related = by_root[root_of(account)]
        within = [part for part in related if is_within(part.account, account)]
        # A full report on 60 that has no 60.02 says that there is nothing on 60.02.
        holders = {part.source for part in within}
        silent = (part for part in related if part.source not in holders and not part.source.filter)
        if any(rank(part) > max(map(rank, within)) for part in covering(account, silent)):
            continue
        lumps = [part for part in within if part.account == account]
        best = max(lumps, key=rank)
        # A report without sub-accounts cannot be combined with one that has them: it is one or the other.
        lumped = {part.source for part in lumps}
        finer = [part for part in within if part.source not in lumped]
        splits = covering(account, finer)
        if any(grade(part) >= grade(best) for part in splits):
            _select(finer, fitness, selection)
        elif any(fitness(part)[0] > fitness(best)[0] for part in finer):
            _select(finer, fitness, selection)
            if not splits:
                selection.unsplit.append(best)
        else:
            selection.counted += [part for part in within if part.source is best.source]
