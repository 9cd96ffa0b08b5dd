"""The consolidation's one journal. The group is its companies' balances and these entries, and nothing else.

It is computed afresh at each date, and is cumulative: no entry is ever taken over from an earlier one.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from datetime import date
from decimal import Decimal
from typing import NamedTuple, TypedDict, Unpack
from uuid import UUID

from msgspec import Struct, structs

from domain.books.model import BookLine
from domain.consolidation.companies import Company, company_of
from domain.consolidation.income.figures import Figures
from domain.consolidation.ownership import Ownership
from domain.consolidation.scope import Scope, names_its_owners, scope_of
from domain.consolidation.views import EntryKind, GroupFinding, HoldingProposal, WantedReport
from domain.consolidation.working import Working
from domain.directory.countries import ROUBLE
from domain.kernel.accounts import root_of
from domain.kernel.amounts import ZERO
from domain.kernel.findings import Finding
from domain.reconciliation.comparison import Comparison
from domain.reconciliation.members import Members
from domain.statements.terms import DATED_ACCOUNTS, key_of
from domain.statements.units import Unit, Unknown, side_of
from domain.statements.views import ItemKind, Side

_DEBIT, _CREDIT = Side.DEBIT, Side.CREDIT


class Entry(Struct, gc=False):
    kind: EntryKind
    # Their balances add up to zero.
    units: Sequence[Unit]
    working: Callable[[], Working]
    # The company whose owners bear what it does to profit and equity. With none, each unit's own company does.
    borne_by: UUID | None = None
    adjustment_id: UUID | None = None
    explanation_id: UUID | None = None


class Reach(NamedTuple):
    """What a finding leaves unknown."""

    unknown: Unknown
    # None is every account.
    accounts: Sequence[str] | None


class About(TypedDict, total=False):
    """The fields that a `GroupFinding` adds to its words."""

    legal_entity_id: UUID
    other_entity_id: UUID
    adjustment_id: UUID
    account: str
    day: date | None
    proposal: HoldingProposal
    estimate: Figures
    reports: Sequence[WantedReport]
    amount: Decimal | None


class Journal:
    """A step reads the balances as the steps before it have left them, and posts its entries."""

    def __init__(self, members: Members, ownership: Ownership) -> None:
        self.members, self.table, self.day, self.ownership = members, members.table, ownership.day, ownership
        self.scope: Scope = scope_of(list(members.sides.values()), ownership)
        self.included = {side.id: side for side in self.scope.included}
        # Those whose capital is split by owner.
        self.naming_owners = {side.id for side in self.scope.included if names_its_owners(side)}
        # With those that have left this year.
        self.companies: dict[UUID, Company] = {}
        for each, entity in ownership.entities.items():
            if each in self.included or ownership.is_gone(each):
                own = (self.included[each].currency or ROUBLE) if each in self.included else entity.currency
                is_foreign = own != (self.scope.currency or ROUBLE)
                self.companies[each] = company_of(ownership, each, own if is_foreign else None)
        # A loan is eliminated from the line that its date has put it on.
        dated = (unit for company in self.companies.values() for unit in company.units if unit.term)
        self._terms = {_loan(unit): unit.term for unit in dated}
        # The first step adds the stakes that need no entry.
        self.structure = ownership.entered
        self.entries: list[Entry] = []
        self.reach: defaultdict[GroupFinding, list[Reach]] = defaultdict(list)
        for finding, accounts in self.scope.findings:
            self.block(finding, accounts)
        # The balances between members that the eliminations have left.
        self.left: list[Unit] = []
        # What the eliminations add to each subsidiary's profit.
        self.eliminated_profit: dict[UUID, Decimal] = {}
        # By company and partner.
        self._posted: defaultdict[tuple[UUID, UUID], list[Unit]] = defaultdict(list)

    def name_of(self, entity_id: UUID) -> str:
        return self.ownership.entities[entity_id].name

    def rate_on(self, currency: str | None, day: date) -> Decimal | None:
        """Rates are in roubles, so they serve no group that is kept in another currency."""
        return None if currency and self.scope.currency else self.ownership.rates.closing(currency, day)

    def block(
        self,
        told: Finding,
        accounts: Sequence[str] | None,
        unknown: Unknown = Unknown.AMOUNT,
        **about: Unpack[About],
    ) -> GroupFinding:
        """It stops the close, and the lines that those accounts could change wait for it. None is every line."""
        finding = GroupFinding.model_validate({**dict(told), **about})
        self.reach[finding].append(Reach(unknown, accounts))
        return finding

    @property
    def findings(self) -> list[GroupFinding]:
        return list(self.reach)

    def pairs(self) -> list[Comparison]:
        """Those whose two companies are both included."""
        included = set(self.scope.included)
        return [pair for pair in self.members.pairs.values() if pair.a in included and pair.b in included]

    def post(
        self,
        kind: EntryKind,
        units: Sequence[Unit],
        working: Callable[[], Working],
        **ids: UUID,
    ) -> None:
        """`ids` are the last fields of `Entry`. Nothing is posted for no units. One out of balance is our fault."""
        total = ZERO
        for unit in units:
            total += unit.balance
            if unit.legal_entity_id and unit.partner_id:
                self._posted[unit.legal_entity_id, unit.partner_id].append(unit)
        if total:
            raise ValueError(f"an entry of the kind {kind} is off by {total}")
        if units:
            self.entries.append(Entry(kind, units, working, **ids))

    def balances(self) -> list[Unit]:
        """The companies' by sub-account and side, and beside them the entries so far."""
        units: list[Unit] = []
        for side in self.scope.included:
            if self.companies[side.id].currency:
                units += self.companies[side.id].units
                continue
            for item in side.quarter.books.summary.items:
                if item.is_leaf and not item.is_off_balance:
                    units.append(Unit(side.id, item.account, _DEBIT, item.closing_debit or ZERO))
                    units.append(Unit(side.id, item.account, _CREDIT, item.closing_credit or ZERO))
        return units + [unit for entry in self.entries for unit in entry.units]

    def units(self) -> Iterator[Unit]:
        """All that the statements are summed from: the companies', and the entries' so far."""
        for company in self.companies.values():
            yield from company.units
        for entry in self.entries:
            yield from entry.units

    def balances_on(self, roots: Collection[str]) -> defaultdict[UUID, list[Unit]]:
        """By company, what it has on those top-level accounts after the entries so far, by sub-account and partner."""
        places: defaultdict[UUID, list[Unit]] = defaultdict(list)
        for unit in self.units():
            if root_of(unit.account) in roots and unit.legal_entity_id:
                place = Unit(unit.legal_entity_id, unit.account, unit.side, unit.amount, unit.partner_id)
                places[unit.legal_entity_id].append(place)
        return defaultdict(list, {each: netted(units) for each, units in places.items()})

    def toward(self, entity_id: UUID, partner_id: UUID) -> list[Unit]:
        """What a company now has with another on accounts that have a class: debts, shares and capital."""
        units = []
        if (company := self.companies[entity_id]).currency:
            units = [
                unit
                for unit in company.units
                if unit.partner_id == partner_id and self.table.of(unit.account)
            ]
        else:
            for line in self.included[entity_id].quarter.toward(partner_id).lines:
                if line.closing_debit:
                    units.append(_unit_of(line, entity_id, partner_id, _DEBIT, line.closing_debit))
                if line.closing_credit:
                    units.append(_unit_of(line, entity_id, partner_id, _CREDIT, line.closing_credit))
        if any(root_of(unit.account) in DATED_ACCOUNTS for unit in units):
            units = [structs.replace(unit, term=self._terms.get(_loan(unit))) for unit in units]
        if posted := self._posted.get((entity_id, partner_id)):
            return netted([*units, *(unit for unit in posted if self.table.of(unit.account))])
        return units


