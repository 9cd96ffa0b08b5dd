"""Where every report takes the companies' books from."""

import hashlib
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Self
from uuid import UUID

from domain.books.company_books import as_the_company_keeps
from domain.books.completeness.pack import NothingToReport
from domain.books.loading import Composer, counted_sources
from domain.books.model import BookLine, Books, Openings
from domain.books.opening_balances import opening_after
from domain.books.ports import UnitOfWork, WhichLines
from domain.books.russian_chart import on_russian_chart, with_its_table
from domain.books.sources import Source
from domain.books.versions import version_of
from domain.directory.chart_tables import ChartTable
from domain.directory.model import LegalEntity
from domain.directory.queries import entities_in_scope
from domain.kernel.access import User
from domain.kernel.periods import Span
from domain.kernel.ports import keeping_nothing

_SOURCE_BYTES = 3500
_BREAK_BYTES = 1500


@dataclass(frozen=True)
class Ledger:
    """Some companies' counted documents at one moment, and the books that they give for any period.

    Stored books are used if their version is that of these documents. Otherwise they are composed here, and
    nothing is written. So an answer never lacks a file that was `PROCESSED` before its transaction began.
    """

    uow: UnitOfWork
    # By name.
    entities: Mapping[UUID, LegalEntity]
    sources: Mapping[UUID, list[Source]]
    # Of all that a company's books are made from.
    digests: Mapping[UUID, str]
    tables: Mapping[str, ChartTable]
    # The marks that a division has nothing at all to report.
    dormant: Sequence[NothingToReport]
    is_russian: bool = False
    shared_composer: Composer | None = None

    @classmethod
    async def seen_by(cls, uow: UnitOfWork, user: User, only: UUID | None = None) -> Self:
        """Raises NotFound if the user does not see `only`."""
        return await cls.of(uow, await entities_in_scope(uow, user, only))

    @classmethod
    async def of(cls, uow: UnitOfWork, entities: Mapping[UUID, LegalEntity]) -> Self:
        """Applies no access policy."""

        async def read(ids: list[UUID]) -> dict[UUID, list[Source]]:
            return await counted_sources(uow, [entities[each] for each in ids])

        tables = (await uow.directory.snapshot()).chart_tables
        divided = [entity.id for entity in entities.values() if entity.divisions]
        dormant = await uow.expectations.dormant_divisions(divided) if divided else []
        of_tables = " ".join(table.version for table in tables.values())
        of_documents, digests = await uow.sources.digests(entities), {}
        for each, entity in entities.items():
            card = entity.country, entity.currency, entity.chart, entity.divisions, entity.renamed_divisions
            marks = [(mark.period_end, mark.division) for mark in dormant if mark.legal_entity_id == each]
            digests[each] = f"{of_documents.get(each, '')} {card} {marks} {of_tables}"
        keys = {each: ("sources", each, digests[each]) for each in entities}
        sources = await uow.cache.get_many(keys, read, lambda own: _SOURCE_BYTES * len(own))
        return cls(uow, entities, sources, digests, tables, dormant)

    def only(self, entity_ids: Collection[UUID]) -> Self:
        """Those of the companies that it has."""
        wanted = set(entity_ids)
        return replace(self, entities={key: each for key, each in self.entities.items() if key in wanted})

    def on_russian_chart(self) -> Self:
        """Its books and lines have Russian account codes, wherever a table maps the company's own."""
        return replace(self, is_russian=True)

    def composing_once(self) -> Self:
        """For many reports on a few companies. Their rows and books stay in memory for as long as it lives."""
        return replace(self, uow=keeping_nothing(self.uow), shared_composer=Composer(self.uow))

    def composer(self) -> Composer:
        return self.shared_composer or Composer(self.uow)

    def as_opened_after(self, day: date) -> Self:
        """Its books of that day are the opening balances of the reports that start on the next."""
        return replace(
            self,
            sources={each: opening_after(self.sources[each], day) for each in self.entities},
            digests={each: f"{self.digests[each]} as opened after {day}" for each in self.entities},
        )

    @property
    def version(self) -> str:
        """Changes with any of the companies, and with any of their documents."""
        facts = [f"{entity!r} {self.digests[entity.id]}" for entity in self.entities.values()]
        return hashlib.sha256("\n".join(facts).encode()).hexdigest()

    async def books(self, span: Span) -> dict[UUID, Books]:
        """With the lines on companies of the directory. Those of a company that sent nothing are empty."""
        keys = self.keys("books", span)
        own = await self.uow.cache.get_many(
            keys, lambda ids: self._read(ids, span, "group"), lambda b: b.size
        )
        mapped = {each: ("russian", key) for each, key in keys.items() if self.is_russian and own[each].table}

        async def map_charts(ids: list[UUID]) -> dict[UUID, Books]:
            return {each: on_russian_chart(own[each]) for each in ids}

        return own | await self.uow.cache.get_many(mapped, map_charts, lambda b: b.size)

    async def all_lines(self, entity_id: UUID, span: Span) -> list[BookLine]:
        """They are not kept."""
        books = (await self._read([entity_id], span, "all"))[entity_id]
        return list((on_russian_chart(books) if self.is_russian and books.table else books).lines)

    async def openings(self, span: Span) -> dict[UUID, Openings]:
        async def read(ids: list[UUID]) -> dict[UUID, Openings]:
            found = await self.uow.books.openings(await self._stored(ids, span), span)
            for each in ids:
                if each not in found:
                    found[each] = await self.composer().openings(self.sources[each], span)
            return found

        keys = self.keys("openings", span)
        return await self.uow.cache.get_many(keys, read, lambda each: _BREAK_BYTES * len(each.breaks))

    def keys(self, *what: Hashable) -> dict[UUID, Hashable]:
        """For the cache, of something that is computed from one company's documents and from `what`."""
        return {each: (*what, each, self.digests[each]) for each in self.entities}

    async def _stored(self, ids: list[UUID], span: Span) -> list[UUID]:
        """The companies whose stored books are up to date."""
        versions = await self.uow.books.versions(ids)
        stored = [each for each in ids if (each, span) in versions]
        return [each for each in stored if versions[each, span] == version_of(self.sources[each], span)]

    async def _read(self, ids: list[UUID], span: Span, lines: WhichLines) -> dict[UUID, Books]:
        stored = await self.uow.books.read(await self._stored(ids, span), span, lines)
        found = {books.legal_entity_id: books for books in stored}
        for each in ids:
            if each not in found:
                books = await self.composer().books(each, self.sources[each], span)
                kept = [line for line in books.lines if lines == "all" or line.counterparty_id]
                found[each] = replace(books, lines=kept)
        return {each: self._with_its_card(books) for each, books in found.items()}

    def _with_its_card(self, books: Books) -> Books:
        entity = self.entities[books.legal_entity_id]
        marks = (
            each
            for each in self.dormant
            if (each.legal_entity_id, each.period_end) == (entity.id, books.span.end)
        )
        excused = [entity.division_named(mark.division or "") for mark in marks]
        return with_its_table(as_the_company_keeps(books, entity, excused), entity, self.tables)
