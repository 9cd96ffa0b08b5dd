"""The group's balance sheet and P&L: its companies' units and the journal's, summed by line."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Hashable, Iterable
from dataclasses import replace
from datetime import date
from decimal import Decimal
from functools import partial
from operator import attrgetter
from typing import Any

from domain.books.ledger import Ledger
from domain.books.results import RETAINED_EARNINGS
from domain.consolidation.holdings import WHOLE
from domain.consolidation.inputs_key import inputs_key
from domain.consolidation.journal import Journal
from domain.consolidation.ports import UnitOfWork
from domain.consolidation.scope import IN_THE_BOOKS
from domain.consolidation.steps import Consolidated, consolidate, read_consolidated
from domain.consolidation.views import GroupStatementFinding, GroupStatements
from domain.directory.queries import members_on
from domain.kernel.periods import quarter_to
from domain.kernel.ports import keeping_nothing
from domain.statements.comparatives import Earlier, days_to_compare, with_comparatives
from domain.statements.ports import Signatures
from domain.statements.reading import has_whole_chart
from domain.statements.sums import IsWaived, nothing_is_waived, statements_of
from domain.statements.units import Balances, Gap, GroupAccount, Unit, Unknown
from domain.statements.views import StatementFinding

# Those that the day's standing close has recorded.
Signed = Callable[[date], Awaitable[GroupStatements | None]]

_UNIT_BYTES, _GAP_BYTES, _STATEMENTS_BYTES = 200, 3000, 100_000
_PLACE = ("legal_entity_id", "account", "side", "term", "item_kind", "document_id")
_place = attrgetter(*_PLACE)


class GroupBalances:
    """All that the statements need of a consolidation. It is small, and keeps no books alive."""

    def __init__(self, consolidated: Consolidated) -> None:
        journal = consolidated.journal
        self._balances = Balances(
            _by_place(journal.units()), [*_of_companies(journal), *_of_journal(journal)]
        )
        self._lines, self._day, self._currency = consolidated.lines, journal.day, journal.scope.currency
        self._names = {each.id: each.name for each in journal.companies.values()}
        self._is_empty = not journal.included
        self.unwaived = self.statements(nothing_is_waived)

    @property
    def size(self) -> int:
        units, gaps = self._balances
        return _STATEMENTS_BYTES + _UNIT_BYTES * len(units) + _GAP_BYTES * len(gaps)

    def statements(self, is_waived: IsWaived) -> GroupStatements:
        """Without comparatives."""
        statements = statements_of(self._balances, self._lines, is_waived, of_group=True)
        # With no company there is no figure that a waiver could accept.
        for line in statements.lines.values() if self._is_empty else ():
            line.amount, line.provisional, line.waits_for = None, None, list(range(len(statements.findings)))
        return GroupStatements(
            balance_sheet=statements.balance_sheet,
            profit_and_loss=statements.profit_and_loss,
            findings=[self._with_its_company(each) for each in statements.findings],
            period_end=self._day,
            currency=self._currency,
        )

    def _with_its_company(self, finding: StatementFinding) -> GroupStatementFinding:
        if isinstance(finding, GroupStatementFinding):
            return finding
        fields = dict(finding)
        if finding.legal_entity_id in self._names:
            told = IN_THE_BOOKS(company=self._names[finding.legal_entity_id], finding=finding)
            fields |= {"message": told.message, "message_ru": told.message_ru}
        return GroupStatementFinding(**fields)


async def read_group_statements(
    uow: UnitOfWork,
    signatures: Signatures,
    signed: Signed,
    day: date,
    is_waived: IsWaived | None = None,
) -> GroupStatements:
    """Today's, with comparatives. Applies no access policy."""
    balances = await _balances(uow, await inputs_key(uow, day), partial(read_consolidated, uow, day))
    statements = await _with_waivers(balances, signatures, day, is_waived)
    history = {}
    for each in days_to_compare(day):
        earlier = await signed(each) or await _from_books(uow, signatures, each)
        if earlier and earlier.currency == statements.currency:
            history[each] = Earlier(earlier, earlier.is_signed)
    return statements.model_copy(update=dict(with_comparatives(statements, day, history)))


async def _balances(
    uow: UnitOfWork, key: Hashable, read: Callable[[], Awaitable[Consolidated]]
) -> GroupBalances:
    async def compute() -> GroupBalances:
        return await asyncio.to_thread(GroupBalances, await read())

    return await uow.cache.get(("group balances", key), compute, lambda each: each.size)


async def _with_waivers(
    balances: GroupBalances, signatures: Signatures, day: date, is_waived: IsWaived | None = None
) -> GroupStatements:
    """Unless `is_waived` is given, the period's waivers are read if any line needs them."""
    if not balances.unwaived.findings:
        return balances.unwaived
    is_waived = is_waived or await signatures.waivers(day)
    return (
        balances.unwaived
        if is_waived is nothing_is_waived
        else await asyncio.to_thread(balances.statements, is_waived)
    )


async def _from_books(uow: UnitOfWork, signatures: Signatures, day: date) -> GroupStatements | None:
    """An earlier day's, from the reports that end on it, or else from those that open on the next."""
    members = await Ledger.of(uow, await members_on(uow, day))
    opening = members.as_opened_after(day)
    closed = sum(has_whole_chart(members, each, day) for each in members.entities)
    as_opened = closed < sum(has_whole_chart(opening, each, day) for each in members.entities)
    if not (closed or as_opened):
        return None

    async def read() -> Consolidated:
        if as_opened:
            # They are not stored, so they are kept: a new file then costs only its own company's again.
            await opening.books(quarter_to(day))
        # Years of books that only comparatives need would push today's out of the cache.
        return await consolidate(keeping_nothing(uow), day, as_opened=as_opened)

    balances = await _balances(uow, await inputs_key(uow, day, as_opened=as_opened), read)
    if as_opened:
        # Opening balances do not tell what has been closed off 90 and 91.
        return balances.unwaived.model_copy(update={"profit_and_loss": []})
    return await _with_waivers(balances, signatures, day)


def _by_place(units: Iterable[Unit]) -> list[Unit]:
    """Added up over partners and contracts, which no line depends on."""
    sums: defaultdict[tuple[Any, ...], Decimal] = defaultdict(Decimal)
    for unit in units:
        sums[_place(unit)] += unit.amount
    return [Unit(amount=amount, **dict(zip(_PLACE, place, strict=True))) for place, amount in sums.items()]


def _of_companies(journal: Journal) -> list[Gap]:
    """What is in doubt in a subsidiary's net assets is in doubt for its outsiders too."""
    gaps: list[Gap] = []
    for company in journal.companies.values():
        gaps += company.gaps
        if journal.structure.group_share(company.id, journal.day) != WHOLE:
            for gap in company.gaps:
                if gap.unknown is Unknown.AMOUNT:
                    accounts = GroupAccount.NCI, RETAINED_EARNINGS
                    gaps.append(replace(gap, unknown=Unknown.SUB_ACCOUNT, accounts=accounts, stands_on=None))
    return gaps


def _of_journal(journal: Journal) -> list[Gap]:
    """One that leaves no line in doubt is only a point of the checklist."""
    gaps = []
    for finding in journal.findings:
        told = GroupStatementFinding(**dict(finding), is_of_consolidation=True)
        gaps += [
            Gap(told, *reach) for reach in journal.reach[finding] if reach.accounts is None or reach.accounts
        ]
    return gaps
