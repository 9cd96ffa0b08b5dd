"""Whether what a close opens from is still what it was when the close was signed.

It is worked out when asked, and never stored, so undoing a change clears the mark. Books have changed only if both
their reports and their figures have, so that neither a repeated export nor a later release's rules make a close stale.
"""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from datetime import date, timedelta
from decimal import Decimal
from uuid import UUID

from pydantic import BaseModel, TypeAdapter

from domain.adjustments.carrying import in_force
from domain.books.ledger import Ledger
from domain.books.model import AccountBalance, Books
from domain.closes.changes import consolidation_changes
from domain.closes.model import Close
from domain.closes.ports import UnitOfWork
from domain.closes.reports.kinds import GroupReport
from domain.closes.reports.stored import BOOKS, CONSOLIDATION, recorded, section
from domain.closes.views import StaleReason
from domain.directory.queries import members_on
from domain.documents.result import OSV_DOCUMENT
from domain.documents.signed_periods import opens_from
from domain.kernel.findings import Finding, Wording
from domain.kernel.periods import quarter_of, quarter_start, quarter_to

BOOKS_CHANGED = Wording(
    "EARLIER_BOOKS_CHANGED",
    "The books to {end} have changed since this close was signed.",
    "Данные по {end:%d.%m.%Y} изменились после подписания этого периода.",
)
ENTRIES_CHANGED = Wording(
    "EARLIER_ENTRIES_CHANGED",
    "The adjustments, or what is in transit, on {end} have changed since this close was signed.",
    "Корректировки или суммы в пути на {end:%d.%m.%Y} изменились после подписания этого периода.",
)
SIGNED_ANEW = Wording(
    "EARLIER_CLOSE_CHANGED",
    "The period that ends on {end} has since been signed anew, as version {version}, with other figures.",
    "Период по {end:%d.%m.%Y} с тех пор подписан заново (версия {version}) с другими данными.",
)

_BOOKS_BYTES = 3000


class _EarlierBooks(BaseModel):
    """One company's quarter. Its digests are stored, so what goes into them must never change."""

    # The digest of each report's rows.
    reports: dict[UUID, str]
    accounts: str
    # What it has with each company of the directory. None if that is not known.
    partners: str | None = None


class _EarlierPeriod(BaseModel):
    # Of the members that had reports.
    books: dict[UUID, _EarlierBooks]
    entries: str | None = None


async def _earlier_periods(uow: UnitOfWork, period_end: date) -> dict[date, _EarlierPeriod]:
    members, periods = await Ledger.of(uow, await members_on(uow, period_end)), {}
    for day in opens_from(period_end):
        reported = members.only([each for each in members.entities if _reports(members, each, day)])
        books = await reported.books(quarter_to(day))
        periods[day] = _EarlierPeriod(
            books={each: _as_it_is(members, own) for each, own in books.items()},
            entries=await _entries(uow, day),
        )
    return periods


OPENS_FROM = GroupReport("opens-from", TypeAdapter(dict[date, _EarlierPeriod]), _earlier_periods)


async def why_stale(uow: UnitOfWork, close: Close) -> list[StaleReason]:
    """Nothing for a version that was reopened. Applies no access policy."""
    if not close.stands:
        return []
    opened_from = await recorded(uow, close, OPENS_FROM)
    ids = set(close.member_ids)
    members = await Ledger.of(
        uow, {each.id: each for each in await uow.directory.entities() if each.id in ids}
    )
    reasons = []
    for day in opens_from(close.period_end):
        versions = await uow.closes.versions(day)
        stood = next((each for each in versions if each.signed_at <= close.signed_at), None)
        then = opened_from[day] if opened_from else await _as_signed(uow, stood) if stood else None
        if then is None:
            continue
        for entity_id in await _with_other_books(members, day, then):
            reasons.append(_reason(BOOKS_CHANGED(end=day), day, entity_id))
        if then.entries and then.entries != await _entries(uow, day):
            reasons.append(_reason(ENTRIES_CHANGED(end=day), day))
        if stood and versions[0].stands and await _differ(uow, stood, versions[0]):
            reasons.append(_reason(SIGNED_ANEW(end=day, version=versions[0].version), day))
    return reasons


