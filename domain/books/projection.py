"""Keeping each company's quarters stored, for the reports and for SQL.

Each set of books carries a version made from its documents and the rules, so a stale one is always noticed.
"""

import logging
from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple
from uuid import UUID

from domain.books.loading import Composer, DocumentChanged, counted_sources
from domain.books.model import Books, Openings
from domain.books.ports import UnitOfWork
from domain.books.rows_in_hand import NO_ROWS, PackedRows, unpacked
from domain.books.sources import Source
from domain.books.versions import inputs_of, quarter_versions
from domain.kernel.errors import Outage
from domain.kernel.periods import Span

_FILLED_AT_ONCE = 20
_ATTEMPTS = 5

Refresh = Callable[[UUID], Awaitable[None]]
"""`BookKeeper.refresh`, in this process or another."""

_logger = logging.getLogger(__name__)


class Filled(NamedTuple):
    """In companies."""

    done: int
    total: int


async def sources_of(uow: UnitOfWork, entity_id: UUID) -> list[Source]:
    entity = await uow.directory.get(entity_id)
    return (await counted_sources(uow, [entity]))[entity_id] if entity else []


async def compose_for_storing(
    composer: Composer, entity_id: UUID, sources: Sequence[Source], span: Span
) -> tuple[Books, Openings]:
    """Ask for the quarters in their order: each opens from the last one's reports, which are not read again."""
    composer.keep_only(inputs_of(sources, span))
    return await composer.books(entity_id, sources, span), await composer.openings(sources, span)


async def read_stored(uow: UnitOfWork, entity_id: UUID, span: Span) -> tuple[Books, Openings]:
    (books,) = await uow.books.read([entity_id], span, "all")
    return books, (await uow.books.openings([entity_id], span))[entity_id]


class BookKeeper:
    def __init__(self, uow: Callable[[], UnitOfWork]) -> None:
        self._uow = uow

    async def refresh(self, entity_id: UUID, in_hand: PackedRows = NO_ROWS, *, rebuild: bool = False) -> None:
        """Compose the company's quarters that are stale, or with `rebuild` all, and drop what is no longer due."""
        for _ in range(_ATTEMPTS):
            with suppress(DocumentChanged):
                return await self._store_quarters(entity_id, in_hand, rebuild)
        raise Outage("The company's documents keep changing")

    async def fill_some(self, refresh: Refresh) -> int:
        """Bring some companies up to date, as after an upgrade. Returns how many; none means that no more can be."""
        stale = [each for each, is_fresh in (await self.companies()).items() if not is_fresh]
        filled = 0
        for entity_id in stale:
            try:
                await refresh(entity_id)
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
        companies = await self.companies()
        return Filled(sum(companies.values()), len(companies))

    async def companies(self) -> dict[UUID, bool]:
        """Those with documents or stored books, and whether their quarters are stored as they must be."""
        stored: defaultdict[UUID, dict[Span, str]] = defaultdict(dict)
        async with self._uow() as uow:
            sources = await counted_sources(uow, await uow.directory.entities())
            for (entity_id, span), version in (await uow.books.versions(sources)).items():
                stored[entity_id][span] = version
        kept = sorted(each for each, own in sources.items() if own or each in stored)
        return {each: stored[each] == quarter_versions(sources[each]) for each in kept}

    async def _store_quarters(self, entity_id: UUID, in_hand: PackedRows, rebuild: bool) -> None:
        async with self._uow() as uow:
            await uow.books.lock(entity_id)
            sources, stored = await sources_of(uow, entity_id), await uow.books.versions([entity_id])
            due = quarter_versions(sources)
            for _, span in stored:
                if span not in due:
                    await uow.books.drop(entity_id, span)
            composer = Composer(uow, partial(unpacked, in_hand))
            for span, version in due.items():
                is_fresh = stored.get((entity_id, span)) == version
                if is_fresh and not rebuild:
                    continue
                composed = await compose_for_storing(composer, entity_id, sources, span)
                if not is_fresh or composed != await read_stored(uow, entity_id, span):
                    await uow.books.put(*composed, inputs_of(sources, span))
            await uow.commit()

    async def has_files_in_work(self, entity_id: UUID) -> bool:
        async with self._uow() as uow:
            return await uow.sources.has_files_in_work(entity_id)
