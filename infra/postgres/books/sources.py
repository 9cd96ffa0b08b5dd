"""The documents that the books are composed from, and their rows."""

from collections.abc import Collection
from datetime import date
from itertools import starmap
from typing import Any
from uuid import UUID

import sqlalchemy as sa
from pydantic import TypeAdapter
from sqlalchemy.dialects.postgresql import ARRAY

from domain.books.ports import UnfinishedFile
from domain.books.sources import Source, StoredRow
from domain.documents.files import UNFINISHED, FileStatus
from domain.documents.model import DocumentStatus, Total
from domain.documents.result import MONEY_TYPES, OSV_DOCUMENT
from domain.documents.rules import FIRST_RULES, THIRD_RULES
from domain.kernel.access import User
from domain.kernel.periods import quarter_start
from infra.postgres.columns import Repository, among
from infra.postgres.counting import COUNTS, IN_PLAY, NOT_MAPPED
from infra.postgres.schema import document, osv_entry, period_close, stored_file
from infra.postgres.views import DOCUMENT_VIEWS
from infra.postgres.visibility import visible

COUNTED = COUNTS & (document.c.document_type == OSV_DOCUMENT) & document.c.period_end.is_not(None)

_FIRST_MONEY_ROW = (
    sa.select(osv_entry.c.row_number)
    .where(osv_entry.c.document_id == document.c.id, osv_entry.c.data_type.in_(MONEY_TYPES))
    .order_by(osv_entry.c.row_number)
    .limit(1)
    .scalar_subquery()
)


class _Totals(sa.TypeDecorator[list[Total]]):
    """Read from the JSON's text in one step, which takes half the time of going through dictionaries."""

    impl = sa.Text
    cache_ok = True
    _adapter = TypeAdapter(list[Total])

    def process_result_value(self, value: str | None, dialect: sa.Dialect) -> list[Total] | None:
        return None if value is None else self._adapter.validate_json(value)


# The first version of the mapping rules did not note on a document whether it has money.
_TELLS_OF_MONEY = sa.case(
    (document.c.rules_version > FIRST_RULES, document.c.has_money),
    else_=(document.c.entry_count == 0) | _FIRST_MONEY_ROW.is_not(None),
)
_repeat, _repeat_file = document.alias("repeat"), stored_file.alias("repeat_file")
_own_file = stored_file.alias("own_file")
_IS_SIGNED = sa.func.cardinality(document.c.signed_for) > 0
# The same bytes again may be the old file found in a folder, and prove nothing.
_REPEATED_AT = sa.case(
    (
        _IS_SIGNED,
        sa.select(sa.func.max(_repeat_file.c.uploaded_at))
        .join_from(_repeat, _repeat_file, _repeat_file.c.id == _repeat.c.stored_file_id)
        .join(_own_file, _own_file.c.id == document.c.stored_file_id)
        .where(
            _repeat.c.legal_entity_id == document.c.legal_entity_id,
            _repeat.c.slot == document.c.slot,
            _repeat.c.held_for.is_not(None),
            sa.cast(_repeat.c.would_change, sa.Text) == "[]",
            # Under earlier rules a document was held with no look at its counterparties.
            _repeat.c.rules_version >= THIRD_RULES,
            _repeat_file.c.sha256 != _own_file.c.sha256,
        )
        .correlate(document)
        .scalar_subquery(),
    )
)
_SIGNED_AT = (
    sa.select(sa.func.min(period_close.c.signed_at))
    .where(
        period_close.c.period_end >= document.c.period_end,
        sa.func.date_trunc("quarter", period_close.c.period_end) <= document.c.period_end,
        period_close.c.signed_at > sa.func.coalesce(_REPEATED_AT, stored_file.c.uploaded_at),
    )
    .correlate(document, stored_file)
    .scalar_subquery()
)
# All that can change in a source. The rest changes only with its job or its version of the rules, and `signed_at`
# matters only beside a document that comes after it.
_FACTS = (
    *document.c["id", "filter", "status", "period_start", "period_end", "period_quarter", "is_cumulative"],
    *document.c["entries_digest", "currency", "is_rouble_bare", "rounding", "division"],
    document.c.osv_account_code.label("account"),
    _REPEATED_AT.label("repeated_at"),
)
_SOURCES = sa.select(
    *_FACTS,
    *document.c["stored_file_id", "legal_entity_id", "group_schema", "entry_count"],
    sa.cast(document.c.totals, _Totals()).label("totals"),
    stored_file.c.name.label("file_name"),
    stored_file.c.uploaded_at,
    _SIGNED_AT.label("signed_at"),
    document.c.replaced_by_document_id.is_not(None).label("is_replaced"),
    document.c.withdrawn_at.is_not(None).label("is_withdrawn"),
    _TELLS_OF_MONEY.label("tells_of_money"),
).join_from(document, stored_file, document.c.stored_file_id == stored_file.c.id)
_OWN = COUNTED & (document.c.legal_entity_id == sa.any_(sa.bindparam("ids", type_=ARRAY(sa.Uuid))))
_COUNTED_SOURCES = _SOURCES.where(_OWN).order_by(document.c.osv_account_code.collate("C"), document.c.id)
_FACTS_AS_TEXT = sa.cast(sa.tuple_(*_FACTS, *document.c["rules_version", "recognition_job_id"]), sa.Text)
_DIGESTS = (
    sa.select(document.c.legal_entity_id, sa.func.sum(sa.func.hashtextextended(_FACTS_AS_TEXT, 0)))
    .where(_OWN)
    .group_by(document.c.legal_entity_id)
)
_IN_WORK = sa.select(
    sa.exists().where(
        stored_file.c.legal_entity_id == sa.bindparam("entity_id"), stored_file.c.status.in_(UNFINISHED)
    )
)
_ROWS = (
    sa.select(*osv_entry.c[StoredRow.__struct_fields__])
    .where(
        osv_entry.c.document_id == sa.bindparam("id"),
        osv_entry.c.row_number > sa.bindparam("after_row"),
        sa.exists().where(
            document.c.id == sa.bindparam("id"), document.c.entries_digest == sa.bindparam("digest")
        ),
    )
    .order_by(osv_entry.c.row_number)
    .limit(sa.bindparam("limit"))
)


