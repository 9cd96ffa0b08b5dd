"""Rows go into Postgres with COPY, in its text format: amounts keep every digit as written.

It is also the faster format here, because asyncpg takes long to turn a Decimal into the binary one.
"""

from collections.abc import AsyncIterator, Iterable, Mapping, Sequence
from itertools import islice
from uuid import UUID

from sqlalchemy.ext.asyncio import AsyncConnection

# Postgres works on one batch while the next is encoded, and the loop breathes in between.
_BATCH = 250
_ESCAPES = str.maketrans({"\\": "\\\\", "\t": "\\t", "\n": "\\n", "\r": "\\r"})


async def copy_rows(
    connection: AsyncConnection,
    table: str,
    columns: Sequence[str],
    rows: Mapping[UUID, Iterable[Sequence[object]]],
) -> None:
    """A key fills its rows' first column. In the connection's transaction, which an earlier statement must have begun."""

    async def batches() -> AsyncIterator[bytes]:
        for owner, own in rows.items():
            remaining = iter(own)
            while batch := list(islice(remaining, _BATCH)):
                yield encode_rows(owner, batch)

    driver = (await connection.get_raw_connection()).driver_connection
    assert driver is not None and driver.is_in_transaction()
    await driver.copy_to_table(table, source=batches(), columns=columns)


def encode_rows(owner: UUID, rows: Sequence[Sequence[object]]) -> bytes:
    start = f"{owner}\t"
    # NUL stands for null until the end: rows never hold one, since Postgres could not store it.
    text = "".join([start + "\t".join(["\0" if v is None else f"{v!s}" for v in row]) + "\n" for row in rows])
    # Nearly every batch is clean, and counting is far cheaper than escaping each cell.
    separators = text.count("\t") + text.count("\n")
    if separators != sum(map(len, rows)) + len(rows) or "\\" in text or "\r" in text:
        text = "".join([start + "\t".join(map(_escaped, row)) + "\n" for row in rows])
    return text.encode().replace(b"\0", b"\\N")


def _escaped(value: object) -> str:
    return "\0" if value is None else str(value).translate(_ESCAPES)
