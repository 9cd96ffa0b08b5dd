"""The part of the wiring that a worker's child needs: Postgres and the bucket. It loads no Kafka and no HTTP server."""

import asyncio
from contextlib import AsyncExitStack
from functools import cached_property
from typing import Self

from domain.books.projection import KeptBooks
from domain.ports.objects import ObjectStore
from domain.ports.records import UnitOfWork
from infra.postgres.books.store import PostgresBookStore
from infra.postgres.database import Database
from infra.postgres.directory import DirectoryCache
from infra.postgres.reports.counted import CountedSources
from infra.postgres.unit_of_work import PostgresUnitOfWork
from infra.s3 import open_objects
from infra.settings import Settings


class Stores:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.resources = AsyncExitStack()
        self._directory_cache = DirectoryCache()
        self._counted = CountedSources()
        self._objects: ObjectStore | None = None
        self._opening = asyncio.Lock()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.resources.aclose()

    @cached_property
    def database(self) -> Database:
        database = Database(self.settings)
        self.resources.push_async_callback(database.close)
        return database

    def uow(self) -> UnitOfWork:
        return PostgresUnitOfWork(self.database, self._directory_cache)

    @cached_property
    def ledger(self) -> KeptBooks:
        return KeptBooks(PostgresBookStore(self.database, self._counted))

    async def objects(self) -> ObjectStore:
        """Callers that come at once get one client between them."""
        async with self._opening:
            if self._objects is None:
                self._objects = await self.resources.enter_async_context(open_objects(self.settings))
            return self._objects
