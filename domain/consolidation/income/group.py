"""The group as the steps of this package read it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from decimal import Decimal
from functools import cache, partial
from typing import TypeVar, Unpack
from uuid import UUID

from msgspec import Struct

from domain.adjustments.model import AdjustmentLine
from domain.books.russian_chart import account_to_ask_for
from domain.consolidation.companies import Company, Result
from domain.consolidation.income.dealings import Dealings, Turnover, is_on
from domain.consolidation.income.figures import (
    Entered,
    LeaseFigures,
    SalesFigures,
    StockFigures,
)
from domain.consolidation.income.postings import (
    ACCOUNT_OF_LINE,
    LINE_OF,
    OTHER_COSTS,
    OTHER_INCOME,
    Debited,
    Posted,
    posted_in,
)
from domain.consolidation.income.questions import Question
from domain.consolidation.income.reading import IncomeInputs
from domain.consolidation.journal import About, Journal, credit
from domain.consolidation.translation import result_in_group
from domain.consolidation.views import EntryKind, GroupFinding, WantedReport
from domain.consolidation.working import Figure, Working, worded, working
from domain.directory.classes import DEBT_CLASSES
from domain.directory.rates import at_rate
from domain.kernel.accounts import is_within
from domain.kernel.amounts import ZERO, total
from domain.kernel.findings import Finding, Wording
from domain.kernel.periods import Span, eve_of, quarter_of, quarter_start, year_to
from domain.statements.units import Unit, Unknown
from domain.statements.views import ItemKind, Side

OfPeriod = TypeVar("OfPeriod", SalesFigures, StockFigures, LeaseFigures)

INCOME_LEFT = Wording(
    "INCOME_NOT_ELIMINATED",
    "{amount} between {seller} and {buyer} stays in the group's figures: {why}.",
    "{amount} между {seller} и {buyer} остаётся в показателях группы: {why}.",
)
_BY_RATES = Wording(
    "",
    "Left by the rates, as an exchange gain or loss",
    "Разница из-за курсов, отнесённая на курсовые разницы",
)
_NO_DEALINGS = Dealings()
_RATES_MAY_DIFFER = Decimal("0.1")


def by_rates(gain: Decimal) -> list[Figure]:
    """For a working, where there is an exchange difference."""
    return [(_BY_RATES, gain, None)] if gain else []


class Pair(Struct, gc=False):
    """In one direction. The seller is also the lender, the lessor and the one who gets dividends."""

    seller: Company
    buyer: Company
    # The days of this year on which both were in the group.
    span: Span
    of_seller: Posted
    of_buyer: Posted
    # What people have entered for this direction.
    figures: Sequence[Entered]

    def entered(self, kind: type[OfPeriod], day: date) -> OfPeriod | None:
        for each in self.figures:
            if isinstance(each, kind) and each.period_end == day:
                return each
        return None

    def worded(self, wording: Wording, **values: object) -> Finding:
        return worded(wording, seller=self.seller, buyer=self.buyer, **values)

    def working(self, wording: Wording, inputs: Sequence[Figure], **values: object) -> Callable[[], Working]:
        return working(wording, inputs, seller=self.seller, buyer=self.buyer, start=self.span.start, **values)

    @property
    def ids(self) -> tuple[UUID, UUID]:
        return self.seller.id, self.buyer.id

    @property
    def one_has_left(self) -> bool:
        """Then nothing between them is in the balance sheet."""
        return self.seller.is_gone or self.buyer.is_gone

    @property
    def in_two_currencies(self) -> bool:
        return self.seller.currency != self.buyer.currency

    def may_differ_by_rates(self, one: Decimal, other: Decimal) -> bool:
        """Each books a deal at the rate of its day, and a foreign company is translated at the quarter's average."""
        is_translated = self.seller.currency or self.buyer.currency
        return bool(is_translated) and abs(one - other) <= abs(one) * _RATES_MAY_DIFFER

    def exchange_difference(self, gain: Decimal) -> Unit:
        """What the rates leave between the two sides of a deal stays in the foreign company's profit."""
        foreign = self.seller if self.seller.currency else self.buyer
        return credit(foreign.id, OTHER_INCOME if gain > 0 else OTHER_COSTS, gain)


