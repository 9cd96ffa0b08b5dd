"""The step that sets the cost of a subsidiary against its capital, which leaves goodwill."""

from collections import defaultdict
from collections.abc import Callable
from datetime import date
from decimal import Decimal
from typing import NamedTuple
from uuid import UUID

from domain.books.results import RETAINED_EARNINGS
from domain.consolidation.companies import CAPITAL, Company, balance_of
from domain.consolidation.earlier_books import net_assets_on
from domain.consolidation.holdings import DAY, WHOLE, Stake, percent_in_words
from domain.consolidation.inputs import Inputs
from domain.consolidation.journal import Journal, credit, debit, netted, removing, up_to
from domain.consolidation.ownership import SHARES
from domain.consolidation.rates import closing_rate
from domain.consolidation.stakes import shares_held
from domain.consolidation.views import EntryKind
from domain.consolidation.working import Working, worded, working
from domain.directory.rates import at_rate
from domain.kernel.accounts import is_within
from domain.kernel.amounts import ZERO
from domain.kernel.findings import Wording
from domain.statements.units import GroupAccount, Unit

COST_DIFFERS = Wording(
    "HOLDING_COST_DIFFERS",
    "{owner} carries its share in {company} at {carried} on 58.01, and the holdings that it still has cost {cost}. "
    "Correct the holding or the books.",
    "Доля {owner} в {company} учтена на счёте 58.01 за {carried}, а оставшиеся у неё доли владения стоили {cost}. "
    "Исправьте долю владения или учёт.",
)
_BOUGHT = Wording(
    "",
    "On {day:%d.%m.%Y} the group paid {cost} for {percent}% of {company}, whose net assets were {net_assets}. "
    "{cost} − {percent}% × {net_assets} = {goodwill}{what}. The shares and all of its capital go{later}.",
    "{day:%d.%m.%Y} группа заплатила {cost} за {percent}% {company}, чьи чистые активы составляли {net_assets}. "
    "{cost} − {percent}% × {net_assets} = {goodwill}{what}. Вложение и весь её капитал исключаются{later}.",
)
_IS_GOODWILL = Wording("", ", which is goodwill", " — это гудвил")
_IS_INCOME = Wording("", ", which is income of that day", " — это доход того дня")
_LATER = Wording(
    "",
    ". Later purchases, for {paid_later}, did not change control, and go against equity",
    ". Позднейшие покупки, на {paid_later}, не изменили контроля и относятся на капитал",
)
_COST = Wording("", "The group's part of the cost", "Стоимость покупки в доле группы")
_NET_ASSETS = Wording("", "Net assets at the purchase", "Чистые активы на дату покупки")
_GOODWILL = Wording("", "Goodwill", "Гудвил")


class Purchase(NamedTuple):
    """The day on which a company came under control."""

    day: date
    stakes: list[Stake]
    # The whole company's, in its own currency.
    net_assets: Decimal
    rate: Decimal
    # The group's effective share, and its part of what the owners paid.
    share: Decimal
    cost: Decimal

    @property
    def translated(self) -> Decimal:
        return at_rate(self.net_assets, self.rate)

    @property
    def goodwill(self) -> Decimal:
        """Negative for a bargain."""
        return self.cost - at_rate(self.translated, self.share)


def purchase_of(journal: Journal, company: Company) -> Purchase | None:
    """None if no holding in it is entered. Without its net assets it blocks, and has no goodwill meanwhile."""
    structure, day = journal.structure, journal.structure.bought_on(company.id)
    if day is None or day == date.min:
        return None
    stakes = [each for each in structure.stakes_in(company.id) if each.is_held_on(day)]
    of_the_day = [each for each in stakes if each.date_from == day]
    rate = WHOLE
    if company.currency:
        entered = next((each.rate for each in of_the_day if each.rate), None)
        rate = entered or journal.rate_on(company.currency, day - DAY) or ZERO
        rate = rate or closing_rate(journal, company, day, (GroupAccount.GOODWILL, RETAINED_EARNINGS))
    net_assets = next((each.net_assets for each in of_the_day if each.net_assets is not None), None)
    if net_assets is None:
        net_assets = net_assets_on(journal, company, day - DAY)
    share = structure.group_share(company.id, day)
    cost = sum((at_rate(each.cost, structure.group_share(each.owner_id, day)) for each in stakes), ZERO)
    if net_assets is None:
        net_assets = cost / share / rate if share and rate else ZERO
    return Purchase(day, stakes, net_assets, rate, share, cost)


