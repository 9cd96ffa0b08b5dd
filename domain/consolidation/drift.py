"""Telling the reader of a signed period's live consolidation that it is no longer the signed one."""

import asyncio

from pydantic import BaseModel

from domain.closes.model import Part
from domain.consolidation.cards import Columns, Consolidation, GroupFinding
from domain.model.access import found
from domain.model.findings import Wording
from domain.ports.records import UnitOfWork

NOT_AS_SIGNED = Wording(
    "NOT_AS_SIGNED",
    "These are not the figures that were signed as version {version}: the group's members or the classes of "
    "accounts have changed since. They differ on account {accounts}.",
    "Это не те данные, что подписаны в версии {version}: с тех пор изменился состав группы или классы "
    "счетов. Отличия на счёте {accounts}.",
)


class _Account(Columns):
    account: str


class _Signed(BaseModel):
    """Without each company's share, which is most of the sheet."""

    items: list[_Account]


async def drift_of(uow: UnitOfWork, sheet: Consolidation) -> list[GroupFinding]:
    """In a transaction of its own. Nothing, unless the period is signed with other figures."""
    async with uow:
        close = next((each for each in await uow.closes.versions(sheet.period_end) if each.stands), None)
        if close is None:
            return []
        stored = found(await uow.closes.part(close.id, Part.CONSOLIDATION))
    signed = await asyncio.to_thread(_Signed.model_validate_json, stored)
    was, now = (
        {(item.account, item.combined, item.eliminations, item.consolidated) for item in each.items}
        for each in (signed, sheet)
    )
    if accounts := sorted({account for account, *_ in was ^ now}):
        told = NOT_AS_SIGNED(version=close.version, accounts=", ".join(accounts))
        return [GroupFinding(**told.model_dump())]
    return []
