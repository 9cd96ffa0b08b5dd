"""Manual entries in the consolidation: making one, removing it, and copying it to a later period.

Each raises Forbidden unless the user is an editor who sees the whole group, and Conflict in a signed period.
"""

import asyncio
from collections.abc import Sequence
from datetime import date, timedelta
from uuid import UUID, uuid4

from domain.books.findings import in_words
from domain.closes.guard import require_open
from domain.consolidation.cards import Adjustment, AdjustmentLine
from domain.consolidation.posting import sum_of
from domain.consolidation.sheet import combination_of
from domain.model.access import Role, User, found
from domain.model.audit import Action, AuditRecord, Details
from domain.model.errors import Conflict, Refused
from domain.model.findings import Wording
from domain.model.periods import month_end
from domain.reconciliation.group import Group
from domain.reconciliation.ports import GroupUnitOfWork
from domain.reconciliation.settings import require_account
from domain.reports.books import root_of
from domain.reports.periods import quarter_ending

UNBALANCED = Wording(
    "ADJUSTMENT_UNBALANCED",
    "The debits add up to {debit} and the credits to {credit}. They must be equal.",
    "Сумма по дебету {debit}, по кредиту {credit}. Они должны быть равны.",
)
ONE_SIDE = Wording(
    "ADJUSTMENT_LINE_INVALID",
    "Line {number} must have either a debit or a credit.",
    "В строке {number} должна быть сумма либо по дебету, либо по кредиту.",
)
UNKNOWN_ACCOUNT = Wording(
    "UNKNOWN_ACCOUNT",
    "The chart of accounts has no account {account}.",
    "В плане счетов нет счёта {account}.",
)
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
_ADDED = Wording(
    "ADJUSTMENT_ADD",
    "The adjustment «{description}» of {amount} on {day:%d.%m.%Y} was entered.",
    "Введена корректировка «{description}» на {amount} на {day:%d.%m.%Y}.",
)
_REMOVED = Wording(
    "ADJUSTMENT_REMOVE",
    "The adjustment «{description}» of {amount} on {day:%d.%m.%Y} was removed.",
    "Удалена корректировка «{description}» на {amount} на {day:%d.%m.%Y}.",
)

# They are closed into retained earnings at the year's end.
_RESULT_ACCOUNTS = ("90", "91", "99")
_RETAINED_EARNINGS = "84"


def checked(lines: Sequence[AdjustmentLine]) -> list[AdjustmentLine]:
    """With their accounts spelled as the books spell them. Raises Refused."""
    for number, line in enumerate(lines, 1):
        if bool(line.debit) == bool(line.credit):
            raise Refused(ONE_SIDE(number=number))
    total = sum_of(lines)
    if total.debit != total.credit:
        raise Refused(UNBALANCED(debit=in_words(total.debit), credit=in_words(total.credit)))
    return [line.model_copy(update={"account": require_account(line.account)}) for line in lines]


def next_period(period_end: date) -> date:
    """The next quarter's end after a quarter's, else the nearest month's end."""
    day = min(period_end, date.max - timedelta(1)) + timedelta(1)
    return month_end(day.year, (day.month + 2) // 3 * 3 if quarter_ending(period_end) else day.month)


def carried(adjustment: Adjustment, period_end: date) -> list[AdjustmentLine]:
    if period_end.year == adjustment.period_end.year:
        return adjustment.lines
    return [
        line.model_copy(update={"account": _RETAINED_EARNINGS})
        if root_of(line.account) in _RESULT_ACCOUNTS
        else line
        for line in adjustment.lines
    ]


async def add_adjustment(
    group: Group, user: User, period_end: date, description: str, lines: Sequence[AdjustmentLine]
) -> Adjustment:
    """Raises Refused unless it balances, on accounts that the chart or the companies' books have."""
    await _require_editor(group, user, period_end)
    lines = checked(lines)
    async with group.uow() as uow:
        unknown = {root_of(line.account) for line in lines} - (await uow.group.account_names()).keys()
    if unknown:
        unknown -= (await asyncio.to_thread(combination_of, await group.members(period_end))).accounts
    if unknown:
        raise Refused(UNKNOWN_ACCOUNT(account=min(unknown)))
    async with group.uow() as uow:
        await require_open(uow, period_end)
        return await _enter(uow, user, period_end, description, lines)


async def copy_adjustment(
    group: Group, user: User, adjustment_id: UUID, period_end: date | None
) -> Adjustment:
    """By default to the next period. The original's own period may be signed."""
    original = await _get(group, user, adjustment_id)
    period_end = period_end or next_period(original.period_end)
    if period_end <= original.period_end:
        raise Refused(NOT_LATER(day=original.period_end))
    await _require_editor(group, user, period_end)
    async with group.uow() as uow:
        await require_open(uow, period_end)
        await uow.group.lock(period_end)
        if any(each.copied_from_id == original.id for each in await uow.group.adjustments(period_end)):
            raise Conflict(ALREADY_COPIED(day=period_end))
        return await _enter(
            uow, user, period_end, original.description, carried(original, period_end), original.id
        )


async def remove_adjustment(group: Group, user: User, adjustment_id: UUID, reason: str | None) -> None:
    """Its copies stay."""
    adjustment = await _get(group, user, adjustment_id)
    async with group.uow() as uow:
        await require_open(uow, adjustment.period_end)
        found(await uow.group.remove_adjustment(adjustment_id) or None)
        await _audit(uow, user, _REMOVED, adjustment, reason)
        await uow.commit()


async def _require_editor(group: Group, user: User, period_end: date) -> None:
    await group.require_whole(user, period_end)
    user.require(Role.EDITOR)


async def _get(group: Group, user: User, adjustment_id: UUID) -> Adjustment:
    async with group.uow() as uow:
        adjustment = found(await uow.group.adjustment(adjustment_id))
    await _require_editor(group, user, adjustment.period_end)
    return adjustment


async def _enter(
    uow: GroupUnitOfWork,
    user: User,
    period_end: date,
    description: str,
    lines: list[AdjustmentLine],
    copied_from_id: UUID | None = None,
) -> Adjustment:
    adjustment = Adjustment(
        id=uuid4(),
        period_end=period_end,
        description=description,
        lines=lines,
        author_id=user.id,
        author=user.email,
        created_at=uow.now(),
        copied_from_id=copied_from_id,
    )
    await uow.group.add_adjustment(adjustment)
    await _audit(uow, user, _ADDED, adjustment)
    await uow.commit()
    return adjustment


async def _audit(
    uow: GroupUnitOfWork, user: User, deed: Wording, adjustment: Adjustment, reason: str | None = None
) -> None:
    told = deed(
        description=adjustment.description,
        amount=in_words(sum_of(adjustment.lines).debit),
        day=adjustment.period_end,
    )
    state = Details.of("adjustment", adjustment)
    record = AuditRecord(
        Action(deed.code),
        user.audit_id,
        adjustment.id,
        told.message,
        uow.now(),
        related_object_id=adjustment.copied_from_id,
        before_value=state if deed is _REMOVED else None,
        after_value=state if deed is _ADDED else None,
        description_ru=told.message_ru,
        reason=reason,
    )
    await uow.audit.record(record)
