"""Reading a period's open points. They are the whole group's: nothing here applies an access policy."""

import asyncio
import hashlib
from dataclasses import dataclass
from datetime import date, timedelta
from uuid import UUID

from domain.books.ledger import Ledger
from domain.closes.points import of_reports
from domain.closes.points.causes import with_causes
from domain.closes.points.figures import CheckedFigures, check_figures
from domain.closes.points.raw import Point
from domain.closes.points.weighing import OpenPoints, weigh
from domain.closes.ports import UnitOfWork
from domain.directory.queries import members_on
from domain.documents.model import Document
from domain.documents.ports.objects import ObjectStore
from domain.filing.outdated import behind_the_directory, behind_the_rules
from domain.kernel.periods import quarter_start, quarter_to


@dataclass(frozen=True)
class PeriodState:
    members: Ledger
    figures: CheckedFigures
    # The period's, current or waiting, and the earlier ones that its books derive from.
    documents: list[Document]
    points: OpenPoints
    # Of the figures and the points.
    digest: str
    # The ids of the points that are waived or immaterial, or whose cause is.
    accepted: frozenset[UUID]


async def read_state(
    uow: UnitOfWork, objects: ObjectStore | None, period_end: date, known: CheckedFigures | None = None
) -> PeriodState:
    """`objects` is read only for documents that an earlier release has mapped."""
    members = await Ledger.of(uow, await members_on(uow, period_end))
    figures = await check_figures(uow, members, period_end, known)
    documents = await _documents(members, period_end, figures.earlier_documents)
    found = [*await _of_reports(members, objects, documents, period_end), *figures.points]
    names = {each.id: each.name for each in members.entities.values()}
    rates = (await uow.rates.all()).closing_rates(period_end)
    blockers, blocker_of = await asyncio.to_thread(with_causes, found, names, figures.currencies, rates)
    points = weigh(
        blockers,
        await uow.waivers.of_period(period_end),
        await uow.waivers.of_period(quarter_start(period_end) - timedelta(days=1)),
        (await uow.policy.get()).materiality,
    )
    entered = [*await uow.explanations.of_period(period_end), *await uow.adjustments.of_period(period_end)]
    facts = [figures.digest, *(each.model_dump_json() for each in entered)]
    for each in points.all:
        facts.append(f"{each.id} {each.cause} {each.is_immaterial} {each.waiver and each.waiver.id}")
    digest = hashlib.sha256("\n".join(facts).encode()).hexdigest()
    answered = {each.id for each in points.all if each.waiver or each.is_immaterial}
    accepted = frozenset(point for point, blocker in blocker_of.items() if blocker in answered)
    return PeriodState(members, figures, documents, points, digest, accepted)


async def _of_reports(
    members: Ledger, objects: ObjectStore | None, documents: list[Document], period_end: date
) -> list[Point]:
    files = await members.uow.sources.unfinished_files(period_end)
    strays = await _strays(members, period_end, but={each.id for each in documents})
    documents = [*documents, *strays]
    counted, directory = [each for each in documents if each.counts], await members.uow.directory.snapshot()
    of_old_rules = await behind_the_rules(members.uow, objects, directory, counted)
    return [
        *of_reports.unfinished([each for each in files if each.legal_entity_id in members.entities]),
        *of_reports.doubted(documents, period_end),
        *of_reports.outdated(await _behind_the_directory(members, counted), of_reports.LINKS_OUTDATED),
        *of_reports.outdated(of_old_rules, of_reports.RULES_OUTDATED),
    ]


async def _documents(members: Ledger, period_end: date, earlier: dict[UUID, date]) -> list[Document]:
    uow = members.uow
    documents = {each.id: each for each in await uow.documents.of_period(*quarter_to(period_end))}
    for day in sorted(set(earlier.values())):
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
