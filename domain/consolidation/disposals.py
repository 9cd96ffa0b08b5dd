"""The step that puts the group's gain on this year's sales of shares in the place of the seller's own."""

from decimal import Decimal

from domain.books.results import RETAINED_EARNINGS
from domain.consolidation.companies import Company, balance_of
from domain.consolidation.earlier_books import net_assets_on
from domain.consolidation.holdings import WHOLE, Stake, percent_in_words
from domain.consolidation.inputs import Inputs
from domain.consolidation.journal import Journal, credit, debit, netted
from domain.consolidation.purchases import purchase_of
from domain.consolidation.views import EntryKind
from domain.consolidation.working import worded, working
from domain.directory.rates import at_rate
from domain.kernel.accounts import is_within
from domain.kernel.amounts import ZERO
from domain.kernel.findings import Wording
from domain.statements.units import Unit
from domain.statements.views import ItemKind

_INCOME, _COSTS = "91.01", "91.02"
SALE_NOT_BOOKED = Wording(
    "SALE_NOT_IN_BOOKS",
    "{owner} sold a share in {company} that cost {cost} for {proceeds}, and its account 91 does not hold so much. "
    "Correct the holding, or book the sale.",
    "{owner} продала долю в {company} стоимостью {cost} за {proceeds}, а на её счёте 91 таких сумм нет. Исправьте "
    "долю владения или отразите продажу.",
)
_SOLD = Wording(
    "",
    "{company} left on {day:%d.%m.%Y}. What was received or kept, {proceeds}, less its net assets of {net_assets} and "
    "goodwill of {goodwill}, plus the outsiders' {outsiders}, is the group's gain: {gain}. It takes the place of the "
    "seller's own, {own}.",
    "{company} выбыла {day:%d.%m.%Y}. Полученное и оставшееся, {proceeds}, минус её чистые активы {net_assets} и гудвил "
    "{goodwill}, плюс неконтролирующая доля {outsiders} — это прибыль группы: {gain}. Она заменяет прибыль продавца, "
    "{own}.",
)
_PART_SOLD = Wording(
    "",
    "On {day:%d.%m.%Y} {owner} sold {percent}% of {company}, which stayed in the group. {proceeds} − {cost} = {own} is "
    "no profit of the group, and goes to equity.",
    "{day:%d.%m.%Y} {owner} продала {percent}% {company}, которая осталась в группе. {proceeds} − {cost} = {own} не "
    "прибыль группы и относится на капитал.",
)
_PROCEEDS = Wording(
    "", "Proceeds, and what is kept at its cost", "Выручка от продажи и оставшаяся доля по стоимости"
)
_NET_ASSETS = Wording("", "Net assets on its last day", "Чистые активы на последний день")
_GOODWILL = Wording("", "Goodwill, less its impairment", "Гудвил за вычетом обесценения")
_OUTSIDERS = Wording("", "The outsiders' part", "Неконтролирующая доля")
_OWN_GAIN = Wording("", "The seller's own gain", "Прибыль в учёте продавца")


def post_disposals(journal: Journal, inputs: Inputs) -> None:
    for company in journal.companies.values():
        stakes = [
            each for each in journal.structure.stakes_in(company.id) if each.owner_id in journal.companies
        ]
        last = company.span.end
        for stake in stakes:
            is_of_leaving = company.is_gone and stake.date_to == last
            if stake.date_to and company.span.start <= stake.date_to <= last and not is_of_leaving:
                _post_part_sold(journal, company, stake)
        if company.is_gone and (held := [each for each in stakes if each.is_held_on(last)]):
            _post_leaving(journal, company, held, inputs.impairments[company.id])


def _post_part_sold(journal: Journal, company: Company, stake: Stake) -> None:
    units = _without_own_gain(journal, company, stake)
    own = balance_of(units)
    how = working(
        _PART_SOLD,
        [(_OWN_GAIN, own, stake.owner_id)],
        day=stake.date_to,
        owner=journal.companies[stake.owner_id],
        company=company,
        percent=percent_in_words(stake.share),
        proceeds=stake.proceeds or ZERO,
        cost=stake.cost,
        own=own,
    )
    journal.post(EntryKind.DISPOSAL, netted([*units, credit(stake.owner_id, RETAINED_EARNINGS, own)]), how)


def _post_leaving(journal: Journal, company: Company, stakes: list[Stake], impairment: Decimal) -> None:
    """A share that is kept stays at its cost. An owner's own outsiders share in its gain, but not in the goodwill."""
    last, purchase = company.span.end, purchase_of(journal, company)
    in_own_currency = net_assets_on(journal, company, last)
    if in_own_currency is None or purchase is None:
        return
    net_assets, goodwill = at_rate(in_own_currency, company.rate), max(purchase.goodwill, ZERO) - impairment
    gains: list[tuple[Stake | None, Decimal]] = [(None, -goodwill)]
    units: list[Unit] = []
    proceeds = ZERO
    for stake in stakes:
        owner, is_sold = journal.companies[stake.owner_id], stake.date_to == last
        # Of a company that leaves with its owner, only the group's part of that owner is given up.
        goes_along = owner.is_gone and owner.span.end == last
        part = journal.structure.group_share(owner.id, last) if goes_along else WHOLE
        received = at_rate((stake.proceeds or ZERO) if is_sold else stake.cost, part)
        gains.append((None if goes_along else stake, received - at_rate(net_assets, stake.share * part)))
        proceeds += received
        units += _without_own_gain(journal, company, stake) if is_sold else []
    own, gain = balance_of(units), sum((amount for _, amount in gains), ZERO)
    for of_stake, amount in gains:
        units.append(credit(of_stake.owner_id if of_stake else None, _INCOME if gain > 0 else _COSTS, amount))
    units += [credit(unit.legal_entity_id, RETAINED_EARNINGS, unit.balance) for unit in units]

    outsiders = gain - proceeds + net_assets + goodwill
    figures = {
        "proceeds": proceeds,
        "net_assets": net_assets,
        "goodwill": goodwill,
        "outsiders": outsiders,
        "own": own,
    }
    names = _PROCEEDS, _NET_ASSETS, _GOODWILL, _OUTSIDERS, _OWN_GAIN
    inputs = [(name, amount, None) for name, amount in zip(names, figures.values(), strict=True)]
    journal.post(
        EntryKind.DISPOSAL,
        netted(units),
        working(_SOLD, inputs, company=company, day=last, gain=gain, **figures),
    )


def _without_own_gain(journal: Journal, company: Company, stake: Stake) -> list[Unit]:
    """The seller has booked the proceeds and the cost, or else only their difference."""
    owner, proceeds = journal.companies[stake.owner_id], stake.proceeds or ZERO
    books = owner.earlier.get(owner.span.end)
    other = [unit for unit in (books.units if books else ()) if unit.item_kind is ItemKind.OTHER]
    income, costs = (
        at_rate(abs(balance_of(unit for unit in other if is_within(unit.account, account))), owner.rate)
        for account in (_INCOME, _COSTS)
    )
    if proceeds <= income and stake.cost <= costs:
        return [debit(owner.id, _INCOME, proceeds), credit(owner.id, _COSTS, stake.cost)]
    own = proceeds - stake.cost
    if not -costs <= own <= income:
        told = worded(SALE_NOT_BOOKED, owner=owner, company=company, cost=stake.cost, proceeds=proceeds)
        journal.block(
            told, (_INCOME, _COSTS), legal_entity_id=owner.id, other_entity_id=company.id, amount=proceeds
        )
    return [debit(owner.id, _INCOME if own > 0 else _COSTS, own)]
