"""Who holds which share in which company, and what that comes to on a given day."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date, datetime, timedelta
from decimal import ROUND_HALF_UP, Decimal
from uuid import UUID

from pydantic import BaseModel, Field

from domain.kernel.amounts import Money
from domain.kernel.findings import Finding

DAY = timedelta(days=1)
WHOLE = Decimal(1)
_CONTROL = Decimal("0.5")


class Stake(BaseModel, frozen=True, from_attributes=True):
    """One purchase of shares. A further purchase is another, and so is a part that is sold apart."""

    owner_id: UUID
    company_id: UUID
    percent: Decimal
    date_from: date = Field(description="The first day on which the owner has it.")
    cost: Money = Field(description="In the group's currency.")
    net_assets: Money | None = Field(
        default=None,
        description="The whole company's at the purchase, in its own currency. Null takes them from its books of "
        "the day before.",
    )
    rate: Decimal | None = Field(
        default=None, description="Roubles for one unit of that currency, on that day."
    )
    date_to: date | None = Field(default=None, description="The day of its sale, at whose end it is gone.")
    proceeds: Money | None = None

    @property
    def share(self) -> Decimal:
        return self.percent / 100

    def is_held_on(self, day: date) -> bool:
        return self.date_from <= day <= (self.date_to or date.max)

    def is_kept_after(self, day: date) -> bool:
        return self.date_from <= day < (self.date_to or date.max)


class Holding(Stake, frozen=True):
    id: UUID
    author: str = Field(description="The e-mail address of whoever entered or last changed it.")
    created_at: datetime


class Structure:
    """Stakes in which no company owns itself. One in which there are none is wholly the group's: a parent or a sister."""

    def __init__(self, stakes: Iterable[Stake] = ()) -> None:
        self.stakes: list[Stake] = []
        self._in: defaultdict[UUID, list[Stake]] = defaultdict(list)
        self.add(stakes)

    def add(self, stakes: Iterable[Stake]) -> None:
        """All those in some companies that have none so far."""
        for stake in sorted(stakes, key=lambda each: each.date_from):
            self.stakes.append(stake)
            self._in[stake.company_id].append(stake)

    def stakes_in(self, company_id: UUID) -> list[Stake]:
        """The earliest first."""
        return self._in.get(company_id, [])

    def group_share(self, company_id: UUID, day: date, *, after_sales: bool = False) -> Decimal:
        """The effective share, through every owner. With `after_sales`, at the very end of the day."""
        stakes = self.stakes_in(company_id)
        share = Decimal(0) if stakes else WHOLE
        for stake in stakes:
            if stake.is_kept_after(day) if after_sales else stake.is_held_on(day):
                share += stake.share * self.group_share(stake.owner_id, day, after_sales=after_sales)
        return share

    def owners_of(self, company_id: UUID) -> set[UUID]:
        """Direct or not, at any time."""
        owners: set[UUID] = set()
        waiting = [company_id]
        while waiting:
            found = {stake.owner_id for stake in self.stakes_in(waiting.pop())} - owners
            owners |= found
            waiting += found
        return owners

    def direct_share(self, company_id: UUID, day: date) -> Decimal:
        return sum((each.share for each in self.stakes_in(company_id) if each.is_held_on(day)), Decimal(0))

    def controls(self, company_id: UUID, day: date) -> bool:
        return self.direct_share(company_id, day) > _CONTROL

    def bought_on(self, company_id: UUID) -> date | None:
        """When the stakes last rose above a half or, if they never have, above nothing."""
        days = [stake.date_from for stake in self.stakes_in(company_id)]
        for bar in (_CONTROL, 0):
            for day in reversed(days):
                before = self.direct_share(company_id, day - DAY) if day > date.min else 0
                if before <= bar < self.direct_share(company_id, day):
                    return day
        return None

    def changes(self, company_id: UUID, after: date, until: date) -> list[date]:
        """The days on which the group's share in it is another than on the day before."""
        days: set[date] = set()
        for each in (company_id, *self.owners_of(company_id)):
            for stake in self.stakes_in(each):
                days |= {stake.date_from, stake.date_to + DAY} if stake.date_to else {stake.date_from}
        return [
            day
            for day in sorted(days)
            if after < day <= until
            and self.group_share(company_id, day) != self.group_share(company_id, day - DAY)
        ]


def as_percent(share: Decimal) -> Decimal:
    return Decimal(f"{(share * 100).quantize(Decimal('0.000001'), ROUND_HALF_UP).normalize():f}")


def number_in_words(number: Decimal) -> Finding:
    english = f"{number.normalize():f}"
    return Finding(code="", message=english, message_ru=english.replace(".", ","))


def percent_in_words(share: Decimal) -> Finding:
    return number_in_words(as_percent(share))
