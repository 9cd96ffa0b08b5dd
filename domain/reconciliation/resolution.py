"""What the tolerance, the explanations and the adjustments make of a compared pair.

One cause gives one finding: while a difference is unresolved, what only follows from it is no warning.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from msgspec import Struct

from domain.directory.classes import SettlementClass
from domain.kernel.amounts import ZERO, in_words
from domain.kernel.findings import Wording
from domain.kernel.periods import Span, eve_of
from domain.reconciliation.comparison import Comparison
from domain.reconciliation.contract_differences import contracts_differ
from domain.reconciliation.doubts import warning_about
from domain.reconciliation.entered import Balances, Entered, PairEntries
from domain.reconciliation.offsets import cancelled, is_principal_against_interest, unmatched_by_class
from domain.reconciliation.trade import OPENING_CLEARED, Trade
from domain.reconciliation.translation import ROUNDING
from domain.reconciliation.turnovers import opening_of
from domain.reconciliation.views import (
    IN_TRANSIT,
    ExpectedItem,
    Explanation,
    PairWarning,
    ReconciledPair,
    Resolution,
    TurnoverCheck,
    is_unresolved,
)

CLASS_MISMATCH = Wording(
    "CLASS_MISMATCH",
    "The totals agree only because unlike debts cancel: {amount} of {one} against {other}.",
    "Итоги сходятся только за счёт разных видов расчётов: «{one}» против «{other}» на {amount}.",
)
CLASS_NAMES = {
    SettlementClass.TRADE: Wording("TRADE", "trade", "Торговые расчёты"),
    SettlementClass.LOAN: Wording("LOAN", "loans", "Займы"),
    SettlementClass.DIVIDEND: Wording("DIVIDEND", "dividends", "Дивиденды"),
    SettlementClass.OTHER: Wording("OTHER", "other settlements", "Прочие расчёты"),
    SettlementClass.INVESTMENT: Wording("INVESTMENT", "investments", "Вложения в капитал"),
}


class PairResolution(Struct, gc=False):
    """Only for a user who sees both sides: even the size of an explanation would tell a hidden side's figure."""

    explanations: Sequence[Explanation] = ()
    adjusted: Decimal = ZERO
    unexplained: Decimal | None = None
    resolution: Resolution | None = None


_AS_COMPARED = PairResolution()


