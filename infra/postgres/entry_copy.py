"""Entries go into Postgres with COPY, in its text format: amounts keep every digit as written."""

from collections.abc import AsyncIterator, Sequence
from uuid import UUID

from sqlalchemy.ext.asyncio import AsyncConnection

from domain.osv.entry import Entry
from infra.postgres.schema import osv_entry

# Postgres works on one batch while the next is encoded, and the loop breathes in between.
_BATCH = 250
_ESCAPES = str.maketrans({"\\": "\\\\", "\t": "\\t", "\n": "\\n", "\r": "\\r"})


async def copy_entries(connection: AsyncConnection, document_id: UUID, entries: Sequence[Entry]) -> None:
    """In the connection's transaction, which an earlier statement must have begun."""

    async def batches() -> AsyncIterator[bytes]:
        for start in range(0, len(entries), _BATCH):
            yield encode(document_id, entries[start : start + _BATCH])

    driver = (await connection.get_raw_connection()).driver_connection
    assert driver is not None and driver.is_in_transaction()
    await driver.copy_to_table(osv_entry.name, source=batches(), columns=("document_id", *Entry._fields))


def encode(document_id: UUID, entries: Sequence[Entry]) -> bytes:
    start = f"{document_id}\t"
    # NUL stands for null until the end: entries never hold one, since Postgres could not store it.
    text = "".join(
        [start + "\t".join(["\0" if v is None else str(v) for v in entry]) + "\n" for entry in entries]
    )
    # Nearly every batch is clean, and counting is far cheaper than escaping each cell.
    separators = text.count("\t") + text.count("\n")
    if separators != len(entries) * (len(Entry._fields) + 1) or "\\" in text or "\r" in text:
        text = "".join([start + "\t".join(map(_escaped, entry)) + "\n" for entry in entries])
    return text.encode().replace(b"\0", b"\\N")


def _escaped(value: object) -> str:
    return "\0" if value is None else str(value).translate(_ESCAPES)
