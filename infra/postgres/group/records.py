"""What people enter for a period or for the whole group, in the same transaction as the audit log."""

from collections.abc import Collection
from datetime import date
from typing import Generic, TypeVar
from uuid import UUID

import sqlalchemy as sa
from pydantic import BaseModel
from sqlalchemy.ext.asyncio import AsyncConnection

from domain.adjustments.model import Adjustment
from domain.directory.policy import Policy
from infra.postgres.columns import Repository, as_row
from infra.postgres.group.schema import adjustment, reconciliation_policy

Model = TypeVar("Model", bound=BaseModel)


class PostgresPolicies(Repository):
    def __init__(self, connection: AsyncConnection, debt_roots: Collection[str] | None) -> None:
        super().__init__(connection)
        self.debt_roots = debt_roots

    async def lock(self) -> None:
        await self._lock("policy")

    async def get(self) -> Policy:
        columns = [column for column in reconciliation_policy.c if column.name != "id"]
        return await self._one(Policy, sa.select(*columns)) or Policy()

    async def put(self, policy: Policy) -> None:
        await self._put(reconciliation_policy, {"id": True, **as_row(policy)})


class PostgresPeriodRecords(Repository, Generic[Model]):
    """Over a table whose columns are fields of the model, with `id`, `period_end` and `created_at` among them."""

    def __init__(self, connection: AsyncConnection, model: type[Model], table: sa.Table) -> None:
        super().__init__(connection)
        self._model, self._table = model, table

    async def lock(self, period_end: date) -> None:
        await self._lock(self._table.name, period_end)

    async def of_period(self, period_end: date) -> list[Model]:
        return await self._read(self._table.c.period_end == period_end)

    async def get(self, record_id: UUID) -> Model | None:
        return next(iter(await self._read(self._table.c.id == record_id)), None)

    async def add(self, record: Model) -> None:
        await self._connection.execute(self._table.insert(), self._row(record))

    async def remove(self, record_id: UUID) -> bool:
        return await self._delete(self._table, id=record_id)

    def _row(self, record: Model) -> dict[str, object]:
        return {column.name: getattr(record, column.name) for column in self._table.c}

    async def _read(self, condition: sa.ColumnElement[bool]) -> list[Model]:
        query = self._table.select().where(condition).order_by(*self._table.c["created_at", "id"])
        return [self._model.model_validate(row) for row in await self._connection.execute(query)]


class PostgresAdjustments(PostgresPeriodRecords[Adjustment]):
    def __init__(self, connection: AsyncConnection) -> None:
        super().__init__(connection, Adjustment, adjustment)

    async def lock_all(self) -> None:
        await self._lock(adjustment.name)

    async def all(self) -> list[Adjustment]:
        return await self._read(sa.true())

    async def replace(self, record: Adjustment) -> None:
        await self._connection.execute(
            adjustment.update().where(adjustment.c.id == record.id).values(self._row(record))
        )
