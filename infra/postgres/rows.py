"""The rows of documents. Any type's are stored as its `RowFormat` says; trial balances have faster paths."""

from collections.abc import Collection, Mapping, Sequence
from operator import itemgetter
from typing import Any
from uuid import UUID

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from domain.documents.effects import Mention, mentions_in
from domain.documents.mapping import DOCUMENT_TYPES
from domain.documents.model import Document
from domain.documents.osv.entry import ENTRIES, Entry
from domain.documents.rows import AnyRow, RowFormat
from infra.postgres.columns import among
from infra.postgres.schema import osv_entry
from infra.postgres.text_copy import copy_rows


class RowTable:
    def __init__(self, rows: RowFormat) -> None:
        self._rows = rows
        self._table = sa.table(rows.table, *map(sa.column, ("document_id", *rows.row._fields)))

    async def read(self, connection: AsyncConnection, document_id: UUID) -> list[AnyRow]:
        column = self._table.c
        query = sa.select(*column[self._rows.row._fields]).where(column.document_id == document_id)
        return list(map(self._rows.row._make, await connection.execute(query.order_by(column.row_number))))

    async def write(self, connection: AsyncConnection, rows: Mapping[UUID, Sequence[AnyRow]]) -> None:
        """By document. In the connection's transaction, which an earlier statement must have begun."""
        driver = (await connection.get_raw_connection()).driver_connection
        assert driver is not None and driver.is_in_transaction()
        records = ((document_id, *row) for document_id, own in rows.items() for row in own)
        await driver.copy_records_to_table(self._rows.table, records=records, columns=self._table.c.keys())

    async def remove(self, connection: AsyncConnection, document_id: UUID) -> None:
        await connection.execute(self._table.delete().where(self._table.c.document_id == document_id))

    async def mentions(
        self,
        connection: AsyncConnection,
        documents: Sequence[Document],
        name_keys: Collection[str],
        inns: Collection[str],
        all_linked: bool,
    ) -> list[Mention]:
        found = []
        for document in documents:
            namings = self._rows.namings(await self.read(connection, document.id))
            found += mentions_in(document, namings, name_keys, inns, all_linked)
        return found


def _entry_id(row_number: sa.ColumnElement[int]) -> sa.ColumnElement[str]:
    """As `map_entries` makes it. Were the two to differ, no stored document would match its digest."""
    prefix = sa.func.left(sa.cast(osv_entry.c.document_id, sa.Text), 28, type_=sa.Text)
    return prefix + sa.func.lpad(sa.func.to_hex(row_number), 8, "0", type_=sa.Text)


# An entry's first fields, which are not stored.
_IDS = {"id": osv_entry.c.row_number, "parent_entry_id": osv_entry.c.parent_row_number}
_STORED = slice(len(_IDS), None)
ENTRY_FIELDS: dict[str, sa.ColumnElement[Any]] = {
    **{name: _entry_id(row_number).label(name) for name, row_number in _IDS.items()},
    **dict(osv_entry.c.items()),
}
_ENTRIES = (
    sa.select(
        *(
            sa.cast(each, sa.Text) if isinstance(each.type, sa.Uuid) else each
            for each in map(ENTRY_FIELDS.__getitem__, Entry._fields)
        )
    )
    .where(osv_entry.c.document_id == sa.bindparam("id"))
    .order_by(osv_entry.c.row_number)
)


class _EntryTable(RowTable):
    async def read(self, connection: AsyncConnection, document_id: UUID) -> list[AnyRow]:
        return [Entry(*row) for row in await connection.execute(_ENTRIES, {"id": document_id})]

    async def write(self, connection: AsyncConnection, rows: Mapping[UUID, Sequence[AnyRow]]) -> None:
        stored = {document_id: map(itemgetter(_STORED), own) for document_id, own in rows.items()}
        await copy_rows(connection, self._rows.table, ("document_id", *Entry._fields[_STORED]), stored)

    async def mentions(
        self,
        connection: AsyncConnection,
        documents: Sequence[Document],
        name_keys: Collection[str],
        inns: Collection[str],
        all_linked: bool,
    ) -> list[Mention]:
        by_id, row = {each.id: each for each in documents}, osv_entry.c
        digits = sa.func.regexp_replace(row.counterparty_inn, "[^0-9]", "", "g", type_=sa.Text)
        name = sa.func.coalesce(sa.func.nullif(row.counterparty_name, ""), row.name, "")
        query = sa.select(row.document_id, name, row.counterparty_inn, row.party_id).where(
            among(row.document_id, by_id),
            row.party_row_number == row.row_number,
            among(row.party_key, name_keys)
            | among(digits, inns)
            | (row.party_id.is_not(None) if all_linked else sa.false()),
        )
        return [Mention(by_id[of], *rest) for of, *rest in await connection.execute(query.distinct())]


TABLE_OF_TYPE = {
    name: (_EntryTable if kind.rows is ENTRIES else RowTable)(kind.rows)
    for name, kind in DOCUMENT_TYPES.items()
}
TABLE_OF_ROW = {kind.rows.row: TABLE_OF_TYPE[name] for name, kind in DOCUMENT_TYPES.items()}
