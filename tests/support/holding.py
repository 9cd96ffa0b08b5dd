"""A group whose companies send generated reports, reconciled and consolidated with no service."""

from datetime import UTC, date, datetime
from decimal import Decimal
from uuid import uuid4

from cli.generator import Line, from_lines, invent_inn, quarter
from domain.adjustments import entering
from domain.adjustments.model import Adjustment, AdjustmentLine
from domain.books.completeness.pack import NothingToReport, PackException, RequiredPack
from domain.consolidation.holding_edits import add_holding
from domain.consolidation.holdings import Stake
from domain.consolidation.income.edits import enter_figures
from domain.consolidation.income.figures import EnteredAsset, EnteredLease, EnteredSales, EnteredStock
from domain.consolidation.presenting import record_of
from domain.consolidation.queries import EntryFilter, list_entries
from domain.consolidation.statements import GroupBalances
from domain.consolidation.steps import read_consolidated
from domain.directory.model import LegalEntity
from domain.directory.standard_chart import accounts_to_install
from domain.kernel.access import SYSTEM
from domain.kernel.paging import Window
from domain.reconciliation.entered import PairEntries
from domain.reconciliation.explanations import explain
from domain.reconciliation.members import read_members
from domain.reconciliation.view import PairFilter, ReconciliationView
from domain.reconciliation.views import NewExplanation
from domain.statements.sums import nothing_is_waived
from tests.support.books import stored
from tests.support.memory.group import GroupInMemory

Q1, Q2 = quarter(2026, 1), quarter(2026, 2)
STANDARD_CHART = accounts_to_install([])
ENTERED = {"sales": EnteredSales, "stock": EnteredStock, "leases": EnteredLease, "assets": EnteredAsset}
SETTLEMENT_ACCOUNTS = ("58", "60", "62", "66", "67", "75", "76", "80")


def entity_of(group, company):
    """A company of a sound group, as it is registered."""
    dates = company.member_from, company.member_to
    divisions = list(group.divisions(company))
    return LegalEntity(
        uuid4(), company.name, company.inn, None, [], *dates, company.country, company.currency, divisions
    )


def owed(account, counterparty, closing, contract=None, **options):
    """A line that opens and closes at `closing`, debit less credit, with no turnover."""
    return Line(account, counterparty, contract, opening=closing, **options)


