"""The reconciliation. A signed one is kept as those who see both sides see it, and as each side sees it alone."""

import asyncio
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from uuid import UUID

from pydantic import BaseModel, TypeAdapter

from domain.books.ledger import Ledger
from domain.closes.model import Close
from domain.closes.ports import UnitOfWork
from domain.closes.reports.kinds import CompanyReport, GroupReport
from domain.closes.reports.period import NOT_RECORDED, Period
from domain.closes.reports.stored import RECONCILIATION, section, signed_companies
from domain.directory.classes import DEBT_CLASSES, TRADE, SettlementClass
from domain.directory.model import LegalEntity
from domain.directory.search import Search
from domain.kernel.access import SYSTEM, found
from domain.kernel.errors import Conflict
from domain.kernel.paging import Page, Window, page_of
from domain.kernel.periods import Span
from domain.kernel.tables import Table
from domain.reconciliation import queries
from domain.reconciliation.export import pairs_table
from domain.reconciliation.turning import turned_pair
from domain.reconciliation.view import PairFilter, ReconciliationView, summary_of
from domain.reconciliation.views import (
    Explanation,
    PairRow,
    ReconciledPair,
    ReconciliationSummary,
    TurnoverCheck,
)


class _Notes(BaseModel):
    """What the pairs themselves do not tell."""

    # Also those whose pair is gone.
    explanations: list[Explanation]
    lack_turnover_check: set[tuple[UUID, UUID]]


async def _notes(uow: UnitOfWork, day: date) -> _Notes:
    view = await queries.view_of(uow, SYSTEM, day)

    def notes() -> _Notes:
        lacking = {sides for sides, pair in view.members.pairs.items() if pair.checks.lacks_turnover_check}
        return _Notes(explanations=view.explanations(), lack_turnover_check=lacking)

    return await asyncio.to_thread(notes)


async def _notes_from_sections(uow: UnitOfWork, close: Close) -> _Notes:
    """By the rule of the release that signed it. An explanation cannot be edited, so the stored one is the signed."""
    pairs = (await section(uow, close, RECONCILIATION)).pairs
    explanations = {each.id: each for pair in pairs for each in pair.explanations}
    for each in await uow.explanations.of_period(close.period_end):
        if each.created_at <= close.signed_at:
            is_lapsed = each.id not in explanations or explanations[each.id].is_lapsed
            explanations[each.id] = each.model_copy(update={"is_lapsed": is_lapsed})
    lacking = set()
    for pair in pairs:
        trades = any(each.kind is TRADE for each in pair.classes)
        if trades and pair.difference is not None and pair.turnover_check is TurnoverCheck.NOT_CHECKED:
            lacking.add((pair.entity_a_id, pair.entity_b_id))
    in_order = sorted(explanations.values(), key=lambda each: (each.created_at, each.id))
    return _Notes(explanations=in_order, lack_turnover_check=lacking)


async def _own_sides(uow: UnitOfWork, ledger: Ledger, span: Span) -> dict[UUID, dict[UUID, ReconciledPair]]:
    view = await queries.view_of(uow, SYSTEM, span.end)
    return await asyncio.to_thread(lambda: {each: view.seen_from(each) for each in ledger.entities})


async def _own_rows(uow: UnitOfWork, ledger: Ledger, span: Span) -> dict[UUID, dict[UUID, list[PairRow]]]:
    view = await queries.view_of(uow, SYSTEM, span.end)
    return await asyncio.to_thread(lambda: {each: view.rows_of(each) for each in ledger.entities})


NOTES = GroupReport("pairs-notes", TypeAdapter(_Notes), _notes, _notes_from_sections)
# Each by the other company.
OWN_SIDES = CompanyReport("pairs", TypeAdapter(dict[UUID, ReconciledPair]), _own_sides)
OWN_ROWS = CompanyReport("pairs-rows", TypeAdapter(dict[UUID, list[PairRow]]), _own_rows)


