"""Whether each report opens as the previous period closed."""

import asyncio
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple, cast
from uuid import UUID

from domain.books.periods import quarter_start
from domain.model.access import User
from domain.model.cards import Window
from domain.osv.accounts import is_off_balance
from domain.ports.reports import OpenBooks
from domain.reports.books import (
    AccountAtSeam,
    Balance,
    PartyAtSeam,
    Seam,
    SeamFigures,
    Source,
    is_within,
    outermost,
    root_of,
    total,
)
from domain.reports.cards import Break, Continuity, windowed
from domain.reports.not_compared import not_compared
from domain.reports.scope import entities_in_scope


class Gap(NamedTuple):
    seam: Seam
    account: str
    # None for the account as a whole.
    party: PartyAtSeam | None
    closing: Balance
    opening: Balance

    @property
    def difference(self) -> Decimal | None:
        opening, closing = self.opening.amount, self.closing.amount
        return None if opening is None or closing is None else opening - closing


def previous_end(source: Source) -> date | None:
    start = source.opens_on
    return start - timedelta(days=1) if start and start > date.min else None


def seams_of(source: Source, earlier: list[Source]) -> list[Seam]:
    """With the best report that takes in all of its account, or else with those on parts of it."""
    if not source.tells_of_money:
        return []
    # Different filters leave different parts of the account.
    alike = [each for each in earlier if each.filter == source.filter and each.tells_of_money]
    alike.sort(
        key=lambda each: (each.account is not None, not each.needs_check, each.upload_order), reverse=True
    )
    wider = [each for each in alike if each.covers(source.account)]
    if previous := next((each for each in wider if each.account == source.account), next(iter(wider), None)):
        return [Seam(source, previous, None if previous.account == source.account else source.account)]
    parts = {each.account: each for each in reversed(alike) if each.account and source.covers(each.account)}
    return [Seam(source, parts[account], account) for account in outermost(set(parts))]


def can_compare(seam: Seam, figures: SeamFigures) -> bool:
    """Not when one report is on a sub-account and the other has the account in one lump."""
    return seam.account is None or {is_within(code, seam.account) for code in _leaf_accounts(figures)} == {
        True
    }


def gaps_at(seam: Seam, figures: SeamFigures) -> Iterator[Gap]:
    """At the finest level that both reports show."""
    closings, openings = _under_each(figures.closing), _under_each(figures.opening)
    for account in outermost(_leaf_accounts(figures)):
        closing, opening = closings[account], openings[account]
        absent_from = seam.previous if not closing else seam.source if not opening else None
        if absent_from and absent_from.account is None and is_off_balance(account):
            # 1C leaves these out of the whole chart unless asked.
            continue
        if all(side.by_party and not _keeps_turnovers_only(side) for side in closing + opening):
            parties = [party for party in figures.parties if is_within(party.account, account)]
            gaps = [
                Gap(seam, account, same[0], _add(p.closing for p in same), _add(p.opening for p in same))
                for same in _same_parties(parties)
            ]
        else:
            gaps = [Gap(seam, account, None, _add(map(_whole, closing)), _add(map(_whole, opening)))]
        yield from (gap for gap in gaps if gap.difference != 0)


def _leaf_accounts(figures: SeamFigures) -> set[str]:
    return {*figures.closing, *figures.opening}


def _under_each(sides: dict[str, AccountAtSeam]) -> defaultdict[str, list[AccountAtSeam]]:
    """For any account, what is on it and on its sub-accounts."""
    under: defaultdict[str, list[AccountAtSeam]] = defaultdict(list)
    for code, side in sides.items():
        under[code].append(side)
        while "." in code:
            code = code.rpartition(".")[0]
            under[code].append(side)
    return under


def _keeps_turnovers_only(side: AccountAtSeam) -> bool:
    """As under 90.01, where only the account's own row has a balance."""
    return not side.leaves_have_balances and side.own_row.amount != 0


def _whole(side: AccountAtSeam) -> Balance:
    amount = side.own_row.amount if _keeps_turnovers_only(side) else side.leaves.amount
    return Balance(amount, side.own_row.row_number or side.leaves.row_number)


