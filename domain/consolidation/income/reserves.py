"""Reserves against a member are reversed, and the VAT on a pair's advances goes up to the smaller."""

from domain.books.results import RETAINED_EARNINGS
from domain.consolidation.companies import Company, balance_of
from domain.consolidation.income.group import Group, Pair
from domain.consolidation.income.postings import OTHER_COSTS, OTHER_INCOME
from domain.consolidation.journal import credit, debit, netted, removing, up_to
from domain.consolidation.views import EntryKind
from domain.consolidation.working import worded
from domain.kernel.amounts import ZERO
from domain.kernel.findings import Wording

# Each with the claims that it may stand against.
_RESERVES = {"59": ("58",), "63": ("60", "62", "76")}
ON_ADVANCES_RECEIVED, ON_ADVANCES_PAID = "76.АВ", "76.ВА"

RESERVES_UNKNOWN = Wording(
    "GROUP_RESERVES_UNKNOWN",
    "{company} has reserves on account {account} and claims of {claims} on members, and no report by counterparty "
    "from {start:%d.%m.%Y} tells whether the reserves are against them.",
    "У {company} есть резервы на счёте {account} и требования к организациям группы на {claims}, а без ведомости по "
    "контрагентам с {start:%d.%m.%Y} не видно, созданы ли резервы под них.",
)
_WANTED = Wording(
    "RESERVES_WANTED",
    "It is needed by counterparty: reserves against members are reversed.",
    "Нужна ведомость по контрагентам: резервы под организации группы исключаются.",
)
_REVERSED = Wording(
    "",
    "{seller} has a reserve of {reserve} against {buyer}. It goes, with the {made} made and the "
    "{released} released this year.",
    "У {seller} резерв {reserve} под {buyer}. Он исключается вместе с созданным ({made}) и восстановленным "
    "({released}) в этом году.",
)
_VAT = Wording(
    "",
    "On advances from {buyer}, {seller} has paid {paid} of VAT, and the buyer has reclaimed {reclaimed}. "
    "The smaller cancels.",
    "С авансов {buyer} продавец {seller} начислил НДС {paid}, а покупатель принял к вычету {reclaimed}. "
    "Погашается меньшая сумма.",
)
_RESERVE = Wording("", "The reserve", "Резерв")
_ON_RECEIVED = Wording("", "Account 76.АВ", "Счёт 76.АВ")
_ON_PAID = Wording("", "Account 76.ВА", "Счёт 76.ВА")


def reverse_reserves(group: Group, pair: Pair) -> None:
    """The seller is the one that has made them. A debt that was written off against one is a pair's difference."""
    maker, held = pair.seller, pair.of_seller.held(*_RESERVES)
    moved = pair.of_seller.dealings.turnover_on(*_RESERVES)
    if pair.one_has_left or not (held or moved):
        return
    made, released = moved.credit, min(moved.debit, max(-group.on_line(maker, OTHER_INCOME), ZERO))
    units = [*removing(held), credit(maker.id, OTHER_COSTS, made), debit(maker.id, OTHER_INCOME, released)]
    units.append(credit(maker.id, RETAINED_EARNINGS, balance_of(units)))
    reserve = -balance_of(held)
    how = pair.working(
        _REVERSED, [(_RESERVE, reserve, maker.id)], reserve=reserve, made=made, released=released
    )
    group.journal.post(EntryKind.RESERVES, netted(units), how, borne_by=maker.id)


def ask_for_reserves(group: Group, company: Company) -> None:
    """Earlier quarters matter only if a member is known to have had a reserve against it."""
    year, members = group.years[company.id], group.journal.included
    for account, claims_on in _RESERVES.items():
        hidden = year.hides_counterparties(account)
        if not hidden:
            continue
        claims = [
            each
            for each in group.held(company, *claims_on)
            if each.partner_id in members and each.balance > 0
        ]
        names_a_member = any(each.partner_id in members for each in group.held(company, account))
        if names_a_member or (claims and hidden[-1].end == year.span.end):
            amount, reserves = balance_of(claims), -balance_of(group.held(company, account))
            group.journal.block(
                worded(
                    RESERVES_UNKNOWN, company=company, account=account, claims=amount, start=hidden[0].start
                ),
                (account, OTHER_INCOME, OTHER_COSTS),
                legal_entity_id=company.id,
                account=account,
                amount=min(amount, reserves) or None,
                reports=group.wanted(company, [account], year.span, _WANTED()),
            )


def eliminate_vat_on_advances(group: Group, pair: Pair) -> None:
    """What only one side has is a real balance with the budget, and stays."""
    paid = pair.of_seller.held(ON_ADVANCES_RECEIVED)
    reclaimed = pair.of_buyer.held(ON_ADVANCES_PAID)
    ours, theirs = balance_of(paid), -balance_of(reclaimed)
    if (amount := min(ours, theirs)) > 0:
        units = up_to((unit for unit in paid if unit.balance > 0), amount)
        units += up_to((unit for unit in reclaimed if unit.balance < 0), amount)
        inputs = [(_ON_RECEIVED, ours, pair.seller.id), (_ON_PAID, theirs, pair.buyer.id)]
        how = pair.working(_VAT, inputs, paid=ours, reclaimed=theirs)
        group.journal.post(EntryKind.VAT_ON_ADVANCES, removing(units), how)
