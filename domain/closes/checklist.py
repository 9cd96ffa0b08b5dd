"""The five steps of a close, and what still stands in the way of each."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date

from domain.books.periods import quarter_to
from domain.closes.cards import Checklist, CloseCard, Step, StepCard, StepStatus
from domain.closes.points import Points
from domain.consolidation.queries import get_consolidation
from domain.model.access import Role, User
from domain.model.cards import Window
from domain.model.errors import Forbidden
from domain.ports.records import UnitOfWork
from domain.ports.reports import OpenBooks
from domain.reconciliation.group import Group
from domain.reconciliation.queries import list_pairs, summarize
from domain.reconciliation.view import PairFilter
from domain.reports.completeness import rows_of
from domain.reports.continuity import list_breaks

_SHOWN = 100
_ALL = Window(limit=2**31)


@dataclass(frozen=True)
class Closing:
    """What the checklist and a sign-off read. Each of these takes a database connection of its own."""

    uow: Callable[[], UnitOfWork]
    books: Callable[[], OpenBooks]
    group: Group


async def open_points(closing: Closing, user: User, period_end: date, *, whole_group: bool) -> Points:
    """Of the companies that the user sees."""
    rows = await rows_of(closing.books(), user, period_end)
    points = Points(period_end, {row.legal_entity_id: row for row in rows if row.is_member})
    async with closing.books() as stored:
        stray = set(await stored.stray_documents(period_end))
    async with closing.uow() as uow:
        documents = await uow.documents.of_period(*quarter_to(period_end))
        stray -= {document.id for document in documents}
        documents += filter(None, [await uow.documents.get(each) for each in stray])
        points.held(await uow.documents.tied_to_close(period_end))
    points.collect()
    points.check(documents, await list_breaks(closing.books(), user, period_end, None, Window(limit=1)))
    unresolved = await list_pairs(
        closing.group, user, period_end, PairFilter(unresolved=True), _ALL, brief=True
    )
    points.reconcile(unresolved.items, await summarize(closing.group, user, period_end, PairFilter()))
    if whole_group:
        points.consolidate(await get_consolidation(closing.group, user, period_end))
    return points


async def read_checklist(closing: Closing, user: User, period_end: date) -> Checklist:
    try:
        await closing.group.require_whole(user, period_end)
    except Forbidden:
        whole_group = False
    else:
        whole_group = True
    points = await open_points(closing, user, period_end, whole_group=whole_group)
    async with closing.uow() as uow:
        close = next((each for each in await uow.closes.versions(period_end) if each.stands), None)
    return Checklist(
        period_end=period_end,
        can_sign=user.role is Role.ADMIN and close is None and not points.blockers,
        close=CloseCard.of(close, in_full=whole_group) if close else None,
        steps=[
            step_card(step, points, is_signed=close is not None, whole_group=whole_group) for step in Step
        ],
    )


def step_card(step: Step, points: Points, *, is_signed: bool, whole_group: bool) -> StepCard:
    blockers, remarks = (
        [each for each in own if each.step == step] for own in (points.blockers, points.remarks)
    )
    blocked = {each.step for each in points.blockers}
    if step is Step.SIGN and is_signed:
        status = StepStatus.ATTENTION if remarks else StepStatus.DONE
    elif step in (Step.CONSOLIDATE, Step.SIGN) and not whole_group:
        status = StepStatus.HIDDEN
    elif step is Step.SIGN:
        status = StepStatus.BLOCKED if blocked else StepStatus.READY
    elif blockers:
        status = StepStatus.BLOCKED
    else:
        # What has not come cannot have been checked, reconciled or consolidated.
        status = StepStatus.ATTENTION if remarks or Step.COLLECT in blocked else StepStatus.DONE
    return StepCard(
        step=step,
        status=status,
        blockers=blockers[:_SHOWN],
        blocker_count=len(blockers),
        remarks=remarks[:_SHOWN],
        remark_count=len(remarks),
    )
