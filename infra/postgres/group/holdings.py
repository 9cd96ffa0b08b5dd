"""The shares that the group's companies hold in each other."""

from uuid import UUID

from domain.consolidation.holdings import Holding
from infra.postgres.columns import Repository
from infra.postgres.group.schema import holding as table


class PostgresHoldings(Repository):
    async def lock(self) -> None:
        await self._lock(table.name)

    async def all(self) -> list[Holding]:
        query = table.select().order_by(*table.c["date_from", "created_at", "id"])
        return [Holding.model_validate(row) for row in await self._connection.execute(query)]

    async def put(self, holding: Holding) -> None:
        await self._put(table, dict(holding))

    async def remove(self, holding_id: UUID) -> None:
        await self._delete(table, id=holding_id)
