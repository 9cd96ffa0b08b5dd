"""What people enter for the consolidation, in Postgres."""

from collections.abc import Collection
from datetime import date
from typing import Protocol
from uuid import UUID

from domain.consolidation.holdings import Holding
from domain.consolidation.income.figures import Entered
from domain.kernel.cache import Cache
from domain.reconciliation import ports as reconciliation


class Holdings(Protocol):
    async def lock(self) -> None:
        """Take it last."""

    async def all(self) -> list[Holding]:
        """The earliest purchase first."""

    async def put(self, holding: Holding) -> None: ...

    async def remove(self, holding_id: UUID) -> None: ...


class PairFigures(Protocol):
    async def lock(self) -> None:
        """Take it last."""

    async def all(self) -> list[Entered]:
        """The oldest first."""

    async def of_periods(self, ends: Collection[date]) -> list[Entered]:
        """With all the assets, which have no period. The oldest first."""

    async def digest(self, ends: Collection[date]) -> str:
        """It changes with any of `of_periods`."""

    async def of_pair(self, seller_id: UUID, buyer_id: UUID) -> list[Entered]: ...

    async def put(self, figures: Entered) -> None: ...

    async def remove(self, figures_id: UUID) -> None: ...


class UnitOfWork(reconciliation.UnitOfWork, Protocol):
    cache: Cache

    @property
    def holdings(self) -> Holdings: ...

    @property
    def pair_figures(self) -> PairFigures: ...
