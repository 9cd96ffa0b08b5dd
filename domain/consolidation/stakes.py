"""The step that holds the entered holdings against the books, and finds those that need no entry."""

from collections import defaultdict
from datetime import date
from decimal import Decimal
from uuid import UUID

from domain.books.results import RETAINED_EARNINGS
from domain.books.share_capital import SHARE_CAPITAL
from domain.consolidation.companies import CAPITAL, Company, balance_of, share_capital_of
from domain.consolidation.holdings import DAY, Stake, Structure, as_percent, number_in_words, percent_in_words
from domain.consolidation.inputs import Inputs
from domain.consolidation.journal import Journal
from domain.consolidation.ownership import SHARES, Ownership
from domain.consolidation.scope import REPORTS_OWED, shares_named
from domain.consolidation.views import HoldingProposal
from domain.consolidation.working import worded
from domain.directory.classes import SettlementClass
from domain.kernel.accounts import is_within, root_of
from domain.kernel.amounts import ZERO
from domain.kernel.findings import Wording
from domain.statements.units import GroupAccount, Unit

HOLDING_UNKNOWN = Wording(
    "HOLDING_UNKNOWN",
    "{owner} has a share in {company}: {cost} on its 58.01, and {nominal} in its name on 80. Goodwill and the "
    "outsiders' part depend on when and for how much it was bought. Enter the holding.",
    "У {owner} есть доля в {company}: {cost} на счёте 58.01 и {nominal} на её имя на счёте 80. Гудвил и "
    "неконтролирующая доля зависят от того, когда и за сколько она куплена. Введите долю владения.",
)
SALE_UNKNOWN = Wording(
    HOLDING_UNKNOWN.code,
    "{owner} had a share in {company}, which has left the group. Enter the holding, with its sale.",
    "У {owner} была доля в {company}, которая вышла из группы. Введите долю владения и её продажу.",
)
SHARES_UNNAMED = Wording(
    REPORTS_OWED.code,
    "{company} has not shown account 58.01 by counterparty, so it is not known whether it holds shares in members.",
    "{company}: счёт 58.01 не развёрнут по контрагентам, поэтому неизвестно, есть ли у неё доли в организациях группы.",
)
NOT_HELD = Wording(
    "HOLDING_DATES",
    "{company} is a member on {day:%d.%m.%Y}, and by its holdings the group does not own it on that day. Correct "
    "their dates, or its first or last day in the group.",
    "{company} входит в группу на {day:%d.%m.%Y}, а по долям владения в этот день группе не принадлежит. Исправьте "
    "даты долей либо её первый или последний день в группе.",
)
STILL_HELD = Wording(
    NOT_HELD.code,
    "{company} has left the group after {day:%d.%m.%Y}, and by its holdings is still controlled. Enter the sale on "
    "that day, or correct its last day in the group.",
    "{company} вышла из группы после {day:%d.%m.%Y}, а по долям владения остаётся под контролем. Введите продажу "
    "этим днём или исправьте её последний день в группе.",
)
BOUGHT_WITH_OWNER = Wording(
    NOT_HELD.code,
    "The holding in {company} dates from {day:%d.%m.%Y}, when its owner was not yet the group's. Give it the day on "
    "which the owner was bought, and the net assets of that day.",
    "Доля в {company} указана с {day:%d.%m.%Y}, когда её владелец ещё не принадлежал группе. Укажите день покупки "
    "владельца и чистые активы на этот день.",
)
PERCENT_DIFFERS = Wording(
    "HOLDING_DOUBTED",
    "By its holdings {owner} has {entered}% of {company}, and by account 80 it has {named}%.",
    "По долям владения у {owner} {entered}% в {company}, а по счёту 80 — {named}%.",
)
RATE_UNLIKELY = Wording(
    PERCENT_DIFFERS.code,
    "The holding in {company} has the rate {rate}, and today's is {now}. It must be for one unit.",
    "В доле владения в {company} указан курс {rate}, а нынешний — {now}. Курс указывают за одну единицу.",
)
# A percentage may be entered rounded.
_SLACK = Decimal("0.001")
_TIMES_OFF = 8
# What a holding changes, beside the P&L of a company that has joined or left.
OF_A_HOLDING = (
    SHARES,
    *sorted(CAPITAL),
    RETAINED_EARNINGS,
    GroupAccount.GOODWILL,
    GroupAccount.NCI,
    GroupAccount.PROFIT_NCI,
)


