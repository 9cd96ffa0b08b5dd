"""Interest goes against interest, and dividends go when they are declared. The payer's books give both."""

from decimal import Decimal

from domain.books.results import RETAINED_EARNINGS
from domain.consolidation.companies import Company
from domain.consolidation.income.group import Group, Pair, by_rates
from domain.consolidation.income.postings import OTHER_COSTS, OTHER_INCOME, Debited
from domain.consolidation.journal import credit, debit, netted
from domain.consolidation.views import EntryKind
from domain.kernel.amounts import ZERO
from domain.kernel.findings import Wording
from domain.statements.units import Unit
from domain.statements.views import ItemKind

_INTEREST = Wording(
    "",
    "{buyer} has accrued {accrued} of interest to {seller} since {start:%d.%m.%Y}. {amount} comes off the interest "
    "paid and the interest received.",
    "{buyer} с {start:%d.%m.%Y} начислила {seller} проценты на {accrued}. {amount} исключается из процентов к уплате "
    "и к получению.",
)
_DIVIDENDS = Wording(
    "",
    "{buyer} has declared {accrued} of dividends to {seller} since {start:%d.%m.%Y}. {amount} is no income of the "
    "group, and goes back to retained earnings.",
    "{buyer} с {start:%d.%m.%Y} объявила {seller} дивиденды на {accrued}. {amount} — не доход группы и возвращается в "
    "нераспределённую прибыль.",
)
_ACCRUED = Wording("", "Accrued in the payer's books", "Начислено в учёте плательщика")
_NOT_INCOME = Wording(
    "",
    "the payer has accrued so much more {what} than the other has in its income",
    "плательщик начислил настолько больше ({what}), чем отражено в доходах получателя",
)
_NOT_CUT = Wording(
    "",
    "only the payer's account cards can tell how much of these {what} falls in their time together in the group",
    "только карточки счетов плательщика покажут, какая часть суммы ({what}) приходится на время в группе",
)
_CARDS = Wording(
    "CARDS_WANTED",
    "Its cards are needed to count only the days on which both companies were in the group.",
    "Карточки счёта нужны, чтобы учесть только те дни, когда обе организации входили в группу.",
)
_WHAT = {
    ItemKind.INTEREST: Wording("", "interest", "проценты"),
    ItemKind.DIVIDENDS: Wording("", "dividends", "дивиденды"),
}
_ACCRUED_ON = {ItemKind.INTEREST: {"66", "67"}, ItemKind.DIVIDENDS: {"75"}}


def eliminate_interest(group: Group, pair: Pair) -> Decimal:
    """Returns how much of the lender's other income from the borrower it accounts for."""
    _find_interest_among_costs(group, pair)
    accrued = pair.of_buyer.interest
    cost = min(accrued, group.on_line(pair.buyer, OTHER_COSTS))
    earned = _at_receivers_rates(group, pair, cost, ItemKind.INTEREST)
    amount = _as_far_as_income(group, pair, earned or cost, ItemKind.INTEREST)
    paid = cost if earned else amount
    if amount > 0:
        units = [
            *taken_off(group, pair.seller, OTHER_INCOME, ItemKind.INTEREST, amount),
            *taken_off(group, pair.buyer, OTHER_COSTS, ItemKind.INTEREST, paid),
            pair.exchange_difference(amount - paid),
        ]
        inputs = [(_ACCRUED, accrued, pair.buyer.id), *by_rates(amount - paid)]
        group.journal.post(
            EntryKind.INTEREST, netted(units), pair.working(_INTEREST, inputs, accrued=accrued, amount=amount)
        )
    return accrued


def eliminate_dividends(group: Group, pair: Pair) -> Decimal:
    """The outsiders' part lowers their share through the payer's net assets. Returns as `eliminate_interest`."""
    declared = pair.of_buyer.dividends
    if declared <= 0:
        return ZERO
    # The receiver's income is net of any tax that the payer withholds.
    claimed = pair.of_seller.dealings.turnover_on("76").debit
    net = min(declared, claimed) if claimed > 0 else declared
    net = _at_receivers_rates(group, pair, net, ItemKind.DIVIDENDS) or net
    amount = _as_far_as_income(group, pair, net, ItemKind.DIVIDENDS)
    if amount > 0:
        units = taken_off(group, pair.seller, OTHER_INCOME, ItemKind.DIVIDENDS, amount)
        units.append(credit(pair.seller.id, RETAINED_EARNINGS, amount))
        how = pair.working(_DIVIDENDS, [(_ACCRUED, declared, pair.buyer.id)], accrued=declared, amount=amount)
        group.journal.post(EntryKind.DIVIDENDS, netted(units), how, borne_by=pair.seller.id)
    return net


def _find_interest_among_costs(group: Group, pair: Pair) -> None:
    """A borrower may accrue it on 76. That is so if it accrues none on the loan, and both have as much as interest."""
    posted = pair.of_buyer
    amount = posted.bought.get(Debited.OTHER_COSTS, ZERO)
    if posted.interest or amount <= 0:
        return
    loans = pair.of_buyer.held("66", "67")
    has_loan = loans or pair.of_buyer.dealings.turnover_on("66", "67")
    paid = group.on_line(pair.buyer, OTHER_COSTS, kind=ItemKind.INTEREST)
    received = -group.on_line(pair.seller, OTHER_INCOME, kind=ItemKind.INTEREST)
    if has_loan and amount <= min(paid, received):
        posted.interest = posted.bought.pop(Debited.OTHER_COSTS)


def _at_receivers_rates(group: Group, pair: Pair, accrued: Decimal, kind: ItemKind) -> Decimal | None:
    """Its claim, or all its income of that kind, if only the rates can have parted that from the payer's figure."""
    if accrued <= 0 or not pair.in_two_currencies:
        return None
    claimed = pair.of_seller.dealings.turnover_on("76").debit
    income = -group.on_line(pair.seller, OTHER_INCOME, kind=kind)
    own = min((each for each in (claimed, income) if each > 0), default=ZERO)
    return own if pair.may_differ_by_rates(own, accrued) else None


def _as_far_as_income(group: Group, pair: Pair, accrued: Decimal, kind: ItemKind) -> Decimal:
    """What can be eliminated. The rest blocks, unless the pair's balances differ by as much."""
    if accrued <= 0:
        return ZERO
    what, roots, reach = _WHAT[kind](), _ACCRUED_ON[kind], (OTHER_INCOME, OTHER_COSTS)
    if uncut := pair.of_buyer.dealings.uncut & roots:
        reports = group.wanted(pair.buyer, uncut, pair.span, _CARDS())
        group.block_what_stays(pair, _NOT_CUT(what=what), accrued, min(roots), reach, reports)
        return ZERO
    income = -sum(group.on_line(pair.seller, OTHER_INCOME, kind=each) for each in (kind, ItemKind.OTHER))
    own = pair.of_seller.dealings
    if own.postings and not (own.unsplit or own.uncut or pair.in_two_currencies):
        income = min(income, pair.of_seller.other_income)
    amount = max(min(accrued, Decimal(income)), ZERO)
    if accrued - amount > group.differences(pair):
        group.block_what_stays(pair, _NOT_INCOME(what=what), accrued - amount, min(roots), reach)
    return amount


def taken_off(group: Group, company: Company, account: str, kind: ItemKind, amount: Decimal) -> list[Unit]:
    """From the items of that kind. A company that has not named its items has it among the others."""
    named = min(amount, abs(group.on_line(company, account, kind=kind)))
    post = debit if account == OTHER_INCOME else credit
    return [post(company.id, account, named, item_kind=kind), post(company.id, account, amount - named)]
