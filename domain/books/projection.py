"""The stored books. Each set carries a version made from its documents, so a stale one is always noticed.

An agent composes a company's books again after its outcomes. A reader that comes first does it itself.
"""

import asyncio
import logging
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import NamedTuple, TypeVar
from uuid import UUID

from cachetools import LRUCache

from domain.books.bursts import Bursts
from domain.books.composition import compose
from domain.books.model import Books, Span
from domain.books.periods import quarter_of
from domain.books.reports import Report, ReportReader
from domain.books.stored_lines import stored_lines
from domain.books.versions import quarter_versions, version_of
from domain.books.versions import relevant as relevant
from domain.invariants.evidence import Violation
from domain.model.errors import Outage
from domain.model.findings import Wording
from domain.model.messages import Outcome
from domain.ports.ledger import BookStore, CompanyShelf, WhichLines
from domain.ports.turns import Turn
from domain.reports.books import Source

T = TypeVar("T")

BOOKS_DIFFER = Wording(
    "BOOKS_DIFFER",
    "The stored books for {start} to {end} are not what the documents give. `oborotka replay` rebuilds them.",
    "Сохранённая ОСВ за {start:%d.%m.%Y} – {end:%d.%m.%Y} не соответствует документам. "
    "Её пересобирает `oborotka replay`.",
)

# Besides its calendar quarters, a company keeps this many periods that someone asked for.
_OTHER_PERIODS = 16
_CACHED_ROWS = 3000
_CACHED_ACCOUNTS = 50_000
_LARGE_ROWS = 20_000
# With fewer, the loop waits longer for the interpreter's lock than the work itself would hold it up.
_THREAD_FROM_ROWS = 3000
_PAGE_ROWS = 3000
_FILLED_AT_ONCE = 20
_ATTEMPTS = 5
_logger = logging.getLogger(__name__)


class Filled(NamedTuple):
    """In companies."""

    done: int
    total: int


class _DocumentChanged(Exception):
    pass


def compose_books(entity_id: UUID, span: Span, reports: list[Report]) -> Books:
    composition = compose(reports, *span)
    version = version_of(report.source for report in reports)
    return Books(entity_id, span, version, composition.summary, stored_lines(composition))


def _by_company(sources: Iterable[Source]) -> defaultdict[UUID, list[Source]]:
    own: defaultdict[UUID, list[Source]] = defaultdict(list)
    for source in sources:
        own[source.legal_entity_id].append(source)
    return own