def match_holdings(journal: Journal, inputs: Inputs) -> None:
    ownership = inputs.ownership
    structure = Structure(ownership.entered.stakes)
    bought = {each.company_id for each in ownership.holdings}
    holders: defaultdict[UUID, list[UUID]] = defaultdict(list)
    for holder, issuer in holders_and_issuers(journal):
        holders[issuer].append(holder)
    for company in journal.companies.values():
        entered = ownership.entered.stakes_in(company.id)
        if entered:
            _check_dates(journal, ownership.entered, company)
        if company.is_gone:
            _check_leaver(journal, ownership, company)
            continue
        _check_terms(journal, company, entered)
        owners = {stake.owner_id for stake in entered if stake.is_kept_after(journal.day)}
        sellers = {stake.owner_id for stake in entered} - owners
        proposals = [_proposal(journal, each, company) for each in holders[company.id] if each not in owners]
        # The buyer's name is often late in reaching 80.
        proposals = [
            each for each in proposals if each.cost or (each.nominal and each.owner_id not in sellers)
        ]
        stakes = [] if entered else _at_nominal(journal, company, proposals)
        if stakes and not any(company.id in structure.owners_of(each.owner_id) for each in stakes):
            structure.add(stakes)
        elif proposals:
            for each in proposals:
                _block_unknown(journal, company, each)
        elif not entered and company.id in bought:
            _block_dates(journal, company, NOT_HELD, journal.day)
    journal.structure = structure
    _check_unnamed_shares(journal)


def holders_and_issuers(journal: Journal) -> list[tuple[UUID, UUID]]:
    """Whichever of the two names the other in its books."""
    found: dict[tuple[UUID, UUID], None] = {}
    for own, other, is_capital in shares_named(journal.scope.included):
        if other in journal.included:
            found[(other, own) if is_capital else (own, other)] = None
    return list(found)


def shares_held(journal: Journal, holder: UUID, issuer: UUID) -> list[Unit]:
    return [unit for unit in _investments(journal, holder, issuer) if root_of(unit.account) != SHARE_CAPITAL]


def capital_held(journal: Journal, holder: UUID, issuer: UUID) -> list[Unit]:
    return [unit for unit in _investments(journal, issuer, holder) if root_of(unit.account) == SHARE_CAPITAL]


def _investments(journal: Journal, entity_id: UUID, partner_id: UUID) -> list[Unit]:
    units = journal.toward(entity_id, partner_id)
    return [unit for unit in units if journal.table.of(unit.account) is SettlementClass.INVESTMENT]


def _proposal(journal: Journal, holder: UUID, company: Company) -> HoldingProposal:
    cost = balance_of(shares_held(journal, holder, company.id))
    nominal, capital = -balance_of(capital_held(journal, holder, company.id)), share_capital_of(company.units)
    is_sole = cost == capital and company.id not in journal.naming_owners
    named = capital if is_sole else nominal
    return HoldingProposal(
        owner_id=holder,
        company_id=company.id,
        percent=as_percent(named / capital) if 0 < named <= capital else None,
        date_from=company.entity.member_from,
        cost=cost or None,
        nominal=nominal or None,
    )


def _at_nominal(journal: Journal, company: Company, shares: list[HoldingProposal]) -> list[Stake]:
    """Those of a subsidiary that the group has founded, or else none."""
    capital = share_capital_of(company.units)
    if company.entity.member_from or company.currency or capital <= 0:
        return []
    # If 80 is not split by owner, its report is owed, and that is the one finding.
    is_split = company.id in journal.naming_owners
    stakes = []
    for each in shares:
        if not each.cost or each.cost != (each.nominal if is_split else capital):
            return []
        terms = each.model_dump(include={"owner_id", "company_id", "cost"})
        stakes.append(Stake(**terms, percent=each.cost / capital * 100, date_from=date.min))
    return stakes if capital / 2 < sum(each.cost for each in stakes) <= capital else []