@dataclass(frozen=True)
class _SignedPairs:
    period: Period
    close: Close
    visible: dict[UUID, LegalEntity]

    async def select(self, wanted: PairFilter) -> list[ReconciledPair]:
        """Raises NotFound for a company that the user does not see."""
        pairs = (await self.period.of_group(RECONCILIATION)).pairs
        if wanted.entity_id:
            found(self.visible.get(wanted.entity_id))
            pairs = [pair for pair in pairs if wanted.entity_id in _sides(pair)]
        if search := wanted.search:
            companies = (await signed_companies(self.period.uow, self.close)).values()
            finds = Search(search).finds_company
            named = {each.id for each in companies if finds(each, is_visible=each.id in self.visible)}
            pairs = [pair for pair in pairs if not named.isdisjoint(_sides(pair))]
        return [pair for pair in await self.as_seen(pairs) if _fits(pair, wanted)]

    async def as_seen(self, pairs: Iterable[ReconciledPair]) -> list[ReconciledPair]:
        seen = [(pair, [side for side in _sides(pair) if side in self.visible]) for pair in pairs]
        alone = {own[0]: self.visible[own[0]] for _, own in seen if len(own) == 1}
        own_sides = await self.period.of_companies(OWN_SIDES, alone) if alone else {}
        shown = []
        for pair, own in seen:
            if len(own) == 2:
                shown.append(pair)
            elif own:
                other = pair.entity_b_id if own[0] == pair.entity_a_id else pair.entity_a_id
                if other not in own_sides[own[0]]:
                    raise Conflict(NOT_RECORDED(version=self.close.version))
                shown.append(own_sides[own[0]][other])
        return shown

    async def explanations(self) -> list[Explanation]:
        explanations = (await self.period.of_group(NOTES)).explanations
        return [each for each in explanations if {each.entity_a_id, each.entity_b_id} <= self.visible.keys()]


async def _signed(period: Period) -> _SignedPairs | None:
    return _SignedPairs(period, period.signed, await period.companies()) if period.signed else None


async def _today(period: Period) -> ReconciliationView:
    return await queries.view_of(period.uow, period.user, period.end)


def _sides(pair: ReconciledPair) -> tuple[UUID, UUID]:
    return pair.entity_a_id, pair.entity_b_id


def _fits(pair: ReconciledPair, wanted: PairFilter) -> bool:
    return (
        wanted.status in (None, pair.status)
        and wanted.needs_check in (None, pair.needs_check)
        and wanted.unresolved in (None, pair.is_unresolved)
    )


async def list_pairs(
    period: Period, wanted: PairFilter, window: Window, *, brief: bool
) -> Page[ReconciledPair]:
    if not (signed := await _signed(period)):
        return await queries.list_pairs(period.uow, period.user, period.end, wanted, window, brief=brief)
    page = page_of(await signed.select(wanted), window)
    return page.model_copy(update={"items": [pair.in_brief() for pair in page.items]}) if brief else page


async def summarize(period: Period, wanted: PairFilter) -> ReconciliationSummary:
    if not (signed := await _signed(period)):
        return await asyncio.to_thread((await _today(period)).summary, wanted)
    pairs, lacking = await signed.select(wanted), (await period.of_group(NOTES)).lack_turnover_check
    return summary_of(
        [(pair.status, pair.resolution) for pair in pairs],
        in_doubt=sum(pair.needs_check for pair in pairs),
        unchecked=sum(_sides(pair) in lacking and not pair.hidden_entity_id for pair in pairs),
        explanations=await signed.explanations(),
        tolerance=(await period.of_group(RECONCILIATION)).settings.tolerance,
    )


async def get_pair(period: Period, a: UUID, b: UUID) -> ReconciledPair:
    if not (signed := await _signed(period)):
        view = await _today(period)
        return await asyncio.to_thread(view.pair, found(view.find(a, b)))
    pairs = (await period.of_group(RECONCILIATION)).pairs
    pair = found(
        next(iter(await signed.as_seen(each for each in pairs if _sides(each) in ((a, b), (b, a)))), None)
    )
    return pair if pair.entity_a_id == a else turned_pair(pair)


async def list_rows(
    period: Period, a: UUID, b: UUID, kind: SettlementClass | None, window: Window
) -> Page[PairRow]:
    if not (signed := await _signed(period)):
        return page_of(await asyncio.to_thread((await _today(period)).rows, a, b, kind), window)
    seen = found({each: signed.visible[each] for each in (a, b) if each in signed.visible} or None)
    stored, rows = await period.of_companies(OWN_ROWS, seen), []
    for own, other in ((a, b), (b, a)):
        toward = stored[own].get(other, []) if own in stored else []
        rows += [row for row in toward if row.kind in ([kind] if kind else DEBT_CLASSES)]
    return page_of(rows, window)


async def list_explanations(period: Period, window: Window) -> Page[Explanation]:
    if not (signed := await _signed(period)):
        return page_of(await asyncio.to_thread((await _today(period)).explanations), window)
    return page_of(await signed.explanations(), window)


async def export_pairs(period: Period, wanted: PairFilter) -> Table:
    if not (signed := await _signed(period)):
        view = await _today(period)
        return pairs_table(period.end, map(view.pair, await asyncio.to_thread(view.select, wanted)))
    return pairs_table(period.end, await signed.select(wanted))
