"""Which balances the lines of a person's entry change.

A line first uses up the opposite balance of its own sub-account, within its company and its partner if it names
them. What is left of it, and all of a line marked `increase`, stands on its own side.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal
from uuid import UUID

from domain.adjustments.model import AdjustmentLine
from domain.consolidation.journal import Journal, netted, removing, up_to
from domain.kernel.accounts import is_within, root_of
from domain.kernel.amounts import ZERO
from domain.statements.units import Unit, side_of


class AdjustmentPoster:
    """Turns the lines of one step's entries into units. Post all that it gives, and nothing else meanwhile.

    With `before_eliminations`, a line that names no partner leaves the balances between members alone.
    """

    def __init__(self, journal: Journal, *, before_eliminations: bool) -> None:
        self._journal, self._spares_members = journal, before_eliminations
        # By top-level account, what a line with no partner may use up. It is worked out when first needed.
        self._held: defaultdict[str, defaultdict[Unit, Decimal]] = defaultdict(lambda: defaultdict(Decimal))
        self._toward: dict[tuple[UUID, UUID], list[Unit]] = {}

    def units_of(self, entries: Sequence[Sequence[AdjustmentLine]]) -> list[list[Unit]]:
        """Of each entry, in the order of its lines. The increases of all are taken first."""
        units: dict[tuple[int, int], list[Unit]] = {}
        places = [(entry, line) for entry, lines in enumerate(entries) for line in range(len(lines))]
        for entry, line in sorted(places, key=lambda at: not entries[at[0]][at[1]].increase):
            units[entry, line] = self._take(entries[entry][line])
        return [
            [unit for line in range(len(lines)) for unit in units[entry, line]]
            for entry, lines in enumerate(entries)
        ]

    def _take(self, line: AdjustmentLine) -> list[Unit]:
        entity_id, partner_id, included = line.legal_entity_id, line.counterparty_id, self._journal.included
        if entity_id in included and partner_id in included and self._journal.table.of(line.account):
            assert entity_id and partner_id
            held = self._toward.setdefault(
                (entity_id, partner_id), self._journal.toward(entity_id, partner_id)
            )
            units = _changes(line, held)
            held[:] = netted([*held, *units])
            return units
        balances = self._held_on(root_of(line.account))
        units = _changes(line, _within_reach(line, balances))
        for unit in units:
            balances[_place(unit)] += unit.amount
        return units

    def _held_on(self, root: str) -> defaultdict[Unit, Decimal]:
        if not self._held:
            for unit in self._journal.balances():
                self._held[root_of(unit.account)][_place(unit)] += unit.amount
        if self._spares_members and root in {*self._journal.table.debt_roots, "58", "80"}:
            self._spares_members = False
            for pair in self._journal.pairs():
                a, b = pair.a.id, pair.b.id
                for unit in self._journal.toward(a, b) + self._journal.toward(b, a):
                    self._held[root_of(unit.account)][_place(unit)] -= unit.amount
        return self._held[root]


def _place(unit: Unit) -> Unit:
    return Unit(unit.legal_entity_id, unit.account, unit.side, ZERO)


def _within_reach(line: AdjustmentLine, balances: dict[Unit, Decimal]) -> list[Unit]:
    """The group's balances by sub-account or, if the line names a company, as much of them as is that company's."""
    whole: defaultdict[Unit, Decimal] = defaultdict(Decimal)
    own: defaultdict[Unit, Decimal] = defaultdict(Decimal)
    for place, amount in balances.items():
        named = Unit(line.legal_entity_id, place.account, place.side, ZERO, line.counterparty_id)
        whole[named] += amount
        if line.legal_entity_id in (None, place.legal_entity_id):
            own[named] += amount
    return [place.with_amount(min(amount, whole[place])) for place, amount in own.items()]


def _changes(line: AdjustmentLine, held: Iterable[Unit]) -> list[Unit]:
    own_side, amount = side_of(line.amount), abs(line.amount)
    opposite = [
        unit for unit in _on_account(line.account, held) if unit.side is not own_side and unit.amount > 0
    ]
    units = [] if line.increase else removing(up_to(opposite, amount))
    if left := amount + sum(unit.amount for unit in units):
        units.append(Unit(line.legal_entity_id, line.account, own_side, left, line.counterparty_id))
    return units


def _on_account(account: str, held: Iterable[Unit]) -> list[Unit]:
    """Its own and its sub-accounts'. Books that do not split it so finely have it in the account above."""
    units = sorted(held, key=lambda unit: unit.account)
    own = [unit for unit in units if is_within(unit.account, account)]
    return own or [unit for unit in units if is_within(account, unit.account)]
