"""The group's records, in the same transaction as the audit log and the sign-off's lock."""

from datetime import date
from typing import Self, TypeVar
from uuid import UUID

import sqlalchemy as sa
from pydantic import BaseModel
from sqlalchemy.dialects.postgresql import insert

from domain.consolidation.cards import Adjustment
from domain.model.access import User
from domain.model.directory import LegalEntity
from domain.reconciliation.cards import Explanation
from domain.reconciliation.ports import Policy
from infra.postgres.columns import Repository, as_row
from infra.postgres.group.schema import adjustment, explanation, reconciliation_policy
from infra.postgres.schema import account, legal_entity
from infra.postgres.unit_of_work import PostgresUnitOfWork
from infra.postgres.visibility import visible

Model = TypeVar("Model", bound=BaseModel)


class PostgresGroupRecords(Repository):
    async def lock(self, period_end: date | None) -> None:
        await self._lock("group", period_end)

    async def entities(self) -> list[LegalEntity]:
        return await self._all(
            LegalEntity, legal_entity.select().order_by(legal_entity.c.name, legal_entity.c.id)
        )

    async def visible_ids(self, user: User) -> set[UUID]:
        return set(
            await self._connection.scalars(
                sa.select(legal_entity.c.id).where(visible(legal_entity.c.id, user))
            )
        )

    async def account_names(self) -> dict[str, str]:
        query = sa.select(account.c.code, account.c.name).where(~account.c.code.contains("."))
        return {row.code: row.name for row in await self._connection.execute(query)}

    async def policy(self) -> Policy:
        return await self._one(Policy, sa.select(*reconciliation_policy.c["tolerance", "rules"])) or Policy()

    async def put_policy(self, policy: Policy) -> None:
        row = as_row(policy)
        statement = insert(reconciliation_policy).values(id=True, **row)
        await self._connection.execute(statement.on_conflict_do_update(index_elements=["id"], set_=row))

    async def explanations(self, period_end: date) -> list[Explanation]:
        return await self._read(Explanation, explanation, explanation.c.period_end == period_end)

    async def explanation(self, explanation_id: UUID) -> Explanation | None:
        return next(
            iter(await self._read(Explanation, explanation, explanation.c.id == explanation_id)), None
        )

    async def add_explanation(self, new: Explanation, /) -> None:
        await self._add(explanation, new)

    async def remove_explanation(self, explanation_id: UUID) -> bool:
        return await self._remove(explanation, explanation_id)

    async def adjustments(self, period_end: date) -> list[Adjustment]:
        return await self._read(Adjustment, adjustment, adjustment.c.period_end == period_end)

    async def adjustment(self, adjustment_id: UUID) -> Adjustment | None:
        return next(iter(await self._read(Adjustment, adjustment, adjustment.c.id == adjustment_id)), None)

    async def add_adjustment(self, new: Adjustment, /) -> None:
        await self._add(adjustment, new)

    async def remove_adjustment(self, adjustment_id: UUID) -> bool:
        return await self._remove(adjustment, adjustment_id)

    async def _read(
        self, model: type[Model], table: sa.Table, condition: sa.ColumnElement[bool]
    ) -> list[Model]:
        query = table.select().where(condition).order_by(table.c.created_at, table.c.id)
        return [model.model_validate(row) for row in await self._connection.execute(query)]

    async def _add(self, table: sa.Table, record: BaseModel) -> None:
        await self._connection.execute(
            table.insert(), {column.name: getattr(record, column.name) for column in table.c}
        )

    async def _remove(self, table: sa.Table, row_id: UUID) -> bool:
        return bool((await self._connection.execute(table.delete().where(table.c.id == row_id))).rowcount)


class PostgresGroupUnitOfWork(PostgresUnitOfWork):
    async def __aenter__(self) -> Self:
        await super().__aenter__()
        self.group = PostgresGroupRecords(self._connection)
        return self
