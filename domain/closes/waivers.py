"""Accepting a blocker with a reason, and taking that back."""

from datetime import date
from uuid import UUID, uuid4

from domain.closes.blockers import Waiver
from domain.closes.points.gathering import read_state
from domain.closes.ports import UnitOfWork
from domain.closes.reports.period import Period
from domain.documents.ports.objects import ObjectStore
from domain.documents.signed_periods import require_open
from domain.kernel.access import User, found
from domain.kernel.audit import Action, Details, deed
from domain.kernel.errors import Conflict, NotFound
from domain.kernel.findings import Finding, Wording
from domain.kernel.paging import Page, Window, page_of

NO_SUCH_BLOCKER = Wording(
    "NOT_FOUND",
    "The period has no such blocker. It may have been cleared meanwhile.",
    "У периода нет такого открытого вопроса. Возможно, он уже решён.",
)
BLOCKER_CHANGED = Wording(
    "CHECKLIST_CHANGED",
    "The blocker has changed since you saw it. Look at it again.",
    "Вопрос изменился с тех пор, как вы его видели. Посмотрите его ещё раз.",
)
ALREADY_WAIVED = Wording(
    "ALREADY_WAIVED",
    "{author} has waived this blocker already.",
    "Этот вопрос уже принят как есть: {author}.",
)
_ADDED = Wording(
    Action.WAIVER_ADD, "Waived for {day:%d.%m.%Y}: {blocker}", "Принято как есть на {day:%d.%m.%Y}: {blocker}"
)
_REMOVED = Wording(
    Action.WAIVER_REMOVE,
    "The waiver for {day:%d.%m.%Y} was removed: {blocker}",
    "Отменено принятие на {day:%d.%m.%Y}: {blocker}",
)


async def waive(
    uow: UnitOfWork,
    snapshot: UnitOfWork,
    objects: ObjectStore | None,
    user: User,
    period_end: date,
    blocker_id: UUID,
    reason: str,
    cause: str | None,
) -> Waiver:
    """`cause` is the one that the user saw. Raises Forbidden, NotFound or Conflict."""
    user.require_signer()
    async with snapshot:
        points = (await read_state(snapshot, objects, period_end)).points
    async with uow:
        await require_open(uow, period_end)
        await uow.waivers.lock(period_end)
        waivable = [
            *points.blockers,
            *points.waived,
            *(each for each in points.remarks if each.is_immaterial),
        ]
        blocker = next((each for each in waivable if each.id == blocker_id), None)
        if blocker is None:
            raise NotFound(NO_SUCH_BLOCKER())
        if cause not in (None, blocker.cause):
            raise Conflict(BLOCKER_CHANGED())
        for earlier in await uow.waivers.of_period(period_end):
            if earlier.blocker_id == blocker_id:
                if earlier.cause == blocker.cause:
                    raise Conflict(ALREADY_WAIVED(author=earlier.author))
                await uow.waivers.remove(earlier.id)
        waiver = blocker.accepted(uuid4(), period_end, reason, user.id, user.email, uow.now())
        await uow.waivers.add(waiver)
        await _audit(uow, user, _ADDED, waiver, reason)
        await uow.commit()
    return waiver


async def remove_waiver(uow: UnitOfWork, user: User, waiver_id: UUID, reason: str | None) -> None:
    """Raises Forbidden, NotFound or Conflict."""
    user.require_signer()
    async with uow:
        waiver = found(await uow.waivers.get(waiver_id))
        await require_open(uow, waiver.period_end)
        found(await uow.waivers.remove(waiver_id) or None)
        await _audit(uow, user, _REMOVED, waiver, reason)
        await uow.commit()


async def list_waivers(period: Period, objects: ObjectStore | None, window: Window) -> Page[Waiver]:
    """The oldest first, lapsed ones too. Of a signed period, those that it was signed with. Raises Forbidden."""
    await period.require_whole_group()
    uow, period_end = period.uow, period.end
    if period.signed:
        waivers = sorted(period.signed.waivers, key=lambda each: each.created_at)
    else:
        standing = {
            each.waiver.id
            for each in (await read_state(uow, objects, period_end)).points.waived
            if each.waiver
        }
        given = await uow.waivers.of_period(period_end)
        waivers = [each.model_copy(update={"is_lapsed": each.id not in standing}) for each in given]
    return page_of(waivers, window)


async def _audit(uow: UnitOfWork, user: User, wording: Wording, waiver: Waiver, reason: str | None) -> None:
    """The record names no company, as the blocker may tell of several."""
    blocker = Finding(code=waiver.code, message=waiver.message, message_ru=waiver.message_ru)
    state = Details.of("waiver", waiver)
    before, after = (state, None) if wording is _REMOVED else (None, state)
    told = wording(day=waiver.period_end, blocker=blocker)
    await uow.audit.record(deed(told, user, uow.now(), waiver.id, before=before, after=after, reason=reason))
