"""Checking a period's figures: the slow part of the checklist. Nothing here applies an access policy.

What it finds is small, so it stays in the cache when a large group's books do not.
"""

import asyncio
import hashlib
from collections.abc import Hashable
from dataclasses import dataclass
from datetime import date
from uuid import UUID

from domain.books.checks.queries import faults_of, possible_members_of, remarks_of
from domain.books.completeness.grid import rows_of
from domain.books.completeness.views import CompletenessRow
from domain.books.ledger import Ledger
from domain.closes.points import of_books, of_group, of_reports
from domain.closes.points.of_statements import of_statements
from domain.closes.points.raw import Point
from domain.closes.ports import UnitOfWork
from domain.consolidation.inputs_key import inputs_key
from domain.consolidation.queries import get_consolidation
from domain.kernel.access import SYSTEM
from domain.kernel.periods import quarter_to
from domain.reconciliation.queries import view_of
from domain.reconciliation.view import PairFilter
from domain.reconciliation.views import is_unresolved
from domain.statements.reading import needed_reports, unwaived_statements

_POINT_BYTES, _COMPANY_BYTES = 3000, 3000


@dataclass(frozen=True)
class CheckedFigures:
    # All that it was worked out from.
    key: Hashable
    points: list[Point]
    digest: str
    # Of each member's books.
    currencies: dict[UUID, str | None]
    # The documents of earlier quarters that the books derive from, each with its last day.
    earlier_documents: dict[UUID, date]

    @property
    def size(self) -> int:
        return _POINT_BYTES * len(self.points) + _COMPANY_BYTES * len(self.currencies)


async def check_figures(
    uow: UnitOfWork, members: Ledger, period_end: date, known: CheckedFigures | None = None
) -> CheckedFigures:
    """Returns `known` if nothing has changed since that was checked."""
    key = (
        "checked figures",
        # The pairs and the statements depend on nothing that the consolidation does not.
        await inputs_key(uow, period_end),
        members.version,
        (await uow.directory.snapshot()).version,
        frozenset(await uow.expectations.before_reformation(members.entities, period_end.year)),
        frozenset(await uow.sources.unfinished_files(period_end)),
    )
    if known and known.key == key:
        return known
    return await uow.cache.get(key, lambda: _check(uow, members, period_end, key), lambda each: each.size)


async def _check(uow: UnitOfWork, members: Ledger, period_end: date, key: Hashable) -> CheckedFigures:
    """Each company's own checks come first, since the group's may push its books out of the cache."""
    span = quarter_to(period_end)
    books = await members.books(span)
    rows = await rows_of(members, period_end, await needed_reports(uow, members, period_end))
    dormant = {row.legal_entity_id for row in rows if row.is_dormant}
    statements = await unwaived_statements(uow, members, period_end)
    points = [
        *of_reports.owed_reports(rows, period_end),
        *await _of_books(members, [row for row in rows if not row.is_dormant], period_end),
        *of_statements(own for each, own in statements.items() if each not in dormant),
        *await _of_pairs(uow, period_end),
    ]
    consolidation = await get_consolidation(uow, SYSTEM, period_end)
    points += of_group.of_consolidation(consolidation, dormant)

    digest = hashlib.sha256(consolidation.model_dump_json().encode())
    earlier = {}
    for each, own in books.items():
        figures = [(line.name, line.figure) for line in statements[each].lines.values()]
        digest.update(f"{each} {own.version} {figures}".encode())
        for source in own.summary.sources:
            if source.period_end < span.start:
                earlier[source.document_id] = source.period_end
    currencies = {each: own.summary.currency for each, own in books.items()}
    return CheckedFigures(key, points, digest.hexdigest(), currencies, earlier)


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
