"""What the tolerance and people's explanations make of a compared pair."""

from collections.abc import Sequence
from decimal import Decimal

from domain.books.findings import in_words
from domain.model.findings import Wording
from domain.reconciliation.cards import Explanation, ReconciledPair, Resolution
from domain.reconciliation.classes import SettlementClass
from domain.reconciliation.comparison import Comparison
from domain.reconciliation.doubts import warning_about
from domain.reports.cards import PairStatus

CLASS_MISMATCH = Wording(
    "CLASS_MISMATCH",
    "The totals agree only because unlike debts cancel: {amount} of {one} against {other}.",
    "Итоги сходятся только за счёт разных видов расчётов: «{one}» против «{other}» на {amount}.",
)
CLASS_NAMES = {
    SettlementClass.TRADE: Wording("TRADE", "trade", "Торговые расчёты"),
    SettlementClass.LOAN: Wording("LOAN", "loans", "Займы"),
    SettlementClass.DIVIDEND: Wording("DIVIDEND", "dividends", "Дивиденды"),
    SettlementClass.OTHER: Wording("OTHER", "other settlements", "Прочие расчёты"),
    SettlementClass.INVESTMENT: Wording("INVESTMENT", "investments", "Вложения в капитал"),
}


def resolve(
    comparison: Comparison, tolerance: Decimal, explanations: Sequence[Explanation], *, brief: bool = False
) -> ReconciledPair:
    """`explanations` are the pair's, with A and B in either order."""
    pair = comparison.brief
    changes: dict[str, object] = {} if brief else comparison.details()
    if comparison.hidden:
        # Even the size of an explanation would tell the other side's figure.
        return pair.model_copy(update=changes) if changes else pair
    if pair.a_currency:
        tolerance = Decimal(0)
    judged = [as_it_stands(explanation, pair) for explanation in explanations]
    if judged and not brief:
        changes["explanations"] = judged
    if pair.status is PairStatus.DIFFERENT and pair.difference:
        explained = sum((each.amount for each in judged if not each.is_lapsed), Decimal(0))
        unexplained = max(abs(pair.difference) - explained, Decimal(0))
        changes["unexplained"] = unexplained
        if unexplained <= tolerance:
            changes["resolution"] = Resolution.EXPLAINED if explained else Resolution.WITHIN_TOLERANCE
    left = comparison.unmatched
    if any(left.values()) and (net := abs(sum(left.values(), Decimal(0)))) <= tolerance:
        one, other = max(left, key=left.__getitem__), min(left, key=left.__getitem__)
        # The smaller of the debits and the credits: the rest is the difference itself.
        amount = (sum(map(abs, left.values()), Decimal(0)) - net) / 2
        if amount > tolerance:
            finding = CLASS_MISMATCH(
                amount=in_words(amount), one=CLASS_NAMES[one](), other=CLASS_NAMES[other]()
            )
            changes |= {
                "needs_check": True,
                "warnings": [*pair.warnings, warning_about(pair.entity_a_id, finding)],
            }
    return pair.model_copy(update=changes) if changes else pair


def as_it_stands(explanation: Explanation, pair: ReconciledPair | None) -> Explanation:
    """With A and B in the pair's order, and marked if the balances are no longer those that it explained."""
    if pair and explanation.entity_a_id != pair.entity_a_id:
        explanation = explanation.model_copy(
            update={
                "entity_a_id": explanation.entity_b_id,
                "entity_b_id": explanation.entity_a_id,
                "a_balance": explanation.b_balance,
                "b_balance": explanation.a_balance,
            }
        )
    stands = pair and (explanation.a_balance, explanation.b_balance) == (pair.a_balance, pair.b_balance)
    return explanation.model_copy(update={"is_lapsed": not stands})
