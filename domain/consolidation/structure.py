"""The group's ownership on a date, as its route gives it and as a close records it."""

from collections import defaultdict
from decimal import Decimal
from uuid import UUID

from domain.consolidation.companies import balance_of
from domain.consolidation.holdings import Holding, as_percent
from domain.consolidation.steps import Consolidated
from domain.consolidation.views import CompanyInGroup, DirectOwner, GroupStructure
from domain.kernel.amounts import ZERO
from domain.statements.units import GroupAccount


def structure_of(consolidated: Consolidated) -> GroupStructure:
    journal, ownership = consolidated.journal, consolidated.journal.ownership
    structure, day = journal.structure, journal.day
    proposals = [each.proposal for each in journal.findings if each.proposal]
    unknown = {each.company_id for each in proposals}
    goodwill, outsiders = (journal.balances_on({each}) for each in (GroupAccount.GOODWILL, GroupAccount.NCI))
    companies = []
    for each, entity in ownership.entities.items():
        (first, last), is_gone = ownership.spans[each], ownership.is_gone(each)
        owners: defaultdict[tuple[UUID, bool], Decimal] = defaultdict(Decimal)
        for stake in structure.stakes_in(each):
            if stake.is_held_on(last) if is_gone else stake.is_kept_after(last):
                owners[stake.owner_id, isinstance(stake, Holding)] += stake.share
        is_known = unknown.isdisjoint({each, *structure.owners_of(each)}) and (
            bool(owners) or each in journal.companies
        )
        company = CompanyInGroup(
            legal_entity_id=each,
            name=entity.name,
            inn=entity.inn,
            currency=entity.currency,
            first_day=first,
            last_day=last,
            is_gone=is_gone,
            owners=[
                DirectOwner(owner_id=owner, percent=as_percent(share), is_entered=is_entered)
                for (owner, is_entered), share in owners.items()
            ],
            group_percent=as_percent(structure.group_share(each, last, after_sales=not is_gone))
            if is_known
            else None,
            goodwill=balance_of(goodwill[each]),
            outside_owners=ZERO - balance_of(outsiders[each]),
        )
        companies.append(company)
    currencies = {each.currency for each in ownership.entities.values()}
    rates = [each for each in ownership.rates.all if each.currency in currencies and each.period_end <= day]
    return GroupStructure(
        period_end=day,
        companies=companies,
        holdings=[each for each in ownership.holdings if each.date_from <= day],
        proposals=proposals,
        rates=sorted(rates, key=lambda each: (each.currency, each.period_end)),
    )
