"""The period that a report is asked for: its signed figures if there are any, unless the request says otherwise."""

from typing import Annotated

from fastapi import Depends, Query

from api.backend import Caller, PeriodEnd, Snapshot
from domain.closes.reports.period import Period

Live = Annotated[bool, Query(description="Today's figures, with what differs, though the period is signed.")]
Version = Annotated[
    int | None, Query(ge=1, lt=2**31, description="Of the period's close; by default the one that stands.")
]


async def _period(
    period_end: PeriodEnd, user: Caller, uow: Snapshot, live: Live = False, version: Version = None
) -> Period:
    return await Period.asked(uow, user, period_end, live=live, version=version)


AskedPeriod = Annotated[Period, Depends(_period)]
