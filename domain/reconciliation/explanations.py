"""Explaining a difference, and taking the explanation back."""

from datetime import date
from decimal import Decimal
from uuid import UUID, uuid4

from domain.books.findings import in_words
from domain.closes.guard import require_open
from domain.model.access import Role, User, found
from domain.model.audit import Action, AuditRecord, Details
from domain.model.errors import Conflict, Forbidden, Refused
from domain.model.findings import Wording
from domain.reconciliation.cards import Explanation
from domain.reconciliation.group import Group
from domain.reconciliation.ports import GroupUnitOfWork
from domain.reconciliation.view import ReconciliationView

BOTH_SIDES_ONLY = Wording(
    "BOTH_SIDES_ONLY",
    "Only someone who sees both companies can explain their difference.",
    "Объяснить расхождение может только тот, кто видит обе организации.",
)
NOTHING_TO_EXPLAIN = Wording(
    "NOTHING_TO_EXPLAIN",
    "The pair has no difference to explain: it matches, is explained in full, or could not be compared.",
    "Объяснять нечего: пара сходится, расхождение уже объяснено или сальдо не удалось сравнить.",
)
TOO_LARGE = Wording(
    "EXPLANATION_TOO_LARGE",
    "Only {left} of the difference is left to explain.",
    "Необъяснённая часть расхождения — только {left}.",
)
NO_AMOUNT = Wording(
    "EXPLANATION_EMPTY", "Give the amount that this explains.", "Укажите сумму, которую это объясняет."
)
_ADDED = Wording(
    "EXPLANATION_ADD",
    "{amount} of the difference between {a} and {b} on {day:%d.%m.%Y} was explained.",
    "Объяснено {amount} из расхождения между {a} и {b} на {day:%d.%m.%Y}.",
)
_REMOVED = Wording(
    "EXPLANATION_REMOVE",
    "The explanation of {amount} between {a} and {b} on {day:%d.%m.%Y} was removed.",
    "Удалено объяснение на {amount} между {a} и {b} на {day:%d.%m.%Y}.",
)


async def explain(
    group: Group, user: User, period_end: date, a: UUID, b: UUID, amount: Decimal, reason: str
) -> Explanation:
    """The sign of `amount` does not matter. Raises NotFound, Forbidden, Conflict or Refused."""
    members = await group.members(period_end)
    async with group.uow() as uow:
        visible = await uow.group.visible_ids(user)
        comparison = found(ReconciliationView(members, visible).find(a, b))
        user.require(Role.EDITOR)
        if comparison.hidden:
            raise Forbidden(BOTH_SIDES_ONLY())
        await require_open(uow, period_end)
        await uow.group.lock(period_end)
        view = ReconciliationView(members, visible, explanations=await uow.group.explanations(period_end))
        pair = view.card(comparison, brief=True)
        if not pair.unexplained or pair.a_balance is None or pair.b_balance is None:
            raise Conflict(NOTHING_TO_EXPLAIN())
        if not amount:
            raise Refused(NO_AMOUNT())
        if abs(amount) > pair.unexplained:
            raise Refused(TOO_LARGE(left=in_words(pair.unexplained)))
        explanation = Explanation(
            id=uuid4(),
            period_end=period_end,
            entity_a_id=a,
            entity_b_id=b,
            amount=abs(amount),
            reason=reason,
            a_balance=pair.a_balance,
            b_balance=pair.b_balance,
            author_id=user.id,
            author=user.email,
            created_at=uow.now(),
        )
        await uow.group.add_explanation(explanation)
        await _audit(uow, user, _ADDED, explanation, reason)
        await uow.commit()
    return explanation


async def remove_explanation(group: Group, user: User, explanation_id: UUID, reason: str | None) -> None:
    """Raises NotFound unless the user sees both companies, Forbidden or Conflict."""
    async with group.uow() as uow:
        explanation = found(await uow.group.explanation(explanation_id))
        found({explanation.entity_a_id, explanation.entity_b_id} <= await uow.group.visible_ids(user) or None)
        user.require(Role.EDITOR)
        await require_open(uow, explanation.period_end)
        found(await uow.group.remove_explanation(explanation_id) or None)
        await _audit(uow, user, _REMOVED, explanation, reason)
        await uow.commit()


async def _audit(
    uow: GroupUnitOfWork, user: User, deed: Wording, explanation: Explanation, reason: str | None
) -> None:
    """The record names no company of its own, so those who see one side only are not shown it."""
    a, b = [
        found(await uow.directory.get(each)) for each in (explanation.entity_a_id, explanation.entity_b_id)
    ]
    told = deed(amount=in_words(explanation.amount), a=a.name, b=b.name, day=explanation.period_end)
    state = Details.of("explanation", explanation)
    record = AuditRecord(
        Action(deed.code),
        user.audit_id,
        explanation.id,
        told.message,
        uow.now(),
        before_value=state if deed is _REMOVED else None,
        after_value=state if deed is _ADDED else None,
        description_ru=told.message_ru,
        reason=reason,
    )
    await uow.audit.record(record)