def eliminate_purchases(journal: Journal, inputs: Inputs) -> None:
    if not inputs.ownership.entered.stakes:
        return
    capital, shares = journal.balances_on(CAPITAL), journal.balances_on({"58"})
    for company in journal.companies.values():
        purchase = purchase_of(journal, company)
        if purchase is None:
            continue
        held = _shares_in(journal, company, shares)
        units = [] if company.is_gone else [*removing(held), *removing(capital[company.id])]
        if purchase.goodwill > 0 and not company.is_gone:
            units.append(debit(company.id, GroupAccount.GOODWILL, purchase.goodwill))
        elif purchase.goodwill < 0 and purchase.day.year == journal.day.year:
            units.append(credit(purchase.stakes[0].owner_id, "91.01", -purchase.goodwill))
        if not company.is_gone:
            units += _outsiders(journal, company, purchase)
        units.append(credit(company.id, RETAINED_EARNINGS, balance_of(units)))
        stakes = journal.structure.stakes_in(company.id)
        later = sum((each.cost for each in stakes if each.date_from > purchase.day), ZERO)
        journal.post(EntryKind.PURCHASE, netted(units), _working(company, purchase, later))


def _outsiders(journal: Journal, company: Company, purchase: Purchase) -> list[Unit]:
    """Their part of its net assets then, less their part of what a subsidiary paid for it."""
    theirs = purchase.translated - at_rate(purchase.translated, purchase.share)
    units = [credit(company.id, GroupAccount.NCI, theirs)]
    for stake in purchase.stakes:
        if stake.is_kept_after(journal.day) and stake.owner_id in journal.included:
            ours = at_rate(stake.cost, journal.structure.group_share(stake.owner_id, purchase.day))
            units.append(debit(stake.owner_id, GroupAccount.NCI, stake.cost - ours))
    return units


def _shares_in(journal: Journal, company: Company, shares: dict[UUID, list[Unit]]) -> list[Unit]:
    """What its owners carry it at. Books that do not name it give the cost from their unnamed shares."""
    costs: defaultdict[UUID, Decimal] = defaultdict(lambda: ZERO)
    for stake in journal.structure.stakes_in(company.id):
        if stake.owner_id in journal.included:
            costs[stake.owner_id] += stake.cost if stake.is_kept_after(journal.day) else ZERO
    units = []
    for owner, cost in costs.items():
        own = shares_held(journal, owner, company.id)
        if not own:
            own = up_to(filter(_is_unnamed_share, shares[owner]), cost)
            shares[owner] = netted([*shares[owner], *removing(own)])
        if (carried := balance_of(own)) != cost:
            told = worded(
                COST_DIFFERS, owner=journal.companies[owner], company=company, carried=carried, cost=cost
            )
            reach, amount = (SHARES, GroupAccount.GOODWILL, RETAINED_EARNINGS), abs(carried - cost)
            journal.block(told, reach, legal_entity_id=owner, other_entity_id=company.id, amount=amount)
        units += own
    return units


def _is_unnamed_share(unit: Unit) -> bool:
    is_share = is_within(unit.account, SHARES) or unit.account == "58"
    return is_share and unit.partner_id is None and unit.balance > 0


def _working(company: Company, purchase: Purchase, later: Decimal) -> Callable[[], Working]:
    cost, net_assets, goodwill = purchase.cost, purchase.translated, purchase.goodwill
    return working(
        _BOUGHT,
        [(_COST, cost, None), (_NET_ASSETS, net_assets, company.id), (_GOODWILL, goodwill, company.id)],
        day=purchase.day,
        company=company,
        cost=cost,
        percent=percent_in_words(purchase.share),
        net_assets=net_assets,
        goodwill=goodwill,
        what=_IS_GOODWILL if goodwill > 0 else _IS_INCOME if goodwill else "",
        later=_LATER if later else "",
        paid_later=later,
    )
