"""One transaction, with the repositories over it."""

import asyncio
from contextlib import suppress
from datetime import UTC, datetime
from types import TracebackType
from typing import Self

from infra.postgres.closes import PostgresCloses
from infra.postgres.database import Database, as_outage, outages
from infra.postgres.directory import DirectoryCache, PostgresCompanies, PostgresUsers
from infra.postgres.documents import PostgresDocuments
from infra.postgres.files import PostgresFiles, PostgresJobs
from infra.postgres.journals import PostgresAuditLog, PostgresDeadLetters, PostgresOutbox


class PostgresUnitOfWork:
    def __init__(self, database: Database, directory_cache: DirectoryCache) -> None:
        self._database = database
        self._directory_cache = directory_cache

    async def __aenter__(self) -> Self:
        with outages():
            connection = self._connection = await self._database.engine.connect()
        self.files = PostgresFiles(connection)
        self.jobs = PostgresJobs(connection)
        self.documents = PostgresDocuments(connection)
        self.directory = PostgresCompanies(connection, self._directory_cache)
        self.closes = PostgresCloses(connection)
        self.users = PostgresUsers(connection)
        self.audit = PostgresAuditLog(connection)
        self.outbox = PostgresOutbox(connection)
        self.dead_letters = PostgresDeadLetters(connection)
        return self

    async def __aexit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        outage = as_outage(error)
        await asyncio.shield(self._release(broken=bool(outage) or kind is asyncio.CancelledError))
        if outage:
            raise outage from error

    async def _release(self, broken: bool) -> None:
        connection = self._connection
        # A rollback that fails has rolled back all the same, and must not hide the first error.
        with suppress(Exception):
            if broken:
                await connection.invalidate()
            await connection.close()

    async def commit(self) -> None:
        await self._connection.commit()

    def now(self) -> datetime:
        return datetime.now(UTC)
