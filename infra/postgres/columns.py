"""Column types that speak the domain's types, and rows as dataclasses."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import fields
from enum import StrEnum
from functools import cache
from itertools import groupby
from operator import itemgetter
from typing import TYPE_CHECKING, Any, TypeVar
from uuid import UUID

import msgspec
import sqlalchemy as sa
from pydantic import TypeAdapter
from sqlalchemy.dialects.postgresql import ARRAY, JSONB, insert
from sqlalchemy.ext.asyncio import AsyncConnection

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Record = TypeVar("Record", bound="DataclassInstance")


@cache
def _adapter_of(model: Any) -> TypeAdapter[Any]:
    """Built on first use: a process touches few of the tables."""
    return TypeAdapter(model)


class TypedJson(sa.TypeDecorator[Any]):
    """JSONB that is read and written through its one model."""

    impl = JSONB(none_as_null=True)
    cache_ok = True

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def process_bind_param(self, value: object, dialect: sa.Dialect) -> object:
        """The engine writes JSON with msgspec, which passes a `Raw` on as it is."""
        return None if value is None else msgspec.Raw(_adapter_of(self.model).dump_json(value))

    def process_result_value(self, value: object, dialect: sa.Dialect) -> object:
        return None if value is None else _adapter_of(self.model).validate_python(value)


def choice(kind: type[StrEnum]) -> sa.Enum:
    return sa.Enum(
        kind, native_enum=False, length=40, values_callable=lambda members: [m.value for m in members]
    )


def among(column: sa.ColumnElement[Any], values: Collection[object]) -> sa.ColumnElement[bool]:
    """`IN` with one parameter, so that the values may be any number."""
    return column == sa.any_(sa.literal(list(values), ARRAY(column.type)))


def as_row(record: "DataclassInstance") -> dict[str, Any]:
    return {field.name: getattr(record, field.name) for field in fields(record)}


# Building a statement, and the key under which its SQL is cached, costs as much as running it.
@cache
def _insert_into(table: sa.Table) -> sa.Insert:
    return table.insert().inline()


@cache
def _update_of(table: sa.Table) -> sa.Update:
    return table.update().where(table.c.id == sa.bindparam("row_id"))


class Repository:
    """A dataclass's fields are its table's columns."""

    def __init__(self, connection: AsyncConnection) -> None:
        self._connection = connection

    async def _all(self, kind: type[Record], query: sa.Executable, **values: object) -> list[Record]:
        result = await self._connection.execute(query, values)
        names = tuple(result.keys())
        return [kind(**dict(zip(names, row, strict=True))) for row in result.all()]

    async def _one(self, kind: type[Record], query: sa.Executable, **values: object) -> Record | None:
        return next(iter(await self._all(kind, query, **values)), None)

    async def _insert(self, table: sa.Table, *records: "DataclassInstance") -> None:
        await self._connection.execute(_insert_into(table), list(map(as_row, records)))

    async def _put(self, table: sa.Table, *rows: Mapping[str, object], fixed: Collection[str] = ()) -> None:
        """Adds each row, or overwrites the one with its primary key.

        Unique columns that never change should be `fixed`: writing one waits for all who refer to the row.
        """
        new, keys = insert(table), table.primary_key.columns
        changes = {each.name: each for each in new.excluded if each.name not in (*keys.keys(), *fixed)}
        await self._connection.execute(new.on_conflict_do_update(index_elements=keys, set_=changes), rows)

    async def _delete(self, table: sa.Table, **equal: object) -> bool:
        """Returns whether there was such a row."""
        return bool((await self._connection.execute(table.delete().filter_by(**equal))).rowcount)

    async def _update(self, table: sa.Table, record: Record, was: Record) -> None:
        await self._update_all(table, [(record, was)])

    async def _update_all(self, table: sa.Table, changes: Sequence[tuple[Record, Record]]) -> None:
        """Only the fields that differ, and in the order of the ids, so that two such calls cannot deadlock."""
        updates = []
        for record, was in changes:
            row = as_row(record)
            if changed := {name: value for name, value in row.items() if value != getattr(was, name)}:
                updates.append({**changed, "row_id": row["id"]})
        updates.sort(key=itemgetter("row_id"))
        for _, alike in groupby(updates, key=dict.keys):
            await self._connection.execute(_update_of(table), list(alike))

    async def _lock(self, *name: object, shared: bool = False) -> None:
        """An advisory lock until the transaction ends: it writes nothing, and needs no row."""
        await self._connection.execute(_SHARED_LOCK if shared else _LOCK, {"name": "/".join(map(str, name))})

    async def _lock_all(self, *kind: object, keys: Collection[object]) -> None:
        """`_lock` for each key, in one order for all callers."""
        names = sorted("/".join(map(str, (*kind, key))) for key in keys)
        await self._connection.execute(_LOCKS, {"names": names})

    async def _try_lock(self, kind: str, ids: Collection[UUID]) -> set[UUID]:
        """`_lock` for each id whose lock is free. Returns those."""
        return set(await self._connection.scalars(_TRY_LOCKS, {"kind": kind, "ids": list(ids)}))


_TRY_LOCKS = sa.text(
    "SELECT id FROM unnest(CAST(:ids AS uuid[])) id "
    "WHERE pg_try_advisory_xact_lock(hashtextextended(:kind || '/' || id, 0))"
).columns(id=sa.Uuid)
_LOCKS = sa.text(
    "SELECT pg_advisory_xact_lock(hashtextextended(name, 0)) FROM unnest(CAST(:names AS text[])) name"
)
_LOCK = sa.text("SELECT pg_advisory_xact_lock(hashtextextended(:name, 0))")
_SHARED_LOCK = sa.text("SELECT pg_advisory_xact_lock_shared(hashtextextended(:name, 0))")