class Group:
    def __init__(self, journal: Journal, inputs: IncomeInputs) -> None:
        self.journal, self.inputs, self.years = journal, inputs, inputs.years
        self.day, self.last_year_end = journal.day, eve_of(year_to(journal.day))
        # Every pair asks the same of its two companies. None of these refers to `self`: in a cycle it would keep the
        # journal and all its books in memory until the collector's next full pass.
        self.opening_on = cache(lambda company, *accounts: inputs.years[company.id].opening_on(*accounts))
        self.turnover_on = cache(lambda company, *accounts: inputs.years[company.id].turnover_on(*accounts))
        self.held = cache(_held)
        self.on_line = cache(partial(_on_line, cache(partial(_result_of, journal))))
        self.unknown_sales: list[Question] = []
        self.unknown_stock: list[Question] = []
        # The accounts whose corresponding ones would settle those sales, and for which days.
        self.lacking: dict[tuple[Company, frozenset[str], Span], None] = {}
        self._not_in_books: dict[tuple[UUID, UUID], list[tuple[tuple[str, str], Turnover]]] = {}
        # What the entries for the pairs have added to each company, such as goods in transit.
        self.added: defaultdict[UUID | None, list[Unit]] = defaultdict(list)
        for entry in journal.entries:
            if entry.kind in (EntryKind.IN_TRANSIT, EntryKind.PAIR_ADJUSTMENT):
                self._note_entry(entry.units)
                for unit in entry.units:
                    self.added[unit.legal_entity_id].append(unit)
        # The buyer has booked this year what the group had last year.
        for explanation in inputs.opening_explanations:
            self._note_entry([_reversed(line) for line in explanation.lines])

    def pairs(self) -> Iterator[Pair]:
        """Both directions of each two of which either names the other, or that people have entered figures for."""
        entered = defaultdict(list)
        for figures in self.inputs.entered:
            entered[figures.seller_id, figures.buyer_id].append(figures)
        balances: defaultdict[tuple[UUID, UUID], list[Unit]] = defaultdict(list)
        named = [*entered, *self._not_in_books]
        for company in self.journal.companies.values():
            named += [(company.id, partner_id) for partner_id in self.years[company.id].dealings]
            for unit in company.units:
                if unit.partner_id:
                    balances[company.id, unit.partner_id].append(unit)
        for one, other in _in_order(list(self.journal.companies.values()), [*named, *balances]):
            if span := self.journal.ownership.time_together(one.id, other.id):
                ours = self._posted(one, other, balances.get((one.id, other.id), ()))
                theirs = self._posted(other, one, balances.get((other.id, one.id), ()))
                yield Pair(one, other, span, ours, theirs, entered.get((one.id, other.id), ()))
                yield Pair(other, one, span, theirs, ours, entered.get((other.id, one.id), ()))

    def closed_to(self, company: Company, debited: Debited) -> Debited:
        """A company that shows no overheads or selling expenses apart closes them into its cost of sales."""
        if debited in (Debited.SELLING, Debited.ADMINISTRATIVE):
            is_shown_apart = self.on_line(company, ACCOUNT_OF_LINE[LINE_OF[debited]])
            return debited if is_shown_apart else Debited.COST_OF_SALES
        return debited

    def differences(self, pair: Pair) -> Decimal:
        """By how much the pair's balances differ at the two ends of the year. The reconciliation tells of that."""
        opening: Decimal | None = ZERO
        closing = ZERO
        for own, other in ((pair.seller, pair.buyer), (pair.buyer, pair.seller)):
            year = self.years[own.id]
            first, last = year.debts_with(other.id)
            rate = self.journal.rate_on(own.currency, eve_of(year.span))
            opening = total([opening, rate and at_rate(first, rate)])
            closing += at_rate(last, own.rate)
        return abs(opening or ZERO) + abs(closing)

    def wanted(
        self,
        company: Company,
        roots: Iterable[str | None],
        span: Span,
        why: Finding,
        *,
        corresponding: bool = False,
    ) -> list[WantedReport]:
        """A trial balance cannot be cut to a day, so for a part of a quarter the cards are asked for."""
        year = self.years[company.id]
        is_card = not _is_in_quarters(span, year.span)
        asked = year.span if is_card else span
        return [
            WantedReport(
                legal_entity_id=company.id,
                account=root and account_to_ask_for(year.parts[-1].books, root),
                period_start=asked.start,
                period_end=asked.end,
                is_card=is_card,
                with_corresponding=corresponding and not is_card,
                why=why,
            )
            for root in sorted(roots, key=lambda each: each or "")
        ]

    def block(
        self,
        pair: Pair,
        told: Finding,
        accounts: Sequence[str] | None,
        unknown: Unknown = Unknown.AMOUNT,
        **about: Unpack[About],
    ) -> GroupFinding:
        about["legal_entity_id"], about["other_entity_id"] = pair.ids
        return self.journal.block(told, accounts, unknown, **about)

    def block_what_stays(
        self,
        pair: Pair,
        why: Finding,
        amount: Decimal,
        account: str,
        accounts: Sequence[str],
        reports: Sequence[WantedReport] = (),
    ) -> None:
        told = pair.worded(INCOME_LEFT, amount=abs(amount), why=why)
        self.block(pair, told, accounts, amount=abs(amount), account=account, reports=reports)

    def _posted(self, company: Company, partner: Company, balances: Sequence[Unit]) -> Posted:
        return posted_in(
            self.years[company.id].dealings.get(partner.id, _NO_DEALINGS),
            balances,
            self._not_in_books.get((company.id, partner.id), ()),
            self.journal.table,
            in_two_currencies=company.currency != partner.currency,
        )

    def _note_entry(self, units: Sequence[Unit]) -> None:
        """Its other lines correspond to the debt, if each company in it has a debt with one partner."""
        debts: defaultdict[UUID, dict[UUID, str]] = defaultdict(dict)
        others = []
        for unit in units:
            is_debt = self.journal.table.of(unit.account) in DEBT_CLASSES
            if is_debt and unit.legal_entity_id and unit.partner_id:
                debts[unit.legal_entity_id][unit.partner_id] = unit.account
            else:
                others.append(unit)
        for unit in others:
            owner = unit.legal_entity_id or (next(iter(debts)) if len(debts) == 1 else None)
            if owner and len(debts.get(owner, ())) == 1:
                ((partner_id, account),) = debts[owner].items()
                is_income = is_within(unit.account, OTHER_INCOME) or (
                    unit.account == "91" and unit.balance < 0
                )
                moved = Turnover(debit=-unit.balance) if is_income else Turnover(credit=unit.balance)
                self._not_in_books.setdefault((owner, partner_id), []).append(
                    ((account, unit.account), moved)
                )


