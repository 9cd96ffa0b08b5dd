"""What the group's reports keep in Postgres: the admin's settings, explanations and adjustments."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Protocol
from uuid import UUID

from domain.consolidation.cards import Adjustment
from domain.model.access import User
from domain.model.directory import LegalEntity
from domain.ports.records import UnitOfWork
from domain.reconciliation.cards import Explanation
from domain.reconciliation.classes import ClassRules


@dataclass(frozen=True)
class Policy:
    tolerance: Decimal = Decimal(0)
    # None is the standard table, which then follows the releases.
    rules: ClassRules | None = None


class GroupRecords(Protocol):
    async def lock(self, period_end: date | None) -> None:
        """Guards a period's explanations and adjustments or, with None, the policy. Take it last."""

    async def entities(self) -> list[LegalEntity]:
        """The whole directory, by name."""

    async def visible_ids(self, user: User) -> set[UUID]: ...

    async def account_names(self) -> dict[str, str]:
        """Of the chart's top-level accounts."""

    async def policy(self) -> Policy: ...

    async def put_policy(self, policy: Policy) -> None: ...

    async def explanations(self, period_end: date) -> list[Explanation]:
        """The oldest first. None is marked as lapsed: only the books can tell."""

    async def explanation(self, explanation_id: UUID) -> Explanation | None: ...

    async def add_explanation(self, explanation: Explanation, /) -> None: ...

    async def remove_explanation(self, explanation_id: UUID) -> bool:
        """False if it is gone already."""

    async def adjustments(self, period_end: date) -> list[Adjustment]:
        """The oldest first."""

    async def adjustment(self, adjustment_id: UUID) -> Adjustment | None: ...

    async def add_adjustment(self, adjustment: Adjustment, /) -> None: ...

    async def remove_adjustment(self, adjustment_id: UUID) -> bool:
        """False if it is gone already."""


class GroupUnitOfWork(UnitOfWork, Protocol):
    @property
    def group(self) -> GroupRecords: ...