class Holding:
    """A group in memory. `uow` is an open snapshot of it, with no stored books."""

    def __init__(self, *entities):
        names = ("Альфа", "Бета", "Гамма")
        self.entities = entities or [
            LegalEntity(uuid4(), f'ООО "{name}"', invent_inn(number), None, [])
            for number, name in enumerate(names, 1)
        ]
        self.uow = GroupInMemory(self.entities)

    @classmethod
    def of(cls, journal, *periods, **form):
        """Each member of a generated group has sent its whole chart and its settlement accounts."""
        self = cls(
            *(LegalEntity(uuid4(), c.name, c.inn, c.branch, [], c.member_from) for c in journal.companies)
        )
        self.entity_of = dict(zip(journal.companies, self.entities, strict=True))
        for company in journal.companies:
            self.send_pack(journal, company, *periods, **form)
        return self

    def send_pack(self, journal, company, *periods, **form):
        for period in periods:
            used = {*journal.books(company).accounts(period)}.intersection(SETTLEMENT_ACCOUNTS)
            self.send_report(self.entity_of[company], journal.report(company, period))
            for account in sorted(used):
                self.send_report(self.entity_of[company], journal.report(company, period, account, **form))

    def send(self, entity, *lines, currency=None, **form):
        """By default, a report for the first quarter on the top-level account of the first line."""
        self.send_report(
            entity, from_lines(lines, **{"organization": entity.name, **form}), currency=currency
        )

    def send_each(self, entity, *lines, **form):
        for account in sorted({line.account[:2] for line in lines}):
            self.send(
                entity, *(line for line in lines if line.account[:2] == account), account=account, **form
            )

    def send_chart(self, entity, *lines, **form):
        """A whole chart by counterparty, which is balanced with cash."""
        debit, credit = (sum(Decimal(getattr(line, side)) for line in lines) for side in ("debit", "credit"))
        cash = Line("51", opening=-sum(Decimal(line.opening) for line in lines), debit=credit, credit=debit)
        self.send(entity, *lines, cash, account=None, **form)

    def send_report(self, entity, report, **source_fields):
        source, rows = stored(report, entity, self.entities, **source_fields)
        slot = source.account, source.period_start, source.period_end, source.division
        self.uow.documents[entity.id][slot] = source, rows

    def require(self, entity, *accounts):
        self.uow.required = RequiredPack(
            exceptions=[PackException(legal_entity_id=entity.id, added=accounts)]
        )

    def mark_empty(self, entity, account, period=Q1):
        mark = NothingToReport(entity.id, period.end, account, "Нет операций", "a@b", datetime.now(UTC))
        self.uow.marked.append(mark)

    async def members(self, period=Q1):
        return await read_members(self.uow, period.end)

    async def view(self, period=Q1, sees=None, tolerance=None, explanations=None):
        members, visible = await self.members(period), {entity.id for entity in sees or self.entities}
        given = self.uow.explanations.values() if explanations is None else explanations
        entries = PairEntries(members.table, given, await self.uow.adjustments.all())
        tolerance = self.uow.tolerance if tolerance is None else tolerance
        return ReconciliationView(members, visible, entries, tolerance)

    async def pairs(self, period=Q1, **options):
        view = await self.view(period, **options)
        return [view.pair(each) for each in view.select(PairFilter())]

    async def pair(self, period=Q1, **options):
        """The only one."""
        (pair,) = await self.pairs(period, **options)
        return pair

    async def explain(self, a, b, amount, kind=None, period=Q1, reason="Причина", **more):
        self.uow.chart = STANDARD_CHART
        new = NewExplanation(
            period_end=period.end,
            entity_a_id=a.id,
            entity_b_id=b.id,
            amount=amount,
            reason=reason,
            kind=kind,
            **more,
        )
        return await explain(self.uow, SYSTEM, new)

    async def adjust(self, *lines, kind=None, period=Q1, **more):
        self.uow.chart = STANDARD_CHART
        draft = entering.Draft("Корректировка", list(lines), kind, **more)
        return await entering.add_adjustment(self.uow, SYSTEM, period.end, draft)

    async def consolidation(self, period=Q1, adjustments=None):
        """`adjustments` take the place of all that were entered, unchecked."""
        if adjustments is not None:
            self.uow.adjustments.clear()
            for each in adjustments:
                await self.uow.adjustments.add(each.model_copy(update={"period_end": period.end}))
        return record_of(await read_consolidated(self.uow, period.end), {})

    async def own(self, owner, company, percent, cost, date_from=date(2020, 1, 1), **more):
        stake = Stake(
            owner_id=owner.id, company_id=company.id, percent=percent, cost=cost, date_from=date_from, **more
        )
        return await add_holding(self.uow, SYSTEM, stake)

    async def enter_joiner(self, journal):
        """An invented group buys its last company at par, and that sends its reports of the quarter before."""
        parent, joiner = journal.companies[0], journal.companies[-1]
        capital = -journal.books(joiner).balance(joiner.member_from, "80")
        for account in (None, "91"):
            self.send_report(self.entity_of[joiner], journal.report(joiner, Q1, account))
        owners = self.entity_of[parent], self.entity_of[joiner]
        await self.own(*owners, 100, capital, joiner.member_from, net_assets=capital)

    async def enter(self, kind, seller, buyer, **figures):
        fields = {"seller_id": seller.id, "buyer_id": buyer.id, **figures}
        return await enter_figures(self.uow, SYSTEM, ENTERED[kind], fields)

    async def accept_estimates(self, period=Q1):
        """Those that follow from them too. Returns the findings that offered them."""
        accepted = []
        while True:
            findings = (await read_consolidated(self.uow, period.end)).journal.findings
            offered = [each for each in findings if each.estimate]
            if not offered:
                return accepted
            assert not {*offered} & {*accepted}
            for each in offered:
                await enter_figures(self.uow, SYSTEM, ENTERED[each.estimate.kind], dict(each.estimate))
            accepted += offered

    async def statements(self, period=Q1, is_waived=nothing_is_waived):
        """The group's, without comparatives."""
        return GroupBalances(await read_consolidated(self.uow, period.end)).statements(is_waived)

    async def entries(self, period=Q1):
        return (await list_entries(self.uow, SYSTEM, period.end, EntryFilter(), Window(limit=10_000))).items


def codes(findings):
    return [finding.code for finding in findings]


def balances(pair):
    return pair.status, pair.a_balance, pair.b_balance, pair.difference


def entry(account, amount, increase=False, of=None, toward=None):
    """A line of an adjustment. A negative amount is a credit."""
    debit, credit = max(Decimal(amount), 0), max(-Decimal(amount), 0)
    return AdjustmentLine(
        account=account,
        debit=debit,
        credit=credit,
        increase=increase,
        legal_entity_id=of and of.id,
        counterparty_id=toward and toward.id,
    )


def adjustment(*lines, description="Корректировка"):
    author = {"author_id": uuid4(), "author": "chief@example.com", "created_at": datetime.now(UTC)}
    return Adjustment(id=uuid4(), period_end=Q1.end, description=description, lines=list(lines), **author)


def consolidated(record):
    """The group's debit and credit by account, without those that come to nothing and the balancing cash."""
    amounts = {item.account: item.consolidated for item in record.trial_balance.items if item.account != "51"}
    return {
        account: (each.debit, each.credit) for account, each in amounts.items() if each.debit or each.credit
    }
