"""One pair of companies, compared. It depends on their two sets of books and on nothing else."""

from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property
from uuid import UUID

from domain.books.amounts import NOT_STATED
from domain.books.findings import in_words
from domain.model.findings import Finding, Wording
from domain.reconciliation.cards import ClassBalance, ContractBalance, ReconciledPair, TurnoverCheck
from domain.reconciliation.classes import DEBT_CLASSES, SettlementClass
from domain.reconciliation.contracts import Aligned, align
from domain.reconciliation.currencies import compare_currencies
from domain.reconciliation.doubts import warning_about
from domain.reconciliation.halves import Half
from domain.reconciliation.offsets import unmatched_by_class
from domain.reconciliation.sides import NO_POSITION, Position, Settlements, Side, balance_of
from domain.reconciliation.turnovers import common_span, judge_trade, own_span, turnover_of
from domain.reports.books import total
from domain.reports.cards import PairStatus

TURNOVER_DIFFERS = Wording(
    "TURNOVER_DIFFERS",
    "Trade turnovers since {start:%d.%m.%Y} differ, set-offs of advances aside. {a}: debit {a_debit}, "
    "credit {a_credit}. {b}: credit {b_credit}, debit {b_debit}.",
    "Обороты по торговым расчётам с {start:%d.%m.%Y} без зачётов авансов не совпадают. {a}: дебет {a_debit}, "
    "кредит {a_credit}. {b}: кредит {b_credit}, дебет {b_debit}.",
)
CURRENCY_DIFFERS = Wording(
    "CURRENCY_DIFFERS",
    "The balances in currency ({currency}) differ by {amount}.",
    "Сальдо в валюте ({currency}) расходится на {amount}.",
)
OTHER_CURRENCY = Wording(
    "OTHER_CURRENCY",
    "{a} keeps its books in {a_currency} and {b} in {b_currency}, so their balances cannot be compared.",
    "{a} ведёт учёт в {a_currency}, а {b} в {b_currency}, поэтому их сальдо нельзя сравнить.",
)
CURRENCY_NOT_STATED = Wording(
    "CURRENCY_NOT_STATED",
    "Neither company's reports state their currency, so the balances may be in different ones.",
    "В ведомостях обеих организаций не указана валюта, поэтому сальдо могут быть в разных валютах.",
)


