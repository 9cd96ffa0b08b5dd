"""What a child process can be asked to do. It imports this module, so nothing here loads Kafka or HTTP."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TypeVar
from uuid import UUID

from cli.runtime.stores import Stores
from domain.books.rows_in_hand import NO_ROWS, PackedRows
from domain.documents.jobs.results import read_result
from domain.documents.messages import RecognitionReport
from domain.documents.remap_report import MappingReport
from domain.filing.mapping import map_results
from domain.operations.replay import remap_file

T = TypeVar("T")


async def map_large(report: RecognitionReport, stores: Stores) -> dict[UUID, MappingReport]:
    return await map_results(stores.uow(), partial(read_result, await stores.objects()), [report])


async def remap(file_id: UUID, stores: Stores, *, dry_run: bool, compare_rows: bool) -> MappingReport:
    objects = await stores.objects()
    return await remap_file(stores.uow(), objects, file_id, dry_run=dry_run, compare_rows=compare_rows)


async def refresh_books(
    entity_id: UUID, stores: Stores, *, in_hand: PackedRows = NO_ROWS, rebuild: bool = False
) -> None:
    await stores.book_keeper.refresh(entity_id, in_hand, rebuild=rebuild)


async def refresh_statements(entity_id: UUID, stores: Stores) -> None:
    await stores.statement_keeper.refresh(entity_id)


async def for_each(work: Callable[[UUID, Stores], Awaitable[T]], ids: list[UUID], stores: Stores) -> list[T]:
    return await asyncio.gather(*(work(each, stores) for each in ids))
