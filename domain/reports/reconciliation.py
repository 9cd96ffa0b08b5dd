"""Whether the group's companies agree on what they owe each other: balances alone, from the documents.

It is here for programs that import it, or that build a `Backend` without a `group`. The product itself uses
`domain.reconciliation`, which reads the companies' books.
"""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import NamedTuple
from uuid import UUID

from domain.model.access import SYSTEM, User, found
from domain.model.cards import Page, Window
from domain.model.directory import LegalEntity
from domain.ports.reports import Books, OpenBooks, Table
from domain.reconciliation.cards import ReconciledPair
from domain.reconciliation.export import pairs_table
from domain.reports.books import Debt, Slice, Source, total
from domain.reports.cards import Pair, PairStatus, PairWarning, SourceRow, windowed
from domain.reports.scope import entities_in_scope
from domain.reports.settlements import Settlements, holds_debts, may_hold_debts

_MIRRORS = {"60": {"62"}, "62": {"60"}, "58": {"66", "67"}, "66": {"58"}, "67": {"58"}}


class Verdict(NamedTuple):
    status: PairStatus
    a_balance: Decimal | None
    b_balance: Decimal | None
    difference: Decimal | None = None


@dataclass(frozen=True)
class Reconciliation:
    """The whole group's books on one date, as one user may see them."""

    # By name.
    entities: Mapping[UUID, LegalEntity]
    visible: Collection[UUID]
    settlements: Mapping[UUID, Settlements]
    settlement_accounts: Collection[str]

    def pairs(self) -> list[tuple[UUID, UUID]]:
        """Their order depends on no figure."""
        ids = list(self.entities)
        place = {entity_id: number for number, entity_id in enumerate(ids)}
        places = {
            tuple(sorted((place[own], place[other])))
            for own, settlements in self.settlements.items()
            for other in settlements.parties
            if own in self.visible or other in self.visible
        }
        return [(ids[a], ids[b]) for a, b in sorted(places)]

    def verdict(self, a: UUID, b: UUID) -> Verdict:
        if a not in self.visible or b not in self.visible:
            return Verdict(PairStatus.HIDDEN, self._stated(a, b), self._stated(b, a))
        a_answers, b_answers = self._answers(a, b), self._answers(b, a)
        a_balance = self.settlements[a].toward(b).balance if a_answers else self._stated(a, b)
        b_balance = self.settlements[b].toward(a).balance if b_answers else self._stated(b, a)
        if not (a_answers and b_answers):
            return Verdict(PairStatus.MISSING, a_balance, b_balance)
        difference = total([a_balance, b_balance])
        if difference is None:
            return Verdict(PairStatus.UNKNOWN, a_balance, b_balance)
        return Verdict(
            PairStatus.DIFFERENT if difference else PairStatus.MATCHED, a_balance, b_balance, difference
        )

    def card(self, a: UUID, b: UUID) -> Pair:
        verdict = self.verdict(a, b)
        warnings = [*self._warnings(a, b, verdict.status), *self._warnings(b, a, verdict.status)]
        return Pair(
            entity_a_id=a,
            entity_b_id=b,
            entity_a_name=self.entities[a].name,
            entity_b_name=self.entities[b].name,
            **verdict._asdict(),
            hidden_entity_id=next((side for side in (a, b) if side not in self.visible), None),
            needs_check=bool(warnings),
            warnings=warnings,
        )

    def _stated(self, own: UUID, other: UUID) -> Decimal | None:
        """The balance of a visible side's rows. Without rows it is not known to be zero."""
        position = self.settlements[own].toward(other)
        return position.balance if own in self.visible and position.debts else None

    def _mirrors(self, account: str) -> set[str]:
        """76, and any account added by the setting, mirrors them all."""
        return _MIRRORS.get(account, set()) & {*self.settlement_accounts} or {*self.settlement_accounts}

    def _answers(self, own: UUID, other: UUID) -> bool:
        """Whether `own` has reported on a mirror of each account on which `other` names it."""
        settlements = self.settlements[own]
        named_on = settlements.toward(other).accounts
        return any(account not in _MIRRORS for account in named_on) or all(
            any(mirror in named_on or settlements.shows_debts_on(mirror) for mirror in self._mirrors(account))
            for account in self.settlements[other].toward(own).claimed_on
        )

    def _warnings(self, own: UUID, other: UUID, status: PairStatus) -> Iterator[PairWarning]:
        if own not in self.visible:
            return
        settlements = self.settlements[own]
        if status is PairStatus.HIDDEN:
            # Even the accounts that the other side uses are its own business.
            yield from settlements.doubts(other, ())
            return
        named_on = settlements.toward(other).accounts
        expected: set[str] = set()
        for account in self.settlements[other].toward(own).claimed_on:
            mirrors = self._mirrors(account)
            expected |= mirrors & named_on or mirrors
        if status is PairStatus.MATCHED and named_on:
            expected &= named_on
        yield from settlements.doubts(other, expected)
        if status in (PairStatus.MISSING, PairStatus.DIFFERENT):
            yield from settlements.gaps(expected)