def _check_unnamed_shares(journal: Journal) -> None:
    """Shares that stand under no name may be in a member that does not name its owners either."""
    hidden = journal.included.keys() - journal.naming_owners
    for owner, side in journal.included.items():
        subtotals = side.quarter.books.summary.subtotals
        unnamed = [
            each for each in subtotals if is_within(each.account, SHARES) and not each.is_by_counterparty
        ]
        if unnamed and any(each != owner for each in hidden):
            held = [each for each in journal.structure.stakes if each.owner_id == owner]
            explained = sum(each.cost for each in held if each.is_kept_after(journal.day))
            if sum(each.debit - each.credit for each in unnamed) > explained:
                told = SHARES_UNNAMED(company=side.entity.name)
                journal.block(told, OF_A_HOLDING, legal_entity_id=owner, account="58")


def _check_terms(journal: Journal, company: Company, stakes: list[Stake]) -> None:
    """Against the slips of typing: 0.75 for 75%, or a rate for 100 units."""
    capital = share_capital_of(company.units)
    for owner in dict.fromkeys(each.owner_id for each in stakes):
        own = [each for each in stakes if each.owner_id == owner]
        kept = sum((each.share for each in own if each.is_kept_after(journal.day)), Decimal(0))
        held = sum((each.share for each in own if each.is_held_on(journal.day)), Decimal(0))
        nominal = -balance_of(capital_held(journal, owner, company.id))
        named = nominal / capital if capital > 0 else ZERO
        if kept and named and abs(named - kept) > _SLACK and abs(named - held) > _SLACK:
            percents = {"entered": percent_in_words(kept), "named": percent_in_words(named)}
            told = worded(PERCENT_DIFFERS, owner=journal.name_of(owner), company=company, **percents)
            journal.block(told, OF_A_HOLDING, legal_entity_id=company.id, other_entity_id=owner)
    for rate in dict.fromkeys(each.rate for each in stakes if company.currency):
        if rate and max(rate / company.rate, company.rate / rate) > _TIMES_OFF:
            told = RATE_UNLIKELY(
                company=company.name, rate=number_in_words(rate), now=number_in_words(company.rate)
            )
            journal.block(told, (*OF_A_HOLDING, GroupAccount.TRANSLATION_RESERVE), legal_entity_id=company.id)


def _check_dates(journal: Journal, entered: Structure, company: Company) -> None:
    last, bought = company.span.end, entered.bought_on(company.id)
    if not entered.group_share(company.id, last, after_sales=not company.is_gone):
        _block_dates(journal, company, NOT_HELD, last)
    elif (
        company.is_gone
        and entered.controls(company.id, last + DAY)
        and not _leaves_with_owner(journal, company)
    ):
        _block_dates(journal, company, STILL_HELD, last)
    elif bought and not entered.group_share(company.id, bought):
        _block_dates(journal, company, BOUGHT_WITH_OWNER, bought)


def _leaves_with_owner(journal: Journal, company: Company) -> bool:
    owners = [journal.companies.get(each) for each in journal.structure.owners_of(company.id)]
    return any(each and each.is_gone and each.span.end == company.span.end for each in owners)


def _check_leaver(journal: Journal, ownership: Ownership, company: Company) -> None:
    if ownership.entered.stakes_in(company.id):
        return
    last = company.earlier.get(company.span.end)
    named = [
        unit.partner_id for unit in (last.units if last else ()) if root_of(unit.account) == SHARE_CAPITAL
    ]
    for holder in dict.fromkeys([*ownership.former_holders.get(company.id, ()), *named]):
        if holder and holder in journal.companies:
            told = SALE_UNKNOWN(owner=journal.name_of(holder), company=company.name)
            proposal = HoldingProposal(owner_id=holder, company_id=company.id, date_to=company.span.end)
            reach = *OF_A_HOLDING, "91.01", "91.02"
            journal.block(told, reach, legal_entity_id=company.id, other_entity_id=holder, proposal=proposal)


def _block_unknown(journal: Journal, company: Company, share: HoldingProposal) -> None:
    owner, cost, nominal = journal.companies[share.owner_id], share.cost or ZERO, share.nominal or ZERO
    told = worded(HOLDING_UNKNOWN, owner=owner, company=company, cost=cost, nominal=nominal)
    # The outsiders' part of the net assets is in doubt too, so the share's cost is no measure of it.
    journal.block(told, OF_A_HOLDING, legal_entity_id=company.id, other_entity_id=owner.id, proposal=share)


def _block_dates(journal: Journal, company: Company, wording: Wording, day: date) -> None:
    journal.block(wording(company=company.name, day=day), None, legal_entity_id=company.id)