class Comparison:
    """With `hidden`, the user does not see that side, and nothing here depends on its books."""

    def __init__(self, a: Side, b: Side, hidden: UUID | None = None) -> None:
        self.a, self.b, self.hidden = a, b, hidden

    def _halves(self) -> tuple[Half | None, Half | None]:
        a, b = self._positions
        if self.hidden is None:
            return Half(self.a, self.b, a, b), Half(self.b, self.a, b, a)
        if self.hidden == self.a.id:
            return None, Half(self.b, self.a, b, a)
        return Half(self.a, self.b, a, b), None

    @cached_property
    def _positions(self) -> tuple[Position, Position]:
        a, b = self.a, self.b
        return (
            NO_POSITION if self.hidden == a.id else a.quarter.toward(b.id),
            NO_POSITION if self.hidden == b.id else b.quarter.toward(a.id),
        )

    @cached_property
    def unmatched(self) -> dict[SettlementClass, Decimal]:
        """By class, what the two sides' rows leave after the offsets. Empty if they cannot be added."""
        a, b = self._positions
        if self.hidden or self.a.currency != self.b.currency or balance_of(a.debts + b.debts) is None:
            return {}
        return unmatched_by_class(a, b)

    @cached_property
    def _answered(self) -> tuple[bool, bool]:
        a, b = self._halves()
        return (a.has_answered(self.unmatched), b.has_answered(self.unmatched)) if a and b else (False, False)

    @cached_property
    def status(self) -> PairStatus:
        if self.hidden:
            return PairStatus.HIDDEN
        if not all(self._answered):
            return PairStatus.MISSING
        if not self.unmatched:
            return PairStatus.UNKNOWN
        return PairStatus.DIFFERENT if sum(self.unmatched.values()) else PairStatus.MATCHED

    @property
    def _is_compared(self) -> bool:
        return self.status in (PairStatus.MATCHED, PairStatus.DIFFERENT)

    @property
    def trades(self) -> bool:
        return any(position.of(SettlementClass.TRADE) for position in self._positions)

    @cached_property
    def brief(self) -> ReconciledPair:
        """Without the classes, contracts and currencies, which take most of the time and the memory."""
        (a, b), status = self._halves(), self.status
        a_balance = a.balance(answered=self._answered[0]) if a else None
        b_balance = b.balance(answered=self._answered[1]) if b else None
        doubts = [half.doubts(status) for half in (a, b) if half]
        turnover_check, about_trade = self._trade()
        warnings = [warning for own, _ in doubts for warning in own]
        warnings += [warning_about(self.a.id, each) for each in (*about_trade, *self._about_currencies())]
        return ReconciledPair(
            entity_a_id=self.a.id,
            entity_b_id=self.b.id,
            entity_a_name=self.a.entity.name,
            entity_b_name=self.b.entity.name,
            a_balance=a_balance,
            b_balance=b_balance,
            difference=total([a_balance, b_balance]) if self._is_compared else None,
            status=status,
            hidden_entity_id=self.hidden,
            needs_check=bool(warnings),
            warnings=warnings,
            a_currency=self.a.currency if a else None,
            b_currency=self.b.currency if b else None,
            turnover_check=turnover_check,
            owed_reports=[report for _, own in doubts for report in own],
        )

    def details(self) -> dict[str, object]:
        """The fields that `brief` leaves empty."""
        a, b = self._positions
        kinds = [kind for kind in SettlementClass if a.of(kind) or b.of(kind)]
        contracts = [self._contract(row) for row in align(a.debts, b.debts)]
        contracts.sort(key=lambda row: abs(row.difference or Decimal(0)), reverse=True)
        return {
            "classes": [self._class(kind) for kind in kinds],
            "contracts": contracts,
            "currencies": compare_currencies(a.debts, b.debts),
        }

    def _trade(self) -> tuple[TurnoverCheck, list[Finding]]:
        spans = self._is_compared and self.trades and common_span(self.a, self.b, SettlementClass.TRADE)
        if not spans:
            return TurnoverCheck.NOT_CHECKED, []
        check, a, b = judge_trade(spans[0].toward(self.b.id), spans[1].toward(self.a.id))
        if check is not TurnoverCheck.DIFFERENT or not (a and b):
            return check, []
        finding = TURNOVER_DIFFERS(
            start=spans[0].books.span.start,
            a=self.a.entity.name,
            a_debit=in_words(a.debit),
            a_credit=in_words(a.credit),
            b=self.b.entity.name,
            b_debit=in_words(b.debit),
            b_credit=in_words(b.credit),
        )
        return check, [finding]

    def _about_currencies(self) -> Iterator[Finding]:
        if not self.hidden and all(self._answered) and self.a.currency != self.b.currency:
            yield OTHER_CURRENCY(
                a=self.a.entity.name,
                b=self.b.entity.name,
                a_currency=self.a.currency or "RUB",
                b_currency=self.b.currency or "RUB",
            )
        if not self.hidden and self.a.currency == self.b.currency == NOT_STATED:
            yield CURRENCY_NOT_STATED()
        a, b = self._positions
        for row in compare_currencies(a.debts, b.debts):
            if row.difference:
                yield CURRENCY_DIFFERS(
                    currency=row.currency or row.contract or "Вал.", amount=in_words(abs(row.difference))
                )

    def _spans(self, kind: SettlementClass) -> tuple[Settlements | None, Settlements | None]:
        """The books that give each side's turnovers. Two sides are shown only over the same dates."""
        a, b = (bool(position.of(kind)) for position in self._positions)
        if not self.hidden and (common := common_span(self.a, self.b, kind)):
            return common
        return (
            own_span(self.a, self.b, kind) if a and not b else None,
            own_span(self.b, self.a, kind) if b and not a else None,
        )

    def _class(self, kind: SettlementClass) -> ClassBalance:
        (a, b), (a_span, b_span) = self._halves(), self._spans(kind)
        a_balance = a.balance_in(kind, answered=self._answered[0]) if a else None
        b_balance = b.balance_in(kind, answered=self._answered[1]) if b else None
        a_turnover = turnover_of(a_span.toward(self.b.id).of(kind)) if a_span else None
        b_turnover = turnover_of(b_span.toward(self.a.id).of(kind)) if b_span else None
        # While one class lacks a report, another that both sides name can be compared all the same.
        difference = total([a_balance, b_balance]) if self.a.currency == self.b.currency else None
        span = a_span or b_span
        return ClassBalance(
            kind=kind,
            a_balance=a_balance,
            b_balance=b_balance,
            difference=difference,
            unmatched=self.unmatched.get(kind) if self._is_compared else None,
            turnover_start=span.books.span.start if span else None,
            a_turnover_debit=a_turnover.debit if a_turnover else None,
            a_turnover_credit=a_turnover.credit if a_turnover else None,
            b_turnover_debit=b_turnover.debit if b_turnover else None,
            b_turnover_credit=b_turnover.credit if b_turnover else None,
        )

    def _contract(self, row: Aligned) -> ContractBalance:
        a_balance, b_balance = (
            balance_of(side.lines) if side else Decimal(0) if answered else None
            for side, answered in zip((row.a, row.b), self._answered, strict=True)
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
            difference=total([a_balance, b_balance]) if self.a.currency == self.b.currency else None,
        )
