"""The answers to requests that may be repeated."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import timedelta
from uuid import UUID

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import insert

from infra.postgres.database import Database, outages
from infra.postgres.postponed import POSTPONED, PostponedCommit
from infra.postgres.schema import kept_answer

_KEPT_FOR = timedelta(hours=24)
_IS_EXPIRED = kept_answer.c.kept_at < sa.func.now() - _KEPT_FOR
_KEY = kept_answer.c["user_id", "key_hash"]
_FIND = sa.select(kept_answer.c.sealed).where(
    kept_answer.c.user_id == sa.bindparam("user_id"),
    kept_answer.c.key_hash == sa.bindparam("key_hash"),
    ~_IS_EXPIRED,
)
_NEW = insert(kept_answer).values(kept_at=sa.func.now())
_KEEP = _NEW.on_conflict_do_update(
    index_elements=list(_KEY),
    set_={"sealed": _NEW.excluded.sealed, "kept_at": _NEW.excluded.kept_at},
    where=_IS_EXPIRED,
).returning(kept_answer.c.user_id)
_SOME_EXPIRED = sa.select(*_KEY).where(_IS_EXPIRED).limit(100).with_for_update(skip_locked=True)
_FORGET = kept_answer.delete().where(sa.tuple_(*_KEY).in_(_SOME_EXPIRED))


class PostgresAnswers:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def find(self, user_id: UUID, key_hash: str) -> bytes | None:
        async with self._database.read_only() as connection:
            sealed: bytes | None = await connection.scalar(_FIND, {"user_id": user_id, "key_hash": key_hash})
        return sealed

    @asynccontextmanager
    async def postponing_commits(self) -> AsyncIterator["_Changes"]:
        postponed = _Changes()
        before = POSTPONED.set(postponed)
        try:
            yield postponed
        finally:
            POSTPONED.reset(before)
            await asyncio.shield(postponed.end())


class _Changes(PostponedCommit):
    def exist(self) -> bool:
        return self.connection is not None

    async def commit_with(self, user_id: UUID, key_hash: str, sealed: bytes) -> bool:
        connection = self.connection
        assert connection is not None
        with outages():
            row = {"user_id": user_id, "key_hash": key_hash, "sealed": sealed}
            if await connection.scalar(_KEEP, row) is None:
                return False
            await connection.execute(_FORGET)
            await connection.commit()
        return True
