"""The documents that the books are composed from, and their rows."""

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from domain.model.recognition import MONEY_TYPES, OSV_DOCUMENT
from domain.reports.books import Source, StoredRow
from infra.postgres.counting import COUNTS
from infra.postgres.schema import document, osv_entry, stored_file

COUNTED = COUNTS & (document.c.document_type == OSV_DOCUMENT) & document.c.period_end.is_not(None)

_FIRST_MONEY_ROW = (
    sa.select(osv_entry.c.row_number)
    .where(osv_entry.c.document_id == document.c.id, osv_entry.c.data_type.in_(MONEY_TYPES))
    .order_by(osv_entry.c.row_number)
    .limit(1)
    .scalar_subquery()
)
SOURCES = sa.select(
    *document.c["id", "stored_file_id", "legal_entity_id", "filter", "status", "group_schema"],
    *document.c[
        "period_start", "period_end", "period_quarter", "is_cumulative", "entry_count", "entries_digest"
    ],
    document.c.osv_account_code.label("account"),
    stored_file.c.name.label("file_name"),
    stored_file.c.uploaded_at,
    *document.c["currency", "totals"],
    document.c.replaced_by_document_id.is_not(None).label("is_replaced"),
    document.c.withdrawn_at.is_not(None).label("is_withdrawn"),
    ((document.c.entry_count == 0) | _FIRST_MONEY_ROW.is_not(None)).label("tells_of_money"),
).join_from(document, stored_file, document.c.stored_file_id == stored_file.c.id)

_ROWS = (
    sa.select(*osv_entry.c[StoredRow._fields])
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


async def read_rows(
    connection: AsyncConnection, source: Source, after_row: int, limit: int
) -> list[StoredRow]:
    """Empty if the document has been deleted or rewritten since `source` was read."""
    values = {"id": source.id, "digest": source.entries_digest, "after_row": after_row, "limit": limit}
    return list(map(StoredRow._make, (await connection.execute(_ROWS, values)).all()))
