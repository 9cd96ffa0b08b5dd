"""What people enter of the sales, stock, leases and assets between members."""

from uuid import UUID

import sqlalchemy as sa

from domain.consolidation.income.figures import Entered
from infra.postgres.columns import Repository
from infra.postgres.group.schema import pair_figures as table


class PostgresPairFigures(Repository):
    async def lock(self) -> None:
        await self._lock(table.name)

    async def all(self) -> list[Entered]:
        query = sa.select(table.c.figures).order_by(*table.c["created_at", "id"])
        return list(await self._connection.scalars(query))

    async def put(self, figures: Entered) -> None:
        row = figures.model_dump(include={"id", "seller_id", "buyer_id", "created_at"})
        await self._put(table, {**row, "figures": figures})

    async def remove(self, figures_id: UUID) -> None:
        await self._delete(table, id=figures_id)
