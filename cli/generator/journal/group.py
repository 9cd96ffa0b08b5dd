"""A group of companies with their books, and the true answers about the group as a whole."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal
from random import Random
from typing import Any

from cli.generator.journal import mistakes
from cli.generator.journal.books import Books, Ledger
from cli.generator.journal.entering import Journal, some_roubles
from cli.generator.journal.mistakes import Mistake, Planted
from cli.generator.journal.records import Company
from cli.generator.journal.reports import trial_balance
from cli.generator.journal.trade import Contract
from cli.generator.lines import Amounts, Number
from cli.generator.periods import Period
from cli.generator.report import Report

# The accounts that the journal posts to, written out here so that the product's own table can be tested.
_CLASSES = {
    account: debt_class
    for debt_class, accounts in {
        "TRADE": ("60.01", "60.02", "62.01", "62.02", "76.05", "76.06", "76.07.2"),
        "LOAN": ("58.03", "66.03", "66.04", "67.03", "67.04", "67.23"),
        "DIVIDEND": ("75.02", "76.03"),
        "OTHER": ("75.01", "76.09"),
        "INVESTMENT": ("58.01.1", "80.09"),
    }.items()
    for account in accounts
}


def debt_class_of(account: str) -> str | None:
    """None for what is no debt between companies, such as VAT and a lessee's future payments."""
    return _CLASSES.get(account)


@dataclass(frozen=True, eq=False)
class Group:
    """It never changes: `plant` and `before_correction` return another group."""

    seed: int
    #: The parent first.
    companies: tuple[Company, ...]
    #: Those to report on. The journal begins a quarter earlier, and its last payments fall later.
    quarters: tuple[Period, ...]
    #: For goods and services, between the group's companies.
    contracts: tuple[Contract, ...]
    outsiders: tuple[Company, ...]
    #: Top-level accounts on which eliminating debts does not give `one_company`: a lease, dividends.
    unconsolidated_accounts: frozenset[str]
    journal: Journal = field(repr=False)
    planted: tuple[Planted, ...] = ()
    corrected: bool = True
    _books: dict[Company, Books] = field(default_factory=dict, init=False, repr=False)

    def members(self, on: date) -> list[Company]:
        return [company for company in self.companies if company.is_member(on)]

    def books(self, company: Company) -> Books:
        if company not in self._books:
            entered = self.journal.postings[company.spelling]
            known = entered if self.corrected else (posting for posting in entered if not posting.late)
            self._books[company] = Books(company, known, self._inns())
        return self._books[company]

    def report(self, company: Company, period: Period, account: str | None = None, **options: Any) -> Report:
        """The whole chart, or the report on one account. `options` are those of `trial_balance`."""
        return trial_balance(self.books(company), period, account, **options)

    def before_correction(self) -> "Group":
        """The books as they stood before the late correction of the first quarter was entered."""
        return replace(self, corrected=False)

    def settlements(
        self, company: Company, partner: Company, period: Period, ledger: Ledger = "BU"
    ) -> dict[str, Amounts]:
        """The company's balances and turnovers with the partner, by class, in its own books."""
        return self.books(company).by(
            period,
            lambda side: debt_class_of(side.account) if side.counterparty == partner.spelling else None,
            ledger,
        )

    def debt(self, company: Company, partner: Company, on: date) -> dict[str, Decimal]:
        """Debit less credit toward the partner, by class. A class that is settled is absent."""
        by_class = self.settlements(company, partner, Period(on, on))
        return {debt_class: amounts.closing for debt_class, amounts in by_class.items() if amounts.closing}

    def one_company(self, on: date) -> Books:
        """The same business, had that day's members always been one company.

        No balance is eliminated: deals between members are never entered at all.
        """
        members = {company.spelling: company for company in self.members(on)}
        postings = [
            posting
            for spelling in members
            for posting in self.journal.postings[spelling]
            if posting.partner not in members and (self.corrected or not posting.late)
        ]
        postings += [each for spelling in members for each in self.journal.as_one_company.get(spelling, ())]
        return Books(self.companies[0], postings, self._inns())

    def plant(
        self,
        kind: Mistake,
        seller: Company | None = None,
        buyer: Company | None = None,
        *,
        amount: Number | None = None,
        period_end: date | None = None,
    ) -> "Group":
        """The group with one more mistake, which `planted` describes. By default it is in the last quarter.

        What is not given follows from the seed; a pair with no mistake yet is preferred.
        """
        period_end = period_end or self.quarters[-1].end
        rng = Random(f"{self.seed} {kind} {len(self.planted)}")
        members = self.members(period_end)
        contract = self._contract_to_spoil(rng, set(members), seller, buyer)
        others = [company for company in members if company not in (contract.seller, contract.buyer)]
        third = rng.choice(others or self.outsiders)
        gross = some_roubles(rng, 10_000, 900_000) if amount is None else Decimal(amount)
        journal = self.journal.continued()
        planted = mistakes.plant(journal, kind, contract, period_end, gross, third)
        return replace(self, journal=journal, planted=(*self.planted, *planted))

    def _contract_to_spoil(
        self, rng: Random, members: set[Company], seller: Company | None, buyer: Company | None
    ) -> Contract:
        fitting = [
            contract
            for contract in self.contracts
            if {contract.seller, contract.buyer} <= members
            and seller in (None, contract.seller)
            and buyer in (None, contract.buyer)
        ]
        if not fitting and seller and buyer:
            return Contract(seller, buyer, "Разовый договор")
        if not fitting:
            raise ValueError("no two such members of the group trade with each other")
        spoiled = [{each.a, each.b} for each in self.planted]
        return rng.choice([each for each in fitting if {each.seller, each.buyer} not in spoiled] or fitting)

    def _inns(self) -> Mapping[str, str]:
        return {company.spelling: company.inn for company in (*self.companies, *self.outsiders)}
