"""The five steps of a close, and what still stands in the way of each."""

from collections.abc import Collection
from uuid import UUID

from domain.closes.approvals import approvals_of, lacks_approval
from domain.closes.blockers import Blocker
from domain.closes.model import Close
from domain.closes.points import of_reports
from domain.closes.points.causes import with_causes
from domain.closes.points.gathering import read_state
from domain.closes.points.raw import Point
from domain.closes.points.weighing import OpenPoints
from domain.closes.queries import close_view
from domain.closes.reports.period import Period
from domain.closes.staleness import why_stale
from domain.closes.views import Checklist, CloseView, Step, StepStatus, StepView
from domain.documents.ports.objects import ObjectStore


async def read_checklist(
    period: Period, objects: ObjectStore | None, *, entity_id: UUID | None = None, limit: int = 100
) -> Checklist:
    """A signed period's is as it was signed. Raises NotFound for a company that is not seen."""
    uow, user, period_end = period.uow, period.user, period.end
    await period.companies(entity_id)
    visible, whole_group = await period.companies(), await period.sees_whole_group()
    close = period.close if period.signed or (period.close and period.close.stands) else None
    if period.signed:
        points, digest = _as_signed(period.signed), period.signed.digest
    else:
        state = await read_state(uow, objects, period_end)
        points, digest = state.points, state.digest
    view = await close_view(uow, user, close) if close else None
    if close and close.stands:
        since = [
            *of_reports.held(await uow.documents.tied_to_close(period_end), period_end),
            *(
                Point(Step.SIGN, each, each.legal_entity_id, subject=f"{each.period_end}")
                for each in await why_stale(uow, close)
            ),
        ]
        remarks, _ = with_causes(since, {each.id: each.name for each in visible.values()}, {}, {})
        points.remarks.extend(remarks)

    approvals = await approvals_of(uow, period_end, digest) if whole_group and not close else []
    needs_approval = not close and await lacks_approval(uow, user, period_end, points.waived, approvals)
    shown = OpenPoints(
        *(
            [_as_seen(each, whole_group) for each in own if _is_shown(each, visible, whole_group, entity_id)]
            for own in (points.blockers, points.waived, points.remarks)
        )
    )
    is_whole = whole_group and entity_id is None
    return Checklist(
        period_end=period_end,
        can_sign=user.may_sign and not (close or points.blockers or needs_approval),
        close=view,
        steps=[_step_view(step, shown, view, is_whole, limit) for step in Step],
        digest=digest if whole_group else None,
        waivers=[each.waiver for each in shown.waived if each.waiver],
        needs_approval=needs_approval,
        approvals=approvals,
    )


def _as_signed(close: Close) -> OpenPoints:
    accepted = zip(close.blockers, close.waivers, strict=True)
    return OpenPoints(
        [], [each.model_copy(update={"waiver": waiver}) for each, waiver in accepted], [*close.remarks]
    )


def _is_shown(point: Blocker, visible: Collection[UUID], whole_group: bool, entity_id: UUID | None) -> bool:
    """A point about a pair tells of both sides' figures, and one of the consolidation may tell of anyone's."""
    if entity_id not in (None, point.legal_entity_id, point.other_entity_id):
        return False
    if whole_group:
        return True
    hides_other = point.step == Step.RECONCILE and point.other_entity_id not in (None, *visible)
    return point.legal_entity_id in visible and point.step != Step.CONSOLIDATE and not hides_other


def _as_seen(point: Blocker, whole_group: bool) -> Blocker:
    """Consequences, and a signer's reasons, may tell of other companies."""
    if whole_group:
        return point
    waiver = point.waiver and point.waiver.model_copy(update={"reason": "", "cause": ""})
    return point.model_copy(
        update={"consequences": [], "cause": "", "waiver": waiver, "earlier_waiver": None}
    )


def _step_view(
    step: Step, points: OpenPoints, close: CloseView | None, is_whole: bool, limit: int
) -> StepView:
    blockers, waived, remarks = (
        [each for each in own if each.step == step]
        for own in (points.blockers, points.waived, points.remarks)
    )
    return StepView(
        step=step,
        status=_status(step, points, close, is_whole),
        blockers=blockers[:limit],
        blocker_count=len(blockers),
        waived=waived[:limit],
        waived_count=len(waived),
        remarks=remarks[:limit],
        remark_count=len(remarks),
    )


def _status(step: Step, points: OpenPoints, close: CloseView | None, is_whole: bool) -> StepStatus:
    blocked = {each.step for each in points.blockers}
    noted = {each.step for each in (*points.waived, *points.remarks)}
    noted.update(affected for each in points.all for affected in each.steps_affected)
    if step is Step.SIGN and close:
        is_clean = close.status == "SIGNED" and not (close.has_open_points or close.is_stale or step in noted)
        return StepStatus.DONE if is_clean else StepStatus.ATTENTION
    if step in blocked:
        return StepStatus.BLOCKED
    if step in (Step.CONSOLIDATE, Step.SIGN) and not is_whole:
        return StepStatus.HIDDEN
    if step is Step.SIGN:
        return StepStatus.BLOCKED if blocked else StepStatus.READY
    # What has not come cannot have been checked, reconciled or consolidated.
    return StepStatus.ATTENTION if step in noted or Step.COLLECT in blocked else StepStatus.DONE
