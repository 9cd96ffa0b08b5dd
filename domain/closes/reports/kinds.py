"""What a close must know of a report to record it: its name, its shape, and how today's is worked out.

A recorded value is whole. It applies no access policy, filter or page, since each reader's are applied to it later.
Names and shapes are stored, so a name never changes, and a shape only gains fields that have defaults.
"""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from datetime import date
from typing import Generic, TypeVar
from uuid import UUID

from domain.books.ledger import Ledger
from domain.closes.model import Close
from domain.closes.ports import UnitOfWork
from domain.kernel.periods import Span, quarter_to, year_to
from domain.kernel.shapes import Shape

T = TypeVar("T")

# By the name under which each is stored.
Parts = dict[str, bytes]


@dataclass(frozen=True)
class GroupReport(Generic[T]):
    name: str
    shape: Shape[T]
    today: Callable[[UnitOfWork, date], Awaitable[T]]
    # For a close that is older than the report, where its own sections tell.
    from_sections: Callable[[UnitOfWork, Close], Awaitable[T]] | None = None

    async def parts(self, uow: UnitOfWork, day: date) -> Parts:
        return await _dumped(self.shape, {self.name: await self.today(uow, day)})


@dataclass(frozen=True)
class CompanyReport(Generic[T]):
    """It is recorded for the quarter, for every company of the directory."""

    name: str
    shape: Shape[T]
    today: Callable[[UnitOfWork, Ledger, Span], Awaitable[Mapping[UUID, T]]]
    from_sections: Callable[[UnitOfWork, Close, Span], Awaitable[Mapping[UUID, T]]] | None = None
    # It is recorded for the year to date too.
    with_year: bool = False
    # It has a line for each row of a report, so it is not kept once it has been read.
    is_large: bool = False

    def part_name(self, entity_id: UUID, span: Span) -> str:
        return f"{self.name}/{entity_id}/{span.start}"

    async def parts(self, uow: UnitOfWork, ledger: Ledger, day: date) -> Parts:
        values = {}
        for span in {quarter_to(day), year_to(day)} if self.with_year else [quarter_to(day)]:
            for each, value in (await self.today(uow, ledger, span)).items():
                values[self.part_name(each, span)] = value
        return await _dumped(self.shape, values)


async def _dumped(shape: Shape[T], values: Mapping[str, T]) -> Parts:
    return await asyncio.to_thread(lambda: {name: shape.dump_json(value) for name, value in values.items()})
