"""One transaction. Each subject's `UnitOfWork` adds its own records to those of the subjects below it."""

from contextlib import AbstractAsyncContextManager
from copy import copy
from datetime import date, datetime
from types import TracebackType
from typing import Protocol, Self, TypeVar
from uuid import UUID

from domain.kernel.audit import AuditRecord
from domain.kernel.cache import Cache


class AuditLog(Protocol):
    async def record(self, record: AuditRecord, *more: AuditRecord) -> None:
        """Does nothing if a record with that id exists."""


Record = TypeVar("Record")


class PeriodRecords(Protocol[Record]):
    """What people enter for a period, such as explanations or adjustments."""

    async def lock(self, period_end: date) -> None:
        """Take it last."""

    async def of_period(self, period_end: date) -> list[Record]:
        """The oldest first."""

    async def get(self, record_id: UUID) -> Record | None: ...

    async def add(self, record: Record) -> None: ...

    async def remove(self, record_id: UUID) -> bool:
        """False if it is gone already."""


class UnitOfWork(Protocol):
    """Each `async with` is one transaction on one connection, rolled back unless committed.

    A command takes a unit of work and opens it. A query takes one that is open: as a rule a snapshot, which cannot
    write and sees one moment throughout. Nothing opens a second one while it holds the first.
    """

    # The process's own.
    cache: Cache

    @property
    def audit(self) -> AuditLog: ...

    async def __aenter__(self) -> Self: ...

    async def __aexit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None: ...

    async def commit(self) -> None:
        """After Outage the transaction may have committed or not."""

    def now(self) -> datetime: ...


Work = TypeVar("Work", bound=UnitOfWork)


def keeping_nothing(uow: Work) -> Work:
    """The same open transaction. What is computed through it is kept only for as long as it lives."""
    same = copy(uow)
    same.cache = uow.cache.private_view()
    return same


class PostponedChanges(Protocol):
    def exist(self) -> bool:
        """Whether a unit of work has committed. Raises Outage if its changes have been lost since."""

    async def commit_with(self, user_id: UUID, key_hash: str, sealed: bytes) -> bool:
        """Store the changes and their answer, both or neither. False if the key has an answer already."""


class KeptAnswers(Protocol):
    """The answers to requests that may be repeated, each for a day."""

    async def find(self, user_id: UUID, key_hash: str) -> bytes | None: ...

    def postponing_commits(self) -> AbstractAsyncContextManager[PostponedChanges]:
        """What this task's units of work commit inside, it alone sees, and it is rolled back unless kept."""