def debit(
    entity_id: UUID | None, account: str, amount: Decimal, *, item_kind: ItemKind = ItemKind.OTHER
) -> Unit:
    """A negative one is a credit."""
    return Unit(entity_id, account, side_of(amount), abs(amount), item_kind=item_kind)


def credit(
    entity_id: UUID | None, account: str, amount: Decimal, *, item_kind: ItemKind = ItemKind.OTHER
) -> Unit:
    return debit(entity_id, account, -amount, item_kind=item_kind)


def removing(units: Iterable[Unit]) -> list[Unit]:
    return [unit.with_amount(-unit.amount) for unit in units]


def up_to(units: Iterable[Unit], amount: Decimal) -> list[Unit]:
    """The first so much of them. A red one stays red."""
    taken = []
    for unit in units:
        if (part := min(amount, abs(unit.amount))) > 0:
            taken.append(unit.with_amount(part.copy_sign(unit.amount)))
            amount -= part
    return taken


def netted(units: Iterable[Unit]) -> list[Unit]:
    """Units that differ only in their amounts, added up. Those that come to nothing are dropped."""
    sums: defaultdict[Unit, Decimal] = defaultdict(Decimal)
    for unit in units:
        if unit.amount:
            sums[unit.with_amount(ZERO)] += unit.amount
    return [place.with_amount(amount) for place, amount in sums.items() if amount]


def as_posted(unit: Unit) -> tuple[Decimal, Decimal]:
    """The debit and the credit. A row of the books is removed from its own column, so a red one by a negative amount."""
    balance = unit.balance
    is_debit = unit.side is _CREDIT if unit.document_id else balance > 0
    return (balance, ZERO) if is_debit else (ZERO, -balance)


def _loan(unit: Unit) -> Hashable:
    return unit.legal_entity_id, key_of(unit)


def _unit_of(line: BookLine, entity_id: UUID, partner_id: UUID, side: Side, amount: Decimal) -> Unit:
    return Unit(
        entity_id,
        line.account,
        side,
        amount,
        partner_id,
        counterparty_name=line.counterparty_name,
        contract=line.contract,
        document_id=line.document_id,
        row_number=line.row_number,
    )
