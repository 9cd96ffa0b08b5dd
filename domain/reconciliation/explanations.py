"""Explaining a difference, and taking the explanation back."""

from dataclasses import replace
from decimal import Decimal
from uuid import UUID, uuid4

from domain.adjustments.checking import checked_lines
from domain.adjustments.model import AdjustmentLine
from domain.directory.queries import entities_in_scope
from domain.documents.signed_periods import require_open
from domain.kernel.access import Role, User, found
from domain.kernel.amounts import in_words
from domain.kernel.audit import Details, deed
from domain.kernel.errors import Conflict, Forbidden, Refused
from domain.kernel.findings import Finding, Wording, joined
from domain.reconciliation.comparison import Comparison
from domain.reconciliation.item_words import in_both_languages
from domain.reconciliation.ports import UnitOfWork
from domain.reconciliation.queries import view_of
from domain.reconciliation.transit import missing_entry
from domain.reconciliation.views import IN_TRANSIT, Explanation, NewExplanation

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
NO_REASON = Wording(
    "REASON_REQUIRED",
    "Give a reason, or the postings' items that explain it.",
    "Укажите причину или проводки, которые объясняют расхождение.",
)
OTHER_ITEMS = Wording(
    "ITEMS_DO_NOT_EXPLAIN",
    "The items must be this pair's, and add up to the amount in the direction of its difference.",
    "Проводки должны относиться к этой паре и в сумме давать объясняемую часть расхождения с тем же знаком.",
)
ONLY_IN_TRANSIT = Wording(
    "NOT_IN_TRANSIT",
    "A receiver, an account and VAT are given only for goods or cash in transit.",
    "Получателя, счёт и НДС указывают только для товаров или денег в пути.",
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


async def explain(uow: UnitOfWork, user: User, new: NewExplanation) -> Explanation:
    """Raises NotFound, Forbidden, Conflict or Refused."""
    new = new.model_copy(update={"amount": abs(new.amount)})
    async with uow:
        await uow.closes.lock(shared=True)
        await uow.explanations.lock(new.period_end)
        view = await view_of(uow, user, new.period_end)
        comparison = found(view.find(new.entity_a_id, new.entity_b_id))
        user.require(Role.EDITOR)
        if comparison.hidden:
            raise Forbidden(BOTH_SIDES_ONLY())
        await require_open(uow, new.period_end)
        pair = view.pair(comparison, brief=True)
        if not pair.unexplained or pair.a_balance is None or pair.b_balance is None:
            raise Conflict(NOTHING_TO_EXPLAIN())
        if not new.amount:
            raise Refused(NO_AMOUNT())
        if new.amount > pair.unexplained:
            raise Refused(TOO_LARGE(left=in_words(pair.unexplained)))
        difference = pair.a_balance + pair.b_balance + pair.adjusted
        reason = _reason(new, comparison, difference)
        lines = await _entry(uow, new, comparison, difference)
        explanation = Explanation(
            id=uuid4(),
            period_end=new.period_end,
            entity_a_id=new.entity_a_id,
            entity_b_id=new.entity_b_id,
            amount=new.amount,
            reason=reason.message,
            reason_ru=reason.message_ru,
            a_balance=pair.a_balance,
            b_balance=pair.b_balance,
            adjusted=pair.adjusted,
            author_id=user.id,
            author=user.email,
            created_at=uow.now(),
            kind=new.kind,
            items=list(new.items),
            receiver_id=lines[0].legal_entity_id if lines else None,
            lines=lines,
        )
        await uow.explanations.add(explanation)
        await _audit(uow, user, _ADDED, explanation, new.reason)
        await uow.commit()
    return explanation


def _reason(new: NewExplanation, pair: Comparison, difference: Decimal) -> Finding:
    """The person's own words, or else the items in both languages. Raises Refused."""
    names = {side.id: side.entity.name for side in (pair.a, pair.b)}
    amount = new.amount.copy_sign(difference)
    are_of_pair = all(each.legal_entity_id in names for each in new.items)
    if new.items and not (are_of_pair and sum(each.difference for each in new.items) == amount):
        raise Refused(OTHER_ITEMS())
    if new.reason:
        return Finding(code="", message=new.reason)
    if not new.items:
        raise Refused(NO_REASON())
    return in_both_languages(new.items, names)


async def _entry(
    uow: UnitOfWork, new: NewExplanation, pair: Comparison, difference: Decimal
) -> list[AdjustmentLine]:
    """Raises Refused."""
    if new.kind not in IN_TRANSIT:
        if new.receiver_id or new.account or new.vat:
            raise Refused(ONLY_IN_TRANSIT())
        return []
    return await checked_lines(uow, new.period_end, missing_entry(pair, difference, new))


async def remove_explanation(uow: UnitOfWork, user: User, explanation_id: UUID, reason: str | None) -> None:
    """Raises NotFound unless the user sees both companies, Forbidden or Conflict."""
    async with uow:
        explanation = found(await uow.explanations.get(explanation_id))
        found(
            {explanation.entity_a_id, explanation.entity_b_id} <= (await entities_in_scope(uow, user)).keys()
            or None
        )
        user.require(Role.EDITOR)
        await require_open(uow, explanation.period_end)
        found(await uow.explanations.remove(explanation_id) or None)
        await _audit(uow, user, _REMOVED, explanation, reason)
        await uow.commit()


async def _audit(
    uow: UnitOfWork, user: User, wording: Wording, explanation: Explanation, reason: str | None
) -> None:
    """Only those who see both companies are shown the record."""
    a, b = [
        found(await uow.directory.get(each)) for each in (explanation.entity_a_id, explanation.entity_b_id)
    ]
    told = wording(amount=in_words(explanation.amount), a=a.name, b=b.name, day=explanation.period_end)
    if explanation.reason_ru:
        items = Finding(code="", message=explanation.reason, message_ru=explanation.reason_ru)
        told = joined([told, items], " ", told.code)
    state = Details.of("explanation", explanation)
    before, after = (state, None) if wording is _REMOVED else (None, state)
    record = deed(told, user, uow.now(), explanation.id, before=before, after=after, reason=reason)
    await uow.audit.record(replace(record, pair_ids=[a.id, b.id]))
