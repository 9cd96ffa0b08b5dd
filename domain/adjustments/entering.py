"""Entering an adjustment, changing it, copying it to a later period and removing it.

Each raises Forbidden unless the user is an editor who sees the whole group, and Conflict if it would change what is
posted in a signed period, be that the adjustment's own or a later one.
"""

from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from typing import NamedTuple
from uuid import UUID, uuid4

from domain.adjustments.carrying import in_force, standing_lines
from domain.adjustments.checking import checked_lines
from domain.adjustments.model import Adjustment, AdjustmentKind, AdjustmentLine
from domain.adjustments.ports import UnitOfWork
from domain.directory.queries import require_whole_group
from domain.documents.signed_periods import PERIOD_IS_SIGNED
from domain.kernel.access import Role, User, found
from domain.kernel.amounts import in_words
from domain.kernel.audit import Action, Details, deed
from domain.kernel.errors import Conflict, Refused
from domain.kernel.findings import Wording
from domain.kernel.periods import month_end, quarter_ending

NOT_LATER = Wording(
    "PERIOD_NOT_LATER",
    "An adjustment can be copied only to a period that ends after {day:%d.%m.%Y}.",
    "Корректировку можно скопировать только в период, который кончается после {day:%d.%m.%Y}.",
)
ALREADY_COPIED = Wording(
    "ALREADY_COPIED",
    "This adjustment has already been copied to {day:%d.%m.%Y}.",
    "Эта корректировка уже скопирована на {day:%d.%m.%Y}.",
)
REVERSING_COPIED = Wording(
    "ADJUSTMENT_REVERSES",
    "A reversing adjustment is taken back by itself and cannot be copied. Enter the later period's own.",
    "Сторнируемая корректировка отменяется сама, и скопировать её нельзя. Введите в следующем периоде новую.",
)
LAST_PERIOD = Wording(
    "INVALID_PERIOD",
    "Only a standing adjustment has a last period, and that is its own ({day:%d.%m.%Y}) or a later one.",
    "Последний период указывают только для постоянной корректировки, и не раньше её собственного "
    "({day:%d.%m.%Y}).",
)
CARRIED_INTO_SIGNED = Wording(
    PERIOD_IS_SIGNED.code,
    "This would change what is carried into the signed period that ends on {period_end}. Reopen it, or make the "
    "change from a later period on: give the adjustment a last period, or copy it there and change the copy.",
    "Это изменило бы подписанный период по {period_end:%d.%m.%Y}, куда корректировка переносится. Откройте его "
    "заново или внесите изменение с более позднего периода: укажите последний период либо измените копию.",
)
_ADDED = Wording(
    Action.ADJUSTMENT_ADD,
    "The adjustment «{description}» of {amount} on {day:%d.%m.%Y} was entered.",
    "Введена корректировка «{description}» на {amount} на {day:%d.%m.%Y}.",
)
_CHANGED = Wording(
    Action.ADJUSTMENT_UPDATE,
    "The adjustment «{description}» of {amount} on {day:%d.%m.%Y} was changed.",
    "Изменена корректировка «{description}» на {amount} на {day:%d.%m.%Y}.",
)
_REMOVED = Wording(
    Action.ADJUSTMENT_REMOVE,
    "The adjustment «{description}» of {amount} on {day:%d.%m.%Y} was removed.",
    "Удалена корректировка «{description}» на {amount} на {day:%d.%m.%Y}.",
)


class Draft(NamedTuple):
    description: str
    lines: list[AdjustmentLine]
    kind: AdjustmentKind | None = None
    last_period_end: date | None = None


async def get_adjustment(uow: UnitOfWork, user: User, adjustment_id: UUID) -> Adjustment:
    """As it was entered. A viewer may read it too. Raises NotFound."""
    adjustment = found(await uow.adjustments.get(adjustment_id))
    await require_whole_group(uow, user, adjustment.period_end)
    return adjustment


async def add_adjustment(uow: UnitOfWork, user: User, period_end: date, draft: Draft) -> Adjustment:
    """Raises Refused unless it balances, on accounts that the chart or the members' books have."""
    async with uow:
        await require_editor(uow, user, period_end)
        draft = draft._replace(lines=await checked_lines(uow, period_end, draft.lines))
        adjustment = new_adjustment(uow, user, period_end, draft)
        await add_all(uow, user, await locked_adjustments(uow), [adjustment])
        await uow.commit()
    return adjustment


async def change_adjustment(
    uow: UnitOfWork, user: User, adjustment_id: UUID, changes: Mapping[str, object], reason: str | None
) -> Adjustment:
    """`changes` are fields of a `Draft`.

    The kind and the last period may change after its own period is signed, since they only reach forward.
    """
    async with uow:
        stored = await locked_adjustments(uow)
        was = await _editable(uow, user, stored, adjustment_id)
        now = was.model_copy(update=changes)
        if now.lines != was.lines:
            now.lines = await checked_lines(uow, now.period_end, now.lines)
        if now.kind is not AdjustmentKind.STANDING and "last_period_end" not in changes:
            now.last_period_end = None
        _require_last_period(now)
        if now != was:
            after = [now if each is was else each for each in stored]
            await _require_signed_periods_kept(uow, stored, after, now.period_end)
            await uow.adjustments.replace(now)
            await _audit(uow, user, _CHANGED, was, now, reason)
            await uow.commit()
    return now


