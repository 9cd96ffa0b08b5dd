"""Legal entities, the chart of accounts, and users."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID, uuid4

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import Insert, insert
from sqlalchemy.ext.asyncio import AsyncConnection

from domain.model.access import SYSTEM, User
from domain.model.directory import Account, Directory, LegalEntity
from infra.postgres.columns import Repository, as_row
from infra.postgres.schema import account, app_user, directory_version, legal_entity
from infra.postgres.visibility import visible

_VERSION = directory_version.select()
_ACCOUNTS = sa.select(account.c.code, account.c.name)
_ENTITY = legal_entity.select().where(legal_entity.c.id == sa.bindparam("id"))
_ENTITY_BY_INN = legal_entity.select().where(legal_entity.c.inn == sa.bindparam("inn"))
_USER_BY_TOKEN = app_user.select().where(app_user.c.token_hash == sa.bindparam("hash"))


@dataclass
class DirectoryCache:
    """Shared by a process's units of work."""

    snapshot: Directory | None = None


def _upsert(table: sa.Table, *keys: str) -> Insert:
    """Leaves `id` and `keys` alone: writing a unique column waits for all who refer to the row."""
    statement = insert(table)
    changes = {column.name: column for column in statement.excluded if column.name not in ("id", *keys)}
    return statement.on_conflict_do_update(index_elements=[table.c.id], set_=changes)


class PostgresCompanies(Repository):
    def __init__(self, connection: AsyncConnection, cache: DirectoryCache) -> None:
        super().__init__(connection)
        self._cache = cache

    async def snapshot(self) -> Directory:
        # The version is read first: a snapshot may be newer than its version says, never older.
        version = await self._version()
        snapshot = self._cache.snapshot
        if snapshot is None or snapshot.version != version:
            entities = await self._all(LegalEntity, legal_entity.select())
            accounts = await self._all(Account, _ACCOUNTS)
            snapshot = self._cache.snapshot = Directory(version, entities, accounts)
        return snapshot

    async def hold_version(self) -> UUID:
        await self._lock("directory", shared=True)
        return await self._version()

    async def _version(self) -> UUID:
        version: UUID = (await self._connection.execute(_VERSION)).scalar_one()
        return version

    async def begin_edit(self) -> None:
        await self._lock("directory")
        await self._connection.execute(directory_version.update().values(version=uuid4()))

    async def get(self, entity_id: UUID, visible_to: User = SYSTEM) -> LegalEntity | None:
        return await self._one(
            LegalEntity, _ENTITY.where(visible(legal_entity.c.id, visible_to)), id=entity_id
        )

    async def by_inn(self, inn: str) -> LegalEntity | None:
        return await self._one(LegalEntity, _ENTITY_BY_INN, inn=inn)

    async def put(self, entity: LegalEntity) -> None:
        await self._connection.execute(_upsert(legal_entity), as_row(entity))

    async def put_accounts(self, accounts: Sequence[Account], rename: bool) -> int:
        stored = {known.code: known for known in await self._all(Account, _ACCOUNTS)}
        fresh = [new for new in accounts if new.code not in stored or (rename and new != stored[new.code])]
        if fresh:
            rows = [{"id": new.id, **as_row(new)} for new in fresh]
            await self._connection.execute(_upsert(account, "code"), rows)
        return len(fresh)


class PostgresUsers(Repository):
    async def get(self, user_id: UUID) -> User | None:
        return await self._one(User, app_user.select().where(app_user.c.id == user_id))

    async def lock(self, email: str) -> User | None:
        await self._lock("user", email)
        return await self._one(User, app_user.select().where(app_user.c.email == email))

    async def by_token_hash(self, token_hash: str) -> User | None:
        return await self._one(User, _USER_BY_TOKEN, hash=token_hash)

    async def put(self, user: User) -> None:
        await self._connection.execute(_upsert(app_user), as_row(user))
