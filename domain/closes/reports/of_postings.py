"""A pair's postings and its act, for a user who sees both companies. Each query raises NotFound for any other."""

import asyncio
import zlib
from collections.abc import AsyncIterator
from datetime import date
from uuid import UUID

from pydantic import BaseModel, TypeAdapter

from domain.closes.ports import UnitOfWork
from domain.closes.reports.kinds import Parts
from domain.closes.reports.of_pairs import get_pair
from domain.closes.reports.period import Period
from domain.closes.reports.stored import read_parts
from domain.directory.model import LegalEntity
from domain.kernel.access import SYSTEM, found
from domain.kernel.blocks import Blocks
from domain.kernel.errors import Conflict, NotFound
from domain.kernel.findings import Finding
from domain.kernel.paging import Window
from domain.kernel.periods import span_of
from domain.kernel.stored_tables import StoredTable
from domain.kernel.tables import Table
from domain.reconciliation.act.by_balances import act_by_balances
from domain.reconciliation.act.by_documents import act_by_documents
from domain.reconciliation.act.form import form_to_sign
from domain.reconciliation.postings.matched import MatchedPair
from domain.reconciliation.postings.pairs import trace_every_pair, trace_pair
from domain.reconciliation.postings.presenting import items_shown, pair_postings, with_page
from domain.reconciliation.postings.views import MatchItem, PairPostings
from domain.reconciliation.turning import turned
from domain.reconciliation.views import PairStatus, ReconciledPair

_ITEMS = TypeAdapter(list[MatchItem])
_PAIRS_AT_ONCE = 200


class _Postings(BaseModel, ser_json_bytes="base64", val_json_bytes="base64"):
    """A pair may have a hundred thousand items, so they and the act stay compressed until they are asked for."""

    # With no items.
    postings: PairPostings
    item_blocks: list[bytes] = []
    # The JSON of a `StoredTable`, under zlib.
    act: bytes | None = None
    why_no_act: Finding | None = None


def _whole(matched: MatchedPair) -> _Postings:
    items = Blocks.of(items_shown(matched, 0, matched.figures.total), _ITEMS)
    whole = _Postings(postings=matched.figures, item_blocks=list(items.packed))
    try:
        whole.act = zlib.compress(StoredTable.of(act_by_documents(matched)).model_dump_json().encode())
    except Conflict as refusal:
        whole.why_no_act = refusal.finding
    return whole


_POSTINGS = TypeAdapter(_Postings)


def _part_name(a: UUID, b: UUID) -> str:
    return f"postings/{a}/{b}"


async def postings_to_record(uow: UnitOfWork, day: date) -> AsyncIterator[Parts]:
    """Each pair's, from the day that it chooses itself. A pair that has cards is there both ways round."""
    parts: Parts = {}
    async for matched in trace_every_pair(uow, day):
        pair = matched.figures
        whole = await asyncio.to_thread(_whole, matched) if matched.cards else _whole(matched)
        parts[_part_name(pair.entity_a_id, pair.entity_b_id)] = _POSTINGS.dump_json(whole)
        if len(parts) == _PAIRS_AT_ONCE:
            yield parts
            parts = {}
    yield parts


async def match_postings(
    period: Period, a: UUID, b: UUID, start: date | None, window: Window, *, unmatched: bool
) -> PairPostings:
    if not period.signed:
        matched = await trace_pair(period.uow, period.user, period.end, a, b, start)
        return await asyncio.to_thread(pair_postings, matched, window, unmatched=unmatched)
    signed = await _signed(period, a, b, start)
    items = Blocks(signed.item_blocks, _ITEMS)
    return await asyncio.to_thread(with_page, signed.postings, items.between, window, unmatched=unmatched)


async def read_act(period: Period, a: UUID, b: UUID, start: date | None) -> Table:
    """By documents. Without the cards, a pair that needs nobody gets it by balances, and any other raises Conflict."""
    companies = await period.companies()
    found((a != b and {a, b} <= companies.keys()) or None)
    try:
        pair = await get_pair(period, a, b)
    except NotFound:
        pair = _cards_alone(companies[a], companies[b])
    try:
        table = await _act_by_documents(period, a, b, start)
    except Conflict:
        if start or pair.is_unresolved:
            raise
        table = act_by_balances(pair, period.end)
    return form_to_sign(table, pair, companies[a], companies[b], period.end)


def _cards_alone(a: LegalEntity, b: LegalEntity) -> ReconciledPair:
    """Two companies whose trial balances do not name each other may still have sent cards."""
    return ReconciledPair(
        entity_a_id=a.id,
        entity_b_id=b.id,
        entity_a_name=a.name,
        entity_b_name=b.name,
        a_balance=None,
        b_balance=None,
        difference=None,
        status=PairStatus.MISSING,
        hidden_entity_id=None,
        needs_check=False,
        warnings=[],
    )


async def _act_by_documents(period: Period, a: UUID, b: UUID, start: date | None) -> Table:
    if not period.signed:
        return act_by_documents(await trace_pair(period.uow, period.user, period.end, a, b, start))
    signed = await _signed(period, a, b, start)
    if signed.why_no_act:
        raise Conflict(signed.why_no_act)
    stored = await asyncio.to_thread(StoredTable.model_validate_json, zlib.decompress(found(signed.act)))
    return stored.table()


async def _signed(period: Period, a: UUID, b: UUID, start: date | None) -> _Postings:
    span_of(start, period.end)
    close = found(period.signed)
    seen = (await period.companies()).keys() & set(close.member_ids)
    found((a != b and {a, b} <= seen) or None)
    recorded = await read_parts(period.uow, close, _POSTINGS, {a: _part_name(a, b), b: _part_name(b, a)})
    signed = recorded.get(a) or recorded.get(b)
    if signed and start in (None, signed.postings.period_start):
        return signed if a in recorded else signed.model_copy(update={"postings": turned(signed.postings)})
    period.derive(close)
    return await asyncio.to_thread(_whole, await trace_pair(period.uow, SYSTEM, period.end, a, b, start))
