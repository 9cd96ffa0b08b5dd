"""Reading a period's open points. They are the whole group's: nothing here applies an access policy."""

import asyncio
import hashlib
from dataclasses import dataclass
from datetime import date, timedelta
from uuid import UUID

from domain.books.checks.queries import faults_of, possible_members_of, remarks_of
from domain.books.completeness.grid import rows_of
from domain.books.completeness.views import CompletenessRow
from domain.books.ledger import Ledger
from domain.closes.points import of_books, of_group, of_reports
from domain.closes.points.causes import with_causes
from domain.closes.points.of_statements import of_statements
from domain.closes.points.raw import Point
from domain.closes.points.weighing import OpenPoints, weigh
from domain.closes.ports import UnitOfWork
from domain.consolidation.queries import get_consolidation
from domain.directory.queries import members_on
from domain.documents.model import Document
from domain.documents.ports.objects import ObjectStore
from domain.filing.outdated import behind_the_directory, behind_the_rules
from domain.kernel.access import SYSTEM
from domain.kernel.periods import quarter_start, quarter_to
from domain.reconciliation.queries import view_of
from domain.reconciliation.view import PairFilter
from domain.reconciliation.views import is_unresolved
from domain.statements.reading import needed_reports, unwaived_statements


@dataclass(frozen=True)
class PeriodState:
    members: Ledger
    # The period's, current or waiting, and the earlier ones that its books derive from.
    documents: list[Document]
    points: OpenPoints
    # Of the figures and the points.
    digest: str
    # The ids of the points that are waived or immaterial, or whose cause is.
    accepted: frozenset[UUID]


async def read_state(uow: UnitOfWork, objects: ObjectStore | None, period_end: date) -> PeriodState:
    """`objects` is read only for documents that an earlier release has mapped."""
    members = await Ledger.of(uow, await members_on(uow, period_end))
    books = await members.books(quarter_to(period_end))
    rows = await rows_of(members, period_end, await needed_reports(uow, members, period_end))
    consolidation = await get_consolidation(uow, SYSTEM, period_end)
    dormant = {row.legal_entity_id for row in rows if row.is_dormant}
    statements = await unwaived_statements(uow, members, period_end)
    documents = await _documents(members, period_end)
    found = [
        *await _of_reports(members, objects, rows, documents, period_end),
        *await _of_books(members, [row for row in rows if not row.is_dormant], period_end),
        *of_statements(own for each, own in statements.items() if each not in dormant),
        *await _of_pairs(uow, period_end),
        *of_group.of_consolidation(consolidation, dormant),
    ]
    names = {each.id: each.name for each in members.entities.values()}
    currencies = {each: own.summary.currency for each, own in books.items()}
    rates = (await uow.rates.all()).closing_rates(period_end)
    blockers, blocker_of = await asyncio.to_thread(with_causes, found, names, currencies, rates)
    points = weigh(
        blockers,
        await uow.waivers.of_period(period_end),
        await uow.waivers.of_period(quarter_start(period_end) - timedelta(days=1)),
        (await uow.policy.get()).materiality,
    )
    entered = [*await uow.explanations.of_period(period_end), *await uow.adjustments.of_period(period_end)]
    facts = [
        *(f"{each} {own.version}" for each, own in books.items()),
        *(str([(line.name, line.figure) for line in own.lines.values()]) for own in statements.values()),
        *(each.model_dump_json() for each in (consolidation, *entered)),
        *(
            f"{each.id} {each.cause} {each.is_immaterial} {each.waiver and each.waiver.id}"
            for each in points.all
        ),
    ]
    answered = {each.id for each in points.all if each.waiver or each.is_immaterial}
    accepted = frozenset(point for point, blocker in blocker_of.items() if blocker in answered)
    return PeriodState(
        members, documents, points, hashlib.sha256("\n".join(facts).encode()).hexdigest(), accepted
    )


async def _of_reports(
    members: Ledger,
    objects: ObjectStore | None,
    rows: list[CompletenessRow],
    documents: list[Document],
    period_end: date,
) -> list[Point]:
    files = await members.uow.sources.unfinished_files(period_end)
    strays = await _strays(members, period_end, but={each.id for each in documents})
    documents = [*documents, *strays]
    counted, directory = [each for each in documents if each.counts], await members.uow.directory.snapshot()
    of_old_rules = await behind_the_rules(members.uow, objects, directory, counted)
    return [
        *of_reports.owed_reports(rows, period_end),
        *of_reports.unfinished([each for each in files if each.legal_entity_id in members.entities]),
        *of_reports.doubted(documents, period_end),
        *of_reports.outdated(await _behind_the_directory(members, counted), of_reports.LINKS_OUTDATED),
        *of_reports.outdated(of_old_rules, of_reports.RULES_OUTDATED),
    ]


async def _documents(members: Ledger, period_end: date) -> list[Document]:
    uow, span = members.uow, quarter_to(period_end)
    documents = {each.id: each for each in await uow.documents.of_period(*span)}
    sources = [source for own in (await members.books(span)).values() for source in own.summary.sources]
    earlier = {each.document_id for each in sources if each.period_end < span.start}
    for day in sorted({each.period_end for each in sources if each.period_end < span.start}):
        documents |= {each.id: each for each in await uow.documents.of_period(day, day) if each.id in earlier}
    return [each for each in documents.values() if each.legal_entity_id in members.entities]


async def _strays(members: Ledger, period_end: date, but: set[UUID]) -> list[Document]:
    """Those that were sent for the period, and count for none or for another."""
    uow = members.uow
    strays = [
        await uow.documents.get(each)
        for each in await uow.sources.stray_documents(period_end)
        if each not in but
    ]
    return [each for each in strays if each and each.legal_entity_id in members.entities]


async def _behind_the_directory(members: Ledger, counted: list[Document]) -> list[Document]:
    """Those whose re-mapping is still queued or was held back. Signing would freeze stale links."""
    uow, directory = members.uow, await members.uow.directory.snapshot()
    loose = [each for each in counted if not each.signed_for]
    states = frozenset((each.id, each.entries_digest, each.counterparty_check) for each in loose)
    return await uow.cache.get(
        ("outdated", directory.version, states),
        lambda: behind_the_directory(uow, directory, loose),
        lambda _: 300 * len(states),
    )


async def _of_books(members: Ledger, rows: list[CompletenessRow], period_end: date) -> list[Point]:
    span = quarter_to(period_end)
    faults, remarks = await faults_of(members, period_end), await remarks_of(members, period_end)
    openings = await members.openings(span)
    points = list(of_books.unlinked_names(await possible_members_of(members, period_end)))
    for row in rows:
        each = row.legal_entity_id
        points += of_books.findings_of_books(each, [*row.findings, *faults[each], *remarks[each]])
        points += of_books.continuity(members.entities[each], members.sources[each], openings[each], span)
    return points


async def _of_pairs(uow: UnitOfWork, period_end: date) -> list[Point]:
    view = await view_of(uow, SYSTEM, period_end)

    def points() -> list[Point]:
        unresolved, in_doubt, unchecked = [], [], 0
        for pair in view.select(PairFilter()):
            resolved = view.resolver.resolve(pair)
            unchecked += pair.checks.lacks_turnover_check
            if is_unresolved(pair.status, resolved.resolution):
                unresolved.append(view.pair(pair, brief=True))
            elif view.resolver.warnings(pair, resolved):
                in_doubt.append(view.pair(pair, brief=True))
        return list(of_group.of_pairs([*unresolved, *in_doubt], unchecked))

    return await asyncio.to_thread(points)