@dataclass(frozen=True)
class Resolver:
    span: Span
    entries: PairEntries
    # In roubles.
    tolerance: Decimal

    def resolve(self, pair: Comparison) -> PairResolution:
        balances, entered = pair.balances, self._entered(pair)
        if pair.hidden or not (entered or balances.difference):
            return _AS_COMPARED
        entered = entered or Entered(self.span.end)
        judged = entered.judged(pair.a.id, (balances.a_balance, balances.b_balance))
        resolved = PairResolution(judged, entered.adjusted)
        if balances.difference:
            explained = sum((each.amount for each in judged if not each.is_lapsed), ZERO)
            resolved.unexplained = max(abs(balances.difference + resolved.adjusted) - explained, ZERO)
            if resolved.unexplained <= self.tolerance_of(pair):
                is_explained = explained or resolved.adjusted
                resolved.resolution = Resolution.EXPLAINED if is_explained else Resolution.WITHIN_TOLERANCE
        return resolved

    def warnings(self, pair: Comparison, resolved: PairResolution) -> list[PairWarning]:
        warnings = list(pair.checks.warnings)
        if pair.balances.difference is None:
            return warnings
        is_open = is_unresolved(pair.status, resolved.resolution)
        hidden = None if is_open else self._hidden_by_the_total(pair)
        for warning in (hidden, self._turnovers_differ(pair)):
            if warning:
                warnings.append(warning)
        return warnings

    def turnover_check(self, pair: Comparison, resolved: PairResolution) -> TurnoverCheck:
        trade = pair.checks.trade
        if trade is None:
            return TurnoverCheck.NOT_CHECKED
        if self._turnovers_differ(pair):
            return TurnoverCheck.DIFFERENT
        if trade.change and is_unresolved(pair.status, resolved.resolution):
            unexpected = trade.change + self._expected_sum(pair, trade)
            return TurnoverCheck.DIFFERENT if unexpected else TurnoverCheck.MATCHED
        return TurnoverCheck.MATCHED

    def view(self, pair: Comparison, *, brief: bool = False) -> ReconciledPair:
        a, b, balances, resolved = pair.a, pair.b, pair.balances, self.resolve(pair)
        warnings, details = self.warnings(pair, resolved), {}
        if not brief:
            details = pair.details()
            details |= {"explanations": resolved.explanations, "expected": self._expected(pair, resolved)}
        a_books, b_books = pair.translated.books if pair.translated else (None, None)
        return ReconciledPair(
            entity_a_id=a.id,
            entity_b_id=b.id,
            entity_a_name=a.entity.name,
            entity_b_name=b.entity.name,
            a_balance=balances.a_balance,
            b_balance=balances.b_balance,
            difference=balances.difference,
            status=balances.status,
            hidden_entity_id=pair.hidden,
            needs_check=bool(warnings),
            warnings=warnings,
            a_currency=None if pair.hidden == a.id else pair.currencies[0],
            b_currency=None if pair.hidden == b.id else pair.currencies[1],
            a_books=a_books,
            b_books=b_books,
            rate_difference=pair.translated.rate_difference if pair.translated else None,
            owed_reports=list(pair.checks.owed_reports),
            turnover_check=self.turnover_check(pair, resolved),
            turnover_excess=pair.checks.trade.excess if pair.checks.trade else None,
            adjusted=resolved.adjusted,
            unexplained=resolved.unexplained,
            resolution=resolved.resolution,
            **details,
        )

    def _expected_in(self, span: Span, pair: Comparison, openings: Balances) -> list[ExpectedItem]:
        """The parts of the span's opening difference that people had explained or adjusted."""
        entered = self.entries.of(eve_of(span), pair.a.id, pair.b.id)
        return entered.expected(pair.a.id, openings) if entered else []

    def tolerance_of(self, pair: Comparison) -> Decimal:
        if pair.translated:
            return max(self.tolerance, ROUNDING)
        return ZERO if pair.a.currency else self.tolerance

    def class_mismatch(self, pair: Comparison) -> PairWarning | None:
        """Of a pair whose difference is known."""
        left, entered = pair.balances.unmatched, self._entered(pair)
        if entered and entered.adjustments:
            left = unmatched_by_class(*map(entered.with_adjustments, (pair.a, pair.b), pair.compared))
        if not any(left.values()) or (amount := cancelled(left.values())) <= self.tolerance_of(pair):
            return None
        one, other = max(left, key=left.__getitem__), min(left, key=left.__getitem__)
        finding = CLASS_MISMATCH(amount=in_words(amount), one=CLASS_NAMES[one](), other=CLASS_NAMES[other]())
        return warning_about(pair.a.id, finding, amount)

    def _entered(self, pair: Comparison) -> Entered | None:
        return self.entries.of(self.span.end, pair.a.id, pair.b.id)

    def _hidden_by_the_total(self, pair: Comparison) -> PairWarning | None:
        """Unlike classes are unlike contracts too, so the classes come first. But 76.03 may be only interest."""
        by_class = self.class_mismatch(pair)
        if by_class and not is_principal_against_interest(*pair.compared, pair.balances.unmatched):
            return by_class
        return self._contracts_differ(pair) or by_class

    def _contracts_differ(self, pair: Comparison) -> PairWarning | None:
        warning = pair.checks.contracts_differ
        if warning and (entered := self._entered(pair)) and entered.adjustments:
            a, b = map(entered.with_adjustments, (pair.a, pair.b), pair.compared)
            warning = contracts_differ(pair.a, a, pair.b, b)
        return self._beyond_tolerance(pair, warning)

    def _turnovers_differ(self, pair: Comparison) -> PairWarning | None:
        trade = pair.checks.trade
        if trade is None or not (trade.change or trade.lone_contract):
            return None
        warning = trade.lone_contract
        if warning is None and (amount := self._cleared_unexpectedly(pair, trade)):
            finding = OPENING_CLEARED(start=trade.span.start, amount=in_words(amount))
            warning = warning_about(pair.a.id, finding, amount)
        return self._beyond_tolerance(pair, warning)

    def _cleared_unexpectedly(self, pair: Comparison, trade: Trade) -> Decimal:
        """The part of the opening difference that nobody explained, and that is no longer in the closing one."""
        closing = pair.balances.difference or ZERO
        opening = sum(trade.openings, ZERO) if trade.openings else closing - trade.change
        unexplained = opening - self._expected_sum(pair, trade)
        still_there = abs(closing) if closing * unexplained > 0 else ZERO
        return min(max(abs(unexplained) - still_there, ZERO), abs(trade.change))

    def _expected_sum(self, pair: Comparison, trade: Trade) -> Decimal:
        expected = self._expected_in(trade.span, pair, trade.openings or (None, None))
        return sum((each.amount for each in expected), ZERO)

    def _beyond_tolerance(self, pair: Comparison, warning: PairWarning | None) -> PairWarning | None:
        return warning if warning and (warning.amount or ZERO) > self.tolerance_of(pair) else None

    def _expected(self, pair: Comparison, resolved: PairResolution) -> list[ExpectedItem]:
        if pair.hidden:
            return []
        a, b = pair.compared
        items = self._expected_in(self.span, pair, (opening_of(a.debts), opening_of(b.debts)))
        cleared = _cleared(items, pair.balances.difference, resolved)
        return [
            item.model_copy(update={"is_cleared": each}) for item, each in zip(items, cleared, strict=True)
        ]


def _cleared(
    items: list[ExpectedItem], difference: Decimal | None, resolved: PairResolution
) -> Sequence[bool | None]:
    """Whether each has cleared, as far as the closing difference tells."""
    unknown = [None] * len(items)
    if difference is None:
        return unknown
    amounts = [item.amount for item in items]
    anew = [each.amount for each in resolved.explanations if each.kind in IN_TRANSIT and not each.is_lapsed]
    if not set(anew).isdisjoint(amounts):
        # It may be the same goods still, or next month's.
        return unknown
    left = difference - sum(anew)
    if not left:
        return [True] * len(items)
    if left == sum(amounts):
        return [False] * len(items)
    return [amount != left for amount in amounts] if amounts.count(left) == 1 else unknown