def _same_parties(parties: list[PartyAtSeam]) -> Iterable[list[PartyAtSeam]]:
    """A renamed counterparty is known by its link, INN or normalised name. Namesakes that can be told apart are."""
    closed = {party.name for party in parties if party.closing.row_number is not None}
    opened = {party.name for party in parties if party.opening.row_number is not None}
    # Either report may have been made without INNs.
    by_name = {party.name for party in parties if not party.inn} & closed & opened
    by_key = {party.key for party in parties if not party.inn and party.name not in by_name}
    same: defaultdict[object, list[PartyAtSeam]] = defaultdict(list)
    # Today's spelling comes first.
    for party in sorted(parties, key=lambda party: (party.opening.row_number is None, party.name)):
        if party.name in by_name:
            same["name", party.name].append(party)
        else:
            same[party.party_id or (party.key if party.key in by_key else party.inn)].append(party)
    return same.values()


def _add(balances: Iterable[Balance]) -> Balance:
    amount: Decimal | None = Decimal(0)
    first_row = None
    for more, row in balances:
        amount = None if amount is None or more is None else amount + more
        if first_row is None or (row is not None and row < first_row):
            first_row = row
    return Balance(amount, first_row)


def once_each(gaps: Iterable[Gap]) -> list[Gap]:
    """Reports that overlap show the same gap. It is left out where finer ones from another report add up to it."""
    kept: list[Gap] = []
    # By entity, date, account and counterparty; under None for the last, those of every counterparty.
    finer: defaultdict[object, list[Gap]] = defaultdict(list)
    for gap in sorted(gaps, key=_finest_first):
        place = gap.seam.source.legal_entity_id, gap.seam.previous.period_end, root_of(gap.account)
        name = gap.party.name if gap.party else None
        parts = [
            part.difference
            for part in finer[place, name]
            if part.seam != gap.seam and is_within(part.account, gap.account)
        ]
        if total(parts) != gap.difference:
            kept.append(gap)
            for key in {name, None}:
                finer[place, key].append(gap)
    return kept


def _finest_first(gap: Gap) -> tuple[bool, int, bool, bool]:
    source = gap.seam.source
    return gap.party is None, -len(gap.account), source.account is None, source.needs_check


async def list_breaks(
    opened: OpenBooks, user: User, period_end: date, entity_id: UUID | None, window: Window
) -> Continuity:
    """Raises NotFound for an entity that the user does not see."""
    async with opened as books:
        entities = await entities_in_scope(books, user, entity_id)
        first = quarter_start(period_end)
        ends = {end for _, end in await books.period_ends(entities) if first <= end <= period_end}
        sources = await books.current(entities, ends)
        before = {*map(previous_end, sources), first - timedelta(days=1) if first > date.min else None}
        earlier: defaultdict[tuple[UUID, date | None], list[Source]] = defaultdict(list)
        for each in await books.current(entities, set(filter(None, before))):
            earlier[each.legal_entity_id, each.period_end].append(each)
        seams = [
            seam
            for each in sources
            for seam in seams_of(each, earlier[each.legal_entity_id, previous_end(each)])
        ]
        figures = await books.seam_figures(seams)

    def page() -> Continuity:
        comparable = [each for each in zip(seams, figures, strict=True) if can_compare(*each)]
        gaps = once_each(gap for each in comparable for gap in gaps_at(*each))
        gaps.sort(key=_largest_first)
        compared = len({seam.source for seam, _ in comparable})
        return Continuity(
            items=[
                _card(gap, entities[gap.seam.source.legal_entity_id].name) for gap in windowed(gaps, window)
            ],
            total=len(gaps),
            documents_compared=compared,
            documents_not_compared=len(sources) - compared,
            not_compared=not_compared(
                entities, sources, [seam for seam, _ in comparable], earlier, period_end
            ),
        )

    return await asyncio.to_thread(page)


def _largest_first(gap: Gap) -> tuple[Decimal, UUID, str, str]:
    size = Decimal("Infinity") if gap.difference is None else abs(gap.difference)
    return -size, gap.seam.source.id, gap.account, gap.party.name if gap.party else ""


def _card(gap: Gap, entity_name: str) -> Break:
    source, previous, _ = gap.seam
    return Break(
        legal_entity_id=source.legal_entity_id,
        entity_name=entity_name,
        account_code=gap.account,
        counterparty_name=gap.party.name if gap.party else None,
        counterparty_id=gap.party.party_id if gap.party else None,
        previous_period_end=cast(date, previous.period_end),
        previous_closing=gap.closing.amount,
        opening=gap.opening.amount,
        difference=gap.difference,
        document_id=source.id,
        row_number=gap.opening.row_number,
        previous_document_id=previous.id,
        previous_row_number=gap.closing.row_number,
        needs_check=source.needs_check or previous.needs_check,
    )
