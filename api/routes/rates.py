"""Rates of exchange."""

from typing import Annotated

from fastapi import Query, Request

from api.backend import Caller, Given, Paged, PeriodEnd, Snapshot
from api.routes.lists import LIST_BODY, sheets_sent
from api.routes.router import Router
from domain.closes import rates
from domain.closes.rates import ImportedRates
from domain.directory.rates import Rate
from domain.kernel.entered import Label
from domain.kernel.paging import Page, page_of
from domain.kernel.periods import Day

router = Router(prefix="/rates", tags=["directory"])

Currency = Annotated[Label | None, Query(description="An ISO code.")]


class NewRate(Rate, frozen=True):
    """Its rates may be numbers or text."""


@router.get("")
async def list_rates(
    _: Caller, uow: Snapshot, window: Paged, currency: Currency = None, period_end: Day | None = None
) -> Page[Rate]:
    """The latest first."""
    return page_of(await rates.list_rates(uow, currency, period_end), window)


@router.post("", status_code=201)
async def set_rate(rate: NewRate, user: Caller, backend: Given) -> Rate:
    """It takes the place of that day's. 409 if a signed period has another."""
    return await rates.set_rate(backend.uow(), user, Rate(**dict(rate)))


@router.post("/import", status_code=201, openapi_extra=LIST_BODY)
async def import_rates(
    request: Request, user: Caller, backend: Given, currency: Currency = None
) -> ImportedRates:
    """From the Bank of Russia's daily rates: those of each month's end. A refusal has the `row_number`."""
    async with backend.snapshot() as uow:
        await rates.require_editor(uow, user)
    return await rates.import_rates(backend.uow(), user, await sheets_sent(request, backend), currency)


@router.delete("", status_code=204)
async def remove_rate(currency: Label, period_end: PeriodEnd, user: Caller, backend: Given) -> None:
    await rates.remove_rate(backend.uow(), user, currency, period_end)