def _held(company: Company, *accounts: str) -> list[Unit]:
    """Its own closing balances on those accounts, with everybody."""
    return [unit for unit in company.units if is_on(unit.account, accounts)]


def _on_line(
    result_of: Callable[[Company], Result], company: Company, *accounts: str, kind: ItemKind | None = None
) -> Decimal:
    """Its own P&L in the group on those accounts, debit less credit."""
    amount = ZERO
    for (account, item_kind), balance in result_of(company).items():
        if kind in (None, item_kind) and is_on(account, accounts):
            amount += balance
    return amount


def _result_of(journal: Journal, company: Company) -> Result:
    return result_in_group(journal, company, company.span.end) or {}


def _in_order(
    companies: Sequence[Company], named: Iterable[tuple[UUID, UUID]]
) -> list[tuple[Company, Company]]:
    """Each two once."""
    place = {each.id: number for number, each in enumerate(companies)}
    places = {(place[a], place[b]) for a, b in named if a in place and b in place}
    return [(companies[a], companies[b]) for a, b in sorted({(min(each), max(each)) for each in places})]


def _reversed(line: AdjustmentLine) -> Unit:
    return Unit(line.legal_entity_id, line.account, Side.CREDIT, line.amount, line.counterparty_id)


def _is_in_quarters(part: Span, whole: Span) -> bool:
    starts_well = part.start in (whole.start, quarter_start(part.start))
    return starts_well and part.end in (whole.end, quarter_of(part.end).end)
