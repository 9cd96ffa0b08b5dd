"""All that a close records of its period, worked out in memory. Nothing here writes, so it needs no lock."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from uuid import UUID

from domain.books.ledger import Ledger
from domain.books.model import BookLine
from domain.books.versions import relevant
from domain.closes.model import LedgerBooks
from domain.closes.ports import UnitOfWork
from domain.closes.reports import (
    of_books,
    of_group,
    of_group_statements,
    of_pairs,
    of_postings,
    of_statements,
    stored,
)
from domain.closes.reports.kinds import Parts
from domain.closes.signed_statements import MEMBERS_STATEMENTS
from domain.closes.staleness import OPENS_FROM
from domain.directory.queries import members_on
from domain.kernel.access import SYSTEM
from domain.kernel.periods import quarter_ending, quarter_to, year_to
from domain.kernel.ports import keeping_nothing

_OF_THE_GROUP = (
    stored.BOOKS,
    stored.RECONCILIATION,
    stored.CONSOLIDATION,
    stored.CONSOLIDATION_DETAILS,
    stored.COMPANIES,
    of_pairs.NOTES,
    of_group.ENTRIES,
    of_group_statements.WORKSHEET,
    of_group_statements.STRUCTURE,
    of_group.ADJUSTMENTS,
    of_group.SALES,
    OPENS_FROM,
)
_OF_EACH_COMPANY = (
    of_books.TRIAL_BALANCE,
    of_books.DIVISIONS,
    of_books.LINES,
    of_books.COMPLETENESS,
    of_books.CONTINUITY,
    of_books.OUTSIDERS,
    of_books.LACKS_TURNOVERS,
    of_books.EXPORT_HEAD,
    of_books.EXPORT,
    of_statements.UNITS,
    of_statements.MAPPED_LINES,
    of_pairs.OWN_SIDES,
    of_pairs.OWN_ROWS,
)
# Of the companies whose reports are in memory together. Each batch costs a few dozen queries.
_ROWS_AT_ONCE = 50_000


@dataclass(frozen=True)
class Record:
    period_end: date
    # As they are stored.
    parts: Parts
    for_sql: list[LedgerBooks]

    def lines_of(self, entity_id: UUID) -> list[BookLine]:
        name = of_books.LINES.part_name(entity_id, quarter_to(self.period_end))
        return of_books.LINES.shape.validate_json(stored.unpacked(self.parts[name]))


async def record_period(uow: UnitOfWork, period_end: date) -> Record:
    """While the period still reads as open."""
    parts: Parts = {}
    everyone = await Ledger.seen_by(uow, SYSTEM)
    members = everyone.only(await members_on(uow, period_end))
    for_sql = await _for_sql(uow, members, period_end)
    for of_the_group in _OF_THE_GROUP:
        parts |= await stored.packed(await of_the_group.parts(uow, period_end))
    parts |= await _statements(keeping_nothing(uow), period_end)
    for batch in _batches(everyone, period_end):
        for of_company in _OF_EACH_COMPANY:
            parts |= await stored.packed(await of_company.parts(uow, batch, period_end))
    async for postings in of_postings.postings_to_record(uow, period_end):
        parts |= await stored.packed(postings)
    return Record(period_end, parts, for_sql)


async def _statements(uow: UnitOfWork, period_end: date) -> Parts:
    """They share the books of their comparatives, which would push this period's out of the process's cache."""
    of_members = await MEMBERS_STATEMENTS.parts(uow, period_end)
    return await stored.packed(of_members | await of_group_statements.STATEMENTS.parts(uow, period_end))


def _batches(everyone: Ledger, period_end: date) -> Iterator[Ledger]:
    ids, rows = [], 0
    for each in everyone.entities:
        ids.append(each)
        rows += sum(source.entry_count for source in relevant(everyone.sources[each], year_to(period_end)))
        if rows >= _ROWS_AT_ONCE:
            yield everyone.only(ids).composing_once()
            ids, rows = [], 0
    yield everyone.only(ids).composing_once()


async def _for_sql(uow: UnitOfWork, members: Ledger, period_end: date) -> list[LedgerBooks]:
    """The views of SQL have calendar quarters alone."""
    if not quarter_ending(period_end):
        return []
    marks = await uow.expectations.marks(members.entities, period_end)
    dormant = {mark.legal_entity_id for mark in marks if mark.account is None and mark.division is None}
    heads = []
    for each, books in (await members.books(quarter_to(period_end))).items():
        entity, summary = members.entities[each], books.summary
        findings = [] if each in dormant and not summary.sources else summary.findings
        codes = sorted({finding.code for finding in findings})
        heads.append(LedgerBooks(each, entity.name, entity.inn, summary.currency, codes))
    return heads
