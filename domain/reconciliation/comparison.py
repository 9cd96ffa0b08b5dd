"""One pair of companies, compared. It depends on their two sets of books and on nothing else."""

from decimal import Decimal
from typing import Any
from uuid import UUID

from domain.directory.classes import DEBT_CLASSES, SettlementClass
from domain.kernel.amounts import total
from domain.reconciliation.balances import (
    PairBalances,
    PairChecks,
    balance_of_one_side,
    check_pair,
    compare_balances,
)
from domain.reconciliation.contracts import Aligned, align
from domain.reconciliation.currencies import compare_currencies
from domain.reconciliation.member import Member
from domain.reconciliation.pair_sides import PairSide
from domain.reconciliation.sides import NO_POSITION, Settlements, balance_of
from domain.reconciliation.translation import Translated, translate
from domain.reconciliation.turnovers import common_span, own_span, turnover_of
from domain.reconciliation.views import ClassBalance, ContractBalance, PairStatus


class Comparison:
    """With `hidden`, the user does not see that side, and nothing here depends on its books.

    The balances and the checks are worked out when first asked for, and kept. `positions` are as the
    books have them, and `compared` are the same, or in roubles if the books are in two currencies.
    """

    __slots__ = ("_balances", "_checks", "a", "b", "compared", "hidden", "positions", "translated")

    def __init__(self, a: Member, b: Member, hidden: UUID | None = None, *, as_kept: bool = False) -> None:
        self.a, self.b, self.hidden = a, b, hidden
        self.positions = (
            NO_POSITION if hidden and hidden == a.id else a.quarter.toward(b.id),
            NO_POSITION if hidden and hidden == b.id else b.quarter.toward(a.id),
        )
        self.translated: Translated | None = None
        if a.currency != b.currency and not (hidden or as_kept):
            self.translated = translate(a, self.positions[0], b, self.positions[1])
        self.compared = self.translated.positions if self.translated else self.positions
        self._balances: PairBalances | None = None
        self._checks: PairChecks | None = None

    def _sides(self) -> tuple[PairSide, PairSide]:
        (a, b), (a_currency, b_currency) = self.compared, self.currencies
        return PairSide(self.a, self.b.id, a, b, a_currency), PairSide(self.b, self.a.id, b, a, b_currency)

    @property
    def currencies(self) -> tuple[str | None, str | None]:
        """Of the amounts that are compared. None is the rouble."""
        return (None, None) if self.translated else (self.a.currency, self.b.currency)

    def _difference(self, a: Decimal | None, b: Decimal | None) -> Decimal | None:
        return total([a, b]) if self.translated or self.a.currency == self.b.currency else None

    @property
    def balances(self) -> PairBalances:
        if self._balances is None:
            self._balances = (balance_of_one_side if self.hidden else compare_balances)(*self._sides())
        return self._balances

    @property
    def status(self) -> PairStatus:
        return self.balances.status

    @property
    def checks(self) -> PairChecks:
        if self._checks is None:
            a, b = self._sides()
            if self.hidden:
                self._checks = PairChecks(*(b if self.hidden == self.a.id else a).doubts(self.status))
            else:
                self._checks = check_pair(a, b, self.balances)
                if self.translated:
                    self._checks.warnings = [*self._checks.warnings, *self.translated.warnings]
        return self._checks

    def details(self) -> dict[str, Any]:
        """Those of a `ReconciledPair`, which take most of its time."""
        a, b = self.compared
        kinds = [kind for kind in SettlementClass if a.of(kind) or b.of(kind)]
        contracts = [self._contract(row) for row in align(a.debts, b.debts)]
        contracts.sort(key=lambda row: abs(row.difference or Decimal(0)), reverse=True)
        return {
            "classes": [self._class(kind) for kind in kinds],
            "contracts": contracts,
            "currencies": compare_currencies(a.debts, b.debts),
        }

    def _spans(self, kind: SettlementClass) -> tuple[Settlements | None, Settlements | None]:
        """The books that give each side's turnovers. Two sides are shown only over the same dates."""
        if self.translated:
            return None, None
        a, b = (bool(position.of(kind)) for position in self.positions)
        if not self.hidden and (common := common_span(self.a, self.b, kind)):
            return common
        return (
            own_span(self.a, self.b, kind) if a and not b else None,
            own_span(self.b, self.a, kind) if b and not a else None,
        )

    def _class(self, kind: SettlementClass) -> ClassBalance:
        (a, b), (a_span, b_span) = self._sides(), self._spans(kind)
        balances = self.balances
        a_balance = None if self.hidden == self.a.id else a.balance_in(kind, answered=balances.a_answered)
        b_balance = None if self.hidden == self.b.id else b.balance_in(kind, answered=balances.b_answered)
        a_turnover = turnover_of(a_span.toward(self.b.id).of(kind)) if a_span else None
        b_turnover = turnover_of(b_span.toward(self.a.id).of(kind)) if b_span else None
        # While one class lacks a report, another that both sides name can be compared all the same.
        difference = self._difference(a_balance, b_balance)
        if self.translated and kind is SettlementClass.INVESTMENT:
            # A share stays at the rate of its purchase.
            difference = None
        span = a_span or b_span
        return ClassBalance(
            kind=kind,
            a_balance=a_balance,
            b_balance=b_balance,
            difference=difference,
            unmatched=None if balances.difference is None else balances.unmatched.get(kind),
            turnover_start=span.books.span.start if span else None,
            a_turnover_debit=a_turnover.debit if a_turnover else None,
            a_turnover_credit=a_turnover.credit if a_turnover else None,
            b_turnover_debit=b_turnover.debit if b_turnover else None,
            b_turnover_credit=b_turnover.credit if b_turnover else None,
        )

    def _contract(self, row: Aligned) -> ContractBalance:
        a_balance, b_balance = (
            balance_of(side.lines) if side else Decimal(0) if answered else None
            for side, answered in ((row.a, self.balances.a_answered), (row.b, self.balances.b_answered))
        )
        table = self.a.quarter.table
        kinds = {table.of(line.account) for side in (row.a, row.b) if side for line in side.lines}
        return ContractBalance(
            a_contract=row.a.name if row.a else None,
            b_contract=row.b.name if row.b else None,
            aligned_by=row.by,
            classes=[kind for kind in DEBT_CLASSES if kind in kinds],
            a_balance=a_balance,
            b_balance=b_balance,
            difference=self._difference(a_balance, b_balance),
        )
