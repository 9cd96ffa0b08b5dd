"""The entry that is missing while goods or cash are on their way from one member to another.

The sender has debited the receiver, who has not yet credited the sender. So whatever is in transit, in either
direction, makes the pair's difference a debit.
"""

from collections.abc import Sequence
from decimal import Decimal
from uuid import UUID

from domain.adjustments.model import AdjustmentLine
from domain.directory.classes import DEBT_CLASSES, DIVIDEND, LOAN, OTHER, TRADE, SettlementClass
from domain.kernel.accounts import root_of
from domain.kernel.amounts import ZERO
from domain.kernel.errors import Refused
from domain.kernel.findings import Wording
from domain.reconciliation.accounts_used import is_buyers, is_sellers
from domain.reconciliation.comparison import Comparison
from domain.reconciliation.sides import Position, balance_of
from domain.reconciliation.views import ItemFacts, NewExplanation

NOT_IN_TRANSIT = Wording(
    "NOT_IN_TRANSIT",
    "What is in transit leaves an excess of debits, and this pair has an excess of credits. Choose another kind, "
    "and enter an adjustment that names both companies.",
    "Товары или деньги в пути дают превышение дебета, а у этой пары превышение кредита. Выберите другой вид и "
    "введите корректировку с указанием обеих организаций.",
)
RECEIVER_NEEDED = Wording(
    "RECEIVER_NEEDED",
    "The balances do not tell which company has yet to book it. Name the receiver: {a} or {b}.",
    "По сальдо не видно, какая из организаций это ещё не отразила. Укажите получателя: {a} или {b}.",
)
WRONG_VAT = Wording(
    "INVALID_VAT",
    "Only goods in transit have VAT, and it is a part of their amount.",
    "НДС указывают только для товаров в пути, и он входит в их сумму.",
)

_STOCK, _INPUT_VAT, _TRANSFERS = "41.01", "19.03", "57.01"


def missing_entry(pair: Comparison, difference: Decimal, transit: NewExplanation) -> list[AdjustmentLine]:
    """The receiver's, with its debt to the sender last. Raises Refused."""
    if difference < 0:
        raise Refused(NOT_IN_TRANSIT())
    vat = transit.vat or ZERO
    if vat and not (transit.is_goods and vat < transit.amount):
        raise Refused(WRONG_VAT())
    receiver = transit.receiver_id or _by_documents(pair, transit.items) or _by_balances(pair, transit)
    if receiver not in (pair.a.id, pair.b.id):
        raise Refused(RECEIVER_NEEDED(a=pair.a.entity.name, b=pair.b.entity.name))
    own, theirs = pair.compared if receiver == pair.a.id else pair.compared[::-1]
    asset = transit.account or (_STOCK if transit.is_goods else _TRANSFERS)
    lines = [
        AdjustmentLine(account=account, debit=amount, credit=ZERO, increase=True, legal_entity_id=receiver)
        for account, amount in ((asset, transit.amount - vat), (_INPUT_VAT, vat))
        if amount
    ]
    debt = AdjustmentLine(
        account=_account_of_debt(_class_in_transit(pair, transit), own, theirs, transit),
        debit=ZERO,
        credit=transit.amount,
        legal_entity_id=receiver,
        counterparty_id=pair.b.id if receiver == pair.a.id else pair.a.id,
    )
    return [*lines, debt]


def _by_documents(pair: Comparison, items: Sequence[ItemFacts]) -> UUID | None:
    """The one that has booked none of them."""
    silent = {pair.a.id, pair.b.id} - {each.legal_entity_id for each in items}
    return silent.pop() if len(silent) == 1 and all(each.other_amount is None for each in items) else None


def _by_balances(pair: Comparison, transit: NewExplanation) -> UUID | None:
    """Goods go to the buyer, and cash to the seller. A loan's cash may go either way."""
    a, b = (position.debts for position in pair.compared)
    differences: dict[UUID | None, Decimal] = {}
    for seller, buyer, sold, bought in ((pair.a, pair.b, a, b), (pair.b, pair.a, b, a)):
        lines = [each for each in sold if is_sellers(each.account)]
        lines += [each for each in bought if is_buyers(each.account)]
        differences[buyer.id if transit.is_goods else seller.id] = balance_of(lines) or ZERO
    differences[None] = (balance_of(a + b) or ZERO) - sum(differences.values())
    exact = [receiver for receiver, amount in differences.items() if amount == transit.amount]
    possible = exact or [receiver for receiver, amount in differences.items() if amount >= transit.amount]
    return possible[0] if len(possible) == 1 else None


def _class_in_transit(pair: Comparison, transit: NewExplanation) -> SettlementClass:
    """The one whose difference is this amount, or else the largest."""
    left = pair.balances.unmatched
    return max(DEBT_CLASSES, key=lambda kind: (left[kind] == transit.amount, left[kind]))


def _account_of_debt(kind: SettlementClass, own: Position, theirs: Position, transit: NewExplanation) -> str:
    """Where the receiver already keeps such a debt with the sender, or else where it usually would."""
    if kind is TRADE:
        return "60.01" if transit.is_goods else "62.01"
    if lines := own.of(kind):
        return max(lines, key=lambda line: abs(line.balance or ZERO)).account
    sender_lends = any(root_of(line.account) in ("58", "76") for line in theirs.of(kind))
    usual = {LOAN: ("66.03", "58.03"), DIVIDEND: ("75.02", "76.03"), OTHER: ("76.09", "76.09")}
    return usual[kind][0 if sender_lends else 1]
