"""Browsers' sessions, and who is who at the identity provider."""

from datetime import datetime
from uuid import UUID

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import insert

from domain.directory.ports import Identity
from domain.kernel.access import User
from infra.postgres.columns import Repository
from infra.postgres.schema import app_user, user_identity, user_session

_SESSION = (
    sa.select(app_user, user_session.c.ends_at)
    .join(user_session, user_session.c.token_hash == app_user.c.token_hash)
    .where(user_session.c.secret_hash == sa.bindparam("secret_hash"))
)


class PostgresSignIns(Repository):
    async def session(self, secret_hash: str) -> tuple[User, datetime] | None:
        row = (await self._connection.execute(_SESSION, {"secret_hash": secret_hash})).first()
        if row is None:
            return None
        values = row._asdict()
        ends_at = values.pop("ends_at")
        return User(**values), ends_at

    async def add_session(self, secret_hash: str, user: User, ends_at: datetime) -> None:
        await self._connection.execute(user_session.delete().where(user_session.c.ends_at < sa.func.now()))
        row = {
            "secret_hash": secret_hash,
            "user_id": user.id,
            "token_hash": user.token_hash,
            "ends_at": ends_at,
        }
        await self._connection.execute(user_session.insert(), row)

    async def remove_session(self, secret_hash: str) -> None:
        await self._delete(user_session, secret_hash=secret_hash)

    async def user_of(self, identity: Identity) -> User | None:
        query = (
            app_user.select()
            .join(user_identity)
            .where(user_identity.c.issuer == identity.issuer, user_identity.c.subject == identity.subject)
        )
        return await self._one(User, query)

    async def link(self, user: User, identity: Identity) -> bool:
        added = insert(user_identity).on_conflict_do_nothing().returning(user_identity.c.user_id)
        row = {"issuer": identity.issuer, "subject": identity.subject, "user_id": user.id}
        return await self._connection.scalar(added, row) is not None

    async def unlink(self, user_id: UUID) -> None:
        await self._delete(user_identity, user_id=user_id)
