"""The steps that post what people have entered: the missing side of what is in transit, and adjustments."""

from domain.adjustments.model import Adjustment, AdjustmentKind, AdjustmentLine
from domain.consolidation.inputs import Inputs
from domain.consolidation.journal import Journal
from domain.consolidation.posting import AdjustmentPoster
from domain.consolidation.views import EntryKind
from domain.consolidation.working import worded, working
from domain.directory.rates import at_rate
from domain.kernel.findings import Finding, Wording
from domain.reconciliation.views import Explanation, ExplanationKind

NO_KIND = Wording(
    "ADJUSTMENT_WITHOUT_KIND",
    "The adjustment «{description}» of {amount} on {day:%d.%m.%Y} has no kind, so it is not known whether it still "
    "applies. Make it one-off, standing or reversing.",
    "У корректировки «{description}» на {amount} на {day:%d.%m.%Y} не указан вид, и неизвестно, действует ли она "
    "сейчас. Сделайте её разовой, постоянной или сторнируемой.",
)
OF_AN_OUTSIDER = Wording(
    "ADJUSTMENT_OF_NON_MEMBER",
    "The adjustment «{description}» of {amount} is posted, and names a company that is not a member on this date. "
    "Give it a last period, or change it.",
    "Корректировка «{description}» на {amount} проведена, но в ней указана организация, которая на эту дату не "
    "входит в группу. Укажите её последний период или измените её.",
)
_IN_TRANSIT = Wording(
    "",
    "{what} of {amount} left {sender}, and {receiver} has yet to book it: {reason}. This is its entry, for this date "
    "only.",
    "{what} на {amount} от {sender}, а {receiver} это ещё не отразила: {reason}. Это её проводка, только на эту дату.",
)
_WHAT = {
    ExplanationKind.GOODS_IN_TRANSIT: Wording("", "A delivery", "Товары в пути"),
    ExplanationKind.CASH_IN_TRANSIT: Wording("", "A payment", "Деньги в пути"),
}
_EXPLAINED = Wording("", "Explained as in transit", "Объяснено как находящееся в пути")
_DIFFERENCE = Wording("", "The pair's difference", "Расхождение пары")
_ENTERED = Wording(
    "", "«{description}»: {amount}, by {author}.", "«{description}»: {amount}, автор {author}."
)
_CARRIED = Wording(
    "",
    "«{description}»: {amount}, by {author}, standing since {day:%d.%m.%Y}.",
    "«{description}»: {amount}, автор {author}, действует с {day:%d.%m.%Y}.",
)
_REVERSED = Wording(
    "",
    "«{description}», by {author}, is reversed after {day:%d.%m.%Y}: {amount} goes between 84 and this year's P&L.",
    "«{description}», автор {author}, сторнирована после {day:%d.%m.%Y}: {amount} между счётом 84 и результатом года.",
)
_AMOUNT = Wording("", "The adjustment's amount", "Сумма корректировки")


def post_in_transit(journal: Journal, inputs: Inputs) -> None:
    """The receiver books it in the next period, whose journal has no such entry: that is the reversal."""
    explanations = [
        each
        for each in inputs.reconciliation.explanations()
        if each.lines
        and not each.is_lapsed
        and {each.entity_a_id, each.entity_b_id} <= journal.included.keys()
    ]
    lines = [_in_the_groups_currency(journal, each) for each in explanations]
    entries = AdjustmentPoster(journal, before_eliminations=True).units_of(lines)
    for explanation, units in zip(explanations, entries, strict=True):
        a, b = explanation.entity_a_id, explanation.entity_b_id
        sender, receiver = (b, a) if a == explanation.receiver_id else (a, b)
        difference = explanation.a_balance + explanation.b_balance + explanation.adjusted
        how = working(
            _IN_TRANSIT,
            [(_DIFFERENCE, difference, None), (_EXPLAINED, explanation.amount, explanation.receiver_id)],
            what=_WHAT[explanation.kind or ExplanationKind.GOODS_IN_TRANSIT],
            amount=explanation.amount,
            sender=journal.companies[sender],
            receiver=journal.companies[receiver],
            reason=Finding(code="", message=explanation.reason, message_ru=explanation.reason_ru),
        )
        journal.post(EntryKind.IN_TRANSIT, units, how, explanation_id=explanation.id)


def _in_the_groups_currency(journal: Journal, explanation: Explanation) -> list[AdjustmentLine]:
    """Two companies that keep their books in one foreign currency are compared, and explained, in it."""
    a, b = journal.companies[explanation.entity_a_id], journal.companies[explanation.entity_b_id]
    if a.currency is None or a.currency != b.currency:
        return explanation.lines
    asset, *others = (
        line.model_copy(update={"debit": at_rate(line.debit, a.rate), "credit": at_rate(line.credit, a.rate)})
        for line in explanation.lines
    )
    return [asset.model_copy(update={"debit": -sum(line.amount for line in others)}), *others]


def post_pair_adjustments(journal: Journal, inputs: Inputs) -> None:
    """They come before the eliminations, so that these find the two sides agreeing."""
    adjustments = [each for each in inputs.adjustments if _names_a_partner(each)]
    _post(
        journal, EntryKind.PAIR_ADJUSTMENT, adjustments, AdjustmentPoster(journal, before_eliminations=True)
    )


def post_other_adjustments(journal: Journal, inputs: Inputs) -> None:
    adjustments = [each for each in inputs.adjustments if not _names_a_partner(each)]
    _post(journal, EntryKind.ADJUSTMENT, adjustments, AdjustmentPoster(journal, before_eliminations=False))
    for each in inputs.without_a_kind:
        _block(journal, each, NO_KIND)


def _names_a_partner(adjustment: Adjustment) -> bool:
    return any(line.counterparty_id for line in adjustment.lines)


def _post(journal: Journal, kind: EntryKind, adjustments: list[Adjustment], poster: AdjustmentPoster) -> None:
    members = journal.members.sides.keys() - {each.id for each in journal.companies.values() if each.is_gone}
    entries = poster.units_of([each.lines for each in adjustments])
    for adjustment, units in zip(adjustments, entries, strict=True):
        wording = _ENTERED
        if adjustment.is_carried:
            wording = _REVERSED if adjustment.kind is AdjustmentKind.REVERSING else _CARRIED
        how = working(wording, [(_AMOUNT, adjustment.amount, None)], **_facts(adjustment))
        journal.post(kind, units, how, adjustment_id=adjustment.id)
        named = {
            each for line in adjustment.lines for each in (line.legal_entity_id, line.counterparty_id) if each
        }
        if not named <= members:
            _block(journal, adjustment, OF_AN_OUTSIDER)


def _block(journal: Journal, adjustment: Adjustment, wording: Wording) -> None:
    told, accounts = worded(wording, **_facts(adjustment)), [line.account for line in adjustment.lines]
    journal.block(told, accounts, adjustment_id=adjustment.id, amount=adjustment.amount)


def _facts(adjustment: Adjustment) -> dict[str, object]:
    return {**dict(adjustment), "amount": adjustment.amount, "day": adjustment.period_end}
