"""What people enter of the sales, stock, leases and assets between members."""

from collections.abc import Collection
from datetime import date
from uuid import UUID

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import aggregate_order_by

from domain.consolidation.income.figures import Entered
from infra.postgres.columns import Repository
from infra.postgres.group.schema import pair_figures as table


class PostgresPairFigures(Repository):
    async def lock(self) -> None:
        await self._lock(table.name)

    async def all(self) -> list[Entered]:
        return await self._read()

    async def of_periods(self, ends: Collection[date]) -> list[Entered]:
        return await self._read(_is_of(ends))

    async def digest(self, ends: Collection[date]) -> str:
        texts = aggregate_order_by(sa.cast(table.c.figures, sa.Text), table.c.id)
        text = sa.cast(sa.func.array_agg(texts), sa.Text)
        return await self._connection.scalar(sa.select(sa.func.md5(text)).where(_is_of(ends))) or ""

    async def of_pair(self, seller_id: UUID, buyer_id: UUID) -> list[Entered]:
        return await self._read(table.c.seller_id == seller_id, table.c.buyer_id == buyer_id)

    async def put(self, figures: Entered) -> None:
        row = figures.model_dump(include={"id", "seller_id", "buyer_id", "created_at"})
        await self._put(table, {**row, "figures": figures})

    async def remove(self, figures_id: UUID) -> None:
        await self._delete(table, id=figures_id)

    async def _read(self, *conditions: sa.ColumnElement[bool]) -> list[Entered]:
        query = sa.select(table.c.figures).where(*conditions).order_by(*table.c["created_at", "id"])
        return list(await self._connection.scalars(query))


def _is_of(ends: Collection[date]) -> sa.ColumnElement[bool]:
    period_end = table.c.figures.op("->>", return_type=sa.Text)(sa.literal("period_end", sa.Text))
    return period_end.is_(None) | period_end.in_([str(each) for each in ends])
