"""The table of lines, and each company's items of 91 and dates of contracts."""

from collections.abc import Collection, Sequence
from uuid import UUID

import sqlalchemy as sa

from domain.statements.inputs import CompanyInputs
from domain.statements.table import TableLine
from infra.postgres.columns import Repository, among
from infra.postgres.statements.schema import company_inputs, line_table


class PostgresStatementInputs(Repository):
    async def lock(self) -> None:
        await self._lock("statement inputs")

    async def lines(self) -> Sequence[TableLine] | None:
        stored: list[TableLine] | None = await self._connection.scalar(sa.select(line_table.c.lines))
        return stored

    async def put_lines(self, lines: Sequence[TableLine] | None) -> None:
        await self._connection.execute(line_table.delete())
        if lines is not None:
            await self._connection.execute(line_table.insert(), {"id": 1, "lines": list(lines)})

    async def of_companies(self, entity_ids: Collection[UUID]) -> dict[UUID, CompanyInputs]:
        query = company_inputs.select().where(among(company_inputs.c.legal_entity_id, entity_ids))
        entered = {row.legal_entity_id: row.inputs for row in await self._connection.execute(query)}
        return dict.fromkeys(entity_ids, CompanyInputs()) | entered

    async def put(self, entity_id: UUID, inputs: CompanyInputs) -> None:
        await self._put(company_inputs, {"legal_entity_id": entity_id, "inputs": inputs})
