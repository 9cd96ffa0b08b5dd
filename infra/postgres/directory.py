"""Legal entities, the chart of accounts, and users."""

from collections.abc import Sequence
from uuid import UUID, uuid4

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from domain.directory.chart_tables import ChartRule
from domain.directory.model import Account, Directory, LegalEntity, Link
from domain.directory.rates import Rate, Rates
from domain.kernel.access import SYSTEM, User
from domain.kernel.cache import Cache
from infra.postgres.columns import Repository, as_row
from infra.postgres.schema import (
    account,
    app_user,
    chart_table,
    counterparty_link,
    directory_version,
    exchange_rate,
    given_admin_token,
    legal_entity,
    stored_file,
    upload_verdict,
)
from infra.postgres.visibility import visible

_VERSION = directory_version.select()
_ACCOUNTS = sa.select(account.c.code, account.c.name)
_LINKS = sa.select(*counterparty_link.c["legal_entity_id", "name", "counterparty_id"])
_ENTITY = legal_entity.select().where(legal_entity.c.id == sa.bindparam("id"))
_ENTITY_BY_INN = legal_entity.select().where(legal_entity.c.inn == sa.bindparam("inn"))
_USER_BY_TOKEN = app_user.select().where(app_user.c.token_hash == sa.bindparam("hash"))


class PostgresCompanies(Repository):
    def __init__(self, connection: AsyncConnection, cache: Cache) -> None:
        super().__init__(connection)
        self._cache = cache

    async def snapshot(self) -> Directory:
        # The version is read first: a snapshot may be newer than its version says, never older.
        version = await self._version()
        return await self._cache.get(
            ("directory", version), lambda: self._read(version), lambda each: each.size
        )

    async def read(self) -> Directory:
        return await self._read(await self._version())

    async def _read(self, version: UUID) -> Directory:
        entities = await self._all(LegalEntity, legal_entity.select())
        links, tables = await self._all(Link, _LINKS), await self._connection.execute(chart_table.select())
        return Directory(version, entities, await self.accounts(), links, tables.all())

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

    async def entities(self, visible_to: User = SYSTEM) -> list[LegalEntity]:
        query = legal_entity.select().where(visible(legal_entity.c.id, visible_to))
        return await self._all(LegalEntity, query.order_by(legal_entity.c.name, legal_entity.c.id))

    async def by_inn(self, inn: str) -> LegalEntity | None:
        return await self._one(LegalEntity, _ENTITY_BY_INN, inn=inn)

    async def put(self, entity: LegalEntity) -> None:
        await self._put(legal_entity, as_row(entity))

    async def remove(self, entity: LegalEntity) -> bool:
        has_files = sa.select(sa.exists().where(stored_file.c.legal_entity_id == entity.id))
        # Looking first keeps the row's lock from waiting for a mapping, which may wait for this edit.
        if await self._connection.scalar(has_files):
            return False
        await self._connection.execute(_ENTITY.with_for_update(), {"id": entity.id})
        if await self._connection.scalar(has_files):
            return False
        verdicts = upload_verdict.update().where(upload_verdict.c.legal_entity_id == entity.id)
        await self._connection.execute(verdicts.values(legal_entity_id=None))
        return await self._delete(legal_entity, id=entity.id)

    async def put_link(self, link: Link) -> None:
        await self._put(counterparty_link, {"id": link.id, **as_row(link)})

    async def remove_link(self, link: Link) -> None:
        await self._delete(counterparty_link, id=link.id)

    async def put_chart_table(self, name: str, rules: Sequence[ChartRule] | None) -> None:
        if rules is None:
            await self._delete(chart_table, name=name)
        else:
            await self._put(chart_table, {"name": name, "rules": list(rules)})

    async def accounts(self) -> list[Account]:
        return await self._all(Account, _ACCOUNTS)

    async def put_accounts(self, accounts: Sequence[Account], rename: bool) -> int:
        stored = {known.code: known for known in await self.accounts()}
        fresh = [new for new in accounts if new.code not in stored or (rename and new != stored[new.code])]
        if fresh:
            rows = [{"id": new.id, **as_row(new)} for new in fresh]
            await self._put(account, *rows, fixed=["code"])
        return len(fresh)


class PostgresRates(Repository):
    async def lock(self) -> None:
        await self._lock("rates")

    async def all(self) -> Rates:
        return Rates(map(Rate.model_validate, await self._connection.execute(exchange_rate.select())))

    async def put(self, rate: Rate) -> None:
        await self._put(exchange_rate, dict(rate))

    async def remove(self, rate: Rate) -> None:
        await self._delete(exchange_rate, currency=rate.currency, period_end=rate.period_end)


class PostgresUsers(Repository):
    async def get(self, user_id: UUID) -> User | None:
        return await self._one(User, app_user.select().where(app_user.c.id == user_id))

    async def lock(self, email: str) -> User | None:
        await self._lock("users")
        return await self._one(User, app_user.select().where(app_user.c.email == email))

    async def all(self) -> list[User]:
        return await self._all(User, app_user.select().order_by(app_user.c.email))

    async def given_admin_tokens(self) -> set[str]:
        return set(await self._connection.scalars(given_admin_token.select()))

    async def add_given_admin_token(self, token_hash: str) -> None:
        await self._connection.execute(given_admin_token.insert().values(token_hash=token_hash))

    async def by_token_hash(self, token_hash: str) -> User | None:
        return await self._one(User, _USER_BY_TOKEN, hash=token_hash)

    async def put(self, user: User) -> None:
        await self._put(app_user, as_row(user))