async def _as_signed(uow: UnitOfWork, earlier: Close) -> _EarlierPeriod:
    """For a close that did not record what it opens from: what the earlier close of that time had signed."""
    balances = [each.trial_balance for each in await section(uow, earlier, BOOKS)]

    async def read() -> _EarlierPeriod:
        documents = await uow.documents.of_entities(earlier.member_ids)
        cards = {each.id for each in documents if each.document_type != OSV_DOCUMENT}
        reports: defaultdict[UUID, dict[UUID, str]] = defaultdict(dict)
        for each in await uow.closes.documents(earlier.id):
            if each.document_id not in cards and (each.period_end or date.min) >= quarter_start(
                earlier.period_end
            ):
                reports[each.legal_entity_id][each.document_id] = each.entries_digest
        books = {
            own.legal_entity_id: _EarlierBooks(
                reports=reports[own.legal_entity_id], accounts=_accounts([*own.items, *own.off_balance])
            )
            for own in balances
            if own.legal_entity_id in reports
        }
        return _EarlierPeriod(books=books)

    return await uow.cache.get(("as signed", earlier.id), read, lambda each: _BOOKS_BYTES * len(each.books))


async def _with_other_books(members: Ledger, day: date, then: _EarlierPeriod) -> list[UUID]:
    changed = []
    for each in members.entities:
        was, reports = then.books.get(each), _reports(members, each, day)
        if was is None:
            # History that is loaded later changes nothing if the next quarter opens as it closes.
            following = quarter_of(day + timedelta(days=1))
            if reports and (await members.only([each]).openings(following))[each].breaks:
                changed.append(each)
        elif reports != was.reports:
            now = _as_it_is(members, (await members.only([each]).books(quarter_to(day)))[each])
            # A name that is only linked anew changes the rows, and is no change of the earlier period.
            has_moved_debts = reports.keys() != was.reports.keys() and was.partners not in (
                None,
                now.partners,
            )
            if now.accounts != was.accounts or has_moved_debts:
                changed.append(each)
    return changed


async def _differ(uow: UnitOfWork, one: Close, other: Close) -> bool:
    return one.id != other.id and bool(
        consolidation_changes(
            await section(uow, one, CONSOLIDATION), await section(uow, other, CONSOLIDATION)
        )
    )


def _reports(ledger: Ledger, entity_id: UUID, day: date) -> dict[UUID, str]:
    return {
        each.id: each.entries_digest for each in ledger.sources[entity_id] if each.ends_in(quarter_to(day))
    }


def _as_it_is(ledger: Ledger, books: Books) -> _EarlierBooks:
    balances: dict[tuple[str, str], Decimal] = {}
    for line in books.lines:
        key = line.account, str(line.counterparty_id)
        balances[key] = balances.get(key, Decimal(0)) + (line.balance or 0)
    return _EarlierBooks(
        reports=_reports(ledger, books.legal_entity_id, books.span.end),
        accounts=_accounts(books.summary.items),
        partners=_digest((*key, balance) for key, balance in balances.items() if balance),
    )


def _accounts(items: Iterable[AccountBalance]) -> str:
    return _digest(
        (item.account, item.turnover_debit, item.turnover_credit, item.closing_debit, item.closing_credit)
        for item in items
        if item.is_leaf and not item.is_empty
    )


async def _entries(uow: UnitOfWork, day: date) -> str:
    """Of what people have entered that posts on the day."""
    lines = [line for each in in_force(await uow.adjustments.all(), day) for line in each.lines]
    lines += [line for each in await uow.explanations.of_period(day) for line in each.lines]
    return _digest(
        (line.account, line.debit, line.credit, line.legal_entity_id, line.counterparty_id) for line in lines
    )


def _digest(rows: Iterable[tuple[object, ...]]) -> str:
    def text(value: object) -> str:
        return f"{(value + 0).normalize():f}" if isinstance(value, Decimal) else str(value)

    return hashlib.sha256("\n".join(sorted(" ".join(map(text, row)) for row in rows)).encode()).hexdigest()


def _reason(told: Finding, day: date, entity_id: UUID | None = None) -> StaleReason:
    return StaleReason(**told.model_dump(), period_end=day, legal_entity_id=entity_id)
