"""Rows go into Postgres with COPY, as text: amounts keep every digit as written.

A JSON array less its brackets is a line of CSV whose null is `null` and whose escape is a backslash. msgspec
writes those four times as fast as Python joins cells, and asyncpg's binary format is slower than either.
"""

import re
from collections.abc import AsyncIterator, Iterable, Mapping, Sequence
from itertools import islice
from uuid import UUID

import msgspec
from sqlalchemy.ext.asyncio import AsyncConnection

# Postgres works on one batch while the next is encoded, and the loop breathes in between.
_BATCH = 500
_JSON = msgspec.json.Encoder()
# CSV knows `\"` and `\\`, and takes a control character only as it is.
_MAY_BE_CONTROL = re.compile(rb"\\[bfnrtu]")
_ESCAPE = re.compile(rb"\\(?:u....|.)")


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
    await driver.copy_to_table(
        table, source=batches(), columns=columns, format="csv", null="null", escape="\\"
    )


def encode_rows(owner: UUID, rows: Sequence[Sequence[object]]) -> bytes:
    """One or more rows, each a tuple of plain values."""
    start = f"{owner},".encode()
    # JSON has no line break inside a value, so these are the rows' own ends.
    lines = b"".join((start, _JSON.encode_lines(rows)[1:-2].replace(b"]\n[", b"\n" + start), b"\n"))
    return _ESCAPE.sub(_as_csv, lines) if _MAY_BE_CONTROL.search(lines) else lines


def _as_csv(escape: re.Match[bytes]) -> bytes:
    return escape[0] if escape[0][1] in b'"\\' else escape[0].decode("unicode_escape").encode()
