"""The part of the wiring that a worker's child needs: Postgres and the bucket. It loads no Kafka and no HTTP server."""

import asyncio
from contextlib import AsyncExitStack
from functools import cached_property
from typing import TYPE_CHECKING, Self

from domain.books.projection import BookKeeper
from domain.chasing.ports import UnitOfWork
from domain.closes.signed_statements import ClosesOfStatements
from domain.kernel.cache import Cache
from domain.statements.projection import StatementKeeper
from infra.postgres.database import Database
from infra.postgres.inspection import PostgresInspection
from infra.postgres.unit_of_work import PostgresUnitOfWork
from infra.settings import Settings

if TYPE_CHECKING:
    from infra.s3 import S3Objects


class Stores:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.resources = AsyncExitStack()
        self.cache = Cache(settings.cache_mb << 20)
        self._objects: S3Objects | None = None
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
        return PostgresUnitOfWork(self.database, self.cache, self.settings.settlement_roots)

    def snapshot(self) -> UnitOfWork:
        return PostgresUnitOfWork(self.database, self.cache, self.settings.settlement_roots, is_snapshot=True)

    @cached_property
    def inspection(self) -> PostgresInspection:
        return PostgresInspection(self.database)

    @cached_property
    def book_keeper(self) -> BookKeeper:
        return BookKeeper(self.uow)

    @cached_property
    def statement_keeper(self) -> StatementKeeper[UnitOfWork]:
        return StatementKeeper(self.uow, self.snapshot, ClosesOfStatements)

    async def objects(self) -> "S3Objects":
        """Callers that come at once get one client between them. Its library is slow to load, and many need none."""
        from infra.s3 import open_objects

        async with self._opening:
            if self._objects is None:
                self._objects = await self.resources.enter_async_context(open_objects(self.settings))
            return self._objects
