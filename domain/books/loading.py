"""Reading documents' rows, and composing books from them."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar
from uuid import UUID

from domain.books.composition import Composition, compose
from domain.books.continuity.breaks import check_openings
from domain.books.continuity.joins import joins_in
from domain.books.divisions import by_division, of_all_divisions
from domain.books.model import OPENING, Books, Openings
from domain.books.opening_balances import standing_still
from domain.books.ports import UnitOfWork
from domain.books.reports import Report, ReportReader, SheetRow, read_report
from domain.books.rows_in_hand import RowsKey
from domain.books.share_capital import if_unmoved
from domain.books.sources import Source, StoredRow
from domain.books.stored_lines import stored_lines
from domain.books.versions import relevant, version_of
from domain.directory.model import LegalEntity
from domain.documents.rows import CHANGED_MEANWHILE
from domain.kernel.errors import Conflict
from domain.kernel.periods import Span

T = TypeVar("T")

PAGE_ROWS = 3000
# With fewer, the loop waits longer for the interpreter's lock than the work itself would hold it up.
_THREAD_FROM_ROWS = 3000


class DocumentChanged(Conflict):
    """It was rewritten or deleted while its rows were being read. That cannot happen in a snapshot."""


async def counted_sources(uow: UnitOfWork, entities: Iterable[LegalEntity]) -> dict[UUID, list[Source]]:
    """The documents that make up each company's books."""
    owners = {entity.id: entity for entity in entities}
    sources: dict[UUID, list[Source]] = {each: [] for each in owners}
    for source in await uow.sources.counted(owners):
        sources[source.legal_entity_id].append(source.kept_by(owners[source.legal_entity_id]))
    return sources


async def next_rows(uow: UnitOfWork, source: Source, after_row: int) -> list[StoredRow]:
    """A page of a document that has more rows. Raises DocumentChanged rather than mix two versions."""
    if rows := await uow.sources.rows(source, after_row, PAGE_ROWS):
        return rows
    raise DocumentChanged(CHANGED_MEANWHILE(file=source.file_name))


async def pages_of(uow: UnitOfWork, source: Source) -> AsyncIterator[list[StoredRow]]:
    after_row = -1
    for _ in range(0, source.entry_count, PAGE_ROWS):
        rows = await next_rows(uow, source, after_row)
        after_row = rows[-1].row_number
        yield rows


class Composer:
    """Composes companies' books. However often it is asked, it reads each document and composes each span once.

    It does not read the rows that are `in_hand`, which the transaction may have yet to store.
    """

    def __init__(
        self, uow: UnitOfWork, in_hand: Callable[[RowsKey], Sequence[SheetRow] | None] = lambda _: None
    ) -> None:
        self._uow, self._in_hand = uow, in_hand
        self._reports: dict[tuple[UUID, str, str | None], Report] = {}
        self._compositions: dict[tuple[Span, str], dict[str | None, Composition]] = {}

    async def composition(self, sources: Iterable[Source], span: Span) -> Composition:
        """`sources` are of one division."""
        reports = await self.reports(relevant(sources, span))
        return await _computed(lambda: compose(reports, *span), _row_count(reports))

    async def of_divisions(self, sources: Sequence[Source], span: Span) -> dict[str | None, Composition]:
        """As `by_division` has them. `sources` are all the company's counted documents."""
        if (key := (span, version_of(sources, span))) not in self._compositions:
            compositions = {}
            for name, own in by_division(sources, span).items():
                reports = await self.reports(own)
                compositions[name] = await _computed(partial(compose, reports, *span), _row_count(reports))
            self._compositions[key] = compositions
        return self._compositions[key]

    async def books(self, entity_id: UUID, sources: Sequence[Source], span: Span) -> Books:
        """With all their lines."""
        compositions = await self.of_divisions(sources, span)

        def with_lines() -> Books:
            version, parts = version_of(sources, span), {}
            for name, composition in compositions.items():
                parts[name] = Books(entity_id, span, version, composition.summary, stored_lines(composition))
            return of_all_divisions(parts, sources)

        return await _computed(with_lines, sum(len(each.lines) for each in compositions.values()))

    async def openings(self, sources: Sequence[Source], span: Span) -> Openings:
        joins = joins_in(sources, span)
        joined = {join.document_id for join in joins} | {join.previous_document_id for join in joins}
        reports = await self.reports(source for source in sources if source.id in joined)
        by_id = {report.source.id: report for report in reports}
        return await _computed(lambda: check_openings(joins, by_id), _row_count(reports))

    async def reports(self, sources: Iterable[Source]) -> list[Report]:
        """Of those that have money. The first version of the mapping rules did not note that on the document."""
        reports = []
        for source in sources:
            key = source.id, source.entries_digest, source.account
            if key not in self._reports:
                self._reports[key] = await self._read(source)
            if self._reports[key].leaves or not self._reports[key].other_leaves:
                report = replace(self._reports[key], source=source)
                if not source.carried_over:
                    reports.append(standing_still(report, OPENING) if source.is_opening_only else report)
                    continue
                charts = await self.reports(source.carried_over)
                if len(charts) == len(source.carried_over) and (carried := if_unmoved(report, charts)):
                    reports.append(carried)
        return reports

    def keep_only(self, sources: Iterable[Source]) -> None:
        """Forget the rows of all other documents."""
        ids = {source.id for source in sources}
        self._reports = {key: report for key, report in self._reports.items() if key[0] in ids}
        self._compositions.clear()

    async def _read(self, source: Source) -> Report:
        entries = self._in_hand((source.id, source.entries_digest))
        if entries is not None:
            return await _computed(lambda: read_report(source, entries), len(entries))
        reader = ReportReader(source)
        async for page in pages_of(self._uow, source):
            reader.read(page)
        return reader.finish()


def _row_count(reports: Iterable[Report]) -> int:
    return sum(report.source.entry_count for report in reports)


async def _computed(work: Callable[[], T], rows: int) -> T:
    return work() if rows < _THREAD_FROM_ROWS else await asyncio.to_thread(work)