async def reconcile(
    books: Books, user: User, period_end: date, among: Collection[UUID] | None = None
) -> Reconciliation:
    accounts = books.settlement_accounts
    entities = {
        entity.id: entity for entity in await books.entities(SYSTEM) if not among or entity.id in among
    }
    visible = await entities_in_scope(books, user)
    sources = [each for each in await books.current(entities, [period_end]) if may_hold_debts(each, accounts)]
    slices, debts = await books.slices(sources), await books.debts(sources)

    def settlements() -> dict[UUID, Settlements]:
        own: defaultdict[UUID, tuple[list[Source], list[Slice], list[Debt]]] = defaultdict(
            lambda: ([], [], [])
        )
        for source in sources:
            own[source.legal_entity_id][0].append(source)
        for part in slices:
            if holds_debts(part.account, accounts):
                own[part.source.legal_entity_id][1].append(part)
        for debt in debts:
            if holds_debts(debt.account, accounts) and debt.party_id in entities:
                own[debt.source.legal_entity_id][2].append(debt)
        return {entity_id: Settlements(entity_id, *own[entity_id]) for entity_id in entities}

    return Reconciliation(entities, visible, await asyncio.to_thread(settlements), accounts)


async def list_pairs(
    opened: OpenBooks,
    user: User,
    period_end: date,
    entity_id: UUID | None,
    status: PairStatus | None,
    window: Window,
) -> Page[Pair]:
    """Raises NotFound for an entity that the user does not see."""
    async with opened as books:
        if entity_id:
            await entities_in_scope(books, user, entity_id)
        reconciliation = await reconcile(books, user, period_end)

    def page() -> Page[Pair]:
        pairs = [pair for pair in reconciliation.pairs() if entity_id is None or entity_id in pair]
        if status:
            pairs = [pair for pair in pairs if reconciliation.verdict(*pair).status is status]
        cards = [reconciliation.card(*pair) for pair in windowed(pairs, window)]
        return Page[Pair](items=cards, total=len(pairs))

    return await asyncio.to_thread(page)


async def list_rows(
    opened: OpenBooks, user: User, period_end: date, a: UUID, b: UUID, window: Window
) -> Page[SourceRow]:
    """Raises NotFound unless the user sees one of the two."""
    async with opened as books:
        reconciliation = await reconcile(books, user, period_end, among={a, b})
        sides = [(own, other) for own, other in ((a, b), (b, a)) if own in reconciliation.visible]
        debts = [
            debt
            for own, other in found(sides or None)
            for debt in reconciliation.settlements[own].toward(other).debts
        ]
        return await books.debt_rows(debts, window)


async def reconciliation_table(opened: OpenBooks, user: User, period_end: date) -> Table:
    async with opened as books:
        reconciliation = await reconcile(books, user, period_end)
    cards = (ReconciledPair(**dict(reconciliation.card(a, b))) for a, b in reconciliation.pairs())
    return pairs_table(period_end, cards)
