"""Stored books, read back. A report on a large group reads lines by the ten thousand, so they skip SQLAlchemy."""

import asyncio
from collections.abc import Sequence
from decimal import Decimal
from itertools import chain, groupby
from operator import itemgetter
from typing import Any
from uuid import UUID

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from domain.books.model import BookLine, Books, LineKind, Summary
from domain.books.ports import WhichLines
from domain.kernel.periods import Span
from infra.postgres.books.schema import books, books_line
from infra.postgres.columns import among

_FIELDS = BookLine.__struct_fields__
_AMOUNTS = [name for name in _FIELDS if isinstance(books_line.c[name].type, sa.Numeric)]
_REPEATED = [name for name in _FIELDS if type(books_line.c[name].type) in (sa.Text, sa.Uuid)]
_KINDS = {kind.value: kind for kind in LineKind}
# asyncpg takes three times as long over a binary numeric as `Decimal` does over its text.
_COLUMNS = ", ".join(f"{name}::text" if name in _AMOUNTS else name for name in _FIELDS)
# One set of books a statement: Postgres would sort the lines of many on disk.
_LINES = {
    which: f"SELECT books_id, {_COLUMNS} FROM books_line WHERE books_id = $1 {only} ORDER BY position"
    for which, only in (("all", ""), ("group", "AND counterparty_id IS NOT NULL"))
}
# The driver's rows take several times the memory of the lines made from them.
_BOOKS_AT_ONCE = 20
_HEADS = sa.select(
    *books.c["id", "legal_entity_id", "version"], sa.cast(books.c.summary, sa.Text).label("summary")
)


async def read_books(
    connection: AsyncConnection, ids: Sequence[UUID], span: Span, which: WhichLines
) -> list[Books]:
    heads = (await connection.execute(_HEADS.where(among(books.c.id, ids)))).all()
    lines = await _lines(connection, [head.id for head in heads], _LINES[which])
    return [
        Books(
            head.legal_entity_id,
            span,
            head.version,
            Summary.model_validate_json(head.summary),
            lines.get(head.id, []),
        )
        for head in heads
    ]


async def read_lines(connection: AsyncConnection, books_id: UUID) -> list[BookLine]:
    return (await _lines(connection, [books_id], _LINES["all"])).get(books_id, [])


async def _lines(connection: AsyncConnection, ids: Sequence[UUID], query: str) -> dict[UUID, list[BookLine]]:
    driver = (await connection.get_raw_connection()).driver_connection
    assert driver is not None and driver.is_in_transaction()
    lines: dict[UUID, list[BookLine]] = {}
    shared: dict[object, object] = {}

    def collect(rows: list[Sequence[Any]]) -> None:
        for own_id, own in groupby(rows, itemgetter(0)):
            _, *columns = zip(*own, strict=True)
            lines[own_id] = _lines_of(dict(zip(_FIELDS, columns, strict=True)), shared)

    for start in range(0, len(ids), _BOOKS_AT_ONCE):
        rows = await driver.fetchmany(query, [(each,) for each in ids[start : start + _BOOKS_AT_ONCE]])
        await asyncio.to_thread(collect, rows)
    return lines


def _lines_of(columns: dict[str, Any], shared: dict[object, object]) -> list[BookLine]:
    """Column by column, so that no Python runs for a single line. Equal values are one object."""
    texts = set(chain.from_iterable(columns[name] for name in _AMOUNTS))
    texts.discard(None)
    amounts = dict(zip(texts, map(Decimal, texts), strict=True))
    for name in _AMOUNTS:
        columns[name] = map(amounts.get, columns[name])
    for name in _REPEATED:
        columns[name] = map(shared.setdefault, columns[name], columns[name])
    columns["kind"] = map(_KINDS.__getitem__, columns["kind"])
    return list(map(BookLine, *columns.values()))