async def copy_adjustment(
    uow: UnitOfWork, user: User, adjustment_id: UUID, period_end: date | None
) -> Adjustment:
    """By default to the next period. From there on the copy takes the place of a standing original."""
    async with uow:
        stored = await locked_adjustments(uow)
        original = await _editable(uow, user, stored, adjustment_id)
        period_end = period_end or next_period(original.period_end)
        if period_end <= original.period_end:
            raise Refused(NOT_LATER(day=original.period_end))
        await require_editor(uow, user, period_end)
        if original.kind is AdjustmentKind.REVERSING:
            raise Conflict(REVERSING_COPIED())
        if any(each.series == original.series and each.period_end == period_end for each in stored):
            raise Conflict(ALREADY_COPIED(day=period_end))
        last = original.last_period_end and max(original.last_period_end, period_end)
        draft = Draft(original.description, standing_lines(original, period_end), original.kind, last)
        copy = new_adjustment(uow, user, period_end, draft)
        copy.copied_from_id, copy.origin_id = original.id, original.series
        await add_all(uow, user, stored, [copy])
        await uow.commit()
    return copy


async def remove_adjustment(uow: UnitOfWork, user: User, adjustment_id: UUID, reason: str | None) -> None:
    """Its copies stay."""
    async with uow:
        stored = await locked_adjustments(uow)
        adjustment = await _editable(uow, user, stored, adjustment_id)
        after = [each for each in stored if each is not adjustment]
        await _require_signed_periods_kept(uow, stored, after, adjustment.period_end)
        await uow.adjustments.remove(adjustment_id)
        await _audit(uow, user, _REMOVED, adjustment, None, reason)
        await uow.commit()


def next_period(period_end: date) -> date:
    """The next quarter's end after a quarter's, else the nearest month's end."""
    day = period_end + timedelta(days=1)
    return month_end(day.year, (day.month + 2) // 3 * 3 if quarter_ending(period_end) else day.month)


async def require_editor(uow: UnitOfWork, user: User, period_end: date) -> None:
    await require_whole_group(uow, user, period_end)
    user.require(Role.EDITOR)


async def locked_adjustments(uow: UnitOfWork) -> list[Adjustment]:
    """All of them. Until the transaction ends, nobody else changes one or signs a period."""
    await uow.closes.lock(shared=True)
    await uow.adjustments.lock_all()
    return await uow.adjustments.all()


def new_adjustment(uow: UnitOfWork, user: User, period_end: date, draft: Draft) -> Adjustment:
    adjustment = Adjustment(
        id=uuid4(),
        period_end=period_end,
        author_id=user.id,
        author=user.email,
        created_at=uow.now(),
        **draft._asdict(),
    )
    _require_last_period(adjustment)
    return adjustment


async def add_all(uow: UnitOfWork, user: User, stored: list[Adjustment], added: Sequence[Adjustment]) -> None:
    """`added` are of one period, and `stored` come from `locked_adjustments`."""
    await _require_signed_periods_kept(uow, stored, [*stored, *added], added[0].period_end)
    for adjustment in added:
        await uow.adjustments.add(adjustment)
        await _audit(uow, user, _ADDED, None, adjustment)


async def _editable(uow: UnitOfWork, user: User, stored: list[Adjustment], adjustment_id: UUID) -> Adjustment:
    adjustment = found(next((each for each in stored if each.id == adjustment_id), None))
    await require_editor(uow, user, adjustment.period_end)
    return adjustment


def _require_last_period(adjustment: Adjustment) -> None:
    last = adjustment.last_period_end
    if last and (adjustment.kind is not AdjustmentKind.STANDING or last < adjustment.period_end):
        raise Refused(LAST_PERIOD(day=adjustment.period_end))


async def _require_signed_periods_kept(
    uow: UnitOfWork, before: list[Adjustment], after: list[Adjustment], own_period: date
) -> None:
    def posted(adjustments: list[Adjustment], period_end: date) -> dict[UUID, object]:
        return {each.id: (each.description, each.lines) for each in in_force(adjustments, period_end)}

    for period_end in sorted(await uow.closes.signed_periods()):
        if posted(before, period_end) != posted(after, period_end):
            wording = PERIOD_IS_SIGNED if period_end == own_period else CARRIED_INTO_SIGNED
            raise Conflict(wording(period_end=period_end))


async def _audit(
    uow: UnitOfWork,
    user: User,
    wording: Wording,
    before: Adjustment | None,
    after: Adjustment | None,
    reason: str | None = None,
) -> None:
    adjustment = found(after or before)
    told = wording(
        description=adjustment.description, amount=in_words(adjustment.amount), day=adjustment.period_end
    )
    record = deed(
        told,
        user,
        uow.now(),
        adjustment.id,
        related_object_id=adjustment.copied_from_id,
        before=before and Details.of("adjustment", before),
        after=after and Details.of("adjustment", after),
        reason=reason,
    )
    await uow.audit.record(record)
