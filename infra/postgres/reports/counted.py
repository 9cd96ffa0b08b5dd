"""The counted documents of many companies, read again only where they have changed."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import fields
from datetime import date
from itertools import chain
from uuid import UUID

import sqlalchemy as sa
from pydantic import TypeAdapter
from sqlalchemy.ext.asyncio import AsyncConnection

from domain.model.documents import Total
from domain.reports.books import Source
from infra.postgres.columns import among
from infra.postgres.reports.memo import Memo
from infra.postgres.reports.sources import COUNTED, SOURCES
from infra.postgres.schema import document

_KEPT_DOCUMENTS = 20_000
# `xmin` is the transaction that last wrote a row, so any change to a period's documents changes their sum.
# A file's name and time, which a source also holds, never change.
_STAMP = sa.literal_column("sum(uuid_hash_extended(document.id, document.xmin::text::bigint))", sa.Numeric)
_STAMPS = (
    sa.select(document.c.legal_entity_id, document.c.period_end, _STAMP)
    .where(COUNTED)
    .group_by(document.c.legal_entity_id, document.c.period_end)
)


class _Totals(sa.TypeDecorator[list[Total]]):
    """Read from the JSON's text in one step, which takes half the time of going through dictionaries."""

    impl = sa.Text
    cache_ok = True
    _adapter = TypeAdapter(list[Total])

    def process_result_value(self, value: str | None, dialect: sa.Dialect) -> list[Total] | None:
        return None if value is None else self._adapter.validate_json(value)


_COLUMNS = {**SOURCES.selected_columns, "totals": sa.cast(document.c.totals, _Totals())}
_SOURCES = SOURCES.with_only_columns(*(_COLUMNS[field.name] for field in fields(Source)))


class CountedSources:
    """One a process. What it keeps cannot go stale, since every call asks Postgres for the stamps."""

    def __init__(self) -> None:
        self._memo = Memo(_KEPT_DOCUMENTS)

    async def read(self, snapshot: AsyncConnection, *wanted: sa.ColumnElement[bool]) -> list[Source]:
        """`wanted` chooses companies and period ends."""

        async def read_anew(missing: list[tuple[UUID, date]]) -> list[list[Source]]:
            query = _SOURCES.where(
                COUNTED,
                among(document.c.legal_entity_id, {entity_id for entity_id, _ in missing}),
                among(document.c.period_end, {end for _, end in missing}),
            )
            found: defaultdict[object, list[Source]] = defaultdict(list)
            for row in (await snapshot.execute(query)).all():
                source = Source(*row)
                found[source.legal_entity_id, source.period_end].append(source)
            return [found[each] for each in missing]

        stamps = await snapshot.execute(_STAMPS.where(*wanted))
        periods: dict[Hashable, tuple[UUID, date]] = {
            (entity_id, end, stamp): (entity_id, end) for entity_id, end, stamp in stamps
        }
        return list(chain.from_iterable(await self._memo.recall(periods, read_anew)))