class PostgresSources(Repository):
    async def digests(self, entity_ids: Collection[UUID]) -> dict[UUID, str]:
        rows = await self._connection.execute(_DIGESTS, {"ids": list(entity_ids)})
        return {entity_id: str(digest) for entity_id, digest in rows}

    async def counted(self, entity_ids: Collection[UUID]) -> list[Source]:
        return await self._all(Source, _COUNTED_SOURCES, ids=list(entity_ids))

    async def get(self, document_id: UUID, visible_to: User) -> Source | None:
        query = _SOURCES.where(document.c.id == document_id, visible(document.c.legal_entity_id, visible_to))
        return await self._one(Source, query.where(document.c.document_type == OSV_DOCUMENT))

    async def version_before(self, source: Source) -> Source | None:
        columns = DOCUMENT_VIEWS.selected_columns
        earlier = sa.select(sa.func.coalesce(columns.replaces_document_id, columns.would_replace_document_id))
        before = await self._connection.scalar(
            earlier.select_from(document).where(document.c.id == source.id)
        )
        return await self._one(Source, _SOURCES.where(document.c.id == before))

    async def rows(self, source: Source, after_row: int, limit: int) -> list[StoredRow]:
        values = {"id": source.id, "digest": source.entries_digest, "after_row": after_row, "limit": limit}
        return list(starmap(StoredRow, (await self._connection.execute(_ROWS, values)).all()))

    async def rows_numbered(self, source: Source, numbers: Collection[int]) -> list[StoredRow]:
        query = sa.select(*osv_entry.c[StoredRow.__struct_fields__]).where(
            osv_entry.c.document_id == source.id, among(osv_entry.c.row_number, numbers)
        )
        return list(starmap(StoredRow, await self._connection.execute(query)))

    async def accounts_in(self, source: Source) -> list[str]:
        query = sa.select(osv_entry.c.account_code).distinct().where(osv_entry.c.document_id == source.id)
        return list(filter(None, await self._connection.scalars(query)))

    async def period_sizes(self, visible_to: User) -> list[tuple[date, int, int]]:
        query = (
            sa.select(
                document.c.period_end, sa.func.count(), sa.func.count(document.c.legal_entity_id.distinct())
            )
            .where(COUNTED, visible(document.c.legal_entity_id, visible_to))
            .group_by(document.c.period_end)
            .order_by(document.c.period_end.desc())
        )
        return await self._tuples(query)

    async def unfinished_files(self, period_end: date) -> list[UnfinishedFile]:
        likely = (stored_file.c.status != FileStatus.ERROR) | _came_during_the_close(period_end)
        expected = sa.func.coalesce(stored_file.c.expected_period_end == period_end, likely)
        query = sa.select(*stored_file.c[UnfinishedFile._fields]).where(NOT_MAPPED, expected)
        rows = await self._tuples(query.order_by(*stored_file.c["uploaded_at", "id"]))
        return [UnfinishedFile(*row) for row in rows]

    async def has_files_in_work(self, entity_id: UUID) -> bool:
        return bool(await self._connection.scalar(_IN_WORK, {"entity_id": entity_id}))

    async def stray_documents(self, period_end: date) -> list[UUID]:
        undated = document.c.period_end.is_(None)
        expected = stored_file.c.expected_period_end == period_end
        query = sa.select(document.c.id).join_from(
            document, stored_file, document.c.stored_file_id == stored_file.c.id
        )
        stray = query.where(
            IN_PLAY,
            document.c.status == DocumentStatus.NEEDS_CHECK,
            document.c.period_end.is_distinct_from(period_end),
            sa.func.coalesce(expected, undated & _came_during_the_close(period_end)),
        )
        return list(await self._connection.scalars(stray))

    async def _tuples(self, query: sa.Executable) -> list[Any]:
        return [tuple(row) for row in await self._connection.execute(query)]


def _came_during_the_close(period_end: date) -> sa.ColumnElement[bool]:
    """A file that tells no period is taken to be of the close that was under way when it came."""
    sent = stored_file.alias("sent")
    closed_by_then = (
        sa.exists()
        .where(
            COUNTED,
            document.c.legal_entity_id == stored_file.c.legal_entity_id,
            document.c.stored_file_id == sent.c.id,
            sent.c.uploaded_at < stored_file.c.uploaded_at,
            (document.c.period_quarter.is_not(None) & (document.c.period_end > period_end))
            | document.c.signed_for.contains([period_end]),
        )
        .correlate(stored_file)
    )
    return (sa.cast(stored_file.c.uploaded_at, sa.Date) >= quarter_start(period_end)) & ~closed_by_then
