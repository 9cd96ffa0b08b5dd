"""Entering rates of exchange. One that a standing close records cannot change."""

import asyncio
from collections.abc import Iterable, Sequence
from datetime import date

from pydantic import BaseModel, Field

from domain.closes.model import Section
from domain.closes.ports import UnitOfWork
from domain.directory.daily_rates import rates_in
from domain.directory.lists import Grid
from domain.directory.queries import require_whole_group
from domain.directory.rates import Rate, Rates, require_foreign, require_likely
from domain.kernel.access import Role, User, found
from domain.kernel.audit import Action, Details, deed
from domain.kernel.errors import Conflict
from domain.kernel.findings import Finding, Wording

RATE_IS_SIGNED = Wording(
    "PERIOD_CLOSED",
    "The period to {period_end} was signed with another rate of {currency} on {day}. An admin must reopen it first.",
    "Период по {period_end:%d.%m.%Y} подписан с другим курсом {currency} на {day:%d.%m.%Y}. Сначала администратор "
    "должен открыть его заново.",
)
KEPT_AS_SIGNED = Wording(
    "RATE_KEPT",
    "The rate of {currency} on {day} differs in the file, and stays as it was signed.",
    "Курс {currency} на {day:%d.%m.%Y} в файле другой, но оставлен таким, каким был подписан.",
)
_SET = Wording(
    Action.POLICY_UPDATE,
    "The rate of {currency} on {day} was set.",
    "Задан курс {currency} на {day:%d.%m.%Y}.",
)
_REMOVED = Wording(
    Action.POLICY_UPDATE,
    "The rate of {currency} on {day} was removed.",
    "Удалён курс {currency} на {day:%d.%m.%Y}.",
)


class ImportedRates(BaseModel):
    items: list[Rate] = Field(description="One for each month's end in the file, as it now stands.")
    changed: int
    warnings: list[Finding]


class _Signed(BaseModel):
    rates: list[Rate] = []


async def list_rates(uow: UnitOfWork, currency: str | None, period_end: date | None) -> list[Rate]:
    """The latest first."""
    code = currency and currency.upper()
    rates = sorted(
        (await uow.rates.all()).all, key=lambda each: (-each.period_end.toordinal(), each.currency)
    )
    return [each for each in rates if code in (None, each.currency) and period_end in (None, each.period_end)]


async def require_editor(uow: UnitOfWork, user: User, days: Iterable[date] = ()) -> None:
    """A rate moves the whole group's figures. Raises Forbidden."""
    user.require(Role.EDITOR)
    for day in {uow.now().date(), *days}:
        await require_whole_group(uow, user, day)


async def set_rate(uow: UnitOfWork, user: User, typed: Rate) -> Rate:
    """In place of that day's. Raises Forbidden, Refused or Conflict."""
    async with uow:
        await require_editor(uow, user, [typed.period_end])
        rate = typed.model_copy(update={"currency": require_foreign(typed.currency)})
        stored = await _locked(uow)
        require_likely([rate], stored)
        was = stored.on(rate.currency, rate.period_end)
        if was and not rate.keeps(was):
            await _require_unsigned(uow, was)
        await _put(uow, user, rate, was)
        await uow.commit()
    return rate


async def import_rates(
    uow: UnitOfWork, user: User, sheets: Sequence[Grid], currency: str | None
) -> ImportedRates:
    """All of the file's or none, but for those that are signed. Raises Forbidden or Refused."""
    async with uow:
        stored = await _locked(uow)
        rates, warnings = await asyncio.to_thread(rates_in, sheets, currency, stored)
        await require_editor(uow, user, (each.period_end for each in rates))
        require_likely(rates, stored)
        signed, standing, changed = await _signed(uow), [], 0
        for rate in rates:
            was, now = stored.on(rate.currency, rate.period_end), rate
            if was and not now.keeps(was) and (was.currency, was.period_end) in signed:
                warnings.append(KEPT_AS_SIGNED(currency=was.currency, day=was.period_end))
                now = was
            await _put(uow, user, now, was)
            standing.append(now)
            changed += now != was
        await uow.commit()
    return ImportedRates(items=standing, changed=changed, warnings=warnings)


async def remove_rate(uow: UnitOfWork, user: User, currency: str, day: date) -> None:
    """Raises Forbidden, NotFound or Conflict."""
    async with uow:
        await require_editor(uow, user, [day])
        was = found((await _locked(uow)).on(currency.upper(), day))
        await _require_unsigned(uow, was)
        await uow.rates.remove(was)
        told = _REMOVED(currency=was.currency, day=day)
        await uow.audit.record(deed(told, user, uow.now(), before=Details.of("rate", was)))
        await uow.commit()


async def _locked(uow: UnitOfWork) -> Rates:
    """Until the transaction ends, nobody else changes one or signs a period."""
    await uow.closes.lock(shared=True)
    await uow.rates.lock()
    return await uow.rates.all()


async def _put(uow: UnitOfWork, user: User, rate: Rate, was: Rate | None) -> None:
    if rate != was:
        await uow.rates.put(rate)
        told, before = _SET(currency=rate.currency, day=rate.period_end), was and Details.of("rate", was)
        await uow.audit.record(deed(told, user, uow.now(), before=before, after=Details.of("rate", rate)))


async def _require_unsigned(uow: UnitOfWork, rate: Rate) -> None:
    if period_end := (await _signed(uow)).get((rate.currency, rate.period_end)):
        raise Conflict(RATE_IS_SIGNED(period_end=period_end, currency=rate.currency, day=rate.period_end))


async def _signed(uow: UnitOfWork) -> dict[tuple[str, date], date]:
    """The rates that standing closes record, each with the end of the latest such period."""
    signed: dict[tuple[str, date], date] = {}
    for close in await uow.closes.versions():
        if close.stands:
            section = await uow.closes.section(close.id, Section.RECONCILIATION)
            for rate in (await asyncio.to_thread(_Signed.model_validate_json, section)).rates:
                signed.setdefault((rate.currency, rate.period_end), close.period_end)
    return signed