class KeptBooks:
    """The `Ledger` over a store. One a process."""

    def __init__(
        self, store: BookStore, refresh_large: Callable[[UUID], Awaitable[None]] | None = None
    ) -> None:
        """`refresh_large` does `refresh` in another process, for a quarter that would hold up this one."""
        self._store, self._refresh_large = store, refresh_large
        self.unlinked = store.unlinked
        self._bursts = Bursts(self.refresh, store.has_files_in_work)
        self._reports: LRUCache[object, Report] = LRUCache(
            _CACHED_ROWS, lambda each: each.source.entry_count + 1
        )
        self._summaries: LRUCache[object, Books] = LRUCache(_CACHED_ACCOUNTS, _size)

    async def sources(self, entity_ids: Collection[UUID], span: Span) -> dict[UUID, list[Source]]:
        own = _by_company(await self._store.sources(entity_ids, span))
        return {each: relevant(own[each], span) for each in entity_ids}

    async def versions(self, entity_ids: Collection[UUID], span: Span) -> dict[UUID, str]:
        return {each: version_of(own) for each, own in (await self.sources(entity_ids, span)).items()}

    async def books(
        self, entity_ids: Collection[UUID], span: Span, lines: WhichLines = "none"
    ) -> dict[UUID, Books]:
        due = await self.versions(entity_ids, span)
        empty = compose_books(UUID(int=0), span, [])
        found = {each: replace(empty, legal_entity_id=each) for each in due if due[each] == empty.version}
        if lines == "none":
            cached = (self._summaries.get((each, span, version)) for each, version in due.items())
            found |= {books.legal_entity_id: books for books in cached if books}
        wanted = [each for each in due if each not in found]
        stored = await self._store.read(wanted, span, lines) if wanted else []
        found |= {
            books.legal_entity_id: books for books in stored if books.version == due[books.legal_entity_id]
        }
        for entity_id in wanted:
            if entity_id not in found:
                found[entity_id] = _with_lines(await self._brought_up_to_date(entity_id, span), lines)
            books = found[entity_id]
            if _size(books) <= _CACHED_ACCOUNTS:
                self._summaries[entity_id, span, books.version] = _with_lines(books, "none")
        return {each: found[each] for each in due}

    async def follow(self, outcome: Outcome, turn: Turn | None = None) -> None:
        """The agent's work. It reads the documents as they are now, so order and repeats cannot matter.

        With a `turn` to stand aside from, it waits a little for the company's other files in work.
        """
        if outcome.legal_entity_id and outcome.event not in ("REFUSED", "FAILED", "REMAP_FAILED"):
            entity_id = outcome.legal_entity_id
            await (self._bursts.refreshed(entity_id, turn) if turn else self.refresh(entity_id))

    async def refresh(self, entity_id: UUID, *, rebuild: bool = False) -> None:
        """Compose the company's quarters that are stale, or with `rebuild` all, and drop other stale periods."""
        async with self._store.locked(entity_id) as shelf:
            sources, kept = await shelf.sources(), await shelf.kept()
            quarters = quarter_versions(sources)
            for span, version in kept.items():
                if span not in quarters and (rebuild or version != version_of(relevant(sources, span))):
                    await shelf.drop(span)
            elsewhere = None
            for span, version in quarters.items():
                if not rebuild and kept.get(span) == version:
                    continue
                rows = sum(each.entry_count for each in relevant(sources, span))
                if self._refresh_large and rows > _LARGE_ROWS and not rebuild:
                    elsewhere = self._refresh_large
                else:
                    stored = await shelf.get(span) if kept.get(span) == version else None
                    await self._store_anew(shelf, entity_id, span, sources, unless=stored)
        if elsewhere:
            await elsewhere(entity_id)

    async def companies(self) -> list[UUID]:
        """Those with documents or stored books."""
        return list(await self._companies(None))

    async def rebuild(self, entity_id: UUID) -> None:
        self._reports.clear()
        await self.refresh(entity_id, rebuild=True)

    async def fill_some(self) -> int:
        """Bring some companies up to date, as after an upgrade. Returns how many; none means that no more can be."""
        stale = [each for each, is_fresh in (await self._companies(None)).items() if not is_fresh]
        filled = 0
        for entity_id in stale:
            try:
                await self.refresh(entity_id)
            except Outage:
                raise
            except Exception:
                # The others must not wait for it. It stays short of `progress`, where an operator sees it.
                _logger.exception("The books of company %s could not be composed", entity_id)
            else:
                filled += 1
            if filled == _FILLED_AT_ONCE:
                break
        return filled

    async def progress(self) -> Filled:
        companies = await self._companies(None)
        return Filled(sum(companies.values()), len(companies))

    async def violations(self, entity_id: UUID | None = None) -> AsyncIterator[Violation]:
        """Books that pass for up to date, and are not what their documents give. Stale ones are only late."""
        self._reports.clear()
        for each in await self._companies([entity_id] if entity_id else None):
            differing = []
            async with self._store.locked(each) as shelf:
                sources = await shelf.sources()
                for span, version in (await shelf.kept()).items():
                    due = await self._composed(shelf, each, span, sources)
                    if due.version == version and due != await shelf.get(span):
                        differing.append((span, relevant(sources, span) or sources))
            for span, own in differing:
                yield Violation(BOOKS_DIFFER(**span._asdict()), own[0].stored_file_id)

    async def _companies(self, only: Collection[UUID] | None) -> dict[UUID, bool]:
        """Those with documents or stored books, and whether their quarters are stored as they must be."""
        sources = _by_company(await self._store.sources(only, None))
        kept: defaultdict[UUID, dict[Span, str]] = defaultdict(dict)
        for (entity_id, span), version in (await self._store.kept(only)).items():
            kept[entity_id][span] = version

        def is_fresh(own: list[Source], stored: Mapping[Span, str]) -> bool:
            others = {span: version_of(relevant(own, span)) for span in stored if _is_quarter(span)}
            return all(
                stored.get(span) == version for span, version in (others | quarter_versions(own)).items()
            )

        return {each: is_fresh(sources[each], kept[each]) for each in sorted({*sources, *kept})}

    async def _brought_up_to_date(self, entity_id: UUID, span: Span) -> Books:
        async with self._store.locked(entity_id) as shelf:
            sources, kept = await shelf.sources(), await shelf.kept()
            if kept.get(span) == version_of(relevant(sources, span)) and (books := await shelf.get(span)):
                return books
            for oldest in [each for each in kept if not _is_quarter(each) and each != span][
                : 1 - _OTHER_PERIODS
            ]:
                await shelf.drop(oldest)
            return await self._store_anew(shelf, entity_id, span, sources)

    async def _store_anew(
        self,
        shelf: CompanyShelf,
        entity_id: UUID,
        span: Span,
        sources: list[Source],
        unless: Books | None = None,
    ) -> Books:
        """`unless` is what is stored, where it may be right already."""
        books = await self._composed(shelf, entity_id, span, sources)
        if books.version == version_of([]):
            await shelf.drop(span)
        elif books != unless:
            await shelf.put(books)
        return books

    async def _composed(
        self, shelf: CompanyShelf, entity_id: UUID, span: Span, sources: list[Source]
    ) -> Books:
        """Mapping does not wait for this lock, so a document may change under it. It then starts again."""
        for _ in range(_ATTEMPTS):
            try:
                reports = [await self._report(shelf, source) for source in relevant(sources, span)]
            except _DocumentChanged:
                sources = await shelf.sources()
            else:
                rows = sum(report.source.entry_count for report in reports)
                return await _computed(partial(compose_books, entity_id, span, reports), rows)
        raise Outage("The company's documents keep changing")

    async def _report(self, shelf: CompanyShelf, source: Source) -> Report:
        key = source.id, source.entries_digest, source.account
        if cached := self._reports.get(key):
            return replace(cached, source=source)
        reader, after_row = ReportReader(source), -1
        for _ in range(0, source.entry_count, _PAGE_ROWS):
            if not (rows := await shelf.rows(source, after_row, _PAGE_ROWS)):
                raise _DocumentChanged
            reader.read(rows)
            if len(rows) < _PAGE_ROWS:
                break
            after_row = rows[-1].row_number
        report = reader.finish()
        if source.entry_count < _CACHED_ROWS:
            self._reports[key] = report
        return report


async def _computed(work: Callable[[], T], rows: int) -> T:
    return work() if rows < _THREAD_FROM_ROWS else await asyncio.to_thread(work)


def _is_quarter(span: Span) -> bool:
    return span == quarter_of(span.end)


def _size(books: Books) -> int:
    return 1 + len(books.summary.items) + len(books.summary.findings)


def _with_lines(books: Books, lines: WhichLines) -> Books:
    kept = [line for line in books.lines if lines == "all" or (lines == "group" and line.counterparty_id)]
    return replace(books, lines=kept)
